"""`user_limits` in counterfoil.yaml."""

from pydantic import Field

from counterfoil.platform.config.sections import Section


class Limits(Section):
    attempts_at_once: int = Field(1_000, gt=0)
    """More wait their turn."""
    queue_depth: int = Field(10_000, gt=0)
    """Commands that have not started. More are refused."""
    requests_per_second: float = Field(2_000, gt=0, allow_inf_nan=False)
    """Each API process counts its own."""
    daily_tokens: int | None = Field(2_000_000_000, ge=0)
    daily_cost: float | None = Field(None, ge=0)


class UserLimits(Limits):
    """Those of each user, and what differs for some."""

    overrides: dict[str, Limits] = {}

    def of(self, user: str) -> Limits:
        own = self.overrides.get(user)
        return self.model_copy(update=own.model_dump(exclude_unset=True)) if own else self
