"""What each user spent on each model, and why their attempts failed."""
