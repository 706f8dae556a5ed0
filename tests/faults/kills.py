"""Kill and freeze processes while stories go on."""

import itertools
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import sqlalchemy as sa

from counterfoil.platform.commands.models import ACTIVE
from counterfoil.platform.commands.tables import attempts, commands, events
from tests.faults.node import within
from tests.faults.site import PATIENCE

COMMITS = (
    "queued",
    "started",
    "prefetched",
    "turn",
    "result",
    "saved",
    "refused",
    "asked",
    "answered",
    "handoff",
    "ended",
)
POINTS = (
    *(f"{when} {name}" for name in COMMITS for when in ("before", "after")),
    "work taken",
    "work done",
    "taking over",
)
AT_RANDOM, AT_START = "at random", "while starting"
MOMENTS = (*POINTS, *[AT_RANDOM] * 10, *[AT_START] * 2)
LONGEST_LIFE = 20
"""A process that has not come to its point by then is killed wherever it is, which counts as at random."""


def moments(count, seed):
    """Every moment has its turn before any has another."""
    chance = random.Random(seed)
    rounds = (chance.sample(MOMENTS, len(MOMENTS)) for _ in itertools.count())
    return list(itertools.islice(itertools.chain.from_iterable(rounds), count))


def kill(site, planned, seed):
    """One SIGKILL at each moment. The nodes die side by side, and each is started again. Returns where they fell."""
    left = iter(enumerate(planned))

    def lives_of(node):
        return [_live_until(node, moment, random.Random(f"{seed} {number}")) for number, moment in left]

    with ThreadPoolExecutor(len(site.nodes)) as pool:
        fallen = Counter(itertools.chain.from_iterable(pool.map(lives_of, site.nodes)))
    site.start()
    return fallen


def _live_until(node, moment, chance):
    node.halt_at(moment)
    if not node.process:
        node.start()
    if moment == AT_START:
        time.sleep(chance.uniform(0, 0.7))
    elif moment == AT_RANDOM:
        assert within(PATIENCE, lambda: node.is_halted() or node.is_ready())
        time.sleep(chance.uniform(0, 1))
    elif not within(LONGEST_LIFE, node.is_halted):
        moment = AT_RANDOM
    node.kill()
    return moment


def freeze(site, point):
    """Halt the first node to reach the point, and wake it once others have carried on all that was under way."""
    frozen = halt_first(site, point)
    with site.store.read() as db:
        running = sa.select(commands.c.id, commands.c.last_event).join(attempts, attempts.c.id == commands.c.attempt)
        held = db.execute(running.where(attempts.c.status.in_(ACTIVE))).all()

    def is_taken_over():
        parked = sa.select(events.c.id).where(events.c.type.in_(["asked", "ended"]))
        with site.store.read() as db:
            return all(db.scalar(parked.where(events.c.command == id, events.c.id > last)) for id, last in held)

    try:
        assert held
        assert within(PATIENCE, is_taken_over), f"nobody took over from a worker that froze {point}"
    finally:
        frozen.process.resume()


def halt_first(site, point):
    for node in site.nodes:
        node.halt_at(point)
    assert within(PATIENCE, lambda: any(node.is_halted() for node in site.nodes)), f"nothing came to {point}"
    for node in site.nodes:
        node.halt_at("")
    time.sleep(0.05)  # Another may have seen the point just before it was withdrawn.
    first, *others = (node for node in site.nodes if node.is_halted())
    for node in others:
        node.process.resume()
    return first
