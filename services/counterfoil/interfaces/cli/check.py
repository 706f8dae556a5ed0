"""`counterfoil check`."""


def check() -> None:
    """Check SQL files against a dump. Needs no server or model."""
    raise NotImplementedError
