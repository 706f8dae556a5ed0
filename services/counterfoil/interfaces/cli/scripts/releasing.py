"""Read a folder as a release, and show its plan or request it."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from counterfoil.checks.examples.files import load_examples
from counterfoil.checks.examples.model import Example
from counterfoil.errors import Invalid
from counterfoil.interfaces.cli.approvals import report
from counterfoil.interfaces.cli.output import show
from counterfoil.interfaces.cli.remote import client
from counterfoil.interfaces.cli.scripts.folder import EXAMPLES, Folder, matches
from counterfoil.interfaces.cli.scripts.jobs_file import jobs_text, parse_jobs
from counterfoil.platform.folders.models import FolderRelease
from counterfoil.validation import validated


@dataclass(frozen=True)
class Choices:
    first: str | None
    last: str | None
    retire: Sequence[str]
    overwrite: Sequence[str]
    ignore_upstream: bool
    encoding: str | None
    confirm: Sequence[str] = ()


def show_plan(path: Path, source: str, choices: Choices, format_: str) -> int:
    plan = client().folders.plan(source, _read(Folder(path), choices))
    if format_ == "json":
        print(plan.model_dump_json())
    elif format_ == "markdown":
        from counterfoil.interfaces.cli.plan_markdown import plan_markdown

        sys.stdout.write(plan_markdown(plan))
    else:
        from counterfoil.interfaces.cli.plan_card import plan_card

        show(plan_card(plan))
    return int(bool(plan.blocked))


def request_release(path: Path, source: str, choices: Choices, format_: str) -> None:
    from counterfoil.interfaces.cli.plan_card import gone_note

    released = client().folders.release(source, _read(Folder(path), choices))
    if released.gone:
        show(gone_note(released.gone), err=True)
    if released.operation:
        report(released.operation, format_)
    if format_ == "json":
        print('{"status":"unchanged","steps":[]}')
    show(f"Nothing to do: {source} already has all of this.", err=format_ == "json")


def _read(folder: Folder, choices: Choices) -> FolderRelease:
    """A release is all of the folder or nothing, so one file that cannot be read refuses it."""
    files, unread = folder.read_all(choices.overwrite, choices.encoding)
    if unread:
        raise Invalid("unreadable_file", "\n".join(f"{each.name}.sql: {each.reason}" for each in unread[:20]))
    listed = parse_jobs(jobs_text(folder.path, choices.encoding))
    exported = {name: job.settings for entry in folder.lock().values() for name, job in entry.jobs.items()}
    jobs = {
        name: {key: value for key, value in entry if value is not None}
        | {
            "exported": exported.get(name),
            "overwrite": matches(name, choices.overwrite) or matches(entry.sql, choices.overwrite),
        }
        for name, entry in listed.entries.items()
    }
    days = {"from": choices.first, "to": choices.last, "ignore_upstream": choices.ignore_upstream}
    work = {"files": files, "jobs": jobs, "keys": listed.keys, "examples": _examples(folder, choices.encoding)}
    return validated(FolderRelease, work | days | {"retire": choices.retire, "confirm": list(choices.confirm)})


def _examples(folder: Folder, encoding: str | None) -> Mapping[str, tuple[Example, ...]]:
    """The server refuses those whose SQL is missing, which would otherwise test nothing unnoticed."""
    return {
        name: tuple(each.model_copy(update={"file": name + EXAMPLES}) for each in load_examples(path, encoding))
        for name, path in folder.examples()
    }
