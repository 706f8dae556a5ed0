"""Read a question set, and choose from it."""

import hashlib
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from counterfoil.errors import Invalid, NotFound
from counterfoil.platform.models import Name, Text
from counterfoil.sql.dialects import Dialect
from counterfoil.text import decode
from counterfoil.validation import explain


class EvalQuestion(BaseModel):
    """Other keys are the set's own labels, and are left alone."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: Text
    db: Name
    dialect: Dialect | None = None
    """It defaults to the dialect of the question's database."""
    question: Text = Field(max_length=100_000)
    evidence: str | None = Field(None, max_length=50_000)
    gold_sql: Text
    gold_alternatives: tuple[Text, ...] | None = None

    @property
    def source(self) -> str:
        """The name under which the model meets its database."""
        return self.db

    @property
    def request(self) -> str:
        """Return the parts of the question that a model may see."""
        return "\n\n".join(filter(None, [self.question, self.evidence]))


class EvalLoad(EvalQuestion):
    """A request for a daily load. Its `gold_sql` gives the rows that the target must hold after the last bizdate."""

    target_ddl: Text
    bizdates: tuple[date, ...] = Field(min_length=1, max_length=1_000)
    """In the order in which they are run. A day may come twice."""

    @property
    def source(self) -> str:
        """Each load has a copy of the database to itself."""
        return f"{self.db[:40]}_{hashlib.sha256(self.id.encode()).hexdigest()[:8]}"


FILES: dict[str, type[EvalQuestion]] = {"questions.jsonl": EvalQuestion, "loads.jsonl": EvalLoad}


def read_questions(folder: Path, encoding: str | None = None) -> list[EvalQuestion]:
    """The folder's queries, and then its loads."""
    if not (paths := [folder / name for name in FILES if (folder / name).is_file()]):
        advice = "name the folder that holds questions.jsonl or loads.jsonl"
        raise NotFound("no_questions", f"there is no {folder / 'questions.jsonl'}; {advice}")
    questions: dict[str, EvalQuestion] = {}
    for path in paths:
        for place, question in _read_lines(path, encoding):
            if question.id in questions:
                raise Invalid("invalid_file", f'{place}: the id "{question.id}" is taken; give each its own')
            questions[question.id] = question
    if not questions:
        raise Invalid("no_questions", f"{paths[0]} is empty; write one question on each line")
    return list(questions.values())


def _read_lines(path: Path, encoding: str | None) -> Iterator[tuple[str, EvalQuestion]]:
    # str.splitlines would also break at characters that a JSON string may hold.
    for number, line in enumerate(decode(path.read_bytes(), encoding, name=str(path)).encode().splitlines(), 1):
        if not line.strip():
            continue
        try:
            yield f"{path}:{number}", FILES[path.name].model_validate_json(line)
        except ValidationError as error:
            fault = f"{explain(error.errors())}. Write each question as one JSON object on one line"
            raise Invalid("invalid_file", f"{path}:{number}: {fault}") from None


def choose(questions: Sequence[EvalQuestion], *, count: int | None, skip: int, seed: int | None) -> list[EvalQuestion]:
    """A seed shuffles by a hash of each id, so its order is the same on any machine and however the file is sorted."""
    if seed is not None:
        questions = sorted(questions, key=lambda each: hashlib.sha256(f"{seed}:{each.id}".encode()).digest())
    if skip >= len(questions):
        raise Invalid("no_questions", f"the set has {len(questions)} questions, so --skip {skip} leaves none; lower it")
    return list(questions[skip:][:count])
