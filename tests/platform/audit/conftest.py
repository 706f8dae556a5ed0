import pytest
import sqlalchemy as sa

from counterfoil.platform.audit.audit import audit
from counterfoil.platform.store.columns import metadata, now


@pytest.fixture
def tampering(service):
    """Audits changed copies of what this test stores. Ask for it before `shop`."""
    since = now()

    def check(changes, **ids):
        with service.platform.store.read() as db:
            assert [fault for fault in audit(db) if any(key in fault.subject for key in ids.values())] == []
        with sa.create_engine("sqlite://").connect() as copy:
            metadata.create_all(copy)
            with service.platform.store.read() as db:
                for table in metadata.sorted_tables:
                    recent = table.c.created_at >= since if "created_at" in table.c else sa.true()
                    if rows := db.execute(table.select().where(recent)).mappings().all():
                        copy.execute(table.insert(), rows)
            copy.commit()
            before = list(audit(copy))
            for change, expected in changes.items():
                assert copy.exec_driver_sql(change.format(**ids)).rowcount, change
                assert any(expected in fault.message for fault in audit(copy) if fault not in before), change
                copy.rollback()

    return check
