import pytest

from counterfoil.errors import Conflict, Forbidden, NotFound
from counterfoil.platform.audit import meanings
from counterfoil.platform.audit.audit import audit
from counterfoil.platform.memory.models import Memory
from counterfoil.platform.memory.reading import settling
from counterfoil.platform.memory.tables import memories
from tests.scripted_model import call, finish, save
from tests.service import QUERY

QUESTION = "Should sales count all orders, or paid orders only?"
FACT = "Sales count paid orders only."
ASK = [call("ask_user", question=QUESTION)]
DELIVER = [save("totals", QUERY), finish()]
PROPOSE = call("propose_memory", text=FACT, tables=["orders"])


def test_an_answer_is_remembered_only_once_a_person_accepts_it(shop):
    colleague = shop.user()
    first = shop.ask(ASK, [PROPOSE, *DELIVER])
    [proposal] = shop.author.commands.answer(first.id, "Paid only.", wait=30).proposed_memories

    assert (proposal.status, proposal.question) == ("proposed", QUESTION)
    assert list(colleague.memories.list(shop.name)) == []
    early = shop.ask(ASK, DELIVER)
    assert (early.status, FACT in shop.heard(early)) == ("waiting", False)
    with pytest.raises(Forbidden):
        shop.service.user("author", name=shop.author.name, agent=True).memories.accept(proposal.id)

    shop.author.memories.accept(proposal.id, base=1)
    later = shop.ask(ASK, [PROPOSE, *DELIVER], user=colleague)

    assert (later.outcome, later.proposed_memories, later.attempts[0].usage.model_calls) == ("delivered", [], 2)
    assert "The user was not asked" in shop.heard(later)
    assert proposal.id in next(e.data.read for e in colleague.commands.events(later.id) if e.data.type == "prefetched")
    assert shop.ask([call("ask_user", question=QUESTION, insist=True)]).status == "waiting"

    colleague.memories.retire(proposal.id)
    assert shop.ask(ASK).status == "waiting"


def test_a_model_cannot_insist_against_a_memory_that_it_has_not_read(shop):
    shop.admin.sources.import_dump(shop.name, "".join(f"CREATE TABLE new_t{n} (c{n} INT);" for n in range(20)).encode())
    shop.author.memories.add(shop.name, FACT, tables=["orders"], question=QUESTION)

    command = shop.ask([call("ask_user", question=QUESTION, insist=True)], text="Look at @new_t1")

    assert (command.status, command.attempts[0].usage.model_calls) == ("waiting", 2)


def test_a_memory_is_under_the_grants_of_its_tables(shop):
    secret = shop.admin.memories.add(shop.name, FACT, tables=["orders", "salaries"], question=QUESTION)

    command = shop.ask([call("search_memory", query="sales")], ASK)

    assert (command.status, FACT in shop.heard(command)) == ("waiting", False)
    assert list(shop.author.memories.list(shop.name)) == []
    with pytest.raises(NotFound):
        shop.author.memories.edit(secret.id, "Mine now.")
    with pytest.raises(NotFound):
        shop.author.memories.add(shop.name, "Pay is monthly.", tables=["salaries"])
    with pytest.raises(Forbidden):
        shop.user("viewer").memories.add(shop.name, FACT)


def test_each_change_is_a_version_that_the_audit_can_vouch_for(shop):
    client, store = shop.author.memories, shop.service.platform.store
    memory = client.add(shop.name, FACT, tables=["ORDERS"])
    client.edit(memory.id, "Sales count shipped orders too.", base=1)
    with pytest.raises(Conflict, match="version 2"):
        client.retire(memory.id, base=1)
    client.retire(memory.id)

    history = [(each.version, each.status, each.tables) for each in client.history(memory.id)]
    assert history == [(3, "retired", ["orders"]), (2, "accepted", ["orders"]), (1, "accepted", ["orders"])]
    assert (len(list(client.list(shop.name))), len(list(client.list(shop.name, "retired", "shipped")))) == (0, 1)
    with store.write() as db, db.begin_nested() as tampering:
        assert list(audit(db, meanings.RULES)) == []
        db.execute(memories.update().filter_by(id=memory.id, version=3).values(status="accepted"))
        assert len(list(audit(db, meanings.RULES))) == 1
        tampering.rollback()


@pytest.mark.parametrize(
    ("settled", "asked", "is_same"),
    [
        (QUESTION, "Do you want sales to count only paid orders?", True),
        (QUESTION, "Which time zone is a day in? And should sales count only paid orders?", True),
        (QUESTION, "Which orders should the refund rate leave out?", False),
        (QUESTION, "Should I count customers?", False),
        ("销售额只统计已支付的订单吗？", "销售额是否只统计已支付的订单？", True),
        ("销售额只统计已支付的订单吗？", "退款按哪一天统计？", False),
        ("", "What?", False),
    ],
)
def test_a_question_is_settled_in_other_words_too(settled, asked, is_same):
    assert bool(settling([Memory.model_construct(question=settled, text="Yes.")], asked)) == is_same
