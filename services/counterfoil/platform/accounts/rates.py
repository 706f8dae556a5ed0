"""How often each user may call. It is counted in each API process, so it costs no write to the store."""

import threading
import time
from collections.abc import Callable

from counterfoil.errors import TooMany
from counterfoil.platform.config.user_limits import UserLimits

BURST_SECONDS = 5
"""A user who has been quiet may send this many seconds' worth at once."""


class Rates:
    """A token bucket for each user, whichever of their tokens and browsers they come with."""

    def __init__(self, limits: Callable[[], UserLimits], clock: Callable[[], float] = time.monotonic) -> None:
        self._limits = limits
        self._clock = clock
        self._buckets: dict[str, tuple[float, float]] = {}
        self._lock = threading.Lock()

    def admit(self, user: str) -> None:
        """A refused request costs nothing, so whoever waits as told gets through."""
        rate = self._limits().of(user).requests_per_second
        full = max(rate * BURST_SECONDS, 1)
        with self._lock:
            now = self._clock()
            left, at = self._buckets.get(user, (full, now))
            left = min(left + (now - at) * rate, full)
            if left >= 1:
                self._buckets[user] = left - 1, now
                return
        step = "slow down, or have requests_per_second raised in user_limits of counterfoil.yaml"
        raise TooMany("rate_limited", f"{user} may send {rate:g} requests a second; {step}", (1 - left) / rate)
