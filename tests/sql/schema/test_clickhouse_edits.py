"""Edits of a CREATE TABLE, compared with the table as a real ClickHouse prints it."""

from uuid import uuid4

import pytest

from counterfoil.sql.schema.alters import Difference, statements_for
from counterfoil.sql.schema.live import LiveObject
from counterfoil.sql.schema.model import Unalterable
from counterfoil.sql.schema.written import WrittenTable
from tests.servers import on_clickhouse

pytestmark = pytest.mark.heavy


class Made:
    def __init__(self, url, columns, options=""):
        self.url, self.name = url, f"edited_{uuid4().hex}"
        self.create = f"CREATE TABLE {self.name} (id Int32, d Date, {columns}) ENGINE = MergeTree ORDER BY id {options}"
        on_clickhouse(url, self.create, f"INSERT INTO {self.name} (id, d) VALUES (1, '2100-01-01')")

    def edited(self, old="", new=""):
        assert old in self.create
        ((live,),) = on_clickhouse(self.url, f"SELECT create_table_query FROM system.tables WHERE name = '{self.name}'")
        written = WrittenTable.read(self.create.replace(old, new), "clickhouse")
        return Difference(LiveObject((self.name,), "table", live), written, (self.name,))


@pytest.fixture
def make(clickhouse_server):
    made = []
    yield lambda *parts: made.append(Made(clickhouse_server, *parts)) or made[-1]
    on_clickhouse(clickhouse_server, "SELECT 1", *(f"DROP TABLE {each.name}" for each in made))


@pytest.mark.parametrize(
    ("columns", "options", "old", "new", "subject"),
    [
        ("a Int8", "", "a Int8", "a Int8 TTL d + INTERVAL 1 DAY", "TTL of a"),
        ("a Int8 TTL d + INTERVAL 9 DAY", "", "9 DAY", "1 DAY", "TTL of a"),
        ("a Int8", "", "a Int8", "a Int8 EPHEMERAL", "EPHEMERAL of a"),
        ("a Int8", "", "a Int8", "a Int8 ALIAS id", "ALIAS of a"),
        ("a Int8", "", "a Int8", "a Int8 DEFAULT 2", "DEFAULT of a"),
        ("a Int8 DEFAULT 1", "", "DEFAULT 1", "DEFAULT 2", "DEFAULT of a"),
        ("a String DEFAULT 't'", "", "'t'", "'true'", "DEFAULT of a"),
        ("comment Int8, a Int8 DEFAULT comment + 1", "", "+ 1", "+ 2", "DEFAULT of a"),
        ("a Int32 MATERIALIZED id * 2", "", "* 2", "* 3", "MATERIALIZED of a"),
        ("a Float64", "", "Float64", "Float64 CODEC(SZ3)", "CODEC of a"),
        ("a Int8", "TTL d WHERE id > 5", "> 5", ">= 5", "TTL clause"),
        ("a Int8", "TTL d WHERE (id + 1) % 4 = 0", "(id + 1)", "id + 1", "TTL clause"),
        ("a Int8", "PARTITION BY (id+1)%4", "(id+1)", "id+1", "PARTITION clause"),
        ("a Int8", "SETTINGS ttl_only_drop_parts=1", "SETTINGS ttl_only_drop_parts=1", "", "SETTINGS clause"),
        ("a Int8", "SETTINGS index_granularity=64", "SETTINGS index_granularity=64", "", "SETTINGS clause"),
        ("a Int8, CONSTRAINT c CHECK id > 0", "", "> 0", ">= 0", "constraints"),
    ],
)
def test_clickhouse_refuses_an_edit_that_is_not_known_to_be_safe(make, columns, options, old, new, subject):
    table = make(columns, options)
    assert statements_for(table.edited()) == []
    with pytest.raises(Unalterable, match=f"{subject} .* ALTER TABLE"):
        statements_for(table.edited(old, new))


@pytest.mark.parametrize(
    ("old", "new", "kinds"),
    [("Int64", "Int8", ["narrowed"]), ("a Int64 MATERIALIZED id * 1000, ", "", ["dropped"]), ("Int64", "Int128", [])],
)
def test_clickhouse_reports_what_a_materialized_column_loses(make, old, new, kinds):
    difference = make("a Int64 MATERIALIZED id * 1000, b Int8").edited(old, new)
    assert statements_for(difference)
    assert [loss.kind for loss in difference.change.losses] == kinds


def test_clickhouse_keeps_a_nested_column(make):
    table = make("n Nested(x Int32, y Int32)")
    on_clickhouse(table.url, f"INSERT INTO {table.name} VALUES (2, '2100-01-01', [3], [4])")
    with pytest.raises(Unalterable, match="Nested column n"):
        statements_for(table.edited("y Int32)", "y Int32), z Int8"))
    arrays = table.edited("n Nested(x Int32, y Int32)", "`n.x` Array(Int32), `n.y` Array(Int32), z Int8")
    assert not arrays.change.losses
    rows = on_clickhouse(table.url, *statements_for(arrays), f"SELECT n.x, n.y, z FROM {table.name} WHERE id = 2")
    assert [*map(list, rows)] == [[[3], [4], 0]]


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ("a Float64 DEFAULT 1.0, b Bool DEFAULT TRUE, c String DEFAULT 'it''s', e Int8 EPHEMERAL", ""),
        ("a Int32 MATERIALIZED id*2+1, b DateTime DEFAULT now(), c Int8 DEFAULT -1, e Int32 ALIAS (id)", ""),
        ("a Nullable(Int8) DEFAULT NULL, b Decimal(8, 2) DEFAULT 0.50, c Array(Int8) DEFAULT []", ""),
        ("a Int8, CONSTRAINT c CHECK id>0 and id<>5", "PARTITION BY (toYYYYMM(d), id%2+1) TTL d + INTERVAL 1 MONTH"),
        ("a Int8, INDEX i id*2+1 TYPE minmax GRANULARITY 1", "SETTINGS index_granularity = 8192 COMMENT 'Rows'"),
    ],
)
def test_clickhouse_finds_no_change_in_its_own_spelling(make, columns, options):
    assert statements_for(make(columns, options).edited()) == []


def test_clickhouse_derives_the_safe_edits(make):
    columns = "a Int8 DEFAULT 7, b Int32 DEFAULT a + 1"
    table = make(columns)
    edit = columns, "c Int16 DEFAULT 7, -- renamed from a\n b Int32 DEFAULT c + 1 COMMENT 'Next' CODEC(ZSTD(3))"
    rows = on_clickhouse(table.url, *statements_for(table.edited(*edit)), f"SELECT c, b FROM {table.name}")
    assert [*map(list, rows)] == [[7, 8]]
    assert statements_for(table.edited(*edit)) == []
