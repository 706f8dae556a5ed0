"""Have the person say, once, what each placeholder means."""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import typer
from rich.console import RenderableType

from counterfoil.errors import Invalid
from counterfoil.interfaces.cli.output import grid, harmless, show
from counterfoil.platform.importing.models import FoundPlaceholder, ImportedFile
from counterfoil.sql.foreign.rewrite import valid_meaning
from counterfoil.sql.foreign.spellings import placeholder

HOW = """\
bizdate is the day before a run. For a run on 2024-03-16:
  bizdate                2024-03-15        region      a parameter of that name
  bizdate:%Y%m%d         20240315          text:dwd    that text, as for a schema
  bizdate+1              2024-03-16        keep        it is no placeholder
By default, {{ ds }} is bizdate on Airflow 2, and bizdate+1 on Airflow 3."""


@dataclass(frozen=True)
class PlaceholderQuestion:
    found: FoundPlaceholder
    files: list[str]

    def __str__(self) -> str:
        others = f" and {len(self.files) - 1:,} more" if len(self.files) > 1 else ""
        role = ", as a name" if self.found.is_name else ""
        return f"{self.found.spelling} in {self.files[0]}.sql:{self.found.line}{others}{role}"

    @property
    def option(self) -> str:
        meaning = self.found.suggestion or ("text:NAME" if self.found.is_name else "MEANING")
        return "-p " + shlex.quote(f"{self.found.spelling}={meaning}")


def given_meanings(options: Sequence[str]) -> dict[str, str]:
    meanings = {}
    for option in options:
        # An expression may hold `=` itself, and so may a text.
        closed = max(option.find("}="), option.find("]="))
        at = closed + 1 if closed > 0 and not option[0].isalpha() else option.find("=")
        if at < 1:
            raise Invalid("invalid_meaning", f'"{option}" is not NAME=MEANING; write, say, -p dt=bizdate:%Y%m%d')
        meanings[option[:at]] = valid_meaning(option[at + 1 :])
    return meanings


def unused(meanings: Mapping[str, str], outcomes: Sequence[ImportedFile]) -> list[str]:
    used = {key for outcome in outcomes for found in outcome.placeholders for key in (found.spelling, found.name)}
    return [key for key in meanings if placeholder(key).spelling not in used]


def open_questions(outcomes: Sequence[ImportedFile]) -> list[PlaceholderQuestion]:
    """Return the open questions, with the most widely used placeholder first."""
    questions: dict[str, PlaceholderQuestion] = {}
    for outcome in outcomes:
        for found in outcome.placeholders:
            if found.meaning is None:
                questions.setdefault(found.spelling, PlaceholderQuestion(found, [])).files.append(outcome.name)
    return sorted(questions.values(), key=lambda question: -len(question.files))


def ask(questions: Sequence[PlaceholderQuestion], take_suggested: bool, may_ask: bool) -> dict[str, str]:
    answers = {q.found.spelling: q.found.suggestion for q in questions if take_suggested and q.found.suggestion}
    if may_ask and (rest := [question for question in questions if question.found.spelling not in answers]):
        show(f"{HOW}\nAn empty answer leaves those files out for now.", err=True)
        answers |= dict(_answers(rest))
    return answers


def describe_meanings(outcomes: Sequence[ImportedFile]) -> RenderableType:
    found = Counter((p.spelling, p.meaning, p.said_by) for outcome in outcomes for p in outcome.placeholders)
    return grid(("placeholder", "means", "said by", "files"), [(*said, count) for said, count in found.most_common()])


def _answers(questions: Sequence[PlaceholderQuestion]) -> Iterator[tuple[str, str]]:
    for question in questions:
        usual = f" (usually {question.found.suggestion})" if question.found.suggestion else ""
        prompt = harmless(f"{question}{usual}")
        while answer := typer.prompt(prompt, default="", show_default=False, err=True).strip():
            try:
                meaning = valid_meaning(answer)
            except Invalid as error:
                show(error.message, err=True)
            else:
                yield question.found.spelling, meaning
                break
