import pytest
from sqlglot import exp

from counterfoil.sql.binding.bind import bind
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl
from counterfoil.sql.script import parse_script

DDL = """
CREATE TABLE orders (id INT PRIMARY KEY, customer_id INT, amount DECIMAL(9, 2), placed DATE);
CREATE TABLE customers (customer_id INT PRIMARY KEY, name TEXT);
"""


def bound_of(sql, dialect="postgres", ddl=DDL):
    return bind(parse_script(sql, dialect), Catalog.of(dialect, read_ddl(ddl, dialect).tables))


def root_of(sql):
    return bound_of(sql).statements[-1].root


def test_the_tree_is_left_as_it_was_parsed():
    sql = (
        "WITH q AS (SELECT * FROM orders) SELECT name, SUM(amount) FROM q JOIN customers USING (customer_id) GROUP BY 1"
    )

    assert bound_of(sql).script.statements[0].tree == parse_script(sql, "postgres").statements[0].tree


def test_relations_are_in_join_order_and_know_when_they_may_be_null():
    root = root_of("SELECT 1 FROM orders a RIGHT JOIN orders b ON true LEFT JOIN customers c ON true, customers d")

    assert [(r.name, r.join, r.optional) for r in root.relations] == [
        ("a", "from", True),
        ("b", "right", False),
        ("c", "left", True),
        ("d", "cross", False),
    ]


def test_a_star_lists_a_using_column_once_and_first():
    root = root_of("SELECT * FROM orders JOIN customers USING (customer_id)")
    [(earlier, own)] = root.relations[1].using

    assert [output.name for output in root.outputs] == ["customer_id", "id", "amount", "placed", "name"]
    assert (earlier.relation.name, own.relation.name) == ("orders", "customers")


def test_an_output_leads_back_through_a_cte_to_its_column():
    [output] = root_of("WITH q (total) AS (SELECT amount FROM orders) SELECT total FROM q").outputs

    assert output.source.field.source.field.column.name == "amount"


def test_a_correlated_name_belongs_to_the_outer_scope():
    bound = bound_of("SELECT (SELECT name FROM customers WHERE customer_id = id) FROM orders")
    inner, outer = bound.statements[0].scopes
    condition = inner.node.find(exp.EQ)

    assert (bound.reference(condition.left).scope, bound.reference(condition.right).scope) == (inner, outer)


def test_group_keys_are_resolved_from_positions_and_aliases():
    root = root_of("SELECT placed AS day, amount + 1 FROM orders GROUP BY day, 2")

    assert root.group_by == [root.outputs[0].source, root.outputs[1].expression]


def test_a_write_says_what_feeds_each_column():
    [write] = bound_of("INSERT INTO customers (name, customer_id) SELECT 'x', id FROM orders").statements[0].writes

    assert [(a.column.name, a.value.expression.sql()) for a in write.assignments] == [
        ("name", "'x'"),
        ("customer_id", "id"),
    ]


def test_a_static_partition_is_an_assignment_and_a_dynamic_one_comes_last():
    ddl = "CREATE TABLE t (a INT) PARTITIONED BY (dt STRING, hr INT)"
    [write] = (
        bound_of("INSERT OVERWRITE TABLE t PARTITION (dt = 'x', hr) SELECT 1, 2", "hive", ddl).statements[0].writes
    )

    assert {a.column.name: a.value.expression.name for a in write.assignments} == {"dt": "x", "a": "1", "hr": "2"}
    assert write.overwrite


def test_a_permanent_create_never_hides_a_trusted_table():
    assert len(root_of("CREATE TABLE orders (id INT); SELECT * FROM orders").outputs) == 4
    assert len(root_of("CREATE TEMP TABLE orders (id INT); SELECT * FROM orders").outputs) == 1


@pytest.mark.parametrize(
    ("dialect", "expression", "kind"),
    [
        ("postgres", "id / 2", "integer"),
        ("mysql", "id / 2", "decimal"),
        ("spark", "id / 2", "float"),
        ("postgres", "placed - placed", "integer"),
        ("postgres", "AVG(id)", "decimal"),
        ("postgres", "SQRT(id)", "float"),
        ("postgres", "COALESCE(placed, '2024-01-01')", "date"),
        ("postgres", "mine(id)", "unknown"),
    ],
)
def test_an_expression_has_its_engines_type(dialect, expression, kind):
    [output] = bound_of(f"SELECT {expression} FROM orders", dialect).statements[0].root.outputs

    assert output.type.kind == kind
