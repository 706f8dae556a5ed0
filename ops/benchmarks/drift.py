"""Time an import that changes one column of a table that every job reads, and check which jobs it flags.

The first job is published by a real operation. The others are distinct artifacts with static reports, which get
copies of its operation and job, because publishing is not what is timed.
"""

import argparse
import os
import random
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from counterfoil.bootstrap import Platform
from counterfoil.home import Home
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.access.models import NewToken
from counterfoil.platform.artifacts.checker import Checker
from counterfoil.platform.artifacts.models import NewArtifact
from counterfoil.platform.artifacts.saving import Save
from counterfoil.platform.catalog.models import NewSource
from counterfoil.platform.jobs.tables import jobs
from counterfoil.platform.models import Paging
from counterfoil.platform.operations.executor import Executor
from counterfoil.platform.operations.parsing import parse_request
from counterfoil.platform.operations.tables import operations
from counterfoil.platform.store.columns import new_id

MEASURES = [f"amount_{number}" for number in range(20)]
TABLES = f"""
CREATE TABLE customers (customer_id BIGINT PRIMARY KEY, tier VARCHAR(20));
CREATE TABLE orders (
  id BIGINT PRIMARY KEY, customer_id BIGINT, dt DATE, state INT, coupon INT,
  {", ".join(f"{name} DECIMAL(18, 2)" for name in MEASURES)}
);
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    scripts = {f"job_{number}": script(number, chance) for number in range(options.jobs)}
    targets = "".join(f"CREATE TABLE {name} (dt DATE, tier VARCHAR(20), total DECIMAL(18, 2));" for name in scripts)
    with tempfile.TemporaryDirectory() as home:
        platform = Platform(Home(Path(home)))
        token = platform.accounts.issue_token(None, NewToken(user="admin", role="admin")).token
        admin = platform.authenticator.authenticate(token)
        platform.sources.create(admin, NewSource(name="shop", dialect="postgres"))

        def define(ddl: str) -> None:
            platform.definitions.import_dump(admin, "shop", ddl.encode())

        define(TABLES + targets)
        publish(platform, admin, scripts)
        for label, old, new in (
            ("rename a column that few use", "coupon INT", "voucher INT"),
            ("rename a column that most use", "state INT", "status INT"),
            ("retype a column that most use", "state INT", "state BIGINT"),
        ):
            users = {name for name, sql in scripts.items() if f"o.{old.split()[0]}" in sql}
            timed(f"{label} ({len(users)} jobs)", lambda: define(TABLES.replace(old, new)))  # noqa: B023
            assert drifted(platform, admin) == users
            define(TABLES)
        timed("impact of a column that most use", lambda: platform.impacts.of_column(admin, "shop", "orders.state"))
    print(f"Load: {os.getloadavg()[0]:.1f}")


def script(number: int, chance: random.Random) -> str:
    total = " + ".join(f"COALESCE(o.{name}, 0)" for name in chance.sample(MEASURES, chance.randint(1, 6)))
    tests = " AND o.state IN (1, 2)" * (chance.random() < 0.9) + " AND o.coupon IS NULL" * (chance.random() < 0.05)
    return f"""DELETE FROM job_{number} WHERE dt = '${{bizdate}}';
INSERT INTO job_{number} (dt, tier, total)
SELECT o.dt, COALESCE(c.tier, 'none'), SUM({total})
FROM orders o LEFT JOIN customers c ON c.customer_id = o.customer_id
WHERE o.dt = '${{bizdate}}'{tests}
GROUP BY o.dt, COALESCE(c.tier, 'none')"""


def publish(platform: Platform, admin: Actor, scripts: dict[str, str]) -> None:
    (name, sql), *others = scripts.items()
    first = platform.artifacts.create(admin, NewArtifact(source="shop", name=name, sql=sql))
    request = parse_request(
        {"action": "create", "job": name, "artifact": first.artifact, "confirm": list(first.report.levels)}
    )
    platform.services[Executor].execute(platform.operations.request(admin, request, None))
    static = replace(platform.services[Checker].default_options(), static=True)
    checked = {name: platform.services[Checker].check(admin, "shop", sql, options=static) for name, sql in others}
    with platform.store.write() as db:
        operation, job = (db.execute(table.select()).one()._asdict() for table in (operations, jobs))
        for name, each in checked.items():
            saved, operation_id = Save(admin, each).as_new_artifact(db, name), new_id("op")
            same = {"artifact": saved.artifact, "sha256": saved.sha256, "report_id": saved.report_id}
            db.execute(operations.insert(), operation | same | {"id": operation_id})
            own = {"name": name, "operation": operation_id, "writes": saved.evidence.writes}
            db.execute(jobs.insert(), job | same | own)


def drifted(platform: Platform, admin: Actor) -> set[str]:
    pages = [platform.jobs.page(admin, False, Paging(limit=500))]
    while pages[-1].next:
        pages.append(platform.jobs.page(admin, False, Paging(after=pages[-1].next, limit=500)))
    return {job.name for page in pages for job in page.items if job.drift}


def timed(label: str, work: Callable[[], object]) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    print(f"{label}: {time.perf_counter() - wall:.2f} s, CPU {time.process_time() - cpu:.2f} s", flush=True)


if __name__ == "__main__":
    main()
