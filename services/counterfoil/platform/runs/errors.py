"""An engine's error without the stored values that it may quote.

No engine marks its values reliably, and a trigger's message can hold anything. So nothing is searched for: a word stays
only if it is known to be no value.
"""

import re
from collections.abc import Iterable

_WORD = re.compile(r"\w+")
_SET_OFF = re.compile(r"""(?<!\w)(['"`]).*?\1(?!\w)|\([^()]*\)""", re.DOTALL)
_PLACE = re.compile(r"statement \d+: ")
_LITERAL = re.compile(r"'(?:[^']|'')*'|\b\d\w*")
_VOCABULARY = frozenset(
    """
    a abort aborted access add affect after aggregate allowed already ambiguous an and answer any appear are argument
    array as at be because been before bigint bind binder binding blocking boolean bounds but by can cancel canceling
    cancelled candidate cannot cast casts catalog character check child clause closed column columns command commit
    committed conflict connect connection constraint contains conversion convert converted could count create cut data
    database datatype date datetime deadlock decimal default delete denied detail detected did disk divide division do
    does doesn double due duplicate empty encoding entry error exceeded exist exists expectation expectations expected
    explicit expression failed failing fails field find float for foreign format found from full function gave given
    group had has have hint in incorrect index input insert int integer into invalid is it its join json key keys large
    least list lock locked long lost malformed many match matches may mean memory merge might mismatch missing more most
    must name named near need new no not nothing null number numeric of on one only operator or out overflow parent
    parse parser partition permission precision present primary privilege query range read referenced relation request
    required returned row rows run s scale schema second select server set small specified stand statement still string
    subquery such syntax t table tables target text than that the this time timeout timestamp to too transaction trigger
    truncated type types unique unknown unrecognized update used user value values varchar varying view violates
    violation wait was were where which with within would writes you zero
    """.split()  # noqa: SIM905
)
"""What engines and runs say around a value."""


def without_values(error: str, sql: str, names: Iterable[str]) -> str:
    """`names` are those of the tables and columns that the reader knows. Every other word or number becomes `…`."""
    known = set(_WORD.findall(" ".join([_LITERAL.sub("", sql), *names]).lower()))

    def masked(text: str, allowed: Iterable[str]) -> str:
        kept = {word for word in allowed if not word.isdigit()}
        return _WORD.sub(lambda word: word[0] if word[0].lower() in kept else "…", text)

    place = match[0] if (match := _PLACE.match(error)) else ""
    # In quotes or brackets even a common word, such as "unknown", is probably a value.
    text = _SET_OFF.sub(lambda span: masked(span[0], known), error.removeprefix(place))
    return place + re.sub(r"…(?:[^\w\s'\"`(),]*\s*…)+", "…", masked(text, known | _VOCABULARY))
