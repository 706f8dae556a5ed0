"""A sync as a kind of artifact. The checks recognise its header, and everything later goes by the stored kind."""

from counterfoil.platform.artifacts.sql_kinds import SqlKind
from counterfoil.sql.sync.definition import Sync, read_header
from counterfoil.sql.sync.header import header_words


class SyncKind(SqlKind):
    name = "sync"
    is_exported = False
    loads_other_source = True

    def sync(self, text: str) -> Sync:
        header = read_header(text)
        assert header
        return header.sync

    def settings_text(self, text: str) -> str:
        return header_words(text) or ""
