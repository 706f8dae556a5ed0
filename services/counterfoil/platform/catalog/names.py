"""When two qualified names mean one table."""

from counterfoil.sql.catalog import DEFAULT_SCHEMAS


def table_key(qualified_name: str) -> str:
    """`public.orders` from pg_dump and `orders` from a hand-kept script are the same table."""
    schema, _, name = qualified_name.rpartition(".")
    return name if schema.casefold() in DEFAULT_SCHEMAS else qualified_name
