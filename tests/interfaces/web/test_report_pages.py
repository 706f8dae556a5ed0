import html
import re

from tests.service import QUERY


def test_a_figure_leads_to_its_cell_and_only_for_those_who_may_see_it(shop, visitor):
    shop.author.queries.run(shop.name, QUERY, name="days")
    report = shop.author.reports.create(shop.name, "orders", "It ended at {{ days.total[last] }}.").artifact
    shop.author.artifacts.revise(report, 1, edits=[("ended", "closed")])
    author, stranger = visitor(shop.author), visitor(shop.user(tables=["customers"]))

    page = author.get(f"/artifacts/{report}").text
    link = html.unescape(re.search(r'class="figure" href="(.*?)"', page)[1])
    assert re.search(r'id="cell">(.*?)<', author.get(link).text)[1] == "5"
    assert "Export HTML" in page and "Publish" not in page

    paths = [
        f"/artifacts/{report}{tab}" for tab in ("", "/card", "/changes", "/history", "/edit", "/plan", "/examples")
    ]
    paths += [f"/reports/{report}/export", link]
    assert {author.get(path).status_code for path in paths} == {200}
    assert {stranger.get(path).status_code for path in paths} == {404}

    assert "Only you see this report" in author.send_form(f"/reports/{report}/hold").text
    assert "Only you see this report" not in author.send_form(f"/reports/{report}/share").text
