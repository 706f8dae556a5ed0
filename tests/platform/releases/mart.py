"""A mart in a git repository, on a real engine: two views, two tables and two jobs over a shop's payments."""

import itertools
import json
import random
import subprocess
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import sqlalchemy
from typer.testing import CliRunner

from counterfoil.interfaces.cli import remote
from counterfoil.interfaces.cli.main import app
from tests.connectors.sync.conftest import Database
from tests.service import configure

DAYS = [date(2024, 3, 1) + timedelta(days=number) for number in range(4)]
ALL_DAYS = f"--from {DAYS[0]} --to {DAYS[-1]}"
COUNTRIES = {number: ("Chile", "Kenya", "Japan")[number % 3] for number in range(1, 13)}
_random = random.Random(21)
PAYMENTS = [
    (number, _random.randint(1, 12), _random.randint(1, 3), Decimal(_random.randint(-4, 80)) / 4, DAYS[number % 4])
    for number in range(1, 161)
]
SHOP = (
    "CREATE TABLE customers (customer_id INTEGER PRIMARY KEY, country VARCHAR(20) NOT NULL)",
    "CREATE TABLE payments (payment_id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL, staff_id INTEGER NOT NULL,"
    " amount DECIMAL(8,2) NOT NULL, paid_on DATE NOT NULL)",
    f"INSERT INTO customers VALUES {', '.join(map(repr, COUNTRIES.items()))}",
    "INSERT INTO payments VALUES " + ", ".join("({}, {}, {}, {}, '{}')".format(*row) for row in PAYMENTS),
)
FILES = {
    "views/paid.sql": """CREATE VIEW paid AS
SELECT payment_id, customer_id, staff_id, amount, paid_on FROM payments WHERE amount > 0;
""",
    "tables/fct_payment.sql": """CREATE TABLE fct_payment (
  payment_id INTEGER NOT NULL,
  customer_id INTEGER NOT NULL,
  amount DECIMAL(8,2) NOT NULL,
  pay_day DATE NOT NULL,
  PRIMARY KEY (payment_id)
);
CREATE INDEX fct_payment_by_day ON fct_payment (pay_day);
""",
    "loads/fct_payment.sql": """DELETE FROM fct_payment WHERE pay_day = ${bizdate};
INSERT INTO fct_payment (payment_id, customer_id, amount, pay_day)
SELECT payment_id, customer_id, amount, paid_on FROM paid WHERE paid_on = ${bizdate};
""",
    "views/country_payments.sql": """CREATE VIEW country_payments AS
SELECT f.payment_id, c.country, f.amount, f.pay_day
FROM fct_payment f JOIN customers c ON c.customer_id = f.customer_id;
""",
    "tables/agg_country.sql": """CREATE TABLE agg_country (
  pay_day DATE NOT NULL,
  country VARCHAR(20) NOT NULL,
  revenue DECIMAL(14,2) NOT NULL,
  PRIMARY KEY (pay_day, country)
);
""",
    "loads/agg_country.sql": """DELETE FROM agg_country WHERE pay_day = ${bizdate};
INSERT INTO agg_country (pay_day, country, revenue)
SELECT pay_day, country, SUM(amount) FROM country_payments WHERE pay_day = ${bizdate} GROUP BY pay_day, country;
""",
}
JOBS = """defaults: {{cron: "30 2 29 2 *", started: true{more}}}
jobs:
  {fct}: {{sql: loads/fct_payment.sql}}
  {agg}: {{sql: loads/agg_country.sql}}
"""
ADD_STAFF = {
    "tables/fct_payment.sql": ("  pay_day DATE NOT NULL,\n", "  pay_day DATE NOT NULL,\n  staff_id INTEGER,\n"),
    "loads/fct_payment.sql": ("pay_day)", "pay_day, staff_id)", "paid_on FROM", "paid_on, staff_id FROM"),
}
RENAME_AMOUNT = {
    "tables/fct_payment.sql": (
        "  amount DECIMAL(8,2) NOT NULL,",
        "  paid DECIMAL(8,2) NOT NULL, -- renamed from amount",
    ),
    "loads/fct_payment.sql": ("amount, pay_day", "paid, pay_day"),
    "views/country_payments.sql": ("f.amount", "f.paid AS amount"),
}
_numbers = itertools.count(1)


def kept_payments():
    return [row for row in PAYMENTS if row[3] > 0]


def revenue_by_day_and_country():
    """Computed from the generated rows, with no SQL."""
    totals = Counter()
    for _, customer, _, amount, day in kept_payments():
        totals[str(day), COUNTRIES[customer]] += amount
    return sorted((*key, total) for key, total in totals.items())


def plain(rows):
    """Engines give a day and an amount as different types."""

    def value(cell):
        return str(cell) if isinstance(cell, date) else Decimal(str(cell)) if isinstance(cell, float) else cell

    return sorted(tuple(map(value, row)) for row in rows)


@dataclass
class Mart:
    service: object
    database: Database
    source: str
    folder: Path
    admin: object
    author: object
    approver: object
    fct: str
    agg: str

    @classmethod
    def on(cls, service, database, folder, *, scheduler=None, **settings):
        number = next(_numbers)
        source, admin = f"mart{number}", service.user("admin", name="admin")
        database.run(*SHOP)
        entry = {"dialect": database.dialect, "url": _reader_of(database), "write_url": database.url, **settings}
        configure(service.platform.home, "sources", source, entry)
        admin.sources.create(source, database.dialect)
        admin.sources.refresh(source)
        author, approver = service.user("author"), service.user("approver")
        admin.access.grant(author.name, source, ["*"], write=["*"])
        admin.access.grant(approver.name, source, ["*"])
        mart = cls(service, database, source, folder, admin, author, approver, f"fct{number}", f"agg{number}")
        folder.mkdir()
        mart.git("init")
        more = f", scheduler: {scheduler}" if scheduler else ""
        mart.write(FILES | {"jobs.yaml": JOBS.format(fct=mart.fct, agg=mart.agg, more=more)})
        return mart

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_text(text)
        self.git("add", ".")
        self.git("commit", "--allow-empty", "-m", "Change the mart")

    def edit(self, edits):
        """Takes, for each file, texts that it holds once and what replaces each."""
        files = {name: (self.folder / name).read_text() for name in edits}
        for name, texts in edits.items():
            for old, new in zip(texts[::2], texts[1::2], strict=True):
                assert files[name].count(old) == 1, (name, old)
                files[name] = files[name].replace(old, new)
        self.write(files)

    def git(self, *arguments):
        who = "-c", "user.name=test", "-c", "user.email=test@example.com"
        subprocess.run(["git", *who, *arguments], cwd=self.folder, check=True, capture_output=True)

    def run(self, line, *more, user=None, exits=0):
        """A command line, in which FOLDER stands for the folder and its source."""
        remote.client.cache_clear()
        environment = {"COUNTERFOIL_URL": self.service.url, "COUNTERFOIL_TOKEN": (user or self.author).token}
        words = line.replace("FOLDER", f"{self.folder} --source {self.source}").split()
        try:
            result = CliRunner().invoke(
                app, [*words, *more], env=environment | {"COLUMNS": "200"}, catch_exceptions=False
            )
        finally:
            remote.client.cache_clear()
        assert result.exit_code == exits, result.output
        return json.loads(result.stdout) if "--format json" in line and "export" not in line else result.output

    def plan(self, options="", **how):
        return self.run(f"plan FOLDER --format json {options}", **how)

    def request(self, options="", **how):
        operation = self.run(f"release FOLDER --format json {options}", **how)
        assert operation["status"] == "awaiting_approval", operation
        return operation["id"]

    def approve(self, operation):
        return self.approver.operations.approve(operation, wait=600)

    def release(self, options=""):
        """One command and one approval, after which there is nothing left to do."""
        done = self.approve(self.request(options))
        assert done.status == "succeeded", done.reason
        assert (plan := self.plan())["steps"] == [], plan["steps"]
        assert [self.author.jobs.read_back(job).drift for job in (self.fct, self.agg)] == [(), ()]
        return done

    def rows(self, query):
        return plain(self.database.run(query))

    def require_right_totals(self):
        assert self.rows("SELECT pay_day, country, revenue FROM agg_country") == revenue_by_day_and_country()


def _reader_of(database):
    """On PostgreSQL the source reads through an account that can write no real table."""
    if database.dialect != "postgres":
        return database.url
    url, ((schema,),) = sqlalchemy.make_url(database.url), database.run("SELECT current_schema()")
    database.run(
        f"CREATE ROLE {(reader := f'reader_{url.database}')} LOGIN PASSWORD 'reader'",
        f"GRANT SELECT ON ALL TABLES IN SCHEMA {schema} TO {reader}",
        f"ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO {reader}",
    )
    return url.set(username=reader, password="reader").render_as_string(hide_password=False)
