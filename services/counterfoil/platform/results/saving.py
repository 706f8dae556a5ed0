"""Storing rows, with their receipt."""

from dataclasses import replace
from functools import reduce

from pydantic_core import to_json

from counterfoil.connectors.results.rows import MAX_MEGABYTES, Rows
from counterfoil.errors import Invalid, TooLarge
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.receipts import Receipt, ReceiptKind, write_receipt
from counterfoil.platform.results.models import Derived, Queried, StoredResult
from counterfoil.platform.results.reading import visible_result
from counterfoil.platform.results.tables import results
from counterfoil.platform.store.columns import new_id, now, sha256
from counterfoil.platform.store.database import Db
from counterfoil.sql.protection import Reach


def save_result(
    db: Db, actor: Actor, attempt: str | None, source: str, name: str, rows: Rows, origin: Queried | Derived
) -> StoredResult:
    """A name that is used again means the newer result from then on. The older one keeps its id."""
    if isinstance(origin, Queried):
        reach, evidence = origin.reach, origin.sql
    else:
        inputs = [visible_result(db, actor, result_id) for result_id in origin.inputs]
        if foreign := [result.id for result in inputs if result.source != source]:
            raise Invalid("other_source", f"{foreign[0]} is not a result of {source}; use results of one source")
        reach, evidence = reduce(Reach.joined, (result.reach for result in inputs), Reach((), {})), origin.tool
        rows = replace(rows, truncated=rows.truncated or any(result.rows.truncated for result in inputs))

    content = {"origin": to_json(origin).decode(), "reach": to_json(reach).decode(), "rows": to_json(rows).decode()}
    if len(content["rows"]) > MAX_MEGABYTES << 20:
        raise TooLarge("result_too_large", f"the result is over {MAX_MEGABYTES} MB; select fewer rows or columns")
    result = StoredResult.model_construct(
        id=new_id("res"),
        source=source,
        user=actor.name,
        attempt=attempt,
        name=name,
        origin=origin,
        reach=reach,
        rows=rows,
        sha256=sha256("".join(content.values())),
        created_at=now(),
    )
    summary = {"row_count": len(rows.rows), "size": sum(map(len, content.values())), "truncated": rows.truncated}
    db.execute(results.insert(), dict(result) | content | summary)
    kind: ReceiptKind = "query" if isinstance(origin, Queried) else "derive"
    write_receipt(db, actor.name, attempt, Receipt(kind, result.id, len(rows.rows), result.sha256, evidence))
    return result
