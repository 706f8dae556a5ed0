"""What a claim would deliver, read back from the store for a critic or a checkpoint."""

from collections.abc import Sequence

from counterfoil.harness.teams.host import Work
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.reports.markdown import as_markdown
from counterfoil.platform.reports.reading import open_report
from counterfoil.platform.reports.wording import describe_sources
from counterfoil.platform.store.database import Db


def work_of(db: Db, actor: Actor, summary: str, delivered: Sequence[Revision]) -> Work:
    texts, basis = [summary], []
    for revision in delivered:
        if revision.kind == "report":
            report = open_report(db, actor, revision)
            texts.append(as_markdown(report.document, report.fillings))
            basis += describe_sources(report)
        else:
            texts.append(f"{revision.name}:\n\n````\n{revision.sql}\n````")
    return Work("\n\n".join(texts), "\n".join(basis))
