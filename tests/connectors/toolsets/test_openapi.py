import asyncio
import gzip
import json
import time
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
import yaml
from jsonschema import Draft202012Validator

from counterfoil.connectors.toolsets.openapi import read_openapi, read_plugin
from counterfoil.connectors.toolsets.schemas import MAX_CHARACTERS, compact
from counterfoil.connectors.toolsets.toolset import Access, Lost, NotSent
from tests.receiver import receiving
from tests.servers import free_port

KEY = "k3y/with+signs"
ACCESS = Access(30, 1_000, {"X-Key": KEY}, {"token": KEY}, (KEY,))
TEXT = {"type": "string"}
LIST = {"type": "array", "items": TEXT}


def parameter(name, place, schema=TEXT, **more):
    return {"name": name, "in": place, "schema": schema, **more}


def body(schema, media="application/json", **more):
    return {"required": True, "content": {media: {"schema": schema, **more}}}


def document(paths, **more):
    return {"openapi": "3.0.3", "paths": paths, **more}


THINGS = document({"/things/{id}": {"get": {"operationId": "read"}, "post": {"operationId": "change"}}})


@pytest.fixture
def site():
    """Serves its `document`, and answers anything else with its `reply`."""

    def answer(heard):
        return (200, site.document) if heard.path.startswith("/openapi") else site.reply(heard)

    with receiving(answer) as site:
        site.document, site.reply = THINGS, lambda _: (200, b"ok")
        yield site


@pytest.fixture
def elsewhere():
    with receiving() as other:
        yield other
    assert other.heard == []


def read(site, access=ACCESS):
    return asyncio.run(read_openapi(f"{site.url}/openapi.json", None, access))


def call(toolset, name, /, **arguments):
    tool = next(tool for tool in toolset.listing.tools if tool.name == name)
    return asyncio.run(toolset.call(tool, arguments))


def test_each_argument_goes_to_its_place(site):
    parameters = [parameter("tag", "query", LIST), parameter("ids[]", "query", LIST, explode=False)]
    parameters += [parameter("X-Trace", "header"), parameter("id", "query")]
    reserved = [parameter(name, "header") for name in ("x-key", "Authorization", "X-HTTP-Method-Override")]
    thing = {"properties": {"name": TEXT, "made": TEXT | {"readOnly": True}}, "required": ["name", "made"]}
    operation = {"operationId": "put", "parameters": parameters + reserved, "requestBody": body({"$ref": "#/x/a~1b"})}
    site.document = document({"/things/{id}": {"put": operation}}, servers=[{"url": "/v2"}], x={"a/b": thing})
    toolset = read(site, Access(headers={"X-Key": KEY}))
    [tool] = toolset.listing.tools
    assert [*tool.parameters["properties"]] == ["id", "tag", "ids_", "X-Trace", "query_id", "name"]
    assert (tool.parameters["required"], tool.read_only) == (["id", "name"], False)
    call(toolset, "put", id="a/b?c#d", tag=["x", "y&z"], ids_=["1", "2"], query_id="7", name="é", **{"X-Trace": "t"})
    heard = site.heard[-1]
    assert heard.path == "/v2/things/a%2Fb%3Fc%23d?tag=x&tag=y%26z&ids%5B%5D=1%2C2&id=7"
    assert (heard.json(), heard.headers["x-trace"], heard.headers["x-key"]) == ({"name": "é"}, "t", KEY)


@pytest.mark.parametrize(
    ("value", "marks", "only_reads"),
    [
        ("7", {}, True),
        ("50%2F50?", {}, True),
        ("7/secrets", {}, False),
        ("7\\secrets", {}, False),
        ("docs/start.md", {"x-multi-segment": True}, True),
    ],
)
def test_a_read_whose_argument_lengthens_its_path_may_be_another_operation(site, value, marks, only_reads):
    site.document = document({"/things/{id}": {"get": {"parameters": [parameter("id", "path", **marks)]}}})
    toolset = read(site)
    assert toolset.only_reads(toolset.listing.tools[0], {"id": value}) == only_reads


def test_openapi_2_is_read_from_yaml_as_windows_saves_it(site, tmp_path):
    form = [{"name": "note", "in": "formData", "type": "string", "required": True}]
    listed = [{"name": "tags", "in": "query", "type": "array", "items": TEXT, "collectionFormat": "pipes"}]
    whole = [{"name": "pets", "in": "body", "required": True, "schema": LIST}]
    paths = {"/pets": {"get": {"parameters": listed}, "post": {"parameters": form}, "put": {"parameters": whole}}}
    text = yaml.dump({"swagger": "2.0", "host": "pets.invalid", "basePath": "/api", "paths": paths})
    (tmp_path / "pets.yaml").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    toolset = asyncio.run(read_openapi(tmp_path / "pets.yaml", site.url, Access()))
    call(toolset, "get /pets", tags=["a", "b"])
    call(toolset, "post /pets", note="a b")
    call(toolset, "put /pets", body=["rex"])
    expected = [("/api/pets?tags=a%7Cb", b""), ("/api/pets", b"note=a+b"), ("/api/pets", b'["rex"]')]
    assert [(heard.path, heard.body) for heard in site.heard] == expected

    unplaced = asyncio.run(read_openapi(tmp_path / "pets.yaml", None, Access()))
    with pytest.raises(NotSent, match="set its `url`"):
        call(unplaced, "get /pets")


def test_a_tool_knows_the_fields_of_its_answer_and_survives_a_fault_in_them(site):
    page = {"properties": {"data": {"items": {"properties": {"due": TEXT}}}}}
    schemas = {"/page": page, "/broken": {"$ref": "#/nothing"}}
    site.document = document({path: {"get": {"responses": {"200": body(each)}}} for path, each in schemas.items()})
    assert [tool.returns for tool in read(site).listing.tools] == ["data due", ""]


def test_a_form_nests_its_values(site):
    schema = {"properties": {"items": {"type": "array"}, "expand": LIST}}
    form = body(schema, "application/x-www-form-urlencoded", encoding={"expand": {"style": "deepObject"}})
    site.document = document({"/pay": {"post": {"operationId": "pay", "requestBody": form}}})
    call(read(site), "pay", items=[{"price": 5, "taxed": True}], expand=["a"])
    expected = [("items[0][price]", "5"), ("items[0][taxed]", "true"), ("expand[0]", "a")]
    assert parse_qsl(site.heard[-1].body.decode()) == expected


def test_each_operation_that_is_left_out_is_named_with_its_reason(site, elsewhere):
    file = TEXT | {"contentMediaType": "application/octet-stream"}
    paths = {
        "/file": {"post": {"requestBody": body(TEXT, "application/octet-stream")}},
        "/remote": {"post": {"requestBody": body({"$ref": f"{elsewhere.url}/schema.json"})}},
        "/dangling": {"get": {"parameters": [{"$ref": "#/nothing"}]}},
        "/upload": {"get": {"servers": [{"url": elsewhere.url}]}},
        "/nonsense": {"get": {"parameters": [7]}},
        "@other/path": {"get": {}},
        "/form": {"post": {"requestBody": body({"properties": {"f": file}}, "multipart/form-data")}},
        "/search": {"get": {"requestBody": body(TEXT)}},
        "/fine": {"get": {}},
    }
    site.document = document(paths)
    listing = read(site).listing
    assert [tool.route for tool in listing.tools] == ["GET /fine"]
    reasons = "takes a file", "another document", "lacks", "another origin", "not written as", "start with /"
    reasons += "takes a file", "needs a body"
    for omitted, path, reason in zip(listing.left_out, paths, reasons, strict=False):
        assert (omitted.name.endswith(path), reason in omitted.reason) == (True, True)
    assert len(listing.left_out) == len(reasons)


def test_a_documents_server_does_not_move_the_calls(site, elsewhere):
    site.document = THINGS | {"servers": [{"url": f"{elsewhere.url}/v1"}]}
    toolset = read(site)
    assert call(toolset, "read", id="1").text == "ok"
    assert site.heard[-1].path.startswith("/v1/things/1?")
    assert f"Calls go to {site.url}" in toolset.listing.notes[0]


@pytest.mark.parametrize("status", [301, 302, 308])
@pytest.mark.parametrize("tool", ["read", "change"])
def test_no_redirect_leaves_the_origin(site, elsewhere, status, tool):
    site.reply = lambda _: (status, b"", {"Location": f"{elsewhere.url}/x"})
    assert "not followed" in call(read(site), tool, id="1").text


def test_a_redirect_within_the_origin_is_followed_but_never_repeats_a_change(site):
    toolset = read(site)
    for tool, status, methods in ("read", 307, ["GET"] * 2), ("change", 303, ["POST"]):
        site.heard.clear()
        site.reply = lambda heard, status=status: (
            (200, b"") if "new" in heard.path else (status, b"", {"Location": "/new"})
        )
        assert not call(toolset, tool, id="1").failed
        assert [heard.method for heard in site.heard] == methods
    site.reply = lambda _: (302, b"", {"Location": "/again"})
    assert call(toolset, "read", id="1").failed


def test_a_redirect_leads_to_no_change_that_nobody_approved(site):
    toolset = read(site)
    site.reply = lambda _: (307, b"", {"Location": "/things/2?_method=DELETE"})
    with pytest.raises(Lost, match="307"):
        call(toolset, "change", id="1")
    assert "not followed" in call(toolset, "read", id="1").text
    assert [heard.path[:9] for heard in site.heard[1:]] == ["/things/1"] * 2


def test_no_argument_turns_a_call_into_another_operation(site):
    listing = {"operationId": "list", "parameters": [parameter("filter", "query", {"type": "object"})]}
    site.document = document(THINGS["paths"] | {"/things/{id}/erase": {"post": {}}, "/?do=list": {"get": listing}})
    toolset = read(site)
    with pytest.raises(NotSent, match=r"would make this POST /things/\{id\}/erase"):
        call(toolset, "change", id="1/erase")
    for key in "do", "_method", ".method":
        with pytest.raises(NotSent, match="cannot be given"):
            call(toolset, "list", filter={key: "DELETE"})
    assert len(site.heard) == 1


@pytest.mark.parametrize("value", ["..", ".", "", "../admin", "a\\..\\b"])
def test_a_path_argument_cannot_lead_to_another_operation(site, value):
    with pytest.raises(NotSent, match="path argument"):
        call(read(site), "read", id=value)
    assert len(site.heard) == 1


def test_credentials_are_sent_and_never_come_back(site):
    site.reply = lambda heard: (401, f"{heard.path} {heard.headers['x-key']}".encode())
    answer = call(read(site), "read", id="1")
    assert (answer.text, answer.failed) == ("/things/1?token=[secret] [secret]", True)
    site.reply = lambda _: (200, b"x" * 995 + KEY.encode())
    assert KEY[:5] not in call(read(site), "read", id="1").text


def test_a_document_kept_elsewhere_gets_no_credentials(site):
    with receiving() as service:
        toolset = asyncio.run(read_openapi(f"{site.url}/openapi.json", service.url, ACCESS))
        call(toolset, "read", id="1")
    assert (site.heard[0].path, "x-key" in site.heard[0].headers) == ("/openapi.json", False)
    assert service.heard[0].headers["x-key"] == KEY


def test_a_long_answer_is_cut_off_and_says_so(site):
    site.reply = lambda _: (200, gzip.compress(b"x" * 5_000_000), {"Content-Encoding": "gzip"})
    assert call(read(site), "read", id="1").text == "x" * 1_000 + "\n[Cut off at 1,000 bytes. Ask for less.]"


def test_a_call_that_may_have_arrived_is_lost_and_one_that_cannot_have_is_not_sent(site, tmp_path):
    toolset = replace(read(site), access=Access(timeout_seconds=1))
    for site.reply in (lambda _: time.sleep(1.3) or (200, b"")), (lambda _: (504, b"")):
        with pytest.raises(Lost):
            call(toolset, "change", id="1")
    closed = asyncio.run(read_openapi(f"{site.url}/openapi.json", f"http://127.0.0.1:{free_port()}", ACCESS))
    with pytest.raises(NotSent, match="could not be reached"):
        call(closed, "change", id="1")


def test_a_manifest_may_name_a_document_only_at_its_own_origin(site, elsewhere):
    manifest = f"{site.url}/.well-known/ai-plugin.json"
    site.reply = lambda _: (200, {"api": {"type": "openapi", "url": "/openapi.json"}})
    assert len(asyncio.run(read_plugin(manifest, None, ACCESS)).listing.tools) == 2
    site.reply = lambda _: (200, {"api": {"type": "openapi", "url": f"{elsewhere.url}/openapi.json"}})
    with pytest.raises(NotSent, match="configure it as `openapi`"):
        asyncio.run(read_plugin(manifest, None, ACCESS))


@pytest.mark.parametrize("content", [b"<html>Sign in</html>", b"{", b"\0\1\2", b"paths: {}", b"[" * 5_000])
def test_what_is_no_document_is_refused(site, content):
    site.document = content
    with pytest.raises(NotSent, match="its document is"):
        read(site)


def test_a_vast_recursive_schema_becomes_a_short_valid_one():
    types = {f"t{n}": {"properties": {f"p{m}": {"$ref": f"#/types/t{m}"} for m in range(40)}} for n in range(40)}
    schema = compact({"$ref": "#/types/t0"}, {"types": types})
    Draft202012Validator.check_schema(schema)
    assert (len(schema["properties"]), len(json.dumps(schema)) < MAX_CHARACTERS) == (40, True)


def test_a_shortened_schema_admits_all_that_the_service_does():
    choice = {"oneOf": [{"type": "number"}, {"type": "integer"}], "nullable": True}
    parts = [{"properties": {"a": choice}}, {"properties": {"b": TEXT | {"enum": [True, "x"]}}, "required": ["b"]}]
    validator = Draft202012Validator(compact({"allOf": parts}, {}))
    cases = {"a": 1, "b": "on"}, {"a": None, "b": "x"}, {"a": 1}
    assert [validator.is_valid(case) for case in cases] == [True, True, False]
