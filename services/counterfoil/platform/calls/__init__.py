"""Calls of tools that may change something outside. Each is an operation, which its attempt waits for and sends."""
