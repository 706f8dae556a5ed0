import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from counterfoil.errors import NotFound
from counterfoil.harness.budget import Exhausted
from counterfoil.harness.context import Context, ContextOpening
from counterfoil.harness.pages import Pages, ReadResult
from counterfoil.harness.recap import Past, recap
from counterfoil.harness.repetition import NOTICE, is_stuck, rounds
from counterfoil.harness.snapshot import Budget, ModelSettings, Snapshot
from counterfoil.harness.tokens import entry_tokens, request_tokens
from counterfoil.harness.transcript import Call, Prompt, Result, Turn

REQUEST = "Sum the orders. " * 100


def context(window=128_000, evidence="Evidence.", request=REQUEST):
    model = ModelSettings(name="m", provider="openai", model="m", endpoint="", context_tokens=window)
    snapshot = Snapshot(model=model, prompt="Be brief.", skills=(), tools=(), budget=Budget())
    return Context(snapshot, ContextOpening((), evidence, "You must revise totals.", request))


def played(tool, result, *, from_person=False, **arguments):
    return [Turn(calls=(Call("c", tool, json.dumps(arguments)),)), Result("c", tool, result, from_person=from_person)]


def saved(n):
    return played("save_sql", f"Saved t as revision {n}.\n{'finding ' * 300}", name="t", sql=f"SELECT {n}, " * 300)


def extends(earlier, later):
    return later[: len(earlier)] == earlier


@given(st.text(st.sampled_from("a \n\r订🙂"), max_size=300), st.integers(4, 30))
def test_pages_are_the_text_exactly(text, size):
    pages, read = Pages("r1", text, size), []
    while not read or "[End of" not in read[-1]:
        read.append(pages.read(ReadResult(id="r1", page=len(read) + 1)))

    assert "".join(page.rpartition("\n[")[0] for page in read) == text


def test_a_page_is_found_by_its_text():
    pages = Pages("r1", "".join(f"line {n}\n" for n in range(1000)), 100)

    assert "\nline 700\n" in pages.read(ReadResult(id="r1", find="line 700"))
    for wanted in {"find": "line 7\n", "page": 2}, {"page": 99}:
        with pytest.raises(NotFound):
            pages.read(ReadResult(id="r1", **wanted))


def test_two_hundred_turns_fit_and_keep_what_matters_and_mostly_their_prefix():
    question, answer, gaps = "Net or gross? " * 50, "Net, after refunds.\n" * 50, "Not accepted:\n- a gap" * 30
    entries = played("ask_user", answer, from_person=True, question=question) + played("finish", gaps)
    attempt, requests = context(), []
    for n in range(1, 201):
        entries += saved(n)
        requests.append(attempt.shown(entries))

    last = requests[-1]
    assert max(request_tokens(attempt.snapshot, request) for request in requests) <= 64_000
    assert sum(not extends(*pair) for pair in pairwise(requests)) <= 12
    assert {REQUEST, answer, gaps, "Evidence.\n\nYou must revise totals."} <= {entry.text for entry in last}
    assert last[2].calls[0].parsed() == {"question": question}
    assert [entry.text.split("\n")[0] for entry in last[7::2]] == [f"Saved t as revision {n}." for n in range(1, 201)]
    assert last[-2:] == entries[-2:]
    assert 'read_result "r3"' in last[7].text
    assert attempt.read(ReadResult(id="r3"), entries).startswith(entries[5].text)
    assert context().shown(entries) == last, "a recovered attempt sends the same"


def test_one_reply_with_many_large_reads_fits_a_small_window():
    calls = tuple(Call(f"c{n}", "read_table", f'{{"name": "t{n}"}}') for n in range(40))
    entries = [Turn(calls=calls), *(Result(call.id, call.name, "column INT,\n" * 9_000) for call in calls)]
    attempt = context(window=16_000, evidence="table\n" * 90_000)

    shown = attempt.shown(entries)

    assert request_tokens(attempt.snapshot, shown) <= 12_000
    assert "Page 1 of" in shown[-1].text


def test_a_request_is_never_shortened_to_fit():
    assert context(request="word " * 40_000).shown([])[-1].text == "word " * 40_000
    with pytest.raises(Exhausted, match="shorten the request"):
        context(window=32_768, request="word " * 40_000).shown([])


def test_a_long_history_keeps_answers_and_artifacts_and_mostly_its_prefix():
    def past(n):
        answers = ['asked "Zone?" and was told "UTC+8"'] * (n == 2)
        return Past(
            f"Request {n} " * 40,
            "Done.",
            "ended as delivered",
            {f"a{n % 90}": f"delivered t{n % 90} revision {n}"},
            [],
            answers,
        )

    recaps = [recap(list(map(past, range(count))), 12_800) for count in range(1, 201)]

    assert max(sum(map(entry_tokens, entries)) for entries in recaps) < 15_000
    assert sum(not extends(*pair) for pair in pairwise(recaps)) <= 14
    told = "\n".join(entry.text for entry in recaps[-1])
    assert 'asked "Zone?" and was told "UTC+8"' in told
    assert all(f"delivered t{n % 90} revision {n}" in told for n in range(110, 200))


A, B, C = (played("read_table", f"table {name}", name=name) for name in "abc")
CLAIM = [Turn("Done."), Prompt("Nothing is saved.")]
ANSWER = played("ask_user", "Try again.", from_person=True, question="And now?")


@pytest.mark.parametrize(
    ("steps", "told", "stopped"),
    [
        ([A, A], 0, False),
        ([A, A, A], 1, False),
        ([A, A, A, A], 1, True),
        ([A, B, A, B, A, B], 1, True),
        ([A, A, A, B, A, A], 1, False),
        ([A, B, C, saved(1), A, B, C], 0, False),
        ([A, A, ANSWER, A, A, ANSWER, A, A], 0, False),
        ([played("read_table", f"version {n}", name="a") for n in range(9)], 0, False),
        ([CLAIM] * 5, 1, False),
    ],
)
def test_a_model_that_repeats_itself_is_told_once_then_stopped(steps, told, stopped):
    entries = [entry for step in steps for entry in step]

    assert (context().shown(entries).count(NOTICE), is_stuck(rounds(entries))) == (told, stopped)
