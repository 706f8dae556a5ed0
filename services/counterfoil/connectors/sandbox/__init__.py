"""Python that nobody has reviewed, run under bubblewrap."""
