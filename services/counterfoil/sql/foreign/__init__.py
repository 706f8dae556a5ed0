"""Other tools' placeholders, and how they become ours."""
