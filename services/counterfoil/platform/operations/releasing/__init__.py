"""How a release is planned: its definitions first, and then its jobs against what those leave."""
