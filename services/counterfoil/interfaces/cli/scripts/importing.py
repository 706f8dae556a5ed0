"""Read a folder, settle what its placeholders mean, show the changes, and save."""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from counterfoil.interfaces.cli.output import show
from counterfoil.interfaces.cli.remote import client
from counterfoil.interfaces.cli.scripts.folder import Folder
from counterfoil.interfaces.cli.scripts.questions import ask, describe_meanings, given_meanings, open_questions, unused
from counterfoil.interfaces.cli.scripts.summary import summarize
from counterfoil.platform.importing.models import MAX_FILES, ImportedFile, ScriptFile

SAVED_AT_ONCE = 10
MOST_THOROUGH = 200
"""In a larger import each rerun is tried on one set of rows. Publishing tries them all."""
REQUESTS_AT_ONCE = 3
"""While one script runs on a scratch database, the server reads the next."""
BATCH_CHARACTERS = 1_000_000
_DEFINES = re.compile(r"^\s*CREATE\s+(OR\s+REPLACE\s+)?(EXTERNAL\s+)?(TABLE|VIEW)\b", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Choices:
    placeholders: Sequence[str]
    suggested: bool
    overwrite: Sequence[str]
    dry_run: bool
    yes: bool
    encoding: str | None
    as_json: bool


def import_folder(path: Path, source: str, choices: Choices) -> int:
    meanings = given_meanings(choices.placeholders)
    files, unread = Folder(path).read_all(choices.overwrite, choices.encoding)
    may_ask = sys.stdin.isatty() and not choices.yes
    planned = _plan(source, files, meanings)
    if stray := unused(meanings, planned):
        show(f"warning: no file has the placeholder {', '.join(stray)}", err=True)
    if answers := ask(open_questions(planned), choices.suggested, may_ask):
        meanings |= answers
        planned = _plan(source, files, meanings)
    changing = [outcome for outcome in planned if outcome.diff]
    if changing and not choices.as_json:
        show("\n".join(outcome.diff for outcome in changing) + "\n")
        show(describe_meanings(changing))
    if changing and may_ask and not choices.dry_run:
        typer.confirm("Import with these changes? Your files stay as they are", default=True, abort=True, err=True)
    outcomes = sorted([*unread, *(planned if choices.dry_run else _save(source, files, meanings))], key=_name)
    if choices.as_json:
        sys.stdout.writelines(outcome.model_dump_json() + "\n" for outcome in outcomes)
    else:
        show(summarize(outcomes, choices.dry_run))
    if any(outcome.status in ("conflict", "unanswered", "refused") for outcome in outcomes):
        return 2
    return int(any(outcome.report and outcome.report.failed for outcome in outcomes))


def _plan(source: str, files: Sequence[ScriptFile], meanings: Mapping[str, str]) -> list[ImportedFile]:
    send = partial(client().artifacts.import_scripts, source, meanings=meanings, dry_run=True)
    return [outcome for batch in _batches(files, MAX_FILES) for outcome in send(batch)]


def _save(source: str, files: Sequence[ScriptFile], meanings: Mapping[str, str]) -> list[ImportedFile]:
    """A script that came before the one which makes its input is checked once more, so their order does not matter."""
    outcomes = {outcome.name: outcome for outcome in _send("Importing", source, files, meanings)}
    made = {table for outcome in outcomes.values() for table in outcome.writes if table not in outcome.unknown_tables}
    if early := [file for file in files if made.intersection(outcomes[file.name].unknown_tables)]:
        for again in _send("Checking again", source, early, meanings):
            first = outcomes[again.name]
            outcomes[again.name] = again.model_copy(update=first.model_dump(include={"status", "diff", "brought_back"}))
    return list(outcomes.values())


def _send(label: str, source: str, files: Sequence[ScriptFile], meanings: Mapping[str, str]) -> Iterator[ImportedFile]:
    """Scripts that define tables go first, and in order, so that the others are checked against what they propose."""
    send = partial(client().artifacts.import_scripts, source, meanings=meanings, thorough=len(files) <= MOST_THOROUGH)
    defining = [file for file in files if _DEFINES.search(file.sql)]
    others = [file for file in files if not _DEFINES.search(file.sql)]
    bar = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True))
    with bar:
        task = bar.add_task(label, total=len(files))
        for group, at_once in (defining, 1), (others, REQUESTS_AT_ONCE):
            with ThreadPoolExecutor(at_once) as pool:
                for outcomes in pool.map(send, _batches(group, SAVED_AT_ONCE)):
                    bar.advance(task, len(outcomes))
                    yield from outcomes


def _batches(files: Sequence[ScriptFile], most: int) -> Iterator[list[ScriptFile]]:
    batch: list[ScriptFile] = []
    for file in files:
        if batch and (len(batch) == most or sum(len(each.sql) for each in (*batch, file)) > BATCH_CHARACTERS):
            yield batch
            batch = []
        batch.append(file)
    if batch:
        yield batch


def _name(outcome: ImportedFile) -> str:
    return outcome.name
