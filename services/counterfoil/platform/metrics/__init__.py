"""The metric registry: what each number means, kept once for people and agents."""
