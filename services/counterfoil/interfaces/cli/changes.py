"""What a revision changed, for a terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.syntax import Syntax

from counterfoil.checks.changes_model import Changes, RowChange
from counterfoil.checks.examples.outcomes import shown
from counterfoil.interfaces.cli.output import grid, harmless, styled
from counterfoil.wording import counted


def describe_changes(changes: Changes) -> RenderableType:
    parts: list[RenderableType] = [Syntax(harmless(changes.diff), "diff", theme="ansi_dark", word_wrap=True)]
    if changes.plan:
        rows = [(change.part, change.name, change.old, change.new) for change in changes.plan]
        parts += [grid(("part", "name", "before", "after"), rows), ""]
    # One generated case makes the point, and `--format json` has the rest.
    cases = {change.example: change for change in reversed(changes.rows)}
    parts += [styled(line) for change in reversed(cases.values()) for line in _row_lines(change)]
    if changes.compared and not changes.rows:
        parts.append(f"Both give the same rows on {counted(changes.compared, 'set')} of rows.")
    if changes.translated:
        parts.append("Both revisions were translated to DuckDB.")
    return Group(*parts, *(styled(f"Not compared: {reason}", "yellow") for reason in changes.unchecked))


def _row_lines(change: RowChange) -> Iterator[str]:
    yield f'On the example "{change.example}":' if change.example else "On these generated rows:"
    if not change.example:
        yield from (f"  {table}: {shown(rows, len(rows))}" for table, rows in change.given.items())
    yield from (f"  → {item.table}: {item.described('only before', 'only after')}" for item in change.differences)
    for when, error in ("before", change.old_error), ("after", change.new_error):
        if error:
            yield f"  → {when}, it fails: {error}"
