"""What identifies a row of each query, derived from declared keys. Start at `derive.derive_keys`."""
