import pytest

from counterfoil.harness import fallback


@pytest.fixture
def no_pauses(monkeypatch):
    monkeypatch.setattr(fallback, "FIRST_PAUSE", 0)
