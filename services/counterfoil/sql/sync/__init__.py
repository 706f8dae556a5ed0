"""What a sync means: its header, its column mapping, and which values each type holds."""
