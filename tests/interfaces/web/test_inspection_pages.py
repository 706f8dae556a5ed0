from tests.platform.inspections.test_inspections import REGISTRY, SELDOM


def test_an_inspection_is_created_run_paused_and_removed_in_the_workbench(shop, visitor):
    shop.admin.metrics.put(shop.name, REGISTRY.replace(b"expr: city", b"expr: \"'<b>' || city\""))
    browser, listed, path = visitor(shop.author), f"/sources/{shop.name}/inspections", f"/inspections/{shop.name}"
    fields = {"metrics": "revenue", "by": "city", "period": "now", "min": "", "max": "0", "missing_is_zero": "on"}
    assert "No runs yet" in browser.send_form(listed, name=shop.name, cron=SELDOM, **fields).text
    browser.send_form(f"{path}/run")
    run = shop.author.inspections.get_run(shop.name, shop.author.inspections.get(shop.name).runs[0].id, wait=60)

    page = browser.send_form(f"{path}/pause").text
    assert [
        text for text in ("city = &lt;b&gt;north", "≤ 0", f"/results/{run.result}", "Resume") if text not in page
    ] == []
    assert "anomalous" in browser.get(listed).text
    assert "No inspections yet" in browser.send_form(f"{path}/remove").text


def test_the_risks_of_an_inspections_query_are_shown_with_its_run(shop, visitor):
    shop.admin.metrics.put(shop.name, REGISTRY)
    check = {"metrics": ["revenue"], "filters": [{"dimension": "city", "op": "=", "value": "North"}], "period": "now"}
    shop.author.inspections.create(shop.name, shop.name, SELDOM, check=check | {"max": 1, "missing_is_zero": True})
    run = shop.author.inspections.run(shop.name)

    assert [risk.code for risk in run.checks.risks] == ["value_not_found"]
    assert "but some have one like it" in visitor(shop.author).get(f"/inspections/{shop.name}").text
    assert (
        shop.service.user("author", name=shop.author.name, agent=True).inspections.get(shop.name).runs[0].checks is None
    )
    shop.author.inspections.remove(shop.name)
