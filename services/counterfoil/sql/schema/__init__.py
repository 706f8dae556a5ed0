"""Changing definitions: what a script's DDL does to the catalog, what that loses, and the statements that do it."""
