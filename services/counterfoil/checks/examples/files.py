"""Examples on disk: a YAML file with CSV files beside it, or a folder."""

from functools import partial
from pathlib import Path

from counterfoil.checks.examples.model import RESULT, Example, malformed, read_examples, validated
from counterfoil.checks.examples.yaml_text import MAX_CHARACTERS
from counterfoil.errors import Invalid
from counterfoil.text import decode


def load_examples(path: Path, encoding: str | None = None) -> tuple[Example, ...]:
    """A folder holds YAML files; or TABLE.csv files with expect.csv or expect.TABLE.csv; or more such folders."""
    if path.suffix.lower() == ".csv" and path.is_file():
        raise malformed(str(path), "one CSV file is one table; name the folder that holds TABLE.csv and expect.csv")
    if not path.is_dir():
        try:
            text = _text(path, encoding)
        except ValueError as error:
            raise malformed(str(path), str(error)) from None
        return read_examples(text, str(path), partial(_beside, path.parent, encoding))
    entries = sorted(entry for entry in path.iterdir() if not entry.name.startswith("."))
    documents = [entry for entry in entries if entry.suffix.lower() in (".yaml", ".yml")]
    tables = [entry for entry in entries if entry.suffix.lower() == ".csv"]
    if tables and not documents:
        return (_from_tables(path, tables, encoding),)
    if not (parts := documents or [entry for entry in entries if entry.is_dir()]):
        raise malformed(str(path), "it holds no YAML or CSV files")
    return tuple(example for part in parts for example in load_examples(part, encoding))


def _from_tables(folder: Path, tables: list[Path], encoding: str | None) -> Example:
    given, expect = {}, {}
    for file in tables:
        role, _, table = file.stem.partition(".")
        if role.lower() in ("expect", "expected"):
            expect[table or RESULT] = file.name
        else:
            given[file.stem] = file.name
    if not expect:
        raise malformed(str(folder), "it expects nothing; add expect.csv")
    case = {"name": folder.resolve().name, "given": given, "expect": expect}
    return validated(case, str(folder), 1, partial(_beside, folder, encoding))


def _beside(folder: Path, encoding: str | None, name: str) -> str:
    # Failures print cells, so an example from someone else must not reach files elsewhere on the machine.
    if not (folder / name).resolve().is_relative_to(folder.resolve()):
        raise ValueError(f"it is outside {folder.resolve().name}; move it there")
    return _text(folder / name, encoding)


def _text(path: Path, encoding: str | None) -> str:
    try:
        if path.stat().st_size > MAX_CHARACTERS:
            raise ValueError(f"it is larger than {MAX_CHARACTERS:,} bytes; split it")
        return decode(path.read_bytes(), encoding)
    except OSError as error:
        raise ValueError(f"cannot open it ({error.strerror})") from None
    except Invalid as error:
        raise ValueError(error.message) from None
