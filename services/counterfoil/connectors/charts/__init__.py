"""Charts: a small description, compiled to Vega-Lite and drawn offline."""
