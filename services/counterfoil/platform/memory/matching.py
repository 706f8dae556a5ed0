"""Whether a memory settles a question. A wrong yes silences a question that mattered, so doubt means no."""

import re

from counterfoil.platform.catalog.search import terms
from counterfoil.platform.memory.models import Memory

MOST_PARTS = 20
_ASKING = terms(
    "all can could did do does how i just like me mean only our please shall should this want we what whether which"
    " would you your"
)
_ASKING_IN_CHINESE = re.compile("是否|是不是|应该|请问|还是|需要|[吗呢的]")
_SENTENCE = re.compile(r"[^.?？。\n]{1,500}[?？]")


def settling(known: list[Memory], question: str) -> list[Memory]:
    """Those that answer the question or, where it asks several things, one of them."""
    asked = {words(each) for each in (question, *parts(question))} - {frozenset()}
    return [memory for memory in known if any(_settles(memory, each) for each in asked)]


def parts(question: str) -> list[str]:
    """Its sentences that ask something which can stand alone."""
    return [part.strip() for part in _SENTENCE.findall(question)[:MOST_PARTS] if len(words(part)) > 2]


def words(text: str) -> frozenset[str]:
    """Without those that any question may have."""
    return terms(_ASKING_IN_CHINESE.sub("", text)) - _ASKING


def _settles(memory: Memory, asked: frozenset[str]) -> bool:
    """One word makes another question: refunds for sales, or EU sales for sales."""
    said = words(memory.text)
    if not asked <= said | words(memory.question):
        return False
    own = [words(part) for part in parts(memory.question)]
    # Of several things that were asked at once, it answers the one that it speaks of.
    answered = max(own, key=lambda part: len(part & said)) if own else frozenset()
    return any(wording and wording <= asked for wording in (said, words(memory.question), answered))
