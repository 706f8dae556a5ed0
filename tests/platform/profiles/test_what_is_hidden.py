"""Every stored value is marked, so that one which goes where it may not is found wherever it is shown."""

import re

import pytest
import sqlalchemy as sa

from counterfoil.errors import Forbidden, NotFound
from counterfoil.platform.store.columns import metadata
from tests.scripted_model import call, finish

PEOPLE = "person_id INTEGER, email VARCHAR(40), tier VARCHAR(20), region VARCHAR(20), pay DECIMAL(12,2), born DATE"
MARK = re.compile(r"zz[a-z]+|(?<![\w.])(?:7310|8642)\d\d(?!\w)|1931-|\^_\^", re.IGNORECASE)
ASK = call("ask_value", question="Which tier is the top one?", columns=["people.tier", "everyone.contact"])
READ = [call("read_profile", name=name) for name in ("people", "everyone", "tiers", "unreadable")]


@pytest.fixture
def marked(warehouse):
    def person(n):
        region = "zznorth" if n % 2 else "zzsouth"
        tier = "^_^" if n == 1 else "zzgold" if n % 2 else "zzlead"
        return 731_000 + n, f"zzmail{n}@zzfirm.example", tier, region, 864_200 + n, f"1931-0{n % 9 + 1}-11"

    warehouse.fill("people", PEOPLE, [person(n) for n in range(60)])
    warehouse.fill("tiers", "code VARCHAR(20), label VARCHAR(20)", [("zzcode", "zzlabel")])
    failing = {
        "sqlite": "json_extract('{}', email)",
        "mysql": "ST_AsText(ST_GeomFromText(email)) + UUID_TO_BIN(email)",
        "mariadb": "(SELECT email FROM people)",
    }.get(warehouse.engine, "CAST(email AS INTEGER)")
    warehouse.run(
        "CREATE VIEW everyone AS SELECT person_id, email AS contact, tier, pay FROM people",
        f"CREATE VIEW unreadable AS SELECT {failing} AS n FROM people",
    )
    warehouse.refresh()
    return warehouse


def marks(*shown):
    return {mark.lower() for mark in MARK.findall(str(shown))}


def stored(warehouse):
    """All that the store holds but the profiles themselves, which only their readers are given."""
    with warehouse.shop.service.platform.store.read() as db:
        tables = (metadata.tables[name] for name in ("events", "receipts"))
        return [row for table in tables for row in db.execute(sa.select(table))]


def test_by_default_no_value_reaches_a_model_or_an_agent(marked, log_file):
    person, before = marked.reader(), marks(stored(marked))
    agent = marked.shop.service.user("author", name=person.name, agent=True)
    assert {"zzgold", "zzfirm", "731000", "864259", "1931-", "^_^"} <= marks(marked.profile("people", person))

    command = marked.ask(person, "Pay of the top tier in @people", READ, [ASK])

    heard = marked.shop.heard(command)
    assert "Profile of " in heard
    assert re.search(r"read_profile failed", heard)
    choices = person.commands.choices(command.id)
    assert [(each.value, each.rows) for each in choices[0].values] == [("zzlead", 30), ("zzgold", 29), ("^_^", 1)]
    assert [each.avoidable for each in choices] == [True, False]
    with pytest.raises(Forbidden, match="rows_to_models"):
        agent.commands.choices(command.id)
    tools = [
        user.tools.call("read_profile", {"source": marked.name, "name": name}).text
        for user in (person, agent)
        for name in ("people", "tiers", "unreadable")
    ]
    assert "60 rows" in tools[0]
    assert "failed on one of the rows" in tools[2] or marked.engine == "mariadb"
    told = agent.tools.call("follow_command", {"command": command.id}).text
    profiles = [marked.profile(name, agent) for name in ("people", "everyone", "tiers")]
    assert marks(heard, tools, told, profiles, agent.commands.get(command.id)) == set()
    assert marks(stored(marked)) == before
    assert not re.search("zz(mail|gold|lead)", log_file.read_text())


def test_values_reach_a_model_where_the_source_allows_it(marked):
    person = marked.reader()
    marked.configure(values_to_models=True)
    command = marked.ask(person, "Pay in @people", READ[:1], [ASK])

    assert "'zzlead' (30), 'zzgold' (29)" in marked.shop.heard(command)
    assert not any(each.avoidable for each in person.commands.choices(command.id))
    assert "run_query" not in offered(marked, command)

    marked.configure(rows_to_models=True)
    assert "run_query" in offered(marked, marked.ask(person, "Pay in @people", [finish()]))

    marked.configure(profiles=False)
    command = marked.ask(person, "Pay in @people", [finish()])
    assert not {"read_profile", "ask_value"} & offered(marked, command)
    assert "Profile of" not in marked.shop.heard(command)


def offered(warehouse, command):
    return {tool["function"]["name"] for tool in warehouse.shop.service.model.requests[command.text][0]["tools"]}


def test_no_value_passes_a_mask_or_a_row_filter_even_through_a_view(marked):
    marked.configure(values_to_models=True)
    for name in "people", "everyone":
        assert marked.profile(name).rows == 60  # An unprotected profile is kept first, and must not be shared.
    masks = {"people.email": "hash", "people.pay": "redact", "people.born": "redact"}
    person = marked.reader(mask=masks, rows={"people": "region = 'zznorth'"})

    table = marked.profile("people", person)
    through_view = person.http.get(f"/v1/sources/{marked.name}/tables/everyone/profile")
    command = marked.ask(person, "Pay in @people and @everyone", READ, [ASK])
    choices = [person.commands.choices(command.id, search) for search in (None, "zzmail", "zzlead")]

    assert (table.rows, table.protected) == (30, True)
    assert (through_view.json()["rows"], through_view.json()["protected"]) == (30, True)
    assert [each.name for each in table.columns if each.mask] == ["email", "pay", "born"]
    assert [each.value for each in choices[0][0].values] == ["zzgold", "^_^"]
    shown = marks(table, through_view.text, marked.shop.heard(command), choices)
    visible = {"zznorth", "zzgold", "^_^", "zzcode", "zzlabel", *(str(731_000 + n) for n in range(1, 60, 2))}
    assert {"zzgold", "731001"} <= shown <= visible


def test_an_ungranted_table_has_no_profile_and_is_in_no_join(shop):
    assert [join.table for join in shop.author.sources.profile(shop.name, "orders").joins] == ["customers"]
    person = shop.user(tables=["orders"])

    assert person.sources.profile(shop.name, "orders").joins == ()
    with pytest.raises(NotFound):
        person.sources.profile(shop.name, "customers")
