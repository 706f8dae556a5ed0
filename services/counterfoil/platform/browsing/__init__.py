"""The web agent: its steps, their approvals and their screenshots."""
