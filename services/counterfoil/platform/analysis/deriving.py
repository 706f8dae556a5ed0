"""What these tools share: whole results in, a derived result out, and values to a model only where they are allowed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from counterfoil.connectors.results.rows import Rows
from counterfoil.errors import Invalid
from counterfoil.platform.config import Config
from counterfoil.platform.results.models import Derived, StoredResult
from counterfoil.platform.results.naming import require_free_name
from counterfoil.platform.results.reading import find_result
from counterfoil.platform.results.saving import save_result
from counterfoil.platform.results.wording import describe
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.tools.tool import Caller, Effect, Reply


@dataclass(frozen=True)
class Deriving:
    store: Store
    config: Callable[[], Config]

    def whole(self, caller: Caller, name: str) -> StoredResult:
        caller.actor.require("author")
        with self.store.read() as db:
            result = find_result(db, caller, name)
        if result.rows.truncated:
            raise Invalid(
                "truncated_result",
                f"{name} was cut off at the row limit, so anything computed from it would be wrong; "
                "aggregate or filter in the query until all of its rows fit",
            )
        return result

    def shows_rows(self, caller: Caller) -> bool:
        return self.config().rows_to_models(caller.source)

    def storing(
        self, caller: Caller, name: str, rows: Rows, origin: Derived, notes: Sequence[str], status: str = ""
    ) -> Effect:
        """The reply's first line names the result, since a colleague may be shown no more than that."""

        def store(db: Db) -> Reply:
            require_free_name(db, caller, name)
            result = save_result(db, caller.actor, caller.attempt, caller.source, name, rows, origin)
            heading, *rest = describe(result, self.shows_rows(caller)).split("\n", 1)
            return Reply("\n".join([f"Status: {status}. {heading}" if status else heading, *notes, *rest]))

        return store
