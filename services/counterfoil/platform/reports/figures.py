"""Find the figures in English and Chinese prose, and pass over the numbers that only date, name or order things."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from counterfoil.platform.reports.numerals import HAN, SMALL, WORDS, han_value, words_value

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_YEAR = r"(?:19|20)\d\d"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_HAN_DAY = r"(?:[二三]?十[一二三四五六七八九]?|[一二三四五六七八九]|\d\d?)"
_SPAN = r"(?:hour|day|week|month|quarter|year)"
_HAN_SPAN = r"(?:小时|天|日|周|星期|月|季度|年)"
_PERCENT = r"\s?(?:%|‰|per\s?cent(?:age points?)?\b|pct\b|pp\b|p\.p\.|pts?\b|points?\b|bps\b|个?百分点|个点)"
_SCALE = r"(?:\s?(?:hundred|thousand|million|billion|trillion|mn|bn)\b|[kmb](?![a-z])|\s?[百千万亿]+)"
_TIMES = r"(?:[x×](?![a-z])|\s?times\b|-?fold\b|\s?倍|成(?![本交功员为长熟果因分绩])|折)"
_MONEY = r"(?:\s?(?:dollars?|euros?|pounds?|yuan|cents?|usd|eur|gbp|cny|rmb)\b|\s?[美欧日港]?元)"
_UNIT = rf"(?:{_PERCENT}|{_SCALE}|{_TIMES}|{_MONEY})"
_FRACTION = r"(?:thirds?|quarters?(?= of\b)|fifths?|sixths?|eighths?|tenths?)"
_BARE = rf"(?!\d|[.,]\d|{_UNIT})"
_PARTS_OF_THE_TEXT = (
    r"reasons?|causes?|hypothes[ie]s|explanations?|findings?|steps?|things?|questions?|caveats?|checks?|ways?|factors?|"
    r"drivers?|effects?|parts?|sections?|charts?|tables?|queries|definitions?|metrics?|measures?|dimensions?|tests?|"
    r"recommendations?|actions?|options?|assumptions?|limitations?|periods?|quarters|groups?|halves|sides?|sided|"
    r"tailed|samples?|proportions?|columns?"
)
_HAN_PARTS = (
    "原因|因素|假设|方面|建议|结论|发现|问题|步骤|维度|指标|口径|定义|解释|可能|"
    "时期|时段|期间|季度|部分|措施|图|表|组|检验"
)

_NO_FIGURES = re.compile(
    "|".join(
        (
            r"https?://[!-~]+",
            # Dates and times.
            rf"{_YEAR}([-/.])(?:1[0-2]|0?[1-9])\1(?:3[01]|[12]\d|0?[1-9]){_BARE}",
            rf"{_YEAR}[-/](?:1[0-2]|0[1-9]){_BARE}|\d\d?[/.]\d\d?[/.]{_YEAR}{_BARE}",
            rf"(?:0[1-9]|1[0-2])-(?:3[01]|[12]\d|0[1-9])(?<=0\d-\d\d){_BARE}|T?(?:[01]?\d|2[0-4])(?::[0-5]\d){{1,2}}",
            r"1?\d\s?[ap]m\b",
            # Without its year, 3/4 is a fraction unless a word for dates leads it.
            rf"(?:(?:on|since|until|through|before|after|ending|as of|截至|截止到?|自)\s?(?:1[0-2]|0?[1-9])/{_DAY}"
            rf"|(?:1[0-2]|0?[1-9])/{_DAY}\s?(?:-|–|~|至)\s?(?:1[0-2]|0?[1-9])/{_DAY}|0[1-9]/[0-3]\d|12/31)"
            rf"{_BARE}(?! of|\s?的)",
            rf"(?:in|for|during|over|through|cover(?:s|ed|ing)?|spans?|includes?|holds?|missing) "
            rf"(?:only |about |just )?half of (?-i:(?=[A-Z])){_MONTH}(?![a-z'’])"
            rf"|half of {_MONTH} (?:is|was) (?:missing|incomplete|affected)",
            rf"(?-i:(?=[A-Z])){_MONTH},? (?:{_DAY}(?: ?(?:-|–|to|and) ?{_DAY})?(?:,? {_YEAR})?|{_YEAR}){_BARE}",
            rf"{_DAY}(?: ?(?:-|–|to|and) ?{_DAY})? (?:of )?(?-i:(?=[A-Z])){_MONTH}(?![a-z])(?:,? {_YEAR}{_BARE})?",
            rf"{_YEAR}[- ]?[qhw]\d\d?{_BARE}|(?:[qh]\d|fy|in|since|during|until|early|late|mid|year)[- ]{_YEAR}{_BARE}",
            rf"(?:{_YEAR}|[二一][〇零九][〇零一二三四五六七八九]{{2}})\s?(?:财?年)|{_HAN_DAY}\s?月份?(?:\s?{_HAN_DAY}"
            rf"(?:\s?[日号]?\s?[-–至到]\s?{_HAN_DAY})?\s?[日号])?|{_HAN_DAY}\s?[、至到和与-]\s?{_HAN_DAY}\s?(?:月|季度)",
            rf"{_HAN_DAY}\s?号|[1-4一二三四]\s?季度|(?:周|星期)[一二三四五六](?![十百千万成倍])|[上下]半[年月]",
            r"(?:first|second|latter|last|other|each|either)[- ]half\b|half[- ](?:year|month|hour)",
            rf"(?:q[1-4]|h[12]|fy|{_MONTH})['’-]\d\d{_BARE}|{_YEAR}/\d\d{_BARE}",
            # Numbering, ranks and versions.
            rf"(?m:^) {{0,3}}\(?\d\d?(?:[.)、:](?!\d)|(?<=\d)\))|\(\d\)|[{HAN}]{{1,2}}、|\([{HAN}]\)|[一二三四五]是",
            rf"\d+(?:st|nd|rd|th)\b|第\s?[\d{HAN}]{{1,6}}|#\d+{_BARE}|\d+(?:\.\d+){{2,}}",
            rf"(?:option|figure|fig\.|table|chart|step|section|appendix|hypothesis|finding|phase|tier|level|revision|rank|"
            rf"version|release|no\.|top|bottom|day|week|month|quarter)[- ](?:\d\d?(?:\.\d\d?)?|{SMALL}){_BARE}\b",
            rf"(?:options|figures|tables|charts|steps|sections|hypotheses|findings|phases|tiers|weeks|假设)\s?\d\d?"
            rf"(?:(?:,|,? and| or| to|\s?[-–、和与])\s?\d\d?){{1,9}}{_BARE}",
            rf"versions? \d+\.\d+(?:(?:,| and| or| to) \d+\.\d+){{1,5}}{_BARE}",
            rf"(?:图|表|步骤|假设|版本|附录|前)\s?(?:\d\d?(?:\.\d\d?)?|[一二三四五六七八九十]){_BARE}(?![{HAN}])",
            # Spans that set the question, and the conventions of statistics.
            rf"(?:last|past|first|next|previous|prior|trailing|rolling|preceding|following) (?:\d+|{SMALL})"
            rf"(?: full| complete| calendar)?[- ]{_SPAN}s?\b",
            rf"(?:\d+|{SMALL})[- ]{_SPAN} (?:retention|window|period|moving|rolling|active|repeat|churn|trend)",
            rf"(?:近|过去|未来|最后|[前后上])的?\s?[\d{HAN}]{{1,6}}\s?个?{_HAN_SPAN}",
            rf"[\d{HAN}]{{1,6}}\s?[日天周]内?(?:留存|复购|移动|滑动|均线|活跃|窗口)",
            r"9[059]\s?%\s?的?(?:confidence|ci\b|interval|置信)|(?:1|5|10)\s?% (?:significance|level)",
            r"(?:p(?:[- ]value|\s?值)?\s?[<>≤≥]=?|(?:α|alpha)\s?=|显著性水平为?)\s?0?\.(?:0?0?1|05)(?!\d)",
            r"(?:above|below|under|threshold of) 0\.05(?![\d%])",
            r"0\.0[15] (?:significance|level|threshold)|(?:0\.0[15]|[15]\s?%)\s?的?(?:显著性)?水平",
            # Counting the text's own parts, or pointing back at things.
            rf"(?:the|these|those|other|all|first|last) {SMALL}\b"
            rf"(?!{_UNIT}| (?:in|out of) (?:\d|{WORDS})|-| {_FRACTION})",
            rf"{SMALL}(?:[- ][a-z]+)?[- ](?:{_PARTS_OF_THE_TEXT})\b(?<!(?:two|ree) quarters)(?<!one-quarter)",
            rf"{SMALL} (?:quarters(?! of)|points(?=:| to note))|double[- ](?:count|check|charg|bill)\w*|non-?zero",
            rf"(?:[这那]|其[余他]|所有|全部)[两二三四五六七八九](?![{HAN}]|{_UNIT})",
            rf"[两二三四五六七八九][个点条项种类大张]?(?:主要|可能的?|关键)?(?:{_HAN_PARTS})",
            r"双\s?(?:十[一二]|1[12])|十分(?!之|钟)|千万(?=[不别要])|万一|一一|[一二三四五]{1,3}线|"
            r"[一二三]级|零售|二次|三方|五一|十一(?=假|黄|期)",
            r"一成不变|四舍五入|独一无二|[二三四]分位|二者|两者|两[期组端侧]|两两|一两|(?:[统唯单同]|(?<!分)之)一",
        )
    ).join((r"(?:(?<![a-z\d$€£¥.])(?<!\d,)|(?![a-z\d]))(?:", ")")),
    re.IGNORECASE,
)
_CURRENCY = r"(?:[$€£¥]\s?|(?:usd|eur|gbp|cny|rmb)\s?|[x×](?=\d))"
_NAME = re.compile(
    rf"(?<![a-z\d])(?!{_CURRENCY}\d)(?:[a-z_]++|(?-i:[A-Z]{{2,}})-)\d++(?:[a-z_]\w*+|[.-]\d++)*+(?!\s?%)"
    r"|(?<![\w.,])\d(?-i:[AC-JLN-WYZ][A-Z]*)\b",
    re.IGNORECASE | re.ASCII,
)
_FIGURE = re.compile(
    rf"(?P<currency>{_CURRENCY})?(?P<digits>\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?(?!\d)|\d*\.\d+|\d+)(?P<unit>{_UNIT})?"
    rf"|(?P<multiple>\b(?:(?:doubl|tripl|trebl|quadrupl|quintupl|halv)(?:ed|ing)|(?:double|triple|quadruple)s?|halve|"
    rf"twice|thrice|half|(?:an?|{SMALL})[- ]{_FRACTION}(?![- ](?:party|quarter|time|reason|cause|factor))|"
    rf"(?:{WORDS})-?fold|{SMALL} (?:in|out of) (?:every )?(?:{WORDS})|dozens?|hundreds|millions|billions|"
    r"thousands(?! (?:separator|mark)))\b"
    rf"|翻了?[{HAN}]?[番倍]|[减过大近一]半|半数|腰斩|[加双成数]倍|(?!百分之)[{HAN}]{{1,6}}分之[{HAN}点]+)"
    rf"|\b(?P<words>(?:{WORDS})(?:(?:[- ]|(?<=hundred) and | point )(?:{WORDS}))*)\b(?P<word_unit>-?{_UNIT})?"
    rf"|(?P<han_percent>百分之)?(?P<han>[{HAN}]+(?:点[{HAN}]+)?)(?P<han_unit>{_UNIT}|[多余]?[个名位人家笔单次件台天周年条款])?",
    re.IGNORECASE,
)
_SCALES = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "million": 6, "b": 9, "bn": 9, "billion": 9, "万": 4, "亿": 8}
SCALING = re.compile(_SCALE, re.IGNORECASE)


@dataclass(frozen=True)
class Spotted:
    text: str
    start: int
    value: Decimal | None
    """This is None for a word such as "doubled"."""
    percent: bool = False
    has_unit: bool = False


def plain(text: str) -> str:
    """Full-width digits, fractions and invisible characters must not hide a figure."""
    if text.isascii():
        return text
    visible = "".join(char for char in text if unicodedata.category(char) != "Cf")
    # A superscript is a power or a footnote, and a circled digit numbers a list.
    return unicodedata.normalize("NFKC", re.sub("[²³¹①-⑳]", " ", visible))


def spot_figures(text: str) -> Iterator[Spotted]:
    """`text` is `plain`."""
    rest = _NAME.sub(blank, _NO_FIGURES.sub(blank, text))
    for found in _FIGURE.finditer(rest):
        unit = (found["unit"] or found["word_unit"] or found["han_unit"] or "").lower()
        if found["digits"]:
            value = Decimal(found["digits"].replace(",", "")[:100])
        elif words := found["words"]:
            if words.lower() in ("one", "zero") and not unit:
                continue
            value = words_value(words)
        elif han := found["han"]:
            if not (found["han_percent"] or _is_han_figure(han, unit)):
                continue
            value = han_value(han)
        else:
            yield Spotted(found[0], found.start(), None, has_unit=True)
            continue
        percent = bool(found["han_percent"] or re.fullmatch(_PERCENT, unit))
        has_unit = bool(percent or found["currency"] or re.fullmatch(_UNIT, unit))
        yield Spotted(found[0], found.start(), value.scaleb(_SCALES.get(unit.strip(), 0)), percent, has_unit)


def blank(found: re.Match[str]) -> str:
    """Something of the same length, which is neither a word nor a space."""
    return re.sub(r"[^\n]", "·", found[0])


def _is_han_figure(numerals: str, unit: str) -> bool:
    """A lone numeral is mostly part of a word, and 一 with a measure word is only an article."""
    if len(numerals) > 1:
        return True
    return bool(re.fullmatch(_UNIT, unit)) if numerals in "一零" else bool(unit)
