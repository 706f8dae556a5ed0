"""A platform of the run's own: with the user's models, prompts and skills, and nothing else of theirs."""

from collections.abc import Mapping
from dataclasses import replace

from counterfoil import bundled
from counterfoil.bootstrap import Platform
from counterfoil.harness.tools import ASK_USER
from counterfoil.home import Home
from counterfoil.interfaces.evaluation.databases import Database
from counterfoil.interfaces.evaluation.models import Sees
from counterfoil.platform.config import Config
from counterfoil.platform.delivery.contracts import Agent, Library, Shelf, Team
from counterfoil.platform.delivery.questions import ASK_VALUE

WITHHELD = ASK_USER, ASK_VALUE, "operate_job"
ALONE = "Nobody can be asked in this run. Where a choice is open, take the usual reading and state it."


def isolated_platform(
    home: Home, own: Home, config: Config, databases: Mapping[str, Database], model: str | None, sees: Sees
) -> Platform:
    """Its configuration stays in memory, so no key is copied. It has no fallback, which would mix two models."""
    shown = {"values_to_models": sees != "counts", "rows_to_models": sees == "rows"}
    narrowed = Config.model_validate({}, context=home.config).model_copy(
        update={
            "models": {name: entry.model_copy(update={"fallback": None}) for name, entry in config.models.items()},
            "sources": {name: database.source.model_copy(update=shown) for name, database in databases.items()},
        }
    )
    return Platform(home, config=lambda: narrowed, library=_Unattended(own, model))


class _Unattended(Library):
    """The library is read once, so that an edit during the run reaches none of its questions."""

    def __init__(self, own: Home, model: str | None) -> None:
        super().__init__([bundled.ROOT, own.path])
        self._model = model
        shelf = super().__call__()
        self._shelf = replace(shelf, agents={name: self._offer(offer) for name, offer in shelf.agents.items()})

    def __call__(self) -> Shelf:
        return self._shelf

    def _offer(self, offer: Agent | Team) -> Agent | Team:
        if isinstance(offer, Team):
            members = {name: self._offer(agent) for name, agent in offer.agents.items()}
            return offer.model_copy(update={"agents": members, "checkpoints": ()})
        tools = tuple(tool for tool in offer.tools if tool not in WITHHELD)
        source_tools = tuple(tool for tool in offer.source_tools if tool not in WITHHELD)
        prompt = f"{offer.prompt.strip()}\n\n{ALONE}" if ASK_USER in offer.tools else offer.prompt
        return offer.model_copy(
            update={"tools": tools, "source_tools": source_tools, "prompt": prompt, "model": self._model or offer.model}
        )
