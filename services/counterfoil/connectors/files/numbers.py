"""Columns of numbers: which sign is the decimal mark, and which type keeps every digit."""

from collections.abc import Sequence
from dataclasses import replace

from counterfoil.connectors.duck import literal
from counterfoil.connectors.files.cells import shown
from counterfoil.connectors.files.column_types import Branch, Doubt, Typing, as_text, cast_to
from counterfoil.connectors.files.models import Mark
from counterfoil.connectors.files.spellings import (
    NUMBERS,
    SCIENTIFIC,
    SIGN,
    SPACES,
    WHOLE,
    Seen,
    fits_double,
    grouped,
)

_PROVES: dict[str, Mark] = {"point": "point", "commas": "point", "comma": "comma", "scientific_comma": "comma"}
_IN_DOUBT = "dot_then_three", "comma_then_three", "dots"
_FRACTIONS = {"point": ("point", "dot_then_three"), "comma": ("comma", "comma_then_three")}
_FLOAT_SCALE = 10
"""With this many decimals a number was computed, not counted, and DECIMAL would overflow in a product."""


def proven_marks(seen: Sequence[Seen]) -> set[Mark]:
    return {_PROVES[item.spelling] for item in seen if item.spelling in _PROVES}


def type_numbers(seen: Sequence[Seen], given: Mark | None, of_file: Mark | None, usual: Mark | None) -> Typing | Doubt:
    """The mark is the one `given`, else what the column proves, what the file's other columns do, or the `usual`."""
    spellings, proven = {item.spelling for item in seen}, proven_marks(seen)
    doubtful = [item for item in seen if item.spelling in _IN_DOUBT]
    if "dots" in spellings and len(spellings) > 1:
        proven.add("comma")
    if len(proven | ({given} if given and doubtful else set())) > 1:
        return as_text("its numbers do not agree on the decimal mark")
    if spellings == {"spaces"}:
        return as_text("its groups of digits may be codes")
    mark = next(iter(proven), None) or given or of_file
    if mark is None and (not doubtful or {item.spelling for item in doubtful} == {"dot_then_three"}):
        mark = usual if doubtful else "point"
    if mark is None:
        cause = f"holds {shown(doubtful[0].example)}, and nothing tells a decimal mark from a thousands mark"
        return Doubt("ambiguous_number", f"{cause}; set `decimal` to point or comma")
    if mark == "point" and "dots" in spellings:
        return as_text("its groups of digits may be codes")
    typing = _typed(seen, mark, noted=mark == "comma" or bool(doubtful and not proven))
    if not (typing.branches and any(item.accounting for item in seen)):
        return typing
    if spellings == {"integer"}:
        return as_text("(1) or 1- may be a label as well as a negative number")
    notes = typing.note, "has negative numbers in brackets, or with the sign last"
    return replace(typing, note=" and ".join(filter(None, notes)))


def _typed(seen: Sequence[Seen], mark: Mark, *, noted: bool) -> Typing:
    scientific = [item for item in seen if item.spelling.startswith("scientific")]
    plain = [item for item in seen if item not in scientific]
    scale = max((item.fraction for item in plain if item.spelling in _FRACTIONS[mark]), default=0)
    whole = max((item.whole + item.fraction * (item.spelling not in _FRACTIONS[mark]) for item in plain), default=0)
    note = f"is read with a {mark} as its decimal mark" if noted else None
    if (scientific or scale >= _FLOAT_SCALE) and all(item.fits_double for item in plain):
        return Typing("DOUBLE", _doubles(mark), note)
    if scientific or whole + scale > (38 if scale else 18):
        return as_text("it has more digits than a number would keep")
    type_ = f"DECIMAL({18 if whole + scale <= 18 else 38},{scale})" if scale else "BIGINT"
    if not scale and not any(item.spelling in (*_IN_DOUBT, "commas", "spaces") for item in seen):
        # `1.234` further down must not pass as a thousand just because the numbers so far were whole.
        integer = r"-?(?:0|[1-9]\d{0,17})"
        return Typing(type_, [(integer, cast_to(type_)), _signed(type_)])
    sign = "[.]" if mark == "point" else ","
    fraction = rf"(?:{sign}\d{{1,{scale}}})" if scale else ""
    cast = cast_to(type_)
    first: Branch = (
        f"-?{WHOLE}{fraction and fraction + '?'}",
        cast if mark == "point" else lambda value: cast(f"replace({value}, ',', '.')"),
    )
    return Typing(type_, [first, (_any_number(mark, fraction), lambda value: cast(_bare(value, mark)))], note)


def _signed(type_: str) -> Branch:
    return r"−[1-9]\d{0,17}|\+[1-9]\d{0,5}", lambda value: cast_to(type_)(_bare(value, "point"))


def _doubles(mark: Mark) -> list[Branch]:
    sign = "[.]" if mark == "point" else ","

    def exact(value: str) -> str:
        return f"CASE WHEN {fits_double(value)} THEN TRY_CAST({_bare(value, mark)} AS DOUBLE) END"

    def finite(value: str) -> str:
        number = f"TRY_CAST({_bare(value, mark)} AS DOUBLE)"
        return f"CASE WHEN isfinite({number}) THEN {number} END"

    def as_printed(value: str) -> str:
        number = f"TRY_CAST({value} AS DOUBLE)"
        return f"CASE WHEN length({value}) < 16 OR {number}::VARCHAR = {value} THEN {number} ELSE {exact(value)} END"

    common: list[Branch] = [(rf"-?{WHOLE}[.]\d+", as_printed)] if mark == "point" else []
    return [*common, (_any_number(mark, rf"(?:{sign}\d+)"), exact), (SCIENTIFIC.replace("MARK", sign), finite)]


def _any_number(mark: Mark, fraction: str) -> str:
    groups = grouped(("," if mark == "point" else ".") + SPACES)
    with_fraction = f"|{SIGN}(?:{WHOLE}|{groups})?{fraction}" if fraction else ""
    return f"{NUMBERS['integer']}|{SIGN}{groups}{with_fraction}"


def _bare(value: str, mark: Mark) -> str:
    """`translate` deletes the characters for which it has no replacement."""
    kept, dropped = ("−.", ",") if mark == "point" else ("−,", ".")
    return f"translate({value}, {literal(kept + dropped + SPACES)}, '-.')"
