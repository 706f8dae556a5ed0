"""The tools as other agents call them: as the token's user, outside any attempt."""
