"""What each name in a script means. Start at `bind.bind`; `model` describes the result."""
