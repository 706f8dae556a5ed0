"""One trap a file. `judge.RULES` lists them."""
