"""Keep stories going during a trial, and afterwards hold the store against what the users were told."""

import itertools
import threading
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import sqlalchemy as sa
import yaml

from counterfoil.platform.audit.audit import audit, counts
from counterfoil.platform.commands.tables import commands, events
from tests.faults.stories import STORIES, TEAM


class Traffic:
    def __init__(self, site):
        """Each story is first told with nothing broken. Every later telling must leave the same journal."""
        self._site = site
        self._numbers = itertools.count(1)
        self.accepted = []
        file = site.home.path / "contracts/teams/crew.yaml"
        file.parent.mkdir(parents=True)
        file.write_text(yaml.safe_dump(TEAM))
        self._undisturbed = {story: self._journal(self.tell(story)) for story in STORIES}

    def tell(self, story):
        told = story(self._site, next(self._numbers))
        self.accepted += told
        return told

    @contextmanager
    def flowing(self):
        """One user for each story tells it again and again. Leaving the block waits for the tellings under way."""
        enough = threading.Event()

        def repeat(story):
            tellings = [self.tell(story)]
            while not enough.is_set():
                tellings.append(self.tell(story))
            return tellings

        with ThreadPoolExecutor(len(STORIES)) as pool:
            users = {story: pool.submit(repeat, story) for story in STORIES}
            try:
                yield
            finally:
                enough.set()
        for story, user in users.items():
            for told in user.result():
                assert self._journal(told) == self._undisturbed[story], told[0].id

    def check(self):
        """The store holds these commands and their revisions, and no others. Returns what it counted."""
        with self._site.store.read() as db:
            assert sorted(db.scalars(sa.select(commands.c.id))) == sorted(command.id for command in self.accepted)
            newest = {saved.id: saved.revision for command in self.accepted for saved in command.artifacts}
            assert counts(db)["revisions"] == sum(newest.values())
            assert list(audit(db)) == []
            kinds = Counter(db.scalars(sa.select(events.c.type)))
        return {
            "commands": len(self.accepted),
            "of teams": sum(command.agent == "crew" for command in self.accepted),
            "revisions": sum(newest.values()),
            "answers": kinds["answered"],
            "resumptions": kinds["started"] - kinds["queued"] - kinds["answered"],
            "model calls": sum(map(len, self._site.model.requests.values())),
            "turns": kinds["turn"],
        }

    def _journal(self, told):
        """The kinds of event of each step, in order. An interruption may add only a `started`."""
        steps = defaultdict(list)
        with self._site.store.read() as db:
            for place, command in enumerate(told):
                rows = db.execute(events.select().filter_by(command=command.id).order_by(events.c.id)).all()
                assert [row.id for row in rows] == list(range(1, command.last_event + 1))
                for row in rows:
                    if row.type != "started":
                        steps[place, row.step].append(row.type)
        return steps
