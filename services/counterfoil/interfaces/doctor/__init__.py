"""Test an installation, part by part, and say how to mend each failure."""
