"""Engines that plan SQL without running it. `step` is the protocol, and `choice` lists them."""
