"""The `structure` level: does a bound script agree with the trusted definitions? Start at `rules`."""
