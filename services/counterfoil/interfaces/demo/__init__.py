"""The worked example, played through the real server, loop, checks, gate and scheduler."""
