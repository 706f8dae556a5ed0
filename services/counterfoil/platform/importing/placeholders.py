"""What people have said that other tools' placeholders mean."""

from collections.abc import Iterable, Mapping

from counterfoil.platform.access.actor import Actor
from counterfoil.platform.importing.models import FoundPlaceholder
from counterfoil.platform.importing.tables import placeholder_meanings
from counterfoil.platform.store.columns import upsert
from counterfoil.platform.store.database import Db
from counterfoil.sql.foreign.rewrite import PlaceholderUse, valid_meaning
from counterfoil.sql.foreign.spellings import placeholder


class PlaceholderMeanings:
    def __init__(self, db: Db, actor: Actor, source: str, given: Mapping[str, str]) -> None:
        if given:
            actor.require_person("say what a placeholder means")
        self._actor = actor
        self._source = source
        self._given = {placeholder(key).spelling: valid_meaning(meaning) for key, meaning in given.items()}
        rows = db.execute(placeholder_meanings.select().filter_by(source=source))
        self._remembered = {row.spelling: row for row in rows}

    def of(self, uses: Iterable[PlaceholderUse], earlier: Mapping[str, str]) -> tuple[FoundPlaceholder, ...]:
        """What is said now comes first, then what this file meant `earlier`, then what is remembered of the source."""
        found: dict[str, FoundPlaceholder] = {}
        for use in sorted(uses, key=lambda use: not use.is_name):
            spelling, name = use.placeholder.spelling, use.placeholder.name
            meaning = self._said_now(spelling, name)
            said_by: str | None = self._actor.name
            if meaning is None:
                row = self._remembered.get(spelling)
                meaning = earlier.get(spelling) or (row.meaning if row else use.evident_meaning)
                said_by = row.author if row and row.meaning == meaning else None
            place = {"spelling": spelling, "name": name, "line": use.line, "is_name": use.is_name}
            answer = {"meaning": meaning, "said_by": said_by, "suggestion": use.placeholder.suggestion}
            found.setdefault(spelling, FoundPlaceholder.model_validate(place | answer))
        return tuple(found.values())

    def said_now(self, found: Iterable[FoundPlaceholder]) -> dict[str, str]:
        return {each.spelling: said for each in found if (said := self._said_now(each.spelling, each.name))}

    def remember(self, db: Db, found: Iterable[FoundPlaceholder]) -> None:
        for spelling, meaning in sorted(self.said_now(found).items()):
            said = {"meaning": meaning, "author": self._actor.name}
            insert = upsert(db, placeholder_meanings).values(source=self._source, spelling=spelling, **said)
            db.execute(insert.on_conflict_do_update(index_elements=["source", "spelling"], set_=said))

    def _said_now(self, spelling: str, name: str | None) -> str | None:
        return self._given.get(spelling) or self._given.get(name or "")
