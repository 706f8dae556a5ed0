"""Stores and schedulers hold these hashes. If one changes, add a format and a pin for it; never edit a pin."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from pathlib import Path

from sqlalchemy.engine.default import DefaultDialect

from counterfoil.connectors.schedulers.scheduler import JobDefinition
from counterfoil.harness.snapshot import ToolSchema
from counterfoil.platform.catalog.tables import DEFINITION
from counterfoil.platform.jobs.models import Settings
from counterfoil.platform.operations.steps import (
    CallTool,
    DeclareKeys,
    Define,
    Pause,
    Publish,
    Remove,
    RunDays,
    RunOnce,
    SetExamples,
    Start,
    Subject,
    Terms,
    Trust,
)
from counterfoil.platform.operations.tables import TERMS
from counterfoil.platform.receipts import seal_of
from counterfoil.platform.store.canonical import Canonical
from counterfoil.platform.store.columns import sha256
from counterfoil.platform.toolsets.calling import definition_hash
from counterfoil.sql.tables import Column, ForeignKey, Table

PARAMETERS = {"city": "北京", "share": 0.25, "test": False}
JOB = JobDefinition("daily", "shop", "postgres", "SELECT 1", "a" * 64, "30 2 * * *", "Asia/Shanghai", PARAMETERS)


def test_a_jobs_fingerprint():
    assert JOB.fingerprint == "c969951fd0d91da28f406471025c23c5030eaec94eac192762290ddd795287cd"


def test_a_new_job_setting_changes_a_fingerprint_only_once_it_is_set():
    @dataclass(frozen=True)
    class Later(JobDefinition):
        priority: int = 0

    later = Later(**vars(JOB))
    assert later.fingerprint == JOB.fingerprint != replace(later, priority=1).fingerprint


def test_a_receipts_seal():
    row = {"id": "rcp_1", "user": "admin", "attempt": None, "created_at": datetime(2024, 3, 1, 2, 3, 4, 5, UTC)}
    row |= {"kind": "save", "subject": "订单", "version": 2, "sha256": "a" * 64, "evidence": '{"a":1}', "later": 1}
    assert seal_of(row, 1) == "80d7478fbca7ed48f4e55e2ceeff578e4c7bcc25d03b3d16bcd3d0b5d5968131"


def test_a_table_versions_hash():
    columns = Column("id", "INT", nullable=False), Column("城市", "TEXT", comment='a "b"')
    table = Table("t", columns, ("dw",), primary_key=("id",), foreign_keys=(ForeignKey(("id",), "u", ("id",)),))
    assert DEFINITION.hash_of(table) == "ad72d94f180eccab23a488a4471ad72285d1af7e7e9f8d841ebb14d19e22fdce"


SUBJECT = {"job": "daily", "scheduler": "embedded", "source": "shop", "artifact": "art_1", "revision": 2}
SUBJECT |= {"sha256": "a" * 64, "settings": Settings(parameters=PARAMETERS), "parameters": PARAMETERS}
SUBJECT |= {"findings": ("risk fan_out at 1:8",), "remote_hash": "b" * 64}
RUN = RunOnce(description="Run it", subject=Subject(**SUBJECT), bizdate=date(2024, 3, 1))


def test_the_digest_of_an_operation_with_every_kind_of_step():
    job = {"description": "Do it", "subject": RUN.subject}
    days = RunDays(description="Run them", jobs=(RUN.subject,), bizdate=RUN.bizdate, to=date(2024, 3, 2))
    source = {"description": "Do it", "source": "shop"}
    definitions = Define(**source, statements=("DROP VIEW v",)), Trust(**source, definitions=(RUN.subject,))
    declared = DeclareKeys(**source, table="t", keys={"primary_key": ["id"]}), SetExamples(**job, examples=())
    steps = Publish(**job), Start(**job), RUN, days, *definitions, *declared, Pause(**job), Remove(**job)
    digest = TERMS.hash_of(Terms(action="all", steps=steps))
    assert digest == "f55f753fd7b4810593a924ffe8417e0d0b2a6499fbf0bf3f63f0825aaeb6d4f5"


def test_terms_of_format_1_are_read_as_steps():
    text = Path(__file__).with_name("terms_format_1.json").read_text().strip()
    assert sha256(text) == "a5757059da8c3da5b5d28cf380cb55386a8dbea9b669a1a43ca9b93f48ef4022"
    assert TERMS.process_result_value(text, DefaultDialect()) == Terms(action="run", steps=(RUN,))


def test_the_digest_of_a_call():
    definition = definition_hash(ToolSchema(name="a__b", description="B", parameters={}, origin="a"), "https://a.test")
    assert definition == "b59533c6a9811391e88037e391873488941001bc3569e1798f80ea00775dfc3a"
    terms = CallTool(toolset="a", tool="a__b", description="B", target="POST /b", arguments={}, definition=definition)
    digest = TERMS.hash_of(Terms(action="call", steps=(terms,)))
    assert digest == "ddaa0294e1f2c2c2d608a008496bf65529dfdbb1a3a8a3f267639d8d1180399a"


def test_text_of_each_earlier_format_is_read_through_the_upgrades_after_it():
    @dataclass
    class Box:
        millimetres: int

    def from_metres(box):
        return {"centimetres": box["metres"] * 100}

    def from_centimetres(box):
        return {"millimetres": box["centimetres"] * 10}

    column = Canonical(Box, (from_metres, from_centimetres))
    texts = '{"metres": 2}', '{"format":2,"centimetres":200}', column.text_of(Box(2_000))
    assert texts[2] == '{"format":3,"millimetres":2000}'
    assert [column.process_result_value(text, DefaultDialect()) for text in texts] == [Box(2_000)] * 3
