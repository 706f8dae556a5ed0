"""What the commands that talk to a server share."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from counterfoil.errors import Invalid, NotFound, TooLarge

if TYPE_CHECKING:
    from counterfoil.interfaces.client import Client

SourceOption = Annotated[
    str | None, typer.Option("--source", "-s", envvar="COUNTERFOIL_SOURCE", help="Not needed if you have only one.")
]
ArtifactArgument = Annotated[str, typer.Argument(help="Its id or name.")]
NameSource = Annotated[
    str | None,
    typer.Option(
        "--source", "-s", envvar="COUNTERFOIL_SOURCE", help="The source in which to look the artifact's name up."
    ),
]
Number = Annotated[int | None, typer.Option("--revision", "-r", help="Default: the newest.")]
Encoding = Annotated[str | None, typer.Option(help="The file's encoding, if it is not detected.")]


def group(help_: str) -> typer.Typer:
    return typer.Typer(help=help_, no_args_is_help=True, rich_markup_mode=None)


@cache
def client() -> "Client":
    from counterfoil.interfaces.client import Client

    return Client()


def chosen_source(source: str | None) -> str:
    names = [source] if source else [item.name for item in client().sources.list()]
    if not names:
        raise NotFound("unknown_source", "you have no source; add one with `counterfoil source import`, or get a grant")
    if len(names) > 1:
        raise Invalid("ambiguous_source", f"choose a source with --source: {', '.join(names)}")
    return names[0]


def artifact_id(name_or_id: str, source: str | None, *, archived: bool = False) -> str:
    """A name is looked up in `source`, or in every source if there is none. An id needs no source."""
    if re.fullmatch("art_[0-9a-f]{24}", name_or_id):
        return name_or_id
    return client().artifacts.named(name_or_id, source=source, archived=archived).id


def read_bytes(file: Path) -> bytes:
    """`-` is standard input."""
    try:
        return sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes()
    except OSError as error:
        raise Invalid("unreadable_file", f"cannot read {file}: {error.strerror}; check the path") from None


def read_text(file: Path, encoding: str | None) -> str:
    from counterfoil.text import decode

    name = _name_of(file)
    if not (text := decode(read_bytes(file), encoding, name=name)).strip():
        raise Invalid("empty_file", f"{name} is empty")
    return text


@contextmanager
def naming(file: Path) -> Iterator[None]:
    """The server gets only a file's bytes, so its refusal of them is given the file's name here."""
    try:
        yield
    except (Invalid, TooLarge) as error:
        raise type(error)(error.code, f"{_name_of(file)}: {error.message}") from None


def _name_of(file: Path) -> str:
    return "standard input" if str(file) == "-" else str(file)


def write_new(path: Path, content: bytes) -> None:
    try:
        with path.open("xb") as file:
            file.write(content)
    except OSError as error:
        raise Invalid("unwritable_file", f"cannot write {path}: {error.strerror}; choose another with -o") from None
