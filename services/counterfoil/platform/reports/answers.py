"""An analyst's plain answer is held to the same rule as a report."""

from collections.abc import Collection

from counterfoil.errors import TooLarge
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.delivery.facts import CheckedAnswer
from counterfoil.platform.reports.cells import result_address
from counterfoil.platform.reports.citing import Citer, said_by_user
from counterfoil.platform.reports.markdown import as_markdown
from counterfoil.platform.tools.tool import Caller

MOST_GAPS = 12


def check_answer(citer: Citer, caller: Caller, text: str, reports: Collection[Revision] = ()) -> CheckedAnswer:
    """The answer and the `reports` that it sums up must share one definition of each metric."""
    beside = {result_id for each in reports if not each.report.failed for result_id in each.evidence.results}
    with citer.store.read() as db:
        requests = said_by_user(db, caller)
    try:
        cited = citer.cite(caller, text, lambda newest: newest, requests, beside)
    except TooLarge as error:
        return CheckedAnswer((f"The answer is too large: {error.message}.",), text)
    errors = [finding for finding in cited.checked.report.findings if finding.severity == "error"]
    gaps = [f"In the answer, {finding.message}." for finding in errors[:MOST_GAPS]]
    if len(errors) > MOST_GAPS:
        gaps.append(f"The answer has {len(errors) - MOST_GAPS} more such faults.")
    filled = as_markdown(cited.document, cited.checked.fillings, result_address)
    return CheckedAnswer(tuple(gaps), filled, cited.checked.report.risks)
