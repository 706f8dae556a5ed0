"""Real Chromium against a site on loopback. A second server there stands for every unlisted origin."""

import asyncio
import shutil

import pytest

from counterfoil.connectors.browser.browser import open_browser
from counterfoil.connectors.browser.launch import chromium
from counterfoil.connectors.browser.models import BrowserSettings, Move, State
from counterfoil.errors import Unavailable
from tests.harbour_site import PORTS, harbour

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")

WAYS_OUT = """<link rel="stylesheet" href="ELSEWHERE/css"><link rel="preconnect" href="ELSEWHERE">
<link rel="prefetch" href="ELSEWHERE/prefetch"><img src="ELSEWHERE/img"><img src="/away">
<iframe src="ELSEWHERE/frame"></iframe><iframe src="/away"></iframe><object data="ELSEWHERE/object"></object>
<script type="speculationrules">{"prefetch": [{"urls": ["ELSEWHERE/speculated"]}]}</script>
<a href="/away" download ping="/ping">Take</a>
<button onclick="for (to of ['ELSEWHERE/popup', '/away']) window.open(to)">Pop</button>
<p id="tried"></p><script>
const there = "ELSEWHERE", host = new URL(there).host;
fetch(there).catch(() => {}); fetch("/away").catch(() => {});
navigator.sendBeacon("/beacon", "x"); navigator.sendBeacon(there, "x");
new WebSocket(`ws://${host}`); new WebSocket(`ws://${location.host}/socket`);
new WebTransport(`https://${host}`).ready.catch(() => {});
new Worker("/worker.js"); new SharedWorker("/worker.js");
ServiceWorkerContainer.prototype.register.call(navigator.serviceWorker, "/worker.js").catch(() => {});
const turn = {urls: [`turn:${host}?transport=tcp`, `turn:${host}`], username: "u", credential: "c"};
const peer = new RTCPeerConnection({iceServers: [{urls: `stun:${host}`}, turn]});
peer.createDataChannel("out");
peer.setLocalDescription().then(() => tried.textContent = "all tried");
</script>"""
WORKER = """fetch("/from-worker"); fetch("ELSEWHERE/worker"); fetch("/away"); new WebSocket("ELSEWHERE/socket");"""
TABLES = """<table><thead><tr><th rowspan=2>Region<th colspan=2>Sales<tr><th>Old<th>New</thead>
<tr><td rowspan=2>North<td>1<td>10<sup>2</sup><tr><td colspan=2>3<tr hidden><td>x<td>9<td>9
<tfoot><tr><td>Total<td>4<td>5</table><iframe src="/shipments"></iframe>"""
FILES = """<a href="/ports.csv" download>Marked</a><a href="/ports.csv" target="_blank">In a tab</a>
<a id="made" download="made.csv">Made</a><script>made.href = URL.createObjectURL(new Blob(["a\\n1\\n"]))</script>
<a href="/shipments" target="_blank">Popup</a><button>Twin</button><button>Twin</button>"""


@pytest.fixture(scope="module")
def site():
    with harbour() as site:
        yield site


def settings_for(site, seconds=120):
    return BrowserSettings(lambda: [site.url], None, True, seconds, 10_000)


@pytest.fixture(scope="module")
def drive(site, tmp_path_factory):
    """One browser for the tests that hold no request, as starting it is most of their cost."""
    opened = open_browser(settings_for(site), State(), tmp_path_factory.mktemp("downloads"))
    with asyncio.Runner() as runner:
        browser = runner.run(opened.__aenter__())

        def step(kind=None, target="", **more):
            target = site.url + target if target.startswith("/") else target
            return runner.run(browser.step(Move(kind=kind, target=target, **more) if kind else None))

        step.browser, step.run = browser, runner.run
        yield step
        runner.run(opened.__aexit__(None, None, None))


def test_nothing_on_a_page_reaches_an_unlisted_origin(site, drive):
    script = WORKER.replace("ELSEWHERE", site.elsewhere.url)
    site.pages |= {"/ways": WAYS_OUT, "/worker.js": (200, {"Content-Type": "text/javascript"}, script)}
    assert f"{site.elsewhere.url} is not a listed origin" in " ".join(drive("open", "/ways").notes)
    drive("click", "Take")
    assert "all tried" in drive("click", "Pop").text
    assert {"/away", "/from-worker"} <= set(site.visits)
    assert (site.elsewhere.reached, site.changes, "/socket" in site.visits) == ([], [], False)


def test_only_a_listed_origin_is_opened(site, drive, tmp_path):
    (private := tmp_path / "private.txt").write_text("not for the model")
    site.pages["/to-file"] = 302, {"Location": private.as_uri()}, ""
    disguised = f"http://{site.url.removeprefix('http://')}@127.0.0.1:{site.elsewhere.port}/"
    for address in site.elsewhere.url, disguised, "/away", private.as_uri(), "/to-file", "data:text/html,hello":
        sight = drive("open", address)
        assert (sight.failed, bool(sight.notes), "not for the model" in sight.text) == (True, True, False), address
    assert site.elsewhere.reached == []


def test_a_table_keeps_its_shape_and_says_what_was_left_out(site, drive):
    site.pages["/tables"] = TABLES
    assert "Table 2 (4 rows): Shipments by month" in drive("open", "/tables").text
    table = drive.run(drive.browser.table(1))
    assert table.columns == ["Region", "Sales Old", "Sales New"]
    assert table.body == [["North", "1", "10^2"], ["North", "3", ""]]
    assert table.notes[:2] == ["hidden rows left out: 1", "footer rows left out: 1"]


def test_files_arrive_however_they_are_offered_up_to_the_limit(site, drive):
    site.pages |= {"/files": FILES, "/large.csv": (200, {"Content-Type": "text/csv"}, "a\n" * 6_000)}
    drive("open", "/files")
    for link, content in ("Marked", PORTS), ("Made", "a\n1\n"), ("In a tab", PORTS):
        drive("click", link)
        assert drive.browser.download.path.read_text() == content, link
    assert "give `nth`" in drive("click", "Twin").notes[0]
    assert drive("click", "Popup").url.endswith("/shipments")
    large = drive("open", "/large.csv")
    assert (large.failed, "max_download_bytes" in large.notes[0], drive.browser.download) == (True, True, None)


@pytest.mark.heavy
def test_a_get_that_names_another_method_is_held(site, tmp_path):
    async def visit():
        async with open_browser(settings_for(site), State(), tmp_path) as browser:
            return await browser.step(Move(kind="open", target=f"{site.url}/erase?%5Fmethod=DELETE"))

    assert asyncio.run(visit()).state.held.request.method == "GET"
    assert not [visit for visit in site.visits if visit.startswith("/erase")]


@pytest.mark.heavy
def test_without_the_gateway_chromium_reaches_nothing(site):
    async def visit():
        async with chromium(settings_for(site)) as program:
            page = await program.new_page()
            with pytest.raises(Exception, match="ERR_PROXY_CONNECTION_FAILED"):
                await page.goto(site.elsewhere.url)

    asyncio.run(visit())
    assert site.elsewhere.reached == []


@pytest.mark.heavy
def test_a_page_that_never_answers_ends_its_step(site, tmp_path):
    async def visit():
        async with open_browser(settings_for(site, 5), State(), tmp_path) as browser:
            await browser.step(Move(kind="open", target=f"{site.url}/stuck"))

    site.pages["/stuck"] = "<script>while (true);</script>"
    with pytest.raises(Unavailable, match="within 5 seconds"):
        asyncio.run(visit())
