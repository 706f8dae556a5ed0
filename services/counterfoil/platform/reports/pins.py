"""The comment that ends a saved report. It pins each name to a result, so the revision's hash covers its figures."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

_OPENING = "<!-- results"
_PIN = re.compile(r"(.+) = (res_[0-9a-f]{24})(?: ([0-9a-f]{64}))?")


@dataclass(frozen=True)
class Pin:
    result: str
    sha256: str | None = None


def split_pins(text: str) -> tuple[str, dict[str, Pin]]:
    """The text without its pins, and the pins by name. Text that was added after them joins the rest."""
    before, opening, rest = text.rpartition(_OPENING)
    inside, closing, after = rest.partition("-->")
    pins = [_PIN.fullmatch(line.strip()) for line in inside.strip().splitlines()]
    if not (opening and closing and all(pins)):
        return text.rstrip(), {}
    return (before + after.lstrip()).rstrip(), {pin[1]: Pin(pin[2], pin[3]) for pin in pins if pin}


def with_pins(body: str, pins: Mapping[str, Pin]) -> str:
    lines = "".join(f"{name} = {pin.result} {pin.sha256}\n" for name, pin in sorted(pins.items()))
    return f"{body}\n\n{_OPENING}\n{lines}-->\n" if pins else f"{body}\n"
