"""`counterfoil artifact import` and `export`."""
