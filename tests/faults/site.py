"""A home, its store and its processes, with a user who outlasts their failures. The model is scripted."""

import random
import time
from collections import Counter
from contextlib import ExitStack, closing, contextmanager

from counterfoil.bootstrap import open_store
from counterfoil.errors import Unavailable
from counterfoil.home import Home
from counterfoil.interfaces.client import Client
from tests import servers
from tests.faults.node import Node, within
from tests.scripted_model import ScriptedModel
from tests.service import SHOP, configure, model_entry

PATIENCE = 120
"""Seconds without progress after which a trial fails."""


class Site:
    def __init__(self, home, model, nodes, postgres):
        self.home = home
        self.model = model
        self.nodes = nodes
        self.postgres = postgres
        self.store = None
        self.clients = []
        self.refusals = Counter()
        """Each 503 that a server gave, by its message."""

    def call(self, request):
        """Send it to any node, and again until one answers. Any refusal but a 503 fails the trial."""
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                return request(random.choice(self.clients))
            except Unavailable as error:
                if error.code != "unreachable":
                    self.refusals[error.message] += 1
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.2)

    def start(self):
        """Those of its nodes that are down."""
        for node in self.nodes:
            if not node.process:
                node.start()
        for node in self.nodes:
            assert within(PATIENCE, lambda node=node: node.is_halted() or node.is_ready())


class Postgres:
    def __init__(self, serving):
        self._serving = serving
        self._up = ExitStack()

    def start(self):
        self._up.enter_context(self._serving())

    def stop(self):
        self._up.close()


@contextmanager
def open_site(folder, store, silence=None, **model_settings):
    """One process on `sqlite`, or three on `postgres`."""
    home, postgres = Home(folder), None
    with ExitStack() as stack:
        model = stack.enter_context(ScriptedModel().serving())
        configure(home, "models", "default", model_entry(model) | model_settings)
        if store == "postgres":
            url, serving = stack.enter_context(servers.postgres_cluster(stack.enter_context(servers.reserved_port())))
            postgres = Postgres(serving)
            stack.callback(postgres.stop)
            postgres.start()
            configure(home, "database_url", None, url)
        ports = [stack.enter_context(servers.reserved_port()) for _ in range(3 if postgres else 1)]
        site = Site(home, model, [Node(home, port, silence) for port in ports], postgres)
        for node in site.nodes:
            stack.callback(node.kill)
        site.start()
        with Client(site.nodes[0].url, home.admin_token.read_text()) as admin:
            admin.sources.create("shop", "sqlite")
            admin.sources.import_dump("shop", SHOP.encode())
            token = admin.access.issue_token("author", "author").token
            admin.access.grant("author", "shop", ["*"])
        site.clients = [stack.enter_context(Client(node.url, token)) for node in site.nodes]
        site.store = stack.enter_context(closing(open_store(home)))
        yield site
