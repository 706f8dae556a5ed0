"""An analyst's plain answer is held to the same rule as a report."""

from collections.abc import Collection

from counterfoil.errors import TooLarge
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.delivery.facts import CheckedAnswer
from counterfoil.platform.reports.cells import result_address
from counterfoil.platform.reports.citing import Citer, known_pins, said_by_user
from counterfoil.platform.reports.markdown import as_markdown
from counterfoil.platform.store.database import Db
from counterfoil.platform.tools.tool import Caller

MOST_GAPS = 12


def check_answer(
    db: Db, caller: Caller, text: str, catalogs: Catalogs, reports: Collection[Revision] = ()
) -> CheckedAnswer:
    """The answer and the `reports` that it sums up must share one definition of each metric."""
    beside = {result_id for each in reports if not each.report.failed for result_id in each.evidence.results}
    pins, requests = known_pins(db, caller), said_by_user(db, caller)
    try:
        cited = Citer(catalogs).cite(db, caller.actor, caller.source, text, pins, requests, beside)
    except TooLarge as error:
        return CheckedAnswer((f"The answer is too large: {error.message}.",), text)
    # A risk that a report has too is acknowledged there.
    known = {risk.code for each in reports for risk in each.report.risks}
    findings = [finding for finding in cited.checked.report.findings if finding.code not in known]
    gaps = [f"In the answer, {finding.message}." for finding in findings[:MOST_GAPS]]
    if len(findings) > MOST_GAPS:
        gaps.append(f"The answer has {len(findings) - MOST_GAPS} more such faults.")
    return CheckedAnswer(tuple(gaps), as_markdown(cited.document, cited.checked.fillings, result_address))
