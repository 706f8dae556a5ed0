"""Processes that cost little to start: each is forked from a parent that has imported the code and run none of it."""

import multiprocessing

processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload(
    [
        "aiohttp",
        "counterfoil.harness.openai_chat",
        "counterfoil.interfaces.api.server",
        "counterfoil.interfaces.cli.serve",
        "dbos",
        "psycopg",
        "pytest",
        "sqlalchemy.dialects.postgresql",
    ]
)
