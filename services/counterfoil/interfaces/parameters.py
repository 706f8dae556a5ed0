"""A job's parameter as a person types it, on the command line or in a form."""

import json
import re

_TYPED = re.compile(r'true|false|-?(0|[1-9]\d*)(\.\d*[1-9])?|"[^"\\\x00-\x1f]*"', re.ASCII)


def typed_value(text: str) -> bool | int | float | str:
    """A number is one only if it would be written back the same, so 007 and 1.10 stay text."""
    return json.loads(text) if _TYPED.fullmatch(text) else text
