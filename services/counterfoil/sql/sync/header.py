"""A sync is one query under a comment that says where its rows go. Whatever handles SQL therefore handles a sync."""

import re

_OTHER_COMMENTS = r"(?:\s|--[^\r\n]*|/\*(?!\s*sync\b).*?\*/)*+"
_HEADER = re.compile(rf"\ufeff?{_OTHER_COMMENTS}/\*\s*sync\b:?(?P<body>.*?)\*/", re.DOTALL | re.IGNORECASE)
_SETTING = re.compile(r"(^|[\r\n])[ \t\xa0]*(into|mode)[ \t]*[:：]", re.IGNORECASE)


def find_header(sql: str) -> re.Match[str] | None:
    """A comment that merely starts with the word sync is not one."""
    header = _HEADER.match(sql)
    return header if header and _SETTING.search(header["body"]) else None


def header_words(sql: str) -> str | None:
    """Returns the header without its layout. Unlike any other comment, it changes what a run does."""
    header = find_header(sql)
    return " ".join(header["body"].split()) if header else None
