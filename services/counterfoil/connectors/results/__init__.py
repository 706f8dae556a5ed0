"""Rows that were read: their exact form, a workspace to compute on them, and exports."""
