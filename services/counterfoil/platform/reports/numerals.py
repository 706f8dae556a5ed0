"""Numbers that are spelled out, in English and in Chinese."""

import re
from decimal import Decimal

_ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_COUNTS = {word: value for value, word in enumerate(f"{_ONES} seventeen eighteen nineteen".split())}
_COUNTS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_POWERS = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_HAN_COUNTS = {char: value for value, char in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
_HAN_POWERS = {"十": 10, "百": 100, "千": 10**3, "万": 10**4, "亿": 10**8}
_LONGEST = 20

WORDS = "|".join(sorted([*_COUNTS, *_POWERS], key=len, reverse=True))
HAN = "".join([*_HAN_COUNTS, *_HAN_POWERS])


def words_value(text: str) -> Decimal:
    whole, _, fraction = text.lower().partition(" point ")
    return _value(re.findall(WORDS, whole), re.findall(WORDS, fraction), _COUNTS, _POWERS)


def han_value(text: str) -> Decimal:
    whole, _, fraction = text.partition("点")
    return _value(list(whole), list(fraction), _HAN_COUNTS, _HAN_POWERS)


def _value(whole: list[str], fraction: list[str], counts: dict[str, int], powers: dict[str, int]) -> Decimal:
    terms: list[int] = []
    for word in whole[:_LONGEST]:
        if word in counts:
            terms.append(counts[word])
            continue
        # A power multiplies all the smaller terms that stand before it.
        factor = 0
        while terms and terms[-1] < powers[word]:
            factor += terms.pop()
        terms.append((factor or 1) * powers[word])
    decimals = "".join(str(counts[word]) for word in fraction[:_LONGEST] if word in counts)
    # In "one point five million", the power follows the decimals.
    zeros = sum(len(str(powers.get(word, 1))) - 1 for word in fraction[:_LONGEST]) if decimals else 0
    return Decimal(f"{sum(terms)}.{decimals}E{zeros}")
