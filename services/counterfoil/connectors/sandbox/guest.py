"""The program inside the sandbox. It is sent as text, and may import nothing of Counterfoil.

A pickled job arrives on standard input. The answer leaves as JSON on standard output; whatever the code prints goes to
standard error.
"""

import ctypes
import datetime as dt
import decimal
import itertools
import json
import linecache
import math
import os
import pickle
import resource
import runpy
import struct
import sys
import traceback
import zoneinfo
from pathlib import Path
from typing import Any

CODE, FOLDER = "<code>", "/tmp/skill"
PR_SET_SECCOMP, SECCOMP_MODE_FILTER = 22, 2
Json = dict[str, Any]


def main() -> None:
    job = pickle.load(sys.stdin.buffer)
    channel = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    sys.path += job["packages"]
    _confine(job["limits"], job["filter"])
    try:
        answer = json.dumps(_answer(_run(job), job["most_rows"]), allow_nan=False, ensure_ascii=False).encode()
    except BaseException as error:
        answer = json.dumps({"fault": _fault(error)}).encode()
    channel.buffer.write(answer)
    channel.close()
    os._exit(0)  # Without waiting for threads that the code left running.


def _confine(limits: dict[str, int], call_filter: bytes) -> None:
    """Set here, inside the user namespace, the limit on processes counts this sandbox's alone."""
    for name, limit in limits.items():
        resource.setrlimit(getattr(resource, name), (limit, limit))
    Path("/proc/self/oom_score_adj").write_text("1000")
    steps = ctypes.create_string_buffer(call_filter)
    program = struct.pack("HP", len(call_filter) // 8, ctypes.addressof(steps))
    if ctypes.CDLL(None).prctl(PR_SET_SECCOMP, ctypes.c_ulong(SECCOMP_MODE_FILTER), program):
        sys.exit("the kernel refused the seccomp filter")


def _run(job: Json) -> Any:
    frames = {name: _frame(*table) for name, table in job.pop("tables").items()}
    if job["files"]:
        for name, content in job["files"].items():
            Path(FOLDER, name).parent.mkdir(parents=True, exist_ok=True)
            Path(FOLDER, name).write_bytes(content)
        os.chdir(FOLDER)
        sys.path.insert(0, FOLDER)
        return runpy.run_path(f"{FOLDER}/run.py")["execute"](**job["arguments"], **frames)
    scope: Json = {"__name__": "__main__"}
    if frames:
        import numpy as np
        import pandas as pd

        scope |= {"inputs": frames, "np": np, "pd": pd, **frames}
    linecache.cache[CODE] = (0, None, job["code"].splitlines(keepends=True), CODE)
    exec(compile(job["code"], CODE, "exec"), scope)
    return None if scope.get("result") is frames.get("result") else scope.get("result")


def _frame(columns: list[str], rows: list[tuple[Any, ...]]) -> Any:
    import pandas as pd

    frame = pd.DataFrame({place: _series([row[place] for row in rows]) for place in range(len(columns))})
    return frame.set_axis(columns, axis="columns")


def _series(values: list[Any]) -> Any:
    import pandas as pd

    kinds = set(map(type, values))
    has_gaps, kinds = type(None) in kinds, kinds - {type(None)}
    if kinds == {int} and has_gaps:
        return pd.Series(values, dtype="Int64" if all(abs(value or 0) < 2**63 for value in values) else object)
    if kinds == {bool} and has_gaps:
        return pd.Series(values, dtype="boolean")
    if kinds & {float, decimal.Decimal}:
        return pd.Series(values, dtype=object if any(map(_is_too_long, values)) else "float64")
    if kinds and kinds <= {dt.date, dt.datetime}:
        offsets = {value.utcoffset() for value in values if isinstance(value, dt.datetime)}
        times = pd.to_datetime(values, utc=len(offsets) > 1)
        return pd.Series(times.tz_convert(_zone_of(values)) if len(offsets) > 1 else times)
    return pd.Series(values)


def _zone_of(values: list[Any]) -> dt.tzinfo:
    """A zone that gives each time the offset that it has, and so keeps it on its day. A result stores only offsets."""
    times = sorted(
        (value for value in values if isinstance(value, dt.datetime) and value.tzinfo), key=dt.datetime.timestamp
    )
    # Most zones are ruled out at once by the times on both sides of a change of the clocks.
    changes = [at for pair in itertools.pairwise(times) if pair[0].utcoffset() != pair[1].utcoffset() for at in pair]
    for zone in map(zoneinfo.ZoneInfo, sorted(zoneinfo.available_timezones())):
        if all(at.astimezone(zone).utcoffset() == at.utcoffset() for at in itertools.chain(changes, times)):
            return zone
    return dt.UTC


def _is_too_long(value: Any) -> bool:
    """Says whether a float would change a decimal's units or cents. An average's twentieth digit does not count."""
    is_large = isinstance(value, decimal.Decimal) and value.is_finite() and value.adjusted() >= 13
    return is_large and value != decimal.Decimal(repr(float(value)))


def _answer(result: Any, most_rows: int) -> Json:
    pd = sys.modules.get("pandas")
    if pd is None or not isinstance(result, pd.DataFrame | pd.Series):
        return {"value": json.loads(json.dumps(result, default=_plain), parse_constant=lambda _: None)}
    frame = result.to_frame(result.name or "value") if isinstance(result, pd.Series) else result
    if len(frame) > most_rows:
        return {"rows_refused": True}
    if any(name is not None for name in frame.index.names) or frame.index.inferred_type not in ("integer", "empty"):
        # After groupby(...).apply or set_index(drop=False), the index only repeats columns.
        frame = frame.reset_index(drop=set(frame.index.names) <= set(frame.columns))
    return {"columns": [_column(name, series) for name, series in frame.items()]}


def _column(name: Any, series: Any) -> Json:
    values = [None if gap else _plain(value) for value, gap in zip(series.tolist(), series.isna(), strict=True)]
    present = [value for value in series.dropna().tolist() if isinstance(value, dt.date)]
    kinds = {type(value) for value in values if value is not None}
    if present and len(present) == sum(value is not None for value in values):
        is_day = all(not isinstance(at, dt.datetime) or at.timetz() == dt.time() for at in present)
        kind, values = ("date", [value and value[:10] for value in values]) if is_day else ("timestamp", values)
    elif any(map(_is_too_long, series.tolist())):
        kind, values = "plain", [None if cell is None else str(own) for cell, own in zip(values, series, strict=True)]
    elif kinds <= {int, float} or kinds == {bool}:
        kind = "plain"
    else:
        kind, values = "plain", [None if value is None else str(value) for value in values]
    parts = name if isinstance(name, tuple) else (name,)
    return {"name": "_".join(str(part) for part in parts if part != ""), "kind": kind, "values": values}


def _plain(value: Any) -> Any:
    if isinstance(value, dt.date):
        return value.isoformat()
    if type(value).__module__ == "numpy":
        value = value.tolist()
    if isinstance(value, float | decimal.Decimal) and not _is_too_long(value):
        return float(value) if math.isfinite(value) else None
    return value if isinstance(value, str | int | list) else str(value)


def _fault(error: BaseException) -> Json:
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith((CODE, FOLDER))]
    text = "".join([*traceback.format_list(own[-5:]), *traceback.format_exception_only(error)])
    line = own[-1].lineno if own else getattr(error, "lineno", None)
    builtin = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    return {"kind": builtin.__name__, "line": line, "text": text.replace(f"{FOLDER}/", "")[-4_000:].rstrip()}


if __name__ == "__main__":
    main()
