"""One JSON line for each thing that happens. Lines name things by id, and hold no request, SQL, URL or key."""

import logging
import sys
from contextlib import suppress
from typing import TextIO

import structlog


def configure_logs(file: TextIO | None = None) -> None:
    """To standard error, unless a file is given. A terminal gets only faults, since `serve &` shares it."""
    level = logging.WARNING if file is None and sys.stderr.isatty() else logging.INFO
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,
            structlog.processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: _Lines(file or sys.stderr),
    )


class _Lines(structlog.WriteLogger):
    def msg(self, message: str) -> None:
        """A log on a full disk must not stop the work that it describes."""
        with suppress(OSError):
            super().msg(message)

    info = warning = error = critical = msg
