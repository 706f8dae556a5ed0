from tests.interfaces.cli.test_publishing import counterfoil
from tests.platform.publishing.desk import Desk
from tests.service import LOAD

__all__ = ["counterfoil"]


def lines(output):
    return [" ".join(line.split()) for line in output.splitlines()[1:]]


def test_days_are_shown_in_stretches_and_reloaded(shop, counterfoil):
    desk = Desk(shop, shop.author, shop.user("approver"), f"daily_{shop.name}")
    desk.create(LOAD)
    desk.do("backfill", bizdate="2024-03-01", to="2024-03-03")
    span = "--from 2024-03-01 --to 2024-03-05"
    assert lines(counterfoil(f"job days {desk.job} {span}")) == [
        "2024-03-01 to 2024-03-02 loaded 1 2",
        "2024-03-03 empty 1 0",
        "2024-03-04 to 2024-03-05 missing",
    ]
    shop.rows("INSERT INTO orders VALUES (4, 1, '2024-03-03', 7)")
    reload = counterfoil(f"job reload {desk.job} {span} --empty --format json")["id"]
    assert "3 of 3 runs" in counterfoil(f"approval approve {reload}", user=desk.approver)
    assert lines(counterfoil(f"job days {desk.job}")) == [
        "2024-03-01 to 2024-03-03 loaded 1 3",
        "2024-03-04 to 2024-03-05 empty 1 0",
    ]

    assert "Nothing is amiss" in counterfoil("job days")
    yesterday = desk.do("run").run.bizdate
    assert lines(counterfoil("job days")) == [f"{desk.job} empty {yesterday}"]
    assert list(shop.user(tables=["customers"], write=[]).jobs.recent_days()) == []
