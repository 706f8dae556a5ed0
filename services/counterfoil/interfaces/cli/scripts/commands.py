"""The two commands' options. Their work loads only when one is run."""

from pathlib import Path
from typing import Annotated

import typer

from counterfoil.interfaces.cli.output import Format
from counterfoil.interfaces.cli.remote import Encoding, SourceOption, chosen_source

FolderArgument = Annotated[Path, typer.Argument(show_default=False)]


def import_scripts(
    folder: FolderArgument,
    source: SourceOption = None,
    placeholder: Annotated[
        list[str] | None,
        typer.Option("--placeholder", "-p", metavar="NAME=MEANING", help="As in dt=bizdate:%Y%m%d. May be repeated."),
    ] = None,
    suggested: Annotated[
        bool, typer.Option("--suggested", help="Take the usual meaning of each placeholder that has one.")
    ] = False,
    overwrite: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN", help="Save these files even over a newer revision. May be repeated."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would happen, and save nothing.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Ask nothing.")] = False,
    encoding: Encoding = None,
    format_: Format = "text",
) -> None:
    """Make each .sql file under a folder an artifact, or a new revision if it has changed.

    Exits with 0 when no level fails, 1 when one does, and 2 when a file was left out.
    """
    from counterfoil.interfaces.cli.scripts.importing import Choices, import_folder

    choices = Choices(placeholder or [], suggested, overwrite or [], dry_run, yes, encoding, format_ == "json")
    raise typer.Exit(import_folder(folder, chosen_source(source), choices))


def export_scripts(
    folder: FolderArgument,
    source: SourceOption = None,
    overwrite: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN", help="Replace these files even if they hold other text. May be repeated."),
    ] = None,
    encoding: Encoding = None,
    format_: Format = "text",
) -> None:
    """Write the newest revision of each artifact as a file. Exits with 2 when one was left out."""
    from counterfoil.interfaces.cli.scripts.exporting import export_folder

    raise typer.Exit(export_folder(folder, chosen_source(source), overwrite or [], encoding, format_))
