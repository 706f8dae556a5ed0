"""Compare two revisions: their text, their plans, and what they give on the same rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import unified_diff

from counterfoil.checks.changed_rows import changed_rows
from counterfoil.checks.changes_model import Change, Changes, Part
from counterfoil.checks.check import Options, check
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.plan import Plan
from counterfoil.sql.script import parse_script
from counterfoil.sql.sync.header import header_words

__all__ = ["Changes", "compare"]

QUALIFIED = re.compile(r"'[^']*'|\b[^\W\d]\w*\.(\w+)")
"""A column with its qualifier. Text in quotes matches too, so that it is passed over."""


def compare(old_sql: str, new_sql: str, catalog: Catalog, options: Options) -> Changes:
    """Never raises for faulty SQL: what could not be compared is named in `unchecked`."""
    diff = text_diff(old_sql, new_sql)
    old, new = (check(sql, catalog, replace(options, static=True)) for sql in (old_sql, new_sql))
    for label, checked in (("old", old), ("new", new)):
        if not checked.footprint.complete or checked.report.levels["content"].status == "failed":
            return Changes(diff, unchecked=(f"the {label} revision does not pass content, so only text is compared",))
    known = catalog.extended(table for table in options.proposed if not catalog.find([*table.namespace, table.name]))
    before, after = (bind(parse_script(sql, catalog.dialect, options.parameters), known) for sql in (old_sql, new_sql))
    plan = tuple(_plan_changes(old.plan, new.plan, _ambiguous(before) | _ambiguous(after)))
    if header_words(old_sql) != header_words(new_sql):
        plan += (Change("target", "sync", header_words(old_sql), header_words(new_sql)),)
    if options.static:
        return Changes(diff, plan, unchecked=("no engine was asked for, so rows are not compared",))
    return replace(changed_rows(before, after, options.examples), diff=diff, plan=plan)


def text_diff(old: str, new: str) -> str:
    lines = unified_diff(old.splitlines(keepends=True), new.splitlines(keepends=True), "old", "new")
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def _ambiguous(bound: Bound) -> set[str]:
    """The column names whose qualifier matters, because two relations of one query have them."""
    scopes = (scope for statement in bound.statements for scope in statement.scopes)
    counts = (Counter(f.name.casefold() for relation in scope.relations for f in relation.fields) for scope in scopes)
    return {name for count in counts for name, times in count.items() if times > 1}


def _plan_changes(old: Plan, new: Plan, ambiguous: set[str]) -> Iterator[Change]:
    def bare(found: re.Match[str]) -> str:
        return found[1] if found[1] and found[1].casefold() not in ambiguous else found[0]

    def meaning(part: Part, item: tuple[str, str]) -> tuple[str, str]:
        if part in ("input", "target"):
            return item
        return "" if part == "filter" else item[0], QUALIFIED.sub(bare, item[1])

    def surplus(
        part: Part, items: Sequence[tuple[str, str]], others: Sequence[tuple[str, str]]
    ) -> list[tuple[str, str]]:
        kept = {meaning(part, item) for item in others}
        return [item for item in items if meaning(part, item) not in kept]

    several = len(old.targets) > 1 or len(new.targets) > 1
    for (part, before), (_, after) in zip(_parts(old, several), _parts(new, several), strict=True):
        removed, added = surplus(part, before, after), surplus(part, after, before)
        for name, text in removed:
            successor = next((item for item in added if item[0] == name), None)
            if successor:
                added.remove(successor)
            yield Change(part, name, text, successor[1] if successor else None)
        yield from (Change(part, name, None, text) for name, text in added)


def _parts(plan: Plan, several_targets: bool) -> list[tuple[Part, Sequence[tuple[str, str]]]]:
    """Each item has a name, by which a changed one is told from a removed and an added one."""
    columns = [(f"{c.target}.{c.name}" if several_targets else c.name, c.expression) for c in plan.columns]
    joins = [(f"{j.left} to {j.right}", f"{j.kind} on {j.condition} ({j.cardinality})") for j in plan.joins]
    grain = "unknown" if plan.grain is None else ", ".join(plan.grain) or "one row"
    return [
        ("input", [(name, name) for name in plan.inputs]),
        ("target", [(name, name) for name in plan.targets]),
        ("column", columns),
        ("join", joins),
        ("filter", [(condition, condition) for condition in plan.filters]),
        ("grain", [("grain", grain)]),
    ]
