import pytest

from counterfoil.errors import Conflict, Forbidden, NotFound
from counterfoil.platform.audit.audit import audit
from counterfoil.platform.memory import integrity
from counterfoil.platform.memory.matching import settling
from counterfoil.platform.memory.models import Memory
from counterfoil.platform.memory.tables import memories
from tests.scripted_model import call, finish, save
from tests.service import QUERY

QUESTION = "Should sales count all orders, or paid orders only?"
FACT = "Sales count paid orders only."
ASK = [call("ask_user", question=QUESTION)]
DELIVER = [save("totals", QUERY), finish()]
PROPOSE = call("propose_memory", text=FACT, tables=["orders"])


def test_an_answer_is_remembered_only_once_a_person_accepts_it(shop):
    colleague, approver = shop.user(), shop.user("approver")
    first = shop.ask(ASK, [PROPOSE, *DELIVER])
    [proposal] = shop.author.commands.answer(first.id, "Paid only.", wait=30).proposed_memories

    assert (proposal.status, proposal.question) == ("proposed", QUESTION)
    for other in colleague, approver, shop.service.user("admin", name="admin", agent=True):
        assert list(other.memories.list(shop.name)) == []
    early = shop.ask(ASK, DELIVER)
    assert (early.status, FACT in shop.heard(early)) == ("waiting", False)
    with pytest.raises(Forbidden):
        shop.service.user("author", name=shop.author.name, agent=True).memories.accept(proposal.id)

    shop.author.memories.accept(proposal.id, base=1)
    approver.memories.accept(proposal.id, base=2)
    later = shop.ask(ASK, [PROPOSE, *DELIVER], user=colleague)

    assert (later.outcome, later.proposed_memories, later.attempts[0].usage.model_calls) == ("delivered", [], 2)
    assert "The user was not asked" in shop.heard(later)
    assert proposal.id in next(e.data.read for e in colleague.commands.events(later.id) if e.data.type == "prefetched")
    assert shop.ask([call("ask_user", question=QUESTION, insist=True)]).status == "waiting"

    approver.memories.retire(proposal.id)
    assert shop.ask(ASK).status == "waiting"


def test_an_author_cannot_steer_the_agents_of_others(shop):
    def recalled(user):
        return FACT in user.tools.call("search_memory", {"source": shop.name, "query": "sales"}).text

    colleague, approver = shop.user(), shop.user("approver")
    memory = shop.author.memories.add(shop.name, FACT)

    assert [recalled(user) for user in (shop.author, colleague, approver)] == [True, False, False]
    with pytest.raises(NotFound):
        colleague.memories.accept(memory.id)
    assert approver.memories.accept(memory.id).shared
    assert recalled(colleague)
    with pytest.raises(Forbidden, match="only an approver"):
        shop.author.memories.edit(memory.id, "Sales count every order.")
    with pytest.raises(Forbidden, match="only an approver"):
        colleague.memories.retire(memory.id)


def test_a_proposal_is_guarded_by_the_tables_it_names_and_takes_no_question_that_is_not_its_own(shop):
    propose = call("propose_memory", text="Amounts are in cents, like salaries.salary.", tables=["orders"])
    first = shop.ask([call("ask_user", question="Which month?")], [propose, *DELIVER], user=shop.admin)

    [proposal] = shop.admin.commands.answer(first.id, "March. It is all in cents.", wait=30).proposed_memories

    assert (proposal.tables, proposal.question) == (["orders", "salaries"], "")


def test_a_model_cannot_insist_against_a_memory_that_it_has_not_read(shop):
    shop.admin.sources.import_dump(shop.name, "".join(f"CREATE TABLE new_t{n} (c{n} INT);" for n in range(20)).encode())
    shop.author.memories.add(shop.name, FACT, tables=["orders"], question=QUESTION)
    zone = "Which time zone is a day in?"

    command = shop.ask([call("ask_user", question=f"{zone} {QUESTION}", insist=True)], text="Look at @new_t1")

    assert (command.status, command.attempts[0].usage.model_calls) == ("waiting", 2)
    assert f"Not settled, so ask it alone: {zone}" in shop.heard(command)


def test_a_memory_is_under_the_grants_of_its_tables(shop):
    secret = shop.admin.memories.add(shop.name, FACT, tables=["orders", "salaries"], question=QUESTION)
    shop.admin.memories.add(shop.name, "Salaries above 900 are the board's.")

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
        assert list(audit(db, integrity.RULES)) == []
        db.execute(memories.update().filter_by(id=memory.id, version=3).values(status="accepted"))
        assert len(list(audit(db, integrity.RULES))) == 1
        tampering.rollback()


@pytest.mark.parametrize(
    ("settled", "asked", "is_same"),
    [
        (QUESTION, "Do you want sales to count only paid orders?", True),
        (QUESTION, "Which time zone is a day in? And should sales count only paid orders?", True),
        (QUESTION, "Which orders should the refund rate leave out?", False),
        (QUESTION, "Should refunds count all orders, or paid orders only?", False),
        (QUESTION, "Should sales count all orders, or paid and shipped orders only?", False),
        ("Should EU sales count paid orders only?", "Should sales count paid orders only?", False),
        ("Which day starts the fiscal year 2023?", "Which day starts the fiscal year 2024?", False),
        ("销售额只统计已支付的订单吗？", "退款额只统计已支付的订单吗？", False),
        (QUESTION, "Should I count customers?", False),
        ("销售额只统计已支付的订单吗？", "销售额是否只统计已支付的订单？", True),
        ("销售额只统计已支付的订单吗？", "退款按哪一天统计？", False),
        ("", "What?", False),
    ],
)
def test_a_question_is_settled_in_other_words_too(settled, asked, is_same):
    assert bool(settling([Memory.model_construct(question=settled, text="Yes.")], asked)) == is_same


@pytest.mark.parametrize("hidden", [{"mask": {"customers.name": "hash"}}, {"rows": {"customers": "city = 'south'"}}])
def test_a_memory_is_hidden_from_those_under_a_mask_or_filter_on_its_tables(shop, hidden):
    masked, approver = shop.user(), shop.user("approver")
    shop.admin.access.grant(masked.name, shop.name, [], **hidden)
    named = approver.memories.add(shop.name, "Ada Quill is a test account.", tables=["customers"])
    approver.memories.add(shop.name, "Leave Bo Quill out of sales.")
    approver.memories.add(shop.name, FACT, tables=["orders"])
    own = masked.memories.add(shop.name, "A name may be empty.", tables=["customers"])

    assert {memory.text for memory in masked.memories.list(shop.name)} == {FACT, own.text}
    assert len(list(shop.author.memories.list(shop.name))) == 3
    with pytest.raises(NotFound):
        masked.memories.get(named.id)
    heard = shop.heard(shop.ask([call("search_memory", query="")], DELIVER, user=masked))
    assert (FACT in heard, "Quill" in heard) == (True, False)
