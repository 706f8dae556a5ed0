"""The HTTP API: one file of routes a feature. A route only hands its request to the platform."""
