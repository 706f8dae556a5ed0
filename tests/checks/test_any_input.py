import random
import re
from pathlib import Path

from counterfoil.checks.check import Options, check
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl
from counterfoil.sql.dialects import DIALECTS
from tests.checks.shop import ORDERS, TOTALS
from tests.titled import titled_cases

NOISE = ["${x}", "'${bizdate}'", "$$", "\\", "/*", "--", "\r", "\0", "\ud800", "净"]


def test_any_input_ends_in_a_report_whose_findings_point_into_it():
    chance = random.Random(1)
    seeds = [re.findall(r"\w+|\S", case.values[0]) for case in titled_cases(Path(__file__).with_name("content.sql"))]
    words = [word for seed in seeds for word in seed] + NOISE * 5
    catalogs = [Catalog.of(dialect, read_ddl(f"{ORDERS}; {TOTALS}", dialect).tables) for dialect in DIALECTS]
    for _ in range(2000):
        mutant = list(chance.choice(seeds))
        for _ in range(chance.randint(1, 3)):
            at = chance.randint(0, len(mutant))
            mutant[at : at + chance.randint(0, 2)] = chance.sample(words, chance.randint(0, 1))
        sql = " ".join(mutant)
        report = check(sql, chance.choice(catalogs), Options()).report
        lines = sql.split("\r")
        assert len(report.levels) == 6, sql
        assert all(1 <= finding.column <= len(lines[finding.line - 1]) + 1 for finding in report.findings), sql
