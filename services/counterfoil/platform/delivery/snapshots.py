"""Freeze what an attempt will run under, and make sure later that it still can."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from pydantic import BaseModel

from counterfoil.errors import Conflict
from counterfoil.harness.pages import ReadResult
from counterfoil.harness.providers import Endpoint
from counterfoil.harness.snapshot import ModelSettings, Snapshot
from counterfoil.harness.tools import FINISH, READ_RESULT, tool_schema
from counterfoil.platform.config import Config
from counterfoil.platform.conversations.tables import snapshots
from counterfoil.platform.delivery.contracts import Contract, Library, Shelf, choose
from counterfoil.platform.delivery.model_config import frozen_settings
from counterfoil.platform.store.database import Db

USE_LATEST = "retry with the latest snapshot (`counterfoil command retry --latest`)"


class CommandSnapshot(Snapshot):
    contract: Contract


class Snapshots:
    def __init__(self, config: Callable[[], Config], library: Library, tools: Mapping[str, type[BaseModel]]) -> None:
        self._config = config
        self._library = library
        self._schemas = {name: tool_schema(name, arguments) for name, arguments in tools.items()}
        self._schemas[READ_RESULT] = tool_schema(READ_RESULT, ReadResult)
        self._content = lru_cache(maxsize=64)(self._build)
        self._thawed: dict[str, CommandSnapshot] = {}

    def freeze(self, contract: str, agent: str) -> str:
        shelf = self._library()
        name, models = shelf.agent(agent).model, self._config().models
        return self._content(shelf, contract, agent, frozen_settings(models, name) if name in models else None)

    def thaw(self, db: Db, sha256: str) -> CommandSnapshot:
        if sha256 not in self._thawed:
            content = db.execute(snapshots.select().filter_by(sha256=sha256)).one().content
            snapshot = CommandSnapshot.model_validate_json(content)
            if changed := [tool.name for tool in snapshot.tools if self._schemas.get(tool.name) != tool]:
                raise Conflict("snapshot_outdated", f"the tool {changed[0]} has changed since; {USE_LATEST}")
            self._thawed[sha256] = snapshot
        return self._thawed[sha256]

    def endpoint(self, settings: ModelSettings) -> Endpoint:
        """Today's key, and only for the address that the snapshot froze."""
        model = self._config().models.get(settings.name)
        if not model or (model.provider, settings.fingerprint(model.address)) != (settings.provider, settings.endpoint):
            raise Conflict("snapshot_outdated", f"the endpoint of the model {settings.name} has changed; {USE_LATEST}")
        return model.endpoint()

    def _build(self, shelf: Shelf, contract_name: str, agent_name: str, model: ModelSettings | None) -> str:
        contract, agent = shelf.contract(contract_name), shelf.agent(agent_name)
        skills = sorted(shelf.skills) if agent.skills is None else agent.skills
        return CommandSnapshot(
            model=model,
            prompt=f"{agent.prompt.strip()}\n\n# Contract\n{contract.description.strip()}",
            skills=tuple(choose("skill", name, shelf.skills) for name in skills),
            tools=tuple(
                choose("tool", name, self._schemas) for name in dict.fromkeys((*agent.tools, READ_RESULT, FINISH))
            ),
            budget=contract.budget,
            contract=contract,
        ).model_dump_json()
