from tests.interfaces.web.test_pages import text_of
from tests.scripted_model import call, finish, save
from tests.service import QUERY

REGISTRY = """
metrics: {revenue: {table: orders, expr: SUM(amount), time: day, description: <b>all</b> orders}}
dimensions: {day: {table: orders, expr: day}, city: {table: customers, expr: city}}
"""


def test_metrics_are_defined_compiled_and_delivered_from_their_page(shop, visitor):
    path, author = f"/sources/{shop.name}/metrics", visitor(shop.author)
    request = {"metrics": "revenue", "by": ["time", "city"], "grain": "month", "filters": "city in north, 'south'\r\n"}

    listed = visitor(shop.admin).send_form(path, yaml=REGISTRY)

    assert "SUM(amount) from orders" in text_of(listed)
    assert "<b>all" not in listed.text
    assert "'north'" in text_of(author.send_form(f"{path}/compile", **request))
    assert "revenue by time, city for each month" in text_of(author.send_form(f"{path}/deliver", **request))
    assert shop.author.commands.get(next(shop.author.commands.list()).id, wait=30).outcome == "delivered"
    assert author.send_form(f"{path}/revenue/remove").status_code == 403


def test_a_proposed_memory_is_accepted_in_its_conversation_and_edited_on_its_page(shop, visitor):
    propose = call("propose_memory", text="Amounts are in <i>cents</i>.", tables=["orders"])
    command, author = shop.ask([propose, save("totals", QUERY), finish()]), visitor(shop.author)
    path, admin = f"/memories/{command.proposed_memories[0].id}", visitor(shop.admin)

    assert "in <i>cents</i>. orders Remember this" in text_of(author.get(f"/conversations/{command.conversation}"))
    assert "Remember this" not in text_of(author.send_form(f"{path}/accept", base=1, conversation=command.conversation))
    assert "Amounts are in yen. In use for" in text_of(author.send_form(path, base=2, text="Amounts are in yen."))
    assert "Remember for everyone" in text_of(admin.get(f"/sources/{shop.name}/memory"))
    assert "In use for" not in text_of(admin.send_form(f"{path}/accept", base=3))
    assert "Do not use this" not in text_of(author.get(f"/sources/{shop.name}/memory"))
    assert "No memories here" in text_of(admin.send_form(f"{path}/retire", base=4))
