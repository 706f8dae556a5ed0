"""The outside: engines, warehouses and schedulers."""
