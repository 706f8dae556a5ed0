import pytest

from counterfoil.checks.redaction import redacted
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.footprint.trace import trace
from counterfoil.sql.script import parse_script
from counterfoil.sql.tables import Column, Table


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("Table 'shop.orders' doesn't exist", "Table '….orders' doesn't exist"),
        ("View `orders` reads hr.salaries and pay_bands", "View `orders` reads ….… and …"),
        ('column "amount" is of type "INT", not "4111 1111"', 'column "amount" is of type "INT", not "… …"'),
    ],
)
def test_a_live_engine_names_only_what_the_reader_already_knows(message, shown):
    script = parse_script("SELECT * FROM orders", "mysql")
    catalog = Catalog.of("mysql", [Table("orders", (Column("amount", "int"),))])
    assert redacted(message, script, trace(script, catalog)) == shown
