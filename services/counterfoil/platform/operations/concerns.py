"""What a person must confirm before a revision is published, and how long a confirmation lasts."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby

from pydantic_core import to_json
from sqlglot import exp

from counterfoil.errors import Conflict
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.checker import CheckedRevision
from counterfoil.platform.artifacts.kinds import handler_of
from counterfoil.platform.artifacts.models import Evidence
from counterfoil.platform.operations.models import Concern, Confirmation
from counterfoil.platform.operations.steps import Subject
from counterfoil.platform.operations.tables import confirmations
from counterfoil.platform.receipts import Receipt, write_receipt
from counterfoil.platform.store.columns import new_id, sha256
from counterfoil.platform.store.database import Db
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.parameters import PLACEHOLDER
from counterfoil.sql.script import Script, Statement, parse_script, position


def concerns_of(checked: CheckedRevision, dialect: Dialect, exempt_levels: Collection[str]) -> tuple[Concern, ...]:
    """Of a report that has no failed level."""
    script = parse_script(checked.text, dialect)
    whole = _words(script) + handler_of(checked).settings_text(checked.text)
    return (
        *_risks(checked, script, whole),
        *(level for level in _levels(checked, whole) if level.code not in exempt_levels),
    )


def carried_over(db: Db, artifact: str, evidence: Evidence, concerns: Sequence[Concern]) -> tuple[Concern, ...]:
    """Each concern with the earliest confirmation of the same SQL, made on the same definitions."""
    same_sql = confirmations.c.fingerprint.in_([concern.fingerprint for concern in concerns])
    earlier = confirmations.select().where(confirmations.c.artifact == artifact, same_sql)
    today = _definitions(evidence)
    standing = {
        row.fingerprint: Confirmation.model_validate(row)
        for row in db.execute(earlier.order_by(confirmations.c.id.desc()))
        if all(today.get(table, version) == version for table, version in row.table_versions.items())
    }
    return tuple(item.model_copy(update={"confirmation": standing.get(item.fingerprint)}) for item in concerns)


def unconfirmed(concerns: Sequence[Concern]) -> list[Concern]:
    return [concern for concern in concerns if concern.confirmation is None]


def require_confirmed(concerns: Sequence[Concern], codes: Collection[str] = ()) -> None:
    if missing := [concern for concern in unconfirmed(concerns) if concern.code not in codes]:
        listed = "".join(f"\n  {concern.code}: {concern.message}" for concern in missing[:20])
        names = ", ".join(dict.fromkeys(concern.code for concern in missing))
        how = "the command takes --confirm NAME"
        raise Conflict("unconfirmed", f"fix these, or confirm each by name ({names}); {how}:{listed}")


def confirm_all(
    db: Db, person: Actor, evidence: Sequence[tuple[Subject, Evidence]], concerns: Sequence[Concern]
) -> tuple[Concern, ...]:
    """A concern that names no artifact is about the first subject."""
    by_artifact = {subject.artifact: (subject, its) for subject, its in reversed(evidence)}
    confirmed: list[Concern] = []
    for artifact, group in groupby(concerns, lambda concern: concern.artifact):
        confirmed += _confirm(db, person, *(by_artifact[artifact] if artifact else evidence[0]), list(group))
    return tuple(confirmed)


def keep_confirmed(db: Db, concerns: Sequence[Concern], versions: Mapping[str, int]) -> None:
    """What was confirmed against pending changes lasts on the versions that those have become."""
    given = [concern.confirmation.id for concern in concerns if concern.confirmation]
    for row in db.execute(confirmations.select().where(confirmations.c.id.in_(given))).all():
        moved = {name: str(versions[name]) for name in row.table_versions if name in versions}
        db.execute(confirmations.update().filter_by(id=row.id).values(table_versions=row.table_versions | moved))


def _confirm(
    db: Db, person: Actor, subject: Subject, evidence: Evidence, concerns: Sequence[Concern]
) -> tuple[Concern, ...]:
    """Record the person's confirmation of each concern that has none."""
    revision = {"artifact": subject.artifact, "revision": subject.revision, "table_versions": _definitions(evidence)}
    for concern in unconfirmed(concerns):
        person.require_person("confirm")
        about = {"id": new_id("cnf"), "code": concern.code, "fingerprint": concern.fingerprint}
        db.execute(confirmations.insert(), {"user": person.name, **revision, **about})
        sealed = about["id"], subject.revision, subject.sha256, concern.fingerprint
        write_receipt(db, person.name, None, Receipt("confirmation", *sealed))
    return carried_over(db, subject.artifact, evidence, concerns)


def _risks(checked: CheckedRevision, script: Script, whole: str) -> Iterator[Concern]:
    seen = Counter[str]()
    for risk in checked.report.risks:
        before = [each for each in script.statements if position(script.sql, each.start) <= (risk.line, risk.column)]
        subject = _hash(risk.code, risk.concerns or whole, _setting(before[-1]) if before else None)
        seen[subject] += 1  # One confirmed risk does not cover a copy of itself.
        fingerprint = _hash("risk", subject, seen[subject])
        yield Concern(code=risk.code, kind="risk", message=f"line {risk.line}: {risk.message}", fingerprint=fingerprint)


def _setting(statement: Statement) -> tuple[object, ...]:
    """What a risk's own SQL does not tell: a filter that was harmless in a query may not be in a DELETE."""
    tree = statement.tree
    target = None if isinstance(tree, exp.Query) or not isinstance(tree.this, exp.Expr) else tree.this.find(exp.Table)
    effect = (tree.key, [part.name.casefold() for part in target.parts]) if target else None
    # A risk was found with values in place, and cannot tell a placeholder from a literal of the same value.
    return effect, PLACEHOLDER.findall(statement.text)


def _levels(checked: CheckedRevision, whole: str) -> Iterator[Concern]:
    for level, verdict in checked.report.levels.items():
        # Whether the rows could be read is not up to the author, so only what they showed needs confirming.
        if verdict.status == "unchecked" and not verdict.only_risks and level != "data":
            # Line numbers move with comments; any other change in the reason is news.
            fingerprint = _hash("level", level, re.sub(r"\d+", "", verdict.reason), whole)
            message = f"unchecked: {verdict.reason}"
            yield Concern(code=level, kind="level", message=message, fingerprint=fingerprint, outage=verdict.outage)


def _words(script: Script) -> str:
    """A hash of the SQL without its comments and layout."""
    return _hash([[script.sql[token.start : token.end + 1] for token in each.tokens] for each in script.statements])


def _definitions(evidence: Evidence) -> dict[str, str]:
    proposed = {item.table: f"{item.artifact} revision {item.revision}" for item in evidence.proposals}
    return {table: str(version) for table, version in evidence.table_versions.items()} | proposed


def _hash(*parts: object) -> str:
    return sha256(to_json(parts).decode())
