"""Score the checker, with no server, against the verdicts that `label.py` recorded.

score.py LABELLED.jsonl [--show]
"""

import json
import sys
from collections import Counter
from functools import cache
from pathlib import Path

from counterfoil.checks.check import Options, check
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl


def main(path, *options):
    counts = Counter()
    for line in Path(path).read_text().splitlines():
        case = json.loads(line)
        catalog = Catalog.of(case["dialect"], (t for ddl in case["ddl"] for t in tables(ddl, case["dialect"])))
        findings = check(case["sql"], catalog, Options(static=True)).report.findings
        errors = [finding.message for finding in findings if finding.severity == "error"]
        counts[case["valid"], bool(errors)] += 1
        if "--show" in options and case["valid"] == bool(errors):
            print("rejected:" if errors else "missed:", errors[0] if errors else case["engine_error"], "|", case["sql"])
    for label, valid in (("invalid caught", False), ("valid rejected", True)):
        hits, total = counts[valid, True], counts[valid, True] + counts[valid, False]
        print(f"{label}: {hits}/{total} = {hits / max(total, 1):.1%}")


@cache
def tables(ddl, dialect):
    return read_ddl(ddl, dialect).tables


if __name__ == "__main__":
    main(*sys.argv[1:])
