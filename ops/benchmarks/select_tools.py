"""How often the needed tool is among the eight offered, and how long the choice takes.

    python ops/benchmarks/select_tools.py FOLDER [--requests held-out.jsonl] [--pool 250] [--embeddings MODEL]

FOLDER holds OpenAPI documents as documents/TOOLSET.json, and requests as lines of {request, toolset, operation}, where
an operation is such as `GET /tickets/{id}`. `--pool` keeps the needed operations, and others at random up to that many.
"""

import argparse
import json
import random
import statistics
import tempfile
import time
from pathlib import Path

from counterfoil.connectors.toolsets.endpoints import METHODS
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.access.policy import AccessPolicy
from counterfoil.platform.config import Config
from counterfoil.platform.toolsets.toolsets import Toolsets

ADMIN = Actor("admin", "admin", False, AccessPolicy((), ()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--requests", default="held-out.jsonl")
    parser.add_argument("--pool", type=int)
    parser.add_argument("--embeddings")
    options = parser.parse_args()
    cases = [json.loads(line) for line in (options.folder / options.requests).read_text().splitlines()]
    documents = sorted((options.folder / "documents").glob("*.json"))
    with tempfile.TemporaryDirectory() as scratch:
        if options.pool:
            documents = thinned(documents, cases, options.pool, Path(scratch))
        entries = {path.stem: {"openapi": str(path.resolve()), "refresh_seconds": 3_600} for path in documents}
        config = Config.model_validate({"toolsets": entries, "tool_embeddings": options.embeddings})
        toolsets = Toolsets(lambda: config, Path.cwd())
        load(toolsets, "meaning" if options.embeddings else "words")
        score(toolsets, cases)


def thinned(documents: list[Path], cases: list[dict[str, str]], size: int, folder: Path) -> list[Path]:
    read = {path.stem: json.loads(path.read_bytes()) for path in documents}
    places = {
        (name, f"{method.upper()} {path}"): (item, method)
        for name, document in read.items()
        for path, item in document["paths"].items()
        for method in METHODS
        if method in item
    }
    others = sorted(places.keys() - {(case["toolset"], case["operation"]) for case in cases})
    for dropped in random.Random(0).sample(others, len(places) - size):
        item, method = places[dropped]
        del item[method]
    for name, document in read.items():
        (folder / f"{name}.json").write_text(json.dumps(document))
    return sorted(folder.glob("*.json"))


def load(toolsets: Toolsets, wanted: str) -> None:
    started = time.process_time()
    deadline = time.monotonic() + 300
    while unready := [each for each in toolsets.summaries(ADMIN) if each.fault or each.selected_by != wanted]:
        if time.monotonic() > deadline:
            raise SystemExit(f"{unready[0].name} is not ready: {unready[0].fault or unready[0].notes}")
        time.sleep(0.5)
    for summary in toolsets.summaries(ADMIN):
        print(f"{summary.name}: {summary.tools} tools")
        for omitted in summary.left_out:
            print(f"  left out {omitted.name}: {omitted.reason}")
    print(f"read in {time.process_time() - started:.1f} s of CPU")


def score(toolsets: Toolsets, cases: list[dict[str, str]]) -> None:
    hits, costs = 0, []
    for case in cases:
        started = time.process_time()
        offered, _ = toolsets.offer(ADMIN, case["request"])
        costs.append((time.process_time() - started) * 1_000)
        indexed = toolsets.indexed(ADMIN, case["toolset"])
        hits += any(
            tool.name in indexed.tools and indexed.tools[tool.name].route == case["operation"] for tool in offered
        )
    print(f"{hits} of {len(cases)} among those offered")
    print(f"selection: median {statistics.median(costs):.1f} ms of CPU, slowest {max(costs):.1f} ms")


if __name__ == "__main__":
    main()
