"""Expectations: tests of a target that a run makes before its commit, as plain queries with thresholds."""
