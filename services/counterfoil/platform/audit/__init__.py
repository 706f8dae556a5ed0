"""Proving afterwards what happened: the audit of the store, and the counterfoil of a job or a run."""
