"""What today's definitions do to one job. No engine, rerun or example runs, so a job takes milliseconds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from counterfoil.checks.check import Options, check
from counterfoil.checks.structure import structure_level
from counterfoil.platform.drift.changes import Change
from counterfoil.platform.drift.history import Setting
from counterfoil.platform.drift.published import Published
from counterfoil.platform.drift.reach import may_reach
from counterfoil.platform.drift.results import altered_results
from counterfoil.platform.drift.views import ViewState, view_states
from counterfoil.platform.jobs.rechecks import withheld
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.catalog import Catalog, table_key
from counterfoil.sql.findings import Finding
from counterfoil.sql.footprint.trace import trace
from counterfoil.sql.logic.judge import judge_logic
from counterfoil.sql.script import parse_script

MOST_FINDINGS = 20
_BEHIND_A_VIEW = "a change behind one of its views has brought this finding; preview an overwrite of the job to see it"


@dataclass
class Judge:
    _views: dict[tuple[Change, ...], dict[str, ViewState]] = field(default_factory=dict)
    """Jobs that were published on the same versions share their views' states."""

    def new_findings(self, job: Published, setting: Setting) -> tuple[Finding, ...]:
        if not _may_be_affected(job, setting):
            return ()
        found = sorted(dict.fromkeys(self._findings(job, setting)), key=lambda each: (each.line, each.column))
        return tuple(_without_hidden_names(finding, setting) for finding in found[:MOST_FINDINGS])

    def _findings(self, job: Published, setting: Setting) -> list[Finding]:
        then = Catalog.of(
            setting.source.trusted.source.dialect, filter(None, (c.old for c in setting.changes.values()))
        )
        # The whole catalog resolves names, as in the warehouse, but only the job's own tables can be suggested.
        now = setting.source.trusted.catalog.restricted(lambda name: table_key(name) in setting.changes)
        views = self._view_states(setting, then, now)
        if broken := [key for key, state in views.items() if state.broken and key in setting.own]:
            cause = "no longer fits the definitions behind it; mend the view, and import it again"
            return [Finding("view_broken", "error", "structure", f"the view {key} {cause}") for key in broken]
        now = now.extended([*setting.proposed, *(state.view for state in views.values())])

        script = parse_script(job.sql, now.dialect, job.settings.parameters, vetted=True)
        new = bind(script, now)
        # No job is published with an error, so each is new. A name that is gone needs no rule to find it.
        findings = new.unresolved or _static_findings(job, setting, new, "new")
        if errors := [finding for finding in findings if finding.severity == "error"]:
            return errors
        if findings:
            known = {_identity(each, setting) for each in _static_findings(job, setting, bind(script, then), "old")}
            findings = [finding for finding in findings if _identity(finding, setting) not in known]
        changes = setting.own | {key: _as_it_stands(setting.own[key], views[key]) for key in setting.own.keys() & views}
        return [*findings, *altered_results(new, then, changes, views)]

    def _view_states(self, setting: Setting, then: Catalog, now: Catalog) -> dict[str, ViewState]:
        identity = tuple(setting.changes.values())
        if identity not in self._views:
            self._views[identity] = view_states(setting.changes, then, now)
        return self._views[identity]


def _may_be_affected(job: Published, setting: Setting) -> bool:
    if setting.target and setting.target[1].old != setting.target[1].new:
        return True
    for key, change in setting.changes.items():
        name = key.rpartition(".")[2]
        if setting.source.has_new_namesake(key, job.checked_at):
            return True
        if change.old is change.new or change.old == change.new:
            continue
        if _has_views(setting) or change.touched is None or key in map(table_key, job.evidence.writes):
            return True
        if may_reach(job.sql, change.dialect, name, change.touched):
            return True
    return False


def _has_views(setting: Setting) -> bool:
    return any(change.new and change.new.query for change in setting.own.values())


def _static_findings(job: Published, setting: Setting, bound: Bound, when: Literal["old", "new"]) -> list[Finding]:
    if setting.target:
        source, change = setting.target
        target = Catalog.of(source.trusted.source.dialect, filter(None, [getattr(change, when)]))
        options = Options(parameters=job.settings.parameters, targets=lambda _: target, static=True)
        return list(check(job.sql, bound.catalog, options).report.findings)
    structure = structure_level(bound, trace(bound.script, bound.catalog))
    return [*structure.findings, *(() if structure.errors else _logic_findings(bound))]


def _logic_findings(bound: Bound) -> Iterator[Finding]:
    judgement = judge_logic(bound)
    yield from judgement.findings
    yield from (Finding("key_lost", "risk", "logic", sentence) for sentence in judgement.missing_keys)


def _identity(finding: Finding, setting: Setting) -> tuple[object, ...]:
    """The same finding may be worded anew, but one about columns that are left out is new if more of them are."""
    if finding.code not in ("unwritten_columns", "lossy_type", "key_lost"):
        return finding.code, finding.line, finding.column
    renamed = {was: now for change in setting.changes.values() for was, now in change.renamed.items()}
    return finding.code, *(renamed.get(word, word) for word in re.findall(r"\w+", finding.concerns or finding.message))


def _as_it_stands(change: Change, state: ViewState) -> Change:
    return change if state.view is change.new else replace(change, new=state.view)


def _without_hidden_names(finding: Finding, setting: Setting) -> Finding:
    said = f"{finding.message} {finding.suggestion} {finding.concerns}".casefold()
    names = (re.escape(key.rpartition(".")[2].casefold()) for key in setting.hidden)
    return withheld(finding, _BEHIND_A_VIEW) if any(re.search(rf"(?<!\w){n}(?!\w)", said) for n in names) else finding
