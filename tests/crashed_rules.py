"""The checks turn a rule's crash into a note, so that a user loses no draft. A test must not pass on that note."""

import logging
from logging.handlers import BufferingHandler

import pytest


@pytest.fixture(autouse=True)
def crashed_rules():
    """Fails the test if a rule crashed in any thread of this process. A test that expects a crash clears the list."""
    handler, logger = BufferingHandler(capacity=1_000_000), logging.getLogger("counterfoil.checks")
    handler.setLevel(logging.ERROR)
    logger.addHandler(handler)
    yield handler.buffer
    logger.removeHandler(handler)
    if handler.buffer:
        pytest.fail(handler.format(handler.buffer[0]), pytrace=False)
