"""What happens between operations: the embedded scheduler's ticks and runs, and the watch on outside schedulers."""
