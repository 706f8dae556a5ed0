from datetime import UTC, datetime

import pytest
import sqlalchemy as sa

from counterfoil.platform.store.columns import Json, Moment, created_at, required
from counterfoil.platform.store.database import Store
from counterfoil.platform.store.prepared import Prepared

NOTES = sa.Table(
    "notes",
    sa.MetaData(),
    sa.Column("id", sa.Text, primary_key=True),
    required("tags", Json(list[str]), default=list),
    required("done", sa.Boolean, default=False),
    sa.Column("due", Moment),
    created_at(),
)


def test_it_writes_reads_and_fails_as_sqlalchemy_does(tmp_path):
    store, insert, due = Store(f"sqlite:///{tmp_path}/store.db"), Prepared(NOTES.insert()), datetime.now(UTC)
    NOTES.create(store.engine)
    finish = Prepared(NOTES.update().where(NOTES.c.id == sa.bindparam("key")).values(done=True))
    ordered = NOTES.select().where(NOTES.c.id >= sa.bindparam("first")).order_by(NOTES.c.id).limit(5)
    with store.write() as db:
        insert.run(db, {"id": "a"})
        insert.run(db, {"id": "b", "tags": ["x"], "due": due})
        assert [finish.run(db, {"key": key}) for key in "bz"] == [1, 0]
    with pytest.raises(sa.exc.IntegrityError), store.write() as db:
        insert.run(db, {"id": "c"})
        insert.run(db, {"id": "a"})
    with store.read() as db:
        ours, theirs = Prepared(ordered).all(db, {"first": "a"}), db.execute(ordered, {"first": "a"}).all()
    store.close()
    assert [row._mapping for row in ours] == [dict(row._mapping) for row in theirs]
    assert [(row.tags, row.done, row.due) for row in ours] == [([], False, None), (["x"], True, due)]
