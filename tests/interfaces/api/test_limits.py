import pytest

from counterfoil.errors import TooMany
from counterfoil.platform.accounts.rates import BURST_SECONDS, Rates
from counterfoil.platform.config.user_limits import UserLimits
from counterfoil.sql.limits import MAX_CHARACTERS, MAX_NESTING
from tests.scripted_model import call
from tests.service import configure


def test_the_default_rate_admits_200_commands_a_second_with_their_follow_ups():
    moments = (number / 1_000 for number in range(20_000))
    rates = Rates(UserLimits, lambda: next(moments))

    assert [rates.admit("pipeline") for _ in range(20_000)] == [None] * 20_000


def test_a_burst_ends_for_that_user_alone_and_for_as_long_as_they_are_told():
    now = 0
    rates = Rates(lambda: UserLimits(requests_per_second=0.4), lambda: now)
    for _ in range(int(0.4 * BURST_SECONDS)):
        rates.admit("busy")

    for _ in range(3):
        with pytest.raises(TooMany) as refusal:
            rates.admit("busy")
    rates.admit("quiet")
    now += refusal.value.retry_after
    rates.admit("busy")
    assert refusal.value.retry_after == 3


def test_every_429_says_when_to_come_back(shop):
    hasty, broke, home = shop.user(), shop.user(), shop.service.platform.home
    overrides = {hasty.name: {"requests_per_second": 0.01}, broke.name: {"daily_tokens": 1}}
    configure(home, "user_limits", "overrides", overrides)
    cookie = f"counterfoil_{hasty.http.base_url.port}={shop.service.platform.sessions.sign_in(hasty.token)}"

    assert hasty.http.get("/v1/me").status_code == 200
    for refused in (
        hasty.http.get("/v1/me"),
        hasty.http.post("/mcp"),
        hasty.http.get("/jobs", headers={"Cookie": cookie}),
    ):
        assert (refused.status_code, "requests_per_second" in refused.text) == (429, True)
        assert 60 < int(refused.headers["Retry-After"]) <= 100
    shop.ask([call("ask_user", question="Which day?")], user=broke)
    with pytest.raises(TooMany) as refusal:
        shop.ask("never", user=broke)
    assert (refusal.value.code, 1 <= refusal.value.retry_after <= 86_400) == ("spending_limit", True)


def test_what_is_too_large_or_too_deep_is_refused_by_name(shop):
    def post(content):
        return shop.author.http.post("/v1/artifacts", content=content, headers={"Content-Type": "application/json"})

    def save(sql):
        return shop.author.http.post("/v1/artifacts", json={"source": shop.name, "name": "large", "sql": sql})

    assert "nests" in post(b"[" * 100_000).json()["detail"]
    assert f"{MAX_CHARACTERS:,}" in save("SELECT 1" + " " * MAX_CHARACTERS).text
    assert f"at most {MAX_NESTING} levels" in save(f"SELECT {'(' * 50_000}1{')' * 50_000}").text
