"""Read a file in a process of its own.

calamine lays a sheet out in full, so one stray cell far from the rest can ask for gigabytes of memory, and a
failed allocation ends the process. That must not be the server.
"""

import json
import threading
import time
from collections.abc import Callable
from pathlib import Path

from pydantic_core import to_json

from counterfoil.connectors.children import start
from counterfoil.connectors.files.models import FileProgress, ParsedTable, ReadOptions
from counterfoil.errors import Invalid, TooLarge

MAX_SECONDS = 1_800
_TURNS = threading.Semaphore(2)


def read_apart(
    path: Path, filename: str, options: ReadOptions, folder: Path, report: Callable[[FileProgress], object]
) -> list[ParsedTable]:
    """The tables' Parquet files are left in `folder`. If `report` raises, the reading stops."""
    given = options.model_dump(include=set(ReadOptions.model_fields))
    request = to_json({"path": path, "filename": filename, "options": given, "folder": folder})
    with _TURNS, start(f"{__package__}.worker", logs=True) as process:
        assert process.stdin and process.stdout
        deadline = time.monotonic() + MAX_SECONDS
        try:
            process.stdin.write(request + b"\n")
            process.stdin.close()
            for line in process.stdout:
                match json.loads(line):
                    case {"tables": tables}:
                        return [ParsedTable.model_validate(table) for table in tables]
                    case {"refusal": [status, code, message]}:
                        raise (TooLarge if status == TooLarge.status else Invalid)(code, message)
                    case {"progress": progress}:
                        report(FileProgress.model_validate(progress))
                if time.monotonic() > deadline:
                    raise TooLarge("too_slow", f"it was not read in {MAX_SECONDS // 60} minutes; split it")
        finally:
            process.kill()
    causes = "it is damaged, or needs too much memory, as a sheet with a stray cell far from the rest does"
    raise Invalid("unreadable_file", f"the reader stopped: {causes}; save the table as CSV, or see the server's log")
