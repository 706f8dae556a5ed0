import json

from counterfoil.platform.audit.record import verify_record
from tests.platform.audit.test_records import resealed
from tests.service import FANS_OUT


def test_a_risk_taken_out_of_a_counterfoils_report_is_found(shop):
    artifact = shop.author.artifacts.create(shop.name, "totals", FANS_OUT).artifact
    shop.author.operations.request("create", shop.name, artifact=artifact, confirm=["fan_out", "engine"], wait=30)
    record = json.loads(shop.author.records.job(shop.name))
    assert verify_record(resealed(record))[1] == []

    record["reports"][-1]["report"]["findings"] = []
    [fault] = verify_record(resealed(record))[1]
    assert "does not have the hash" in fault.message
