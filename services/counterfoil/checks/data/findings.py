"""What a rehearsal has found so far. A message holds counts and the author's own SQL, and never a stored value."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from sqlglot import exp

from counterfoil.connectors.warehouses.copies import Cause, Refused
from counterfoil.sql.findings import Finding, Severity, StoredValues
from counterfoil.sql.rehearsal.load import Load

_OBSTACLES: dict[Cause, str] = {
    "privilege": "the reading account may not read one of its tables, or may not make private copies",
    "read_only": "it writes to something that is not a private copy, or the server allows no temporary tables",
    "missing": "the warehouse lacks a table or column that the catalog has",
}


class Findings:
    def __init__(self, load: Load) -> None:
        self._load = load
        self._found: dict[tuple[str, int, str], Finding] = {}
        self._nodes: dict[int, exp.Expr] = {}
        self._doubts: set[tuple[str, int, str]] = set()
        self.unproved: list[str] = []

    def risk(
        self, code: str, node: exp.Expr, message: str, suggestion: str, values: StoredValues | None = None
    ) -> None:
        self._add(code, "risk", node, message, suggestion, values)

    def doubt(
        self, code: str, node: exp.Expr, message: str, suggestion: str, values: StoredValues | None = None
    ) -> None:
        """A risk that is sometimes meant. It is only a note if the days already loaded were loaded in the same way."""
        if (key := _key(code, node)) not in self._found:
            self._doubts.add(key)
        self._add(code, "risk", node, message, suggestion, values)

    def note(self, code: str, node: exp.Expr | None, message: str, values: StoredValues | None = None) -> None:
        self._add(code, "note", node or self._load.bound.script.statements[0].tree, message, None, values)

    def refused(self, refusal: Refused, node: exp.Expr | None = None) -> str:
        """Notes a refusal that shows no fault in the SQL, and returns why the rehearsal cannot go on."""
        reason = _OBSTACLES.get(refusal.cause, "the warehouse refused a statement of the rehearsal")
        self.note("not_rehearsed", node, reason, self.engine_words(refusal))
        return reason

    def engine_words(self, refusal: Refused) -> StoredValues:
        """The engine's message, with each target under its own name."""
        message = refusal.message
        for target in self._load.targets:
            message = re.sub(rf"{target.copy.rpartition('.')[2]}(?!\d)", target.table.name.replace("\\", ""), message)
        return StoredValues(engine_message=message[:500])

    @contextmanager
    def measuring(self, subject: str) -> Iterator[None]:
        """A query of ours that the warehouse refuses leaves its subject unproved, and the rehearsal goes on."""
        try:
            yield
        except Refused:
            self.unproved.append(f"{subject} could not be measured")

    @property
    def has_doubts(self) -> bool:
        return bool(self._doubts)

    def excuse(self, history: "Findings") -> None:
        """Turns into notes the doubts that also arose on days whose replay gave back what the targets hold."""
        for key in self._doubts & history._doubts:
            message = f"{self._found[key].message}, as in the days already loaded"
            self._found[key] = replace(self._found[key], severity="note", concerns="", message=message)

    def listed(self) -> list[Finding]:
        """One cause is one finding, so an empty result is left to the risk inside its filter that explains it."""
        found = dict(self._found)
        for key in (key for key in self._found if key[0] == "empty_result"):
            if causes := self._causes_within(key):
                del found[key]
                for cause in (cause for cause in causes if cause[0] == "value_not_found"):
                    message = f"{self._found[cause].message}; the result is empty"
                    found[cause] = replace(self._found[cause], message=message)
        return list(found.values())

    def _causes_within(self, empty: tuple[str, int, str]) -> list[tuple[str, int, str]]:
        inside = {id(part) for part in self._load.with_ctes(self._nodes[empty[1]])} - {empty[1]}
        risks = (key for key, finding in self._found.items() if finding.severity == "risk")
        return [key for key in risks if key[0] in ("value_not_found", "empty_result") and key[1] in inside]

    def _add(
        self,
        code: str,
        severity: Severity,
        node: exp.Expr,
        message: str,
        suggestion: str | None,
        values: StoredValues | None,
    ) -> None:
        """The same finding on a second day adds nothing."""
        script = self._load.bound.script
        parts = (node, node.root()) if severity == "risk" else ()
        concerns = "\n".join(part.sql(script.dialect, comments=False, normalize=True) for part in parts)
        finding = Finding(code, severity, "data", message, *script.locate(node), suggestion, concerns, values=values)
        self._nodes[id(node)] = node
        self._found.setdefault(_key(code, node, severity), finding)


def _key(code: str, node: exp.Expr, severity: Severity = "risk") -> tuple[str, int, str]:
    return code, id(node), severity
