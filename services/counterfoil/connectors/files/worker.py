"""The process that reads one file. It takes a request as JSON, and prints lines of JSON: progress, then its answer."""

import json
import os
import sys
import threading
import time
from pathlib import Path

from pydantic_core import to_json

from counterfoil.connectors.children import limit_memory
from counterfoil.connectors.files.conversion import Converter
from counterfoil.connectors.files.models import ReadOptions
from counterfoil.connectors.files.read import read_file
from counterfoil.errors import CounterfoilError

MAX_BYTES = 3 << 30
"""A workbook is held whole, a sheet at a time. Other files need a fraction of this."""


def main() -> None:
    request = json.loads(sys.stdin.readline())
    limit_memory(MAX_BYTES)
    stages = ["opening"]
    converter = Converter(Path(request["folder"]), stages.append)

    def report() -> None:
        try:
            while True:
                _say(progress={"stage": stages[-1], "done": max(converter.db.query_progress(), 0) / 100})
                time.sleep(0.2)
        except BrokenPipeError:
            os._exit(1)  # Nobody is waiting any more.

    threading.Thread(target=report, daemon=True).start()
    try:
        options = ReadOptions.model_validate(request["options"])
        _say(tables=read_file(Path(request["path"]), request["filename"], options, converter))
    except CounterfoilError as error:
        _say(refusal=[error.status, error.code, error.message])
    os._exit(0)


def _say(**message: object) -> None:
    sys.stdout.buffer.write(to_json(message) + b"\n")
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
