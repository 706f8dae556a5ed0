from prometheus_client.parser import text_string_to_metric_families

from tests.scripted_model import Refusal, call, finish, save, tries
from tests.service import QUERY


def scrape(user):
    families = text_string_to_metric_families(user.http.get("/metrics").text)
    return {
        (sample.name, *sorted(sample.labels.values())): sample.value for each in families for sample in each.samples
    }


def test_any_token_reads_metrics_that_count_the_work_and_name_nobody(shop):
    scraper = shop.service.user("viewer")
    before = scrape(scraper)
    done = shop.ask(tries(Refusal(500), [save("totals", QUERY), finish()]))
    shop.ask([call("ask_user", question="Which day?")])
    shop.ask(401)
    shop.author.commands.get(done.id)
    shop.author.http.get("/v1/no-such-route")
    after = scrape(scraper)

    expected = {
        ("counterfoil_request_seconds_count", "/v1/commands", "201", "POST"): 3,
        ("counterfoil_request_seconds_count", "/v1/commands/{id}", "200", "GET"): 1,
        ("counterfoil_request_seconds_count", "", "404", "GET"): 1,
        ("counterfoil_attempt_seconds_count", "succeeded"): 1,
        ("counterfoil_model_call_seconds_count", "ok", "scripted"): 2,
        ("counterfoil_model_call_seconds_count", "model_key", "scripted"): 1,
        ("counterfoil_model_retries_total", "scripted"): 1,
        ("counterfoil_model_tokens_total", "input", "scripted"): 200,
        ("counterfoil_tool_call_seconds_count", "ok", "save_sql"): 1,
        ("counterfoil_unfinished_attempts", "waiting"): 1,
    }
    assert {key: after.get(key, 0) - before.get(key, 0) for key in expected} == expected
    assert after["counterfoil_workers",] == 1
    assert [word for word in (shop.name, shop.author.name, done.id, "no-such") if word in str(after)] == []
    assert scraper.http.get("/metrics", headers={"Authorization": ""}).status_code == 401
