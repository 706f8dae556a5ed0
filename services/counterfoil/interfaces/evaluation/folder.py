"""A run's folder: its setup, one line for each question, and what was said."""

import fcntl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError
from pydantic_core import to_json

from counterfoil.errors import Conflict, Invalid, NotFound
from counterfoil.interfaces.evaluation.models import QuestionOutcome, Setup
from counterfoil.validation import explain

SETUP, OUTCOMES, JOURNALS = "setup.json", "results.jsonl", "journals.jsonl"


@dataclass(frozen=True)
class EvalRun:
    path: Path
    setup: Setup
    outcomes: dict[str, QuestionOutcome]

    def record(self, outcome: QuestionOutcome, journal: Sequence[object]) -> None:
        self.outcomes[outcome.id] = outcome
        with (self.path / OUTCOMES).open("ab") as file:
            file.write(to_json(outcome) + b"\n")
        if journal:
            with (self.path / JOURNALS).open("ab") as file:
                file.write(to_json({"id": outcome.id, "events": journal}) + b"\n")

    def compact(self) -> None:
        """Leave only the newest line of each question."""
        draft = self.path / f"{OUTCOMES}.new"
        draft.write_bytes(b"".join(to_json(outcome) + b"\n" for outcome in self.outcomes.values()))
        draft.replace(self.path / OUTCOMES)


def read_run(path: Path) -> EvalRun:
    if not (path / SETUP).is_file():
        raise NotFound("no_run", f"{path} holds no run; name a folder that was given to --out")
    # What follows the last newline was cut short by a crash, so that question is asked again.
    lines = (path / OUTCOMES).read_bytes().split(b"\n")[:-1] if (path / OUTCOMES).exists() else []
    try:
        outcomes = {
            outcome.id: outcome for outcome in map(QuestionOutcome.model_validate_json, filter(bytes.strip, lines))
        }
        return EvalRun(path, Setup.model_validate_json((path / SETUP).read_bytes()), outcomes)
    except ValidationError as error:
        raise Invalid("invalid_file", f"the run in {path} is damaged ({explain(error.errors())}); run anew") from None


@contextmanager
def open_run(path: Path, setup: Setup) -> Iterator[EvalRun]:
    """Create a run, or open an existing one to resume it."""
    if not (path / SETUP).exists():
        if path.exists() and (path.is_file() or any(path.iterdir())):
            raise Conflict("not_a_run", f"{path} exists and is no run; give --out a new folder")
        try:
            path.mkdir(parents=True, exist_ok=True)
            (path / SETUP).write_bytes(to_json(setup))
        except OSError as error:
            raise Invalid("unwritable", f"cannot write {path}: {error.strerror}; give --out another folder") from None
    with (path / SETUP).open("rb") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Conflict("run_in_use", f"another eval is writing {path}; wait, or give --out a new folder") from None
        run = read_run(path)
        if run.setup != setup:
            fault = f"{path} was run under another model, prompt or skill ({run.setup}; now {setup})"
            raise Conflict("other_setup", f"{fault}; give --out a new folder, then --compare the two")
        run.compact()
        try:
            yield run
        finally:
            run.compact()
