from tests.interfaces.cli.test_publishing import counterfoil
from tests.platform.publishing.conftest import desk
from tests.service import LOAD

__all__ = ["counterfoil", "desk"]

DOUBLED = LOAD.replace("SUM(amount)", "2 * SUM(amount)")


def test_a_revision_is_rehearsed_for_a_day_and_against_another(desk, counterfoil):
    artifact = desk.save()
    desk.revise(artifact, DOUBLED)
    line = f"artifact rehearse {artifact} --bizdate 2024-03-01 --against 1"

    shown = counterfoil(line)

    assert shown.index("~ day=2024-03-01: total 30 -> 60") < shown.index("+ day=2024-03-01, total=60")
    assert "line 2: 3 -> 2 rows, filter day = '${bizdate}'" in shown
    assert counterfoil(f"{line} --format json")["targets"][0]["added"] == 1
    assert desk.shop.rows("SELECT * FROM daily") == []


def test_an_approval_begins_with_the_difference_from_the_live_revision(desk, counterfoil):
    waiting = desk.request("overwrite", revision=desk.revise(desk.create(), DOUBLED))

    shown = counterfoil(f"approval show {waiting.id}", user=desk.approver)

    assert shown.index("total 5 -> 10") < shown.index("requester")


def test_a_day_at_the_end_of_the_calendar_is_refused(desk):
    path = f"/v1/artifacts/{desk.save()}/revisions/1/rehearsals"

    refusal = desk.author.http.post(path, json={"bizdate": "9999-12-31"})

    assert refusal.is_client_error
    assert "2999-12-31" in refusal.text
