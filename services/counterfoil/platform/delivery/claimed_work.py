"""What a claim would deliver, read back from the store for a critic or a checkpoint."""

from collections.abc import Sequence

from counterfoil.harness.teams.host import Work
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.kinds import handler_of
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.store.database import Db


def work_of(db: Db, actor: Actor, summary: str, delivered: Sequence[Revision], doubts: Sequence[str]) -> Work:
    texts, basis = [summary], []
    for revision in delivered:
        text, sources = handler_of(revision).text_for_review(db, actor, revision)
        texts.append(text)
        basis += sources
    return Work("\n\n".join(texts), "\n".join([*basis, *doubts]))
