"""JSON: an array of objects, one object a line, or an object around such an array."""

import json
import shutil
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import duckdb

from counterfoil.connectors.duck import literal
from counterfoil.connectors.files.cells import Cells, shown
from counterfoil.connectors.files.conversion import Converter
from counterfoil.connectors.files.encoding import encoding_of, opened
from counterfoil.connectors.files.layout import require_narrow
from counterfoil.connectors.files.models import FileReading, ParsedTable, ReadOptions
from counterfoil.errors import Invalid

MAX_OBJECT_SIZE = 64 * 2**20


class Number(str):
    """A number as it was written. DuckDB's JSON functions and Python's default would both round it to a float."""


def read_records(path: Path, options: ReadOptions, converter: Converter) -> list[ParsedTable]:
    encoding, text, staged = encoding_of(path, options.encoding), converter.folder / "text", converter.folder / "cells"
    with opened(path, encoding) as file, text.open("w", encoding="utf-8", newline="") as copy:
        copy.write(start := file.read(2**16))
        shutil.copyfileobj(file, copy)
    is_array = start.lstrip().startswith("[")
    notes: list[str] = []
    records = _values(converter.db, text, is_array)
    try:
        keys, strings = _stage(records if is_array else _unwrapped(records, options.sheet, notes), staged)
    except (duckdb.InvalidInputException, ValueError, RecursionError) as error:
        raise Invalid("unreadable_json", _explained(error, text)) from None
    if not keys:
        raise Invalid("empty_file", "it holds no record with a key; check the export")
    reading = FileReading(format="json", encoding=encoding, sheet=options.sheet, notes=notes)
    return [converter.convert(Cells(staged, keys, reading, strings=strings), options)]


def _values(db: duckdb.DuckDBPyConnection, path: Path, is_array: bool) -> Iterator[object]:
    """DuckDB only cuts the file into records, so that it need not be held."""
    decoder = json.JSONDecoder(parse_float=Number, parse_int=Number, parse_constant=Number, object_pairs_hook=_object)
    settings = f"format = '{'array' if is_array else 'unstructured'}', maximum_object_size = {MAX_OBJECT_SIZE}"
    db.execute(f"FROM read_json_objects({literal(path)}, hive_partitioning = false, {settings})")
    while batch := db.fetchmany(2_048):
        yield from (decoder.decode(record or "null") for (record,) in batch)


def _unwrapped(values: Iterator[object], chosen: str | None, notes: list[str]) -> Iterator[object]:
    first = list(islice(values, 2))
    if len(first) != 1 or not isinstance(wrapper := first[0], dict):
        return chain(first, values)
    arrays = [key for key, value in wrapper.items() if isinstance(value, list) and value and isinstance(value[0], dict)]
    if not (arrays or chosen):
        return iter(first)
    if (key := chosen or arrays[0]) not in arrays or (len(arrays) > 1 and not chosen):
        choices = ", ".join(map(shown, arrays[:20])) or "no key"
        raise Invalid("ambiguous_records", f"it has arrays of records under {choices}; choose one with `sheet`")
    others = [shown(other) for other in wrapper if other != key]
    notes.append(f"read the array under {shown(key)}" + (f", and left out {', '.join(others[:20])}" if others else ""))
    return chain(wrapper[key])


def _stage(records: Iterator[object], path: Path) -> tuple[list[str], frozenset[int]]:
    keys: dict[str, None] = {}
    strings: set[str] = set()
    with path.open("w", encoding="utf-8", newline="") as file:
        for number, record in enumerate(records, 1):
            if not isinstance(record, dict):
                raise Invalid("not_a_record", f"record {number} is not an object; give each row's values keys")
            keys |= dict.fromkeys(record)
            require_narrow(len(keys))
            strings.update(key for key, value in record.items() if type(value) is str)
            # The last comma keeps a record of nulls from being a blank line.
            file.write(",".join(_cell(record.get(key)) for key in keys) + ",\n")
    return [*keys, ""] if keys else [], frozenset(index for index, key in enumerate(keys) if key in strings)


def _cell(value: object) -> str:
    if value is None:
        return ""
    return '"' + (value if isinstance(value, str) else _json(value)).replace('"', '""') + '"'


def _json(value: object) -> str:
    match value:
        case Number():
            return value
        case dict():
            return "{" + ",".join(f"{_json(key)}:{_json(item)}" for key, item in value.items()) + "}"
        case list():
            return "[" + ",".join(map(_json, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(found := dict(pairs)) < len(pairs):
        [(twice, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise Invalid("repeated_key", f"an object has the key {shown(twice)} twice; remove or rename one")
    return found


def _explained(error: Exception, path: Path) -> str:
    if isinstance(error, RecursionError):
        return "a value is nested too deeply; flatten it"
    if "maximum_object_size" in str(error):
        return f"an object is over {MAX_OBJECT_SIZE // 2**20} MiB; save the records as an array, or one a line"
    cause = str(error).partition("\n")[0].replace(f' in file "{path}"', "").removeprefix("Invalid Input Error: ")
    return f"this is not valid JSON ({cause.partition('. ')[0].replace(str(path), 'the file')}); mend it"
