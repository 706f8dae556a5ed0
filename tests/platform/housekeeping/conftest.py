from tests.platform.publishing.conftest import desk

__all__ = ["desk"]
