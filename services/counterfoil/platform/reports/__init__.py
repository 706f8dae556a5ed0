"""Reports: Markdown whose every figure is a reference to a cell of a stored result."""
