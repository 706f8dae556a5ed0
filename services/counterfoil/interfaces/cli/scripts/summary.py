"""What an import did, and where a team should look first."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import get_args

from counterfoil.interfaces.cli.scripts.questions import HOW, open_questions
from counterfoil.platform.importing.models import ImportedFile, Status
from counterfoil.sql.findings import Finding

SHOWN = 10


def summarize(outcomes: Sequence[ImportedFile], dry_run: bool) -> str:
    sections = {
        "Tables that are not trusted or not granted; import their DDL, then import again": _unknown_tables(outcomes),
        "Findings": _by_code(outcomes),
        "Look first at these, on which most other scripts depend": _worst(outcomes),
        "Brought back from the archive": (f"{each.name}.sql" for each in outcomes if each.brought_back),
        "Renamed in Counterfoil; export, or rename these files": (
            f"{each.name}.sql is now {each.renamed_to}" for each in outcomes if each.renamed_to
        ),
        "Not imported": _left_out(outcomes),
        "Say what these placeholders mean": _questions(outcomes),
    }
    listed = ((title, list(lines)) for title, lines in sections.items())
    parts = ["\n  ".join([f"{title}:", *lines]) for title, lines in listed if lines]
    return "\n\n".join(["", *parts, _totals(outcomes, dry_run)]).removeprefix("\n")


def _unknown_tables(outcomes: Sequence[ImportedFile]) -> Iterator[str]:
    counts = Counter(table for outcome in outcomes for table in outcome.unknown_tables)
    yield from (f"{_files(count):>12}  {table}" for table, count in counts.most_common(SHOWN))
    if len(counts) > SHOWN:
        yield f"and {len(counts) - SHOWN:,} more"


def _by_code(outcomes: Sequence[ImportedFile]) -> Iterator[str]:
    places: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for outcome in outcomes:
        for finding in _serious(outcome):
            places[finding.severity, finding.code].setdefault(outcome.name, finding.line)
    for (severity, code), lines in sorted(places.items(), key=lambda item: (item[0][0], -len(item[1]))):
        name, line = next(iter(lines.items()))
        yield f"{_files(len(lines)):>12}  {severity:<5}  {code:<26} as in {name}.sql:{line}"


def _worst(outcomes: Sequence[ImportedFile]) -> Iterator[str]:
    """A fault in a lower layer reaches every script that is built on it."""
    readers: dict[str, list[ImportedFile]] = defaultdict(list)
    for outcome in outcomes:
        for table in outcome.reads:
            readers[table].append(outcome)
    faulty = [(_reach(outcome, readers), outcome, found[0]) for outcome in outcomes if (found := _serious(outcome))]
    faulty.sort(key=lambda item: (-item[0], item[2].severity, not item[1].writes))
    for reach, outcome, finding in faulty[:SHOWN]:
        feeds = f" (feeds {_files(reach)})" if reach else ""
        yield f"{outcome.name}.sql:{finding.line}: {finding.severity}{feeds}: {finding.message} [{finding.code}]"
    if faulty:
        yield "`counterfoil artifact show NAME` has a whole report, and --format json has all of them."


def _reach(outcome: ImportedFile, readers: dict[str, list[ImportedFile]]) -> int:
    reached, tables, pending = {outcome.name}, set(outcome.writes), list(outcome.writes)
    while pending:
        for reader in readers.get(pending.pop(), ()):
            if reader.name not in reached:
                reached.add(reader.name)
                pending += set(reader.writes) - tables
                tables.update(reader.writes)
    return len(reached) - 1


def _left_out(outcomes: Sequence[ImportedFile]) -> Iterator[str]:
    for outcome in outcomes:
        if outcome.status in ("behind", "conflict", "refused"):
            yield f"{outcome.name}.sql: {outcome.status}: {outcome.reason}"


def _questions(outcomes: Sequence[ImportedFile]) -> Iterator[str]:
    if questions := open_questions(outcomes):
        yield from (f"{question}\n      {question.option}" for question in questions)
        if any(question.found.suggestion for question in questions):
            yield "A meaning that is filled in is the usual one in its own tool. --suggested takes all of those."
        yield from HOW.splitlines()


def _totals(outcomes: Sequence[ImportedFile], dry_run: bool) -> str:
    statuses = Counter(outcome.status for outcome in outcomes)
    counts = ", ".join(f"{statuses[status]:,} {status}" for status in get_args(Status) if statuses[status])
    if dry_run:
        return f"{_files(len(outcomes))} would be: {counts}. Nothing was saved."
    worst = Counter(found[0].severity if (found := _serious(each)) else "" for each in outcomes if each.report)
    findings = f"{worst['error']:,} with errors, {worst['risk']:,} with only risks, {worst['']:,} with neither"
    return f"{_files(len(outcomes))}: {counts}. {findings}."


def _serious(outcome: ImportedFile) -> list[Finding]:
    """Return the errors, and then the risks."""
    findings = outcome.report.findings if outcome.report else ()
    return sorted((finding for finding in findings if finding.severity != "note"), key=lambda each: each.severity)


def _files(count: int) -> str:
    return f"{count:,} file{'' if count == 1 else 's'}"
