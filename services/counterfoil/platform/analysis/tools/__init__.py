"""Tools that derive one stored result from others."""
