from datetime import date

from counterfoil.platform.models import View


class UsageLine(View):
    user: str
    model: str
    """Empty for attempts that no model answered."""
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    cost: float = 0
    failures: dict[str, int] = {}
    """Failed attempts by reason, the commonest first."""


class UsageReport(View):
    """Days are in UTC, and both ends are included."""

    since: date
    until: date
    items: list[UsageLine]
