"""Every route under every role. A new route fails here until routes.yaml says who may use it."""

import re
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from fastapi.routing import iter_route_contexts

from counterfoil.interfaces.api.app import create_app
from tests.interfaces.api.routes import TABLE, Visitor, requests
from tests.outside_services import KEY
from tests.seeded import seeded
from tests.service import MODEL_KEY

# The owner is an admin who made everything, and the agent has a token of theirs. The stranger and the neighbour are
# approvers, one with no grant and one with a grant of other tables. The next three are granted everything.
CALLERS = "nobody", "stranger", "neighbour", "viewer", "author", "approver", "agent", "admin", "owner"
READERS = set(CALLERS[3:])
AUDIENCES = {
    "anyone": set(CALLERS),
    "credentials": set(),
    "users": READERS | {"neighbour", "stranger"},
    "members": READERS | {"neighbour"},
    "member_authors": READERS - {"viewer"} | {"neighbour"},
    "readers": READERS,
    "authors": READERS - {"viewer"},
    "authors_in_person": READERS - {"viewer", "agent"},
    "approvers": {"approver", "admin", "owner"},
    "approvers_or_owner": {"approver", "admin", "owner", "agent"},
    "other_approvers": {"approver", "admin"},
    "admins": {"agent", "admin", "owner"},
    "admins_in_person": {"admin", "owner"},
    "owner": {"agent", "owner"},
    "owner_in_person": {"owner"},
}
OPEN = "anyone", "users"
MARKS = {
    "zzsource": AUDIENCES["members"] | {"masked"},
    "zzdata": READERS | {"masked"},
    "zzcell": READERS,
    "zzadmin": AUDIENCES["admins"],
    "zzchat": AUDIENCES["owner"],
    "zzsecret": set(),
}
ID = re.compile(r"[a-z]+_[0-9a-f]{16,}")
MARK = re.compile(rf"({'|'.join(MARKS)})(\w*)")


def test_every_route_says_who_may_use_it():
    routes = iter_route_contexts(create_app(None).routes)
    served = {f"{method} {route.path}" for route in routes for method in route.methods or () if method != "HEAD"}
    assert sorted(served) == sorted(route for routes in TABLE.values() for route in routes)


@pytest.mark.parametrize("every_reader", [False, pytest.param(True, marks=pytest.mark.heavy)])
def test_each_route_serves_its_audience_alone_and_shows_no_mark_beyond_a_grant(service, tmp_path, every_reader):
    with seeded(service, tmp_path) as site, httpx2.Client(base_url=service.url, verify=False, timeout=120) as http:
        visitors = {name: Visitor(site, http, name) for name in (*CALLERS, "masked")}
        made = {name: list(requests(site.ids, name)) for name in visitors}
        tries = [(each[n], name) for n in range(len(made["owner"])) for name, each in made.items()]
        tries = sorted((tried for tried in tries if _is_tried(*tried, every_reader)), key=_harmless_first)
        harmless = sum(not any(_harmless_first(tried)) for tried in tries)
        with ThreadPoolExecutor(8) as pool:
            answers = list(pool.map(lambda tried: visitors[tried[1]].send(tried[0]), tries[:harmless]))
        answers += [visitors[name].send(request) for request, name in tries[harmless:]]
    faults, seen = [], set()
    for (request, name), answer in zip(tries, answers, strict=True):
        shown = f"{answer.headers} {answer.text}"
        seen.update(mark for mark, _ in MARK.findall(shown))
        found = *_leaks(site, name, request, shown), *_wrong_status(request, name, answer)
        faults += [f"{request.method} {request.pattern} as {name}: {fault}" for fault in found]
    assert not faults, "\n".join(faults)
    assert seen == set(MARKS) - {"zzsecret"}


def _is_tried(request, name, every_reader):
    """Everyone tries what they must be refused, and the lists. The least of its audience stands for the rest."""
    audience = AUDIENCES[request.audience]
    if name == "masked":  # What a mask leaves them depends on the data, so they are held only to the marks.
        return request.audience in ("users", "members", "readers")
    if name not in audience or request.audience in OPEN or name == min(audience, key=CALLERS.index):
        return True
    return request.method == "GET" and every_reader


def _harmless_first(tried):
    """Whoever must be refused comes while everything still stands."""
    request, name = tried
    changes = name in AUDIENCES[request.audience] and request.method != "GET" and request.audience not in OPEN
    return request.pattern == "/sign-out", changes, changes and request.removes


def _wrong_status(request, name, answer):
    status = answer.status_code
    if name == "masked":
        is_right = status < 500
    elif name not in AUDIENCES[request.audience]:
        is_signed_out = name == "nobody" or request.audience == "credentials"
        is_right = status == 401 if is_signed_out else status in (403, 404) or "there is no metric" in answer.text
    else:
        is_right = status < 400 or status in (405, 409)
    if not is_right:
        yield f"{status} {' '.join(re.sub(r'<[^>]*>', ' ', answer.text.split('<main')[-1]).split()):.300}"


def _leaks(site, name, request, shown):
    """What they sent may come back."""
    sent = str(request)
    marks = set(MARK.findall(shown)) - set(MARK.findall(sent))
    yield from (f"shows {mark}{rest}" for mark, rest in marks if name not in MARKS[mark])
    hidden = [KEY, MODEL_KEY, *(caller.token for caller in site.callers.values())]
    if name not in MARKS["zzdata"]:
        hidden += filter(ID.fullmatch, site.ids.values())
    yield from (f"shows {each}" for each in hidden if each in shown and each not in sent)
