"""`source::table`, by which evidence, grants and jobs know a table of another source than their own."""

SEPARATOR = "::"


def full_name(source: str, table: str) -> str:
    return f"{source}{SEPARATOR}{table}"


def split_name(name: str, own_source: str) -> tuple[str, str]:
    """The source and the table."""
    source, separator, table = name.partition(SEPARATOR)
    return (source, table) if separator else (own_source, name)
