"""Removes what a terminal client draws around SHOW CREATE TABLE, keeping every line's number."""

import re

_BORDER = re.compile(r"^\+-[-+]*+[ \t]*+$", re.M)
_BOX = re.compile(r"^\+-[-+]*+[ \t]*+$|^\|(?:[^|\n]*+\|(?= CREATE ))?|(?<= )\|[ \t]*+$", re.M)
_CHATTER = re.compile(
    r"^(?:\*{9,}+ \d++\. row \*++|[ \t]*+(?:Table|View|character_set_client|collation_connection): [^\n]*+"
    r"|[ \t]*+Create (?:Table|View):|\d++ rows? (?:in set|selected)[^\n]*+|Time taken: [^\n]*+"
    r"|[ \t]*+createtab_stmt|\d++: jdbc:[^\n>]*+> [^\n]*+|INFO  : [^\n]*+"
    r"|Table\tCreate Table|(?:mysql|(?:hive|spark-sql)(?: \(\w*+\))?|MariaDB \[[^\]\n]*+\])> [^\n]*+)",
    re.M,
)
_BATCH_ROW = re.compile(r"^(?:[^\s]++\t)?(CREATE TABLE [^\n\\]*+\\n[^\n]*+)", re.M)
_SIGNS = ("Create Table", "Create View", "createtab_stmt", "Time taken: ", " in set (")


def unframe(text: str) -> str:
    first = text.find("CREATE ")
    opening = text[: first + 400]
    if not (any(sign in opening for sign in _SIGNS) or "\\n " in opening[first:].partition("\n")[0]):
        return text
    if _BORDER.search(opening):
        text = _BOX.sub("", text)
    return _BATCH_ROW.sub(_unescaped, _CHATTER.sub("", text))


def _unescaped(row: re.Match[str]) -> str:
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nt" else escape[1], row[1])
