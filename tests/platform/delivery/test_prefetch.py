import pytest

from tests.scripted_model import call, finish, save
from tests.service import QUERY

DELIVER = [save("totals", QUERY), finish()]


def prefetched(shop, command):
    return next(e.data for e in shop.author.commands.events(command.id) if e.data.type == "prefetched")


def add_filler_tables(shop, count=300):
    dump = "".join(f"CREATE TABLE new_filler{n} (id INTEGER, note{n} TEXT);" for n in range(count))
    shop.admin.sources.import_dump(shop.name, dump.encode())


def test_the_request_comes_last_once_and_word_for_word(shop):
    command = shop.ask("No.", DELIVER, text="  Sum @orders\nby day, “please”")

    first, last = (request["messages"] for request in shop.service.model.requests[command.text])
    assert first[-1] == {"role": "user", "content": command.text}
    assert sum(command.text in message["content"] for message in last) == 1


def test_mentions_are_read_even_inside_chinese_text(shop):
    add_filler_tables(shop)
    shop.admin.sources.put_document(shop.name, "口径", "Amounts are in cents.")
    shop.author.artifacts.create(shop.name, "last_year", "SELECT sku FROM items")

    command = shop.ask(DELIVER, text="按@口径汇总@new_filler7的数据，参考 @last_year. 发给 a@example.com")

    assert {"口径", "new_filler7", "last_year", "items"} <= set(prefetched(shop, command).read)
    assert "Amounts are in cents." in shop.heard(command)
    assert command.warnings == []


def test_the_best_matches_of_a_large_source_come_with_their_neighbours(shop):
    add_filler_tables(shop)

    assert prefetched(shop, shop.ask(DELIVER, text="The amounts")).read == ["orders", "customers", "items"]


def test_an_unknown_mention_is_shown_to_the_user_and_the_model(shop):
    command = shop.ask(DELIVER, text="Sum @ordrs")

    [warning] = command.warnings
    assert "@ordrs" in warning
    assert 'did you mean "orders"' in warning
    assert warning in shop.heard(command)


def test_nothing_about_an_ungranted_table_reaches_the_model(shop):
    shop.admin.sources.put_document(shop.name, "payroll", "Bonus rules.", tables=["salaries"])
    shop.admin.artifacts.create(shop.name, "top_earners", "SELECT employee FROM salaries")
    probes = [
        call("search_tables", query="salary"),
        call("read_table", name="salarie"),
        call("search_artifacts", query=""),
        call("read_document", name="x"),
        save("probe", "SELECT * FROM salarie"),
    ]

    heard = shop.heard(shop.ask(probes, [save("totals", QUERY), finish(artifacts=["totals"])], text="Pay by worker"))

    assert not [word for word in ("salaries", "employee", "payroll", "top_earners") if word in heard]


def test_a_skill_costs_only_its_description_until_it_is_read(shop):
    command = shop.ask([call("read_skill", name="joins-and-grain")], DELIVER)

    first, second = (str(request["messages"]) for request in shop.service.model.requests[command.text])
    assert "joins-and-grain: Keep joins" in first
    assert "Name the grain" not in first
    assert "Name the grain" in second


def test_tool_schemas_are_flat(shop):
    [request] = shop.service.model.requests[shop.ask(DELIVER).text]

    assert "$ref" not in str(request["tools"])
    edit_sql = next(tool["function"] for tool in request["tools"] if tool["function"]["name"] == "edit_sql")
    assert edit_sql["parameters"]["properties"]["edits"]["items"]["required"] == ["old", "new"]


def test_a_mail_address_or_its_ending_is_no_mention(shop):
    text = "Skip a@test.example, '@test.example', %@test.io and 以@test.example结尾. Sum @shop.orders and @ordrs."

    warnings = shop.ask(DELIVER, text=text).warnings

    assert [warning.split()[0] for warning in warnings] == ["@shop.orders", "@ordrs"]


@pytest.mark.parametrize("text", ["Sum the payments", "Sum @payment"])
def test_a_partitioned_table_comes_with_the_neighbours_of_its_partitions_and_without_them(shop, text):
    dump = "CREATE TABLE staff (id int PRIMARY KEY); CREATE TABLE payment (taker int, n int) PARTITION BY LIST (n);"
    for n in range(20):
        dump += f"""CREATE TABLE payment_{n} PARTITION OF payment FOR VALUES IN ({n}); CREATE TABLE other{n} (x int);
            ALTER TABLE payment_{n} ADD FOREIGN KEY (taker) REFERENCES staff;"""
    source = shop.admin.sources.create(f"{shop.name}_parts", "postgres").name
    shop.admin.sources.import_dump(source, dump.encode())
    shop.admin.access.grant(shop.author.name, source, ["*"])
    shop.service.model.plays(text, "No.")

    assert prefetched(shop, shop.author.commands.submit(source, text, wait=60)).read == ["payment", "staff"]
