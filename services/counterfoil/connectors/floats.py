"""Floats of 32 bits, which Python does not have."""

import struct
from contextlib import suppress


def as_single(number: float) -> float:
    """The nearest 32-bit float."""
    return float(struct.unpack("<f", struct.pack("<f", number))[0])


def shortest_single(number: float) -> str:
    """The fewest digits that read back as the same 32-bit float: 0.1, and not 0.10000000149011612."""
    single = as_single(number)
    for digits in range(1, 9):
        with suppress(OverflowError):  # The greatest float rounds up to a number that is none.
            if as_single(float(spelled := f"{single:.{digits}g}")) == single:
                return spelled
    return f"{single:.9g}"
