"""`counterfoil ddl`."""


def ddl() -> None:
    """Show what a dump defines."""
    raise NotImplementedError
