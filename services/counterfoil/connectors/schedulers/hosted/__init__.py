"""What schedulers share that hold SQL themselves, and run it with no code of ours."""
