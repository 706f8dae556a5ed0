"""Time the command's start, and the main features through each interface that offers them, at two sizes.

    python -m ops.benchmarks.interfaces [--runs 3] [--cpu]

The server is a process of its own, with its store on SQLite. The workbench is timed to its last byte of HTML.
"""

import argparse
import itertools
import re
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import httpx2
import psutil
import yaml

from counterfoil.home import Home
from counterfoil.interfaces.client import Client
from ops.benchmarks.read_ddl import schema
from tests import processes

INTERFACES = "API", "Client", "Command line", "Workbench", "MCP"
TABLES, COLUMNS, ARTIFACTS, METRICS, FILE_ROWS, RESULT_ROWS = 200, 50, 20, 30, 10_000, 1_000
SCALES = 1, 10

Work = Callable[[], object]
Ways = tuple[Work | None, ...]
"""One feature through each of INTERFACES."""


@dataclass
class Site:
    home: Path
    client: Client
    http: httpx2.Client
    csrf: str

    def api(self, method: str, path: str, **options: object) -> dict:
        return self.http.request(method, f"/v1{path}", **options).raise_for_status().json()

    def page(self, method: str, path: str, form: dict | None = None, **options: object) -> None:
        data = form and form | {"csrf": self.csrf, "nonce": unique()}
        self.http.request(method, path, data=data, headers={"X-CSRF-Token": self.csrf}, **options).raise_for_status()

    def tool(self, tool: str, /, **arguments: object) -> None:
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        answer = self.http.post("/mcp", json=call, headers={"Accept": "application/json, text/event-stream"}).json()
        assert not answer["result"].get("isError"), answer

    def command(self, *arguments: object) -> None:
        result = processes.run(self.home, *arguments)
        assert result.returncode == 0, result.stderr or result.stdout

    def file(self, name: str, text: str) -> Path:
        (self.home / name).write_text(text)
        return self.home / name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="Each figure is the median of this many.")
    parser.add_argument("--cpu", action="store_true", help="CPU time of all processes, for a busy machine.")
    options = parser.parse_args()
    clock = cpu_seconds if options.cpu else time.perf_counter

    def timed(work: Work | None) -> str:
        if work is None:
            return ""
        return f"{statistics.median(seconds(work, clock) for _ in range(options.runs)) * 1000:,.0f}"

    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        sources = {f"sheets{scale}": {"dialect": "duckdb", "rows_to_models": True} for scale in SCALES}
        Home(home).config.write_text(yaml.safe_dump({"sources": sources}))
        heading("Start", "Aim, ms", "ms")
        for title in "`serve` ready, in a new home", "`serve` ready again":
            began = clock()
            with processes.serving(home):
                row(title, "3,000", f"{(clock() - began) * 1000:,.0f}")
        with opened(home) as site:
            for title, aim, work in starts(site):
                row(title, aim, timed(work))
            heading("Feature, ms", "Size", *INTERFACES)
            for feature, scale in itertools.product(FEATURES, SCALES):
                for title, size, ways in feature(site, scale):
                    row(title, size, *map(timed, ways))


def starts(site: Site) -> Iterator[tuple[str, str, Work]]:
    ddl, sql = site.file("check.sql", schema(20)), site.file("one.sql", select(COLUMNS))
    yield "`--help`", "300", partial(site.command, "--help")
    yield "A remote command: `source list`", "300", partial(site.command, "source", "list")
    yield "`check` on one file", "1,000", partial(site.command, "check", "--ddl", ddl, "--dialect", "postgres", sql)


def definitions(site: Site, scale: int) -> Iterator[tuple[str, str, Ways]]:
    client, source, size = site.client, f"shop{scale}", f"{TABLES * scale:,} tables"
    path = site.file("dump.sql", schema(TABLES * scale))
    dump = path.read_bytes()

    def new() -> str:
        return client.sources.create(unique(), "postgres").name

    importing = (
        lambda: site.api("PUT", f"/sources/{new()}/ddl", content=dump),
        lambda: client.sources.import_dump(new(), dump),
        lambda: site.command("source", "import", unique(), path, "--dialect", "postgres"),
        lambda: site.page("PUT", f"/sources/{new()}/ddl", content=dump),
        None,
    )
    yield "Import DDL", size, importing
    client.sources.import_dump(client.sources.create(source, "postgres").name, dump)
    searching = (
        lambda: site.api("GET", f"/sources/{source}/tables?q=t150"),
        lambda: next(client.sources.tables(source, "t150")),
        lambda: site.command("source", "tables", source, "t150", "--limit", 49),
        lambda: site.page("GET", f"/sources/{source}?q=t150"),
        lambda: site.tool("search_tables", source=source, query="t150"),
    )
    yield "Search tables", size, searching


def artifacts(site: Site, scale: int) -> Iterator[tuple[str, str, Ways]]:
    client, source, size = site.client, f"shop{scale}", f"{COLUMNS * scale:,} columns"

    def new() -> dict[str, str]:
        """The text differs each time, so that nothing is remembered."""
        return {"source": source, "name": unique(), "sql": f"{select(COLUMNS * scale)} WHERE c4 <> '{unique()}'"}

    saving = (
        lambda: site.api("POST", "/artifacts", json=new()),
        lambda: client.artifacts.create(**new()),
        lambda: site.command("artifact", "save", site.file(f"{unique()}.sql", new()["sql"]), "--source", source),
        lambda: site.page("POST", "/artifacts", new()),
        lambda: site.tool("save_sql", **new()),
    )
    yield "Save and check SQL", size, saving
    saved = client.artifacts.create(**new()).artifact
    opening = (
        lambda: site.api("GET", f"/artifacts/{saved}/revisions/1"),
        lambda: client.artifacts.revision(saved, 1),
        lambda: site.command("artifact", "show", saved),
        lambda: site.page("GET", f"/artifacts/{saved}"),
        lambda: site.tool("read_artifact", source=source, name=saved),
    )
    yield "Open a revision", size, opening
    word = f"listed{unique()}x"
    for number in range(ARTIFACTS * scale):
        client.artifacts.create(source, f"{word}_{number}", f"SELECT c0 FROM t{number}")
    listing = (
        lambda: site.api("GET", f"/artifacts?q={word}"),
        lambda: next(client.artifacts.search(word)),
        lambda: site.command("artifact", "list", word),
        lambda: site.page("GET", f"/artifacts?q={word}"),
        lambda: site.tool("search_artifacts", source=source, query=word),
    )
    yield "List a page of artifacts", f"of {ARTIFACTS * scale:,}", listing


def data(site: Site, scale: int) -> Iterator[tuple[str, str, Ways]]:
    client, source = site.client, f"sheets{scale}"
    lines = (f"{n},2024-03-{n % 28 + 1:02},city {n % 40},{n % 997}.25\n" for n in range(FILE_ROWS * scale))
    path = site.file("sales.csv", "id,day,city,amount\n" + "".join(lines))
    uploading = (
        lambda: site.api("PUT", f"/sources/{source}/files/sales.csv", content=path.read_bytes()),
        lambda: client.files.upload(source, path),
        lambda: site.command("file", "upload", source, path),
        lambda: site.page("PUT", f"/sources/{source}/files?file=sales.csv", content=path.read_bytes()),
        None,
    )
    yield "Upload a CSV file", f"{FILE_ROWS * scale:,} rows", uploading
    sql = f"SELECT * FROM sales WHERE id < {RESULT_ROWS * scale}"
    querying = (
        lambda: site.api("POST", f"/sources/{source}/query", json={"sql": sql}),
        lambda: client.queries.run(source, sql),
        lambda: site.command("query", sql, "--source", source),
        lambda: site.page("POST", f"/sources/{source}/query", {"sql": sql}),
        lambda: site.tool("run_query", source=source, name="sales", sql=sql),
    )
    yield "Query", f"{RESULT_ROWS * scale:,} rows", querying


def metrics(site: Site, scale: int) -> Iterator[tuple[str, str, Ways]]:
    client, source = site.client, f"shop{scale}"
    registry = {
        "metrics": {f"m{n}": {"table": f"t{n}", "expr": "SUM(c2)"} for n in range(METRICS * scale)},
        "dimensions": {"kind": {"table": "t1", "expr": "c1"}},
    }
    client.metrics.put(source, yaml.safe_dump(registry).encode())
    request = {"metrics": ["m1"], "by": ["kind"]}
    compiling = (
        lambda: site.api("POST", f"/sources/{source}/metrics/compile", json=request),
        lambda: client.metrics.compile(source, **request),
        lambda: site.command("metric", "sql", "m1", "--by", "kind", "--source", source),
        lambda: site.page("POST", f"/sources/{source}/metrics/compile", request),
        lambda: site.tool("compile_metrics", source=source, **request),
    )
    yield "Compile a metric request", f"{METRICS * scale:,} metrics", compiling


FEATURES = definitions, artifacts, data, metrics
_numbers = itertools.count()


@contextmanager
def opened(home: Path) -> Iterator[Site]:
    with processes.serving(home) as server:
        token = Home(home).admin_token.read_text().strip()
        headers = {"Authorization": f"Bearer {token}"}
        with (
            Client(server.url, token) as client,
            httpx2.Client(base_url=server.url, headers=headers, follow_redirects=True, timeout=None) as http,
        ):
            csrf = re.search(r'name="csrf" value="(\w+)"', http.get(client.access.sign_in_link()).text)[1]
            yield Site(home, client, http, csrf)


def select(columns: int) -> str:
    cases = (f"CASE WHEN c1 = 'kind {n}' THEN c2 * {n} END AS m{n}" for n in range(columns))
    return "SELECT " + ",\n  ".join(cases) + "\nFROM t0"


def unique() -> str:
    return f"n{next(_numbers)}"


def seconds(work: Work, clock: Callable[[], float]) -> float:
    began = clock()
    work()
    return clock() - began


def cpu_seconds() -> float:
    """Of this process and all that it has started, to the nearest 10 ms for each."""
    own = psutil.Process()
    return sum(sum(process.cpu_times()[:4]) for process in (own, *own.children(recursive=True)))


def heading(*titles: str) -> None:
    print()
    row(*titles)
    row(*["---"] * len(titles))


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
