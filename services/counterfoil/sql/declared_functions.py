"""The name of the function that a statement declares, in a dump or in a script."""

import re

_PART = r"""(?:"[^"]+"|`[^`]+`|\[[^\]]+\]|[\w$-]+)"""
_DECLARATION = re.compile(
    rf"""CREATE \s+ (?: (?: OR|REPLACE|ALTER|TEMP|TEMPORARY|SECURE|EXTERNAL|TABLE|AGGREGATE|DEFINER\s*=\s*\S+ ) \s+ )*
    (?: FUNCTION|MACRO|AGGREGATE ) \s+ (?: IF \s+ NOT \s+ EXISTS \s+ )?
    (?: {_PART} \s* \. \s* )* (?P<name> {_PART} )""",
    re.IGNORECASE | re.VERBOSE,
)


def declared_function(statement: str) -> str | None:
    """Returns the name in lower case, without its schema. The body may be in any language, so it is not read."""
    found = _DECLARATION.match(statement)
    return found["name"].strip('"`[]').rpartition(".")[2].lower() if found else None
