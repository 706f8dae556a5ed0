"""People's example rows: `model` reads them, `level` runs them, and `derived` makes one from a counterexample."""
