"""Parse Python from several threads."""

import ast
import threading

_ONE_AT_A_TIME = threading.Lock()


def parse_python(source: str | bytes) -> ast.Module:
    """Early releases of Python 3.11 and 3.12 raise SystemError when two threads build a syntax tree at once."""
    with _ONE_AT_A_TIME:
        return ast.parse(source)
