"""What a file's tables are called."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import PurePosixPath

from counterfoil.connectors.files.layout import column_names
from counterfoil.connectors.files.models import ParsedTable
from counterfoil.errors import Invalid
from counterfoil.platform.files.models import LoadOptions


def table_names(filename: str, options: LoadOptions, tables: Sequence[ParsedTable]) -> list[str]:
    """A sheet adds its name if there are several, or if it was chosen and the table was not named."""
    base = base_name(filename, options)
    if len(tables) == 1 and (options.table or not tables[0].reading.sheet or not options.sheet):
        return [base]
    return column_names([f"{base}_{_plain(table.reading.sheet or '') or 'sheet'}" for table in tables])


def base_name(filename: str, options: LoadOptions) -> str:
    if not filename.isprintable() or len(filename) > 255 or "/" in filename:
        raise Invalid("invalid_filename", "a file's name is one line of up to 255 characters, without /; rename it")
    if name := options.table.lower() if options.table else _plain(PurePosixPath(filename).stem):
        return name
    raise Invalid("invalid_filename", f'"{filename}" has no letter or digit to name a table after; set `table`')


def _plain(text: str) -> str:
    return re.sub(r"\W+", "_", unicodedata.normalize("NFKC", text).lower()).strip("_")[:120]
