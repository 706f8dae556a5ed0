"""Warehouse SQL from a model: checked, versioned, and published behind approvals."""
