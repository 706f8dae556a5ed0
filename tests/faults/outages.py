"""Take the store or the model away from processes that stay up."""

import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from counterfoil.errors import Unavailable
from tests.faults.kills import halt_first
from tests.faults.stories import carry_out, delivered, query, submit
from tests.scripted_model import Raw, Refusal, finish, save, stream, tries

PROVIDER_FAULTS = {
    "429": Refusal(429, "slow down", {"Retry-After": "0"}),
    "500": Refusal(500, "it broke"),
    "cut stream": Raw([stream([{"content": "Half a"}])[:70]], promised=1_000),
    "invalid JSON": b'data: {"choices": [\n\n',
}


def restart_postgres(site, point, seconds):
    """It crashes as a node reaches the point, and stays away that long. Returns what a new command was told."""
    node = halt_first(site, point)
    site.postgres.stop()
    node.process.resume()
    try:
        return _refusal(site, seconds)
    finally:
        site.postgres.start()


def fill_disk(site, point, seconds):
    """From the point on, the process can write to no file: neither its store nor its log."""
    process = halt_first(site, point).process
    usual = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (0, usual[1]))
    process.resume()
    try:
        return _refusal(site, seconds)
    finally:
        process.rlimit(psutil.RLIMIT_FSIZE, usual)


def _refusal(site, seconds):
    time.sleep(seconds)
    with pytest.raises(Unavailable) as refused:
        site.clients[0].commands.submit("shop", "This must be refused")
    assert refused.value.code == "store_unavailable"
    return refused.value.message


def break_provider(traffic):
    """Each fault comes once, which an attempt outlasts, and for good, which fails it. Returns the failures' reasons."""
    reasons = {}

    def meet(name):
        def story(site, number):
            reply = [save("totals", query(number)), finish()]
            passing = submit(site, f"Outlast {name} ({number})", [tries(PROVIDER_FAULTS[name], reply)])
            lasting = carry_out(site, submit(site, f"Fail at {name} ({number})", [PROVIDER_FAULTS[name]]))
            assert (lasting.status, lasting.artifacts) == ("failed", [])
            reasons[name] = lasting.reason
            site.model.scripts[lasting.text] = [reply]
            retried = site.call(lambda client: client.commands.retry(lasting.id))
            return [delivered(site, [carry_out(site, each)], [query(number)])[0] for each in (passing, retried)]

        traffic.tell(story)

    with ThreadPoolExecutor(len(PROVIDER_FAULTS)) as pool:
        list(pool.map(meet, PROVIDER_FAULTS))
    return reasons
