"""Jobs, the operations on them, and the confirmations and approvals that each needs."""
