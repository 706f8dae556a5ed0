"""Bad input for a seeded server. FUZZ_EXAMPLES is the number of requests that schemathesis makes up for each route."""

import os
import re
import subprocess
from collections import Counter, defaultdict
from dataclasses import replace
from json import dumps, loads

import httpx2
import pytest

from tests.interfaces.api.routes import Visitor, requests
from tests.scripted_model import Refusal
from tests.seeded import seeded
from tests.servers import program

pytestmark = pytest.mark.heavy
AWKWARD = "a\0b", "\ud800", "9" * 30, "${x} {{ '\"%_\\ 排序\n"
NAMING = {"source": "sources", "artifact": "artifacts", "job": "jobs", "result": "results", "subject": "users"}
"""Fields that name a seeded thing."""


@pytest.fixture(scope="module")
def site(service, tmp_path_factory):
    with seeded(service, tmp_path_factory.mktemp("seeded")) as site, pytest.MonkeyPatch.context() as patch:
        patch.setattr(service.model, "next_turn", lambda _: Refusal(400))
        yield site


def test_no_awkward_value_in_a_valid_request_meets_a_server_error(site):
    """It reaches the workbench too, which has no schema."""
    with httpx2.Client(base_url=site.service.url, verify=False, timeout=120) as http:
        owner, faults = Visitor(site, http, "owner"), []
        valid = {(each.method, each.pattern): each for each in requests(site.ids, "odd") if each.pattern != "/sign-out"}
        tries = [odd for each in sorted(valid.values(), key=lambda each: each.removes) for odd in _spoiled(each)]
        for request in tries:
            if (answer := owner.send(request)).status_code >= 500:
                faults.append(f"{request!a:.400}: {answer.text:.200}")
    print(f"{len(tries):,} requests")
    assert not faults, "\n".join(faults)


def _spoiled(request):
    for value in AWKWARD:
        for part in "query", "form", "json":
            given = getattr(request, part) or {}
            sendable = value if part == "json" else value.encode(errors="replace").decode()
            for name, old in given.items():
                yield replace(request, **{part: given | {name: [sendable] if isinstance(old, list) else sendable}})
    if request.method == "GET" and not request.pattern.endswith(("/events", "/steps")):
        yield replace(request, query=request.query | {"after": AWKWARD[-1], "q": AWKWARD[-1]})
    if request.pattern != request.path:
        last = max(n for n, part in enumerate(request.pattern.split("/")) if part.startswith("{"))
        parts = request.path.split("/")
        yield replace(request, path="/".join([*parts[:last], "%FF%0A%22" + "9" * 30, *parts[last + 1 :]]))


def test_no_made_up_request_meets_a_server_error(site, tmp_path, log_file):
    (tmp_path / "openapi.json").write_text(dumps(_with_real_ids(site)))
    options = {
        "--url": site.service.url,
        "--header": f"Authorization: Bearer {site.callers['owner'].token}",
        "--checks": "not_a_server_error",
        "--phases": os.environ.get("FUZZ_PHASES", "examples,fuzzing"),
        "--max-examples": os.environ.get("FUZZ_EXAMPLES", "25"),
        "--seed": os.environ.get("FUZZ_SEED", "1"),
        "--request-timeout": "120",
        "--suppress-health-check": "all",
    }
    command = [program("schemathesis"), "run", "openapi.json", "--no-shrink", "--continue-on-failure"]
    fuzzed = subprocess.run([*command, *(f"{name}={value}" for name, value in options.items())], cwd=tmp_path)
    print(_statuses(site))
    assert fuzzed.returncode == 0
    assert "Traceback" not in log_file.read_text()


def _with_real_ids(site):
    """Made-up ids would all end at a 404. Each tool gets a route of its own, with its own arguments."""
    document = site.callers["owner"].http.get("/openapi.json").json()
    paths, known = document["paths"], defaultdict(list)
    for request in requests(site.ids, "fuzz"):
        known[request.method.lower(), request.pattern.replace(":path", "")].append(request)
    for path, operations in paths.items():
        for method, operation in operations.items():
            valid = known[method, path]
            for parameter in operation.get("parameters", ()):
                if parameter["in"] == "path":
                    place = path.split("/").index(f"{{{parameter['name']}}}")
                    parameter["schema"] = {"enum": sorted({request.path.split("/")[place] for request in valid})}
                elif parameter["name"] == "wait":
                    parameter["schema"] = {"type": "number", "minimum": 0, "maximum": 0.01}
                elif parameter["name"] in NAMING:
                    parameter["schema"] = {"enum": [site.ids[NAMING[parameter["name"]]]]}
            if valid[0].json:
                operation["requestBody"]["content"]["application/json"]["example"] = valid[0].json
    tools = {tool.name: tool.parameters for tool in site.service.platform.toolbox.descriptions}
    for name, schema in tools.items():
        own = dumps(schema).replace("#/$defs/", f"#/components/schemas/{name}/$defs/")
        document["components"]["schemas"][name] = schema = loads(own)
        schema["required"] = [*schema.get("required", ()), *({"source"} & schema["properties"].keys())]
        schema["properties"].pop("wait", None)
        body = {"content": {"application/json": {"schema": {"$ref": f"#/components/schemas/{name}"}}}}
        paths[f"/v1/tools/{name}"] = {"post": {"requestBody": body, "responses": {"200": {"description": "A result"}}}}
    for schema in document["components"]["schemas"].values():
        for name in NAMING.keys() & schema.get("properties", {}).keys():
            schema["properties"][name] = {"enum": [site.ids[NAMING[name]]]}
    return document


def _statuses(site):
    counts = Counter()
    counted = r'request_seconds_count\{.*outcome="(\d+)".*\} (\d+)'
    for status, count in re.findall(counted, site.callers["owner"].http.get("/metrics").text):
        counts[status] += int(count)
    return dict(sorted(counts.items()))
