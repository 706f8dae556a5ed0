"""Find the figures in English and Chinese prose. A number that dates, names or numbers something is none."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from counterfoil.platform.reports.numerals import HAN, WORDS, han_value, words_value

_MONTH = (
    r"(?-i:(?=[A-Z]))(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?"
)
_YEAR = r"(?:19|20)\d\d"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_AND = r"(?:,? (?:and|or|to) |, | ?[-–~、和与至到] ?)"
_COUNT = rf"(?:\d{{1,6}}|{WORDS}|[{HAN}]{{1,6}})"
_PERCENT = r"\s?(?:%|‰|per\s?cent(?:age points?)?\b|pct\b|pp\b|p\.p\.|pts?\b|points?\b|bps\b|个?百分点|个点)"
_SCALE = r"(?:\s?(?:hundred|thousand|million|billion|trillion|mn|bn)\b|[kmb](?![a-z])|\s?[百千万亿]+)"
_TIMES = r"(?:[x×](?![a-z])|\s?times\b|-?fold\b|\s?倍|成(?![本交功员为长熟果因分绩不])|折)"
_MONEY = r"(?:\s?(?:dollars?|euros?|pounds?|yuan|cents?|usd|eur|gbp|cny|rmb)\b|\s?[美欧日港]?元)"
_UNIT = rf"(?:{_PERCENT}|{_SCALE}|{_TIMES}|{_MONEY})"
_CURRENCY = r"(?:[$€£¥]\s?|(?:usd|eur|gbp|cny|rmb)\s?|[x×](?=\d))"
_DATES = (
    rf"{_YEAR}[-/.]\d\d?[-/.]\d\d?|{_YEAR}[-/]\d\d|\d\d?[/.]\d\d?[/.]{_YEAR}|T?\d\d?(?::[0-5]\d){{1,2}}|1?\d\s?[ap]m\b",
    r"(?:on |since |until |through |as of |截至|自)\d\d?/\d\d?(?! of)|\d\d?/\d\d? ?[-–~至] ?\d\d?/\d\d?",
    rf"{_MONTH},? (?:{_YEAR}|{_DAY}(?:(?!, \d+ [a-z]){_AND}{_DAY}){{0,9}}(?:,? {_YEAR})?)",
    rf"{_DAY}(?:{_AND}{_DAY}){{0,9}} (?:of )?{_MONTH}(?:,? {_YEAR})?|{_YEAR}[- ]?[qhw]\d\d?",
    rf"(?:[qh]\d|fy|in|since|during|until|early|late|mid|year)[- ]{_YEAR}|(?:first|second|latter)[- ]half\b",
    rf"(?:{_YEAR}|[{HAN}]{{4}})\s?财?年|{_COUNT}\s?月份?\s?{_COUNT}(?:\s?[日号]?{_AND}{_COUNT}){{0,9}}\s?[日号]",
    rf"{_COUNT}(?:{_AND}{_COUNT})?\s?(?:月|季度|号)|(?:周|星期)[一二三四五六]|[上下]半[年月]",
)
_NAMES = (
    rf"https?://[!-~]+|(?!{_CURRENCY}\d)(?:[a-z_]++|(?-i:[A-Z]{{2,}})-)\d++(?:[a-z_]\w*+|[.-]\d++)*+",
    r"\d(?-i:[AC-JLN-WYZ][A-Z]*)\b|\d+(?:\.\d+){2,}",
    # A span or a convention of statistics names a measure, and is not its value.
    rf"(?:last|past|first|next|previous|prior) {_COUNT} (?:full )?(?:hour|day|week|month|quarter|year)s\b",
    rf"{_COUNT}-(?:hour|day|week|month|year|sided)\b|(?:近|过去|未来){_COUNT}个?[天日周月年]|{_COUNT}日",
    r"(?:per |每)(?:10{2,6}|10{0,2},000|(?:ten )?thousand|hundred|million|[十百]?万|[百千])",
    r"9[059]\s?%\s?的?(?:confidence|ci\b|置信)|p\s?[<>≤≥]\s?0?\.(?:0?0?1|05)|[15]% (?:significance|level)",
)
_NUMBERING = (
    rf"(?m:^) {{0,3}}\d\d?[.)、:](?!\d)|\(\d\)|\d+(?:st|nd|rd|th)\b|#\d+|[第前图表]\s?{_COUNT}",
    r"(?:figure|table|chart|step|section|hypothes[ie]|version|rank|top|bottom|day|week|month|quarter)"
    rf"(?:s \d\d?(?:{_AND}\d\d?){{1,9}}|[- ](?:\d\d?(?:\.\d\d?)?|(?:{WORDS})\b))",
)
_NO_FIGURES = re.compile(
    rf"(?:(?<![a-z\d$€£¥.])(?<!\d,)|(?![a-z\d]))(?:{'|'.join((*_DATES, *_NAMES, *_NUMBERING))})"
    rf"(?:(?<![\da-z{HAN}])|(?!\d|[.,]\d|[{HAN}]|{_UNIT}))",
    re.IGNORECASE,
)
_PARTS = {"third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_MULTIPLES = {"doubl|twice|翻": 2, "tripl|trebl|thrice": 3, "quadrupl": 4, "hal[fv]|半|腰斩": 0.5}
_FIGURE = re.compile(
    rf"(?P<currency>{_CURRENCY})?(?P<digits>\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?(?!\d)|\d*\.\d+|\d+)(?P<unit>{_UNIT})?"
    rf"|\b(?P<top>an?|{WORDS})(?:[- ](?P<part>third|quarter(?=s? of\b)|fifth|sixth|eighth|tenth)s?\b(?!-)"
    rf"| (?:in|out of) (?:every )?(?P<bottom>{WORDS})\b)"
    rf"|(?!百分之)(?P<han_bottom>[{HAN}]{{1,6}})分之(?P<han_top>[{HAN}]+)"
    r"|(?P<multiple>\b(?:(?:doubl|tripl|trebl|quadrupl|halv)(?:ed|ing|es?)(?![- ]c[oh])|twice|thrice|half|dozens?|"
    rf"hundreds|thousands(?! sep)|millions|billions)\b|翻了?一?[番倍]|[减过大近一]半|半数|腰斩|[加双成数]倍)"
    rf"|\b(?P<words>(?:{WORDS})(?:(?:[- ]|(?<=hundred) and | point )(?:{WORDS}))*)(?P<word_unit>-?{_UNIT}|\b)"
    rf"|(?P<han_percent>百分之)?(?P<han>[{HAN}]+(?:点[{HAN}]+)?)(?P<han_unit>{_UNIT}|[多余]?[个名位人家笔单次件台天周年条款])?",
    re.IGNORECASE,
)
_SCALES = {"k": 3, "m": 6, "mn": 6, "b": 9, "bn": 9, "成": -1, "折": -1, "‰": -3, "bps": -4}
SCALING = re.compile(_SCALE, re.IGNORECASE)


@dataclass(frozen=True)
class Spotted:
    text: str
    start: int
    value: Decimal | None
    """This is None for a word such as "dozens". A percentage is given as its ratio."""
    has_unit: bool = False
    """A fraction and a multiple have one too."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def plain(text: str) -> str:
    """Full-width digits, fractions and invisible characters must not hide a figure."""
    if text.isascii():
        return text
    visible = "".join(char for char in text if unicodedata.category(char) != "Cf")
    # A superscript is a power or a footnote, and a circled digit numbers a list.
    return unicodedata.normalize("NFKC", re.sub("[²³¹①-⑳]", " ", visible))


def spot_figures(text: str) -> Iterator[Spotted]:
    """`text` is `plain`."""
    for found in _FIGURE.finditer(_NO_FIGURES.sub(lambda passed: re.sub(r"[^\n]", "·", passed[0]), text)):
        unit = (found["unit"] or found["word_unit"] or found["han_unit"] or "").lower()
        percent = bool(found["han_percent"] or re.fullmatch(_PERCENT, unit))
        has_unit = bool(percent or found["currency"] or re.fullmatch(f"-?{_UNIT}", unit))
        if found["digits"]:
            value = Decimal(found["digits"].replace(",", "")[:100])
        elif found["words"]:
            value = words_value(found["words"])
        elif han := found["han"]:
            value = han_value(han)
            # Without a unit or a power after a digit, a numeral is part of a word.
            if not (unit or percent or re.search("[一两二三四五六七八九][十百千万亿点]", han)):
                continue
        else:
            yield Spotted(found[0], found.start(), _proportion(found), has_unit=True)
            continue
        if found["digits"] or has_unit or value > 1:
            power = words_value(unit) or han_value(re.sub("[^百千万亿]", "", unit) if SCALING.fullmatch(unit) else "")
            scale = _SCALES.get(unit.strip(), -2 if percent else power.adjusted())
            yield Spotted(found[0], found.start(), value.scaleb(scale), has_unit)


def _proportion(found: re.Match[str]) -> Decimal | None:
    if word := found["multiple"]:
        return next((Decimal(value) for stems, value in _MULTIPLES.items() if re.search(stems, word.lower())), None)
    if found["han_top"]:
        top, bottom = han_value(found["han_top"]), han_value(found["han_bottom"])
    else:
        top = words_value(found["top"]) or Decimal(1)
        bottom = Decimal(_PARTS[found["part"].lower()]) if found["part"] else words_value(found["bottom"])
    return top / bottom if bottom else None
