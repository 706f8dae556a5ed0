"""Whether every value of one type survives in another. Where that is not certain, a run looks at each value."""

from counterfoil.sql.sync.domains import Domain, Kind

_NUMERIC: set[Kind] = {"boolean", "number", "float"}
_ACCEPTED: dict[Kind, set[Kind]] = {
    **dict.fromkeys(_NUMERIC, _NUMERIC),
    "binary": {"binary"},
    "date": {"date", "timestamp"},
    "time": {"time"},
    "timestamp": {"date", "timestamp"},
}
"""Besides text, which may spell anything."""
_EXACT_DIGITS = {32: 6, 64: 15}
"""How many decimal digits a float of so many bits always gives back."""


def clash(source: Domain, target: Domain) -> str | None:
    """Why the two types cannot be paired at all."""
    if target.kind == "any":
        return "a column without a type gives no way to tell what it keeps; declare one"
    if target.kind == "nested":
        same = source.dialect == target.dialect and source.spelled.lower() == target.spelled.lower()
        return None if same else "its parts cannot be checked for loss; use the same type and engine, or text"
    if source.kind in ("text", "other", "any") or source.kind in _ACCEPTED.get(target.kind, {source.kind}):
        return None
    return "no value of the one is a value of the other; convert it in the query"


def loss(source: Domain, target: Domain) -> str | None:
    """The values that would not survive, as a noun phrase."""
    if target.kind == "text":
        longest = _longest(source)
        if source.kind == "binary":
            return "bytes that are not UTF-8"
        return f"text of over {target.length} characters" if _exceeds(longest, target.length) else None
    if target.kind in ("other", "nested"):
        return None
    if source.kind in ("text", "other", "any") and target.kind != "binary":
        return f"text that is no {target.spelled}"
    match target.kind:
        case "binary":
            longest = source.length if source.kind == "binary" else None
            return f"values of over {target.length} bytes" if _exceeds(longest, target.length) else None
        case "boolean":
            return None if source.kind == "boolean" else "numbers other than 0 and 1"
        case "number" | "float":
            return None if source.kind == "boolean" else _numeric_loss(source, target)
        case "date":
            return None if source.kind == "date" else "times of day"
    if source.kind != "date" and _exceeds(source.scale, target.scale):
        return f"seconds with over {target.scale} decimals" if target.scale else "fractions of a second"
    return None


def _numeric_loss(source: Domain, target: Domain) -> str | None:
    if _exceeds(source.scale, target.scale):
        return f"numbers with over {target.scale} decimals" if target.scale else "fractions"
    if target.bounds and not (source.bounds and _within(source, target)):
        return f"numbers outside {target.bounds[0]:f} to {target.bounds[1]:f}"
    if bits := float_bits(target):
        if source.kind == "float":
            fits = (source.length or 64) <= bits
        else:
            fits = source.bounds is not None and len(source.bounds[1].as_tuple().digits) <= _EXACT_DIGITS[bits]
        return None if fits else f"numbers of over {_EXACT_DIGITS[bits]} digits"
    return None


def float_bits(target: Domain) -> int | None:
    """The width of the float in which it keeps numbers. SQLite keeps its decimals in one."""
    if target.kind == "float":
        return target.length
    return 64 if target.dialect == "sqlite" and "int" not in target.spelled.lower() else None


def _within(source: Domain, target: Domain) -> bool:
    assert source.bounds and target.bounds
    return target.bounds[0] <= source.bounds[0] and source.bounds[1] <= target.bounds[1]


def _longest(source: Domain) -> int | None:
    if source.kind == "text":
        return source.length
    if source.bounds:
        return max(len(f"{bound:f}") for bound in source.bounds)
    known = {"boolean": 5, "date": 10, "time": 17, "timestamp": 35, "float": 24, "uuid": 36}
    return known.get(source.kind) or known.get(source.spelled.lower())


def _exceeds(size: int | None, limit: int | None) -> bool:
    """None means that there is no limit."""
    return limit is not None and (size is None or size > limit)
