"""A report's text, parsed. Each reference is lifted out first, so Markdown never reads what it holds or will hold."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby, pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from counterfoil.errors import Invalid, TooLarge
from counterfoil.platform.reports.formats import is_chinese
from counterfoil.platform.reports.syntax import Figure, Quotation, Reference, names_in, parse_reference

MOST_CHARACTERS = 200_000
MOST_REFERENCES = 2_000
MOST_RESULTS = 100
_FIRST_MARK = 0xF0000
MARK = re.compile("[\U000f0000-\U000ffffd]")
"""One private-use character stands in for each reference."""
_BRACES = re.compile(r"\{\{((?:[^{}\n]|\n(?![ \t]*\n))*)\}\}")


class _AnyLink(MarkdownIt):
    """It reads HTML, images and every link, as another program might, so that the check can refuse them."""

    def validateLink(self, url: str) -> bool:
        return True


_MARKDOWN = _AnyLink("commonmark").enable(["table", "strikethrough"])


@dataclass(frozen=True)
class ReferenceSlot:
    text: str
    line: int
    reference: Reference | Invalid

    @property
    def reason(self) -> str | None:
        return None if isinstance(self.reference, Invalid) else self.reference.reason


@dataclass(frozen=True)
class Passage:
    """A paragraph, heading, table cell or block of code, as a reader sees it."""

    text: str
    line: int
    token: Token
    opening: Token

    @property
    def is_heading(self) -> bool:
        return self.opening.type == "heading_open"

    def holds_only_embeds(self, document: "ReportDocument") -> bool:
        """Whether it is a paragraph at the top level with nothing but tables and charts."""
        references = (document.slots[mark].reference for mark in MARK.findall(self.text))
        is_paragraph = self.opening.type == "paragraph_open" and self.opening.level == 0
        is_bare = not MARK.sub("", self.token.content).strip()
        return (
            is_paragraph and is_bare and not any(isinstance(reference, Figure | Quotation) for reference in references)
        )


class ReportDocument:
    def __init__(self, body: str) -> None:
        if len(body) > MOST_CHARACTERS:
            raise TooLarge("too_large", f"a report can have {MOST_CHARACTERS:,} characters; split it")
        parts = _BRACES.split(MARK.sub("\ufffd", re.sub(r"\r\n?", "\n", body)))
        if len(parts) > 2 * MOST_REFERENCES + 1:
            raise TooLarge("too_large", f"a report can have {MOST_REFERENCES:,} references; use {{{{table name}}}}")
        lines = list(accumulate((part.count("\n") for part in parts), initial=1))
        self.slots = {
            chr(_FIRST_MARK + index): ReferenceSlot(" ".join(parts[index].split()), lines[index], _parsed(parts[index]))
            for index in range(1, len(parts), 2)
        }
        self.marked = "".join(chr(_FIRST_MARK + index) if index % 2 else part for index, part in enumerate(parts))
        self._hidden_lines = [(lines[at], n) for at in range(1, len(parts), 2) if (n := parts[at].count("\n"))]
        self._environment: dict[str, dict[str, dict[str, str]]] = {}
        *self._tokens, last = _MARKDOWN.parse(f"{self.marked}\n\n---", self._environment)
        self.is_closed = last.type == "hr"
        """False if a block of code or HTML would swallow what is put after it."""
        self._tokens += [] if self.is_closed else [last]
        self.chinese = is_chinese(self.marked)
        if len(self.names) > MOST_RESULTS:
            raise TooLarge("too_large", f"a report can cite {MOST_RESULTS} results; split it")

    @cached_property
    def names(self) -> list[str]:
        """The names of the results that it cites, in order."""
        parsed = (slot.reference for slot in self.slots.values() if not isinstance(slot.reference, Invalid))
        return list(dict.fromkeys(name for reference in parsed for name in names_in(reference)))

    @cached_property
    def passages(self) -> list[Passage]:
        return list(self._passages())

    @property
    def rows(self) -> list[list[Passage]]:
        """The passages, with the cells of each row of a table together."""
        groups = groupby(self.passages, lambda each: each.line if each.opening.tag in ("td", "th") else id(each))
        return [list(passages) for _, passages in groups]

    @property
    def link_definitions(self) -> list[str]:
        """Their addresses. A definition shows nothing itself."""
        return [definition["href"] for definition in self._environment.get("references", {}).values()]

    def _passages(self) -> Iterator[Passage]:
        line = 1
        for opening, token in pairwise([Token("", "", 0), *self._tokens]):
            line = self._written_line(token.map[0] + 1) if token.map else line
            if token.children is not None:
                breaks = ("softbreak", "hardbreak")
                text = "".join("\n" if child.type in breaks else child.content for child in token.children)
                yield Passage(text, line, token, opening)
            elif token.content:
                yield Passage(token.content, line + (token.type == "fence"), token, opening)

    def _written_line(self, line: int) -> int:
        for start, count in self._hidden_lines:
            line += count if start < line else 0
        return line


def _parsed(text: str) -> Reference | Invalid:
    try:
        return parse_reference(text)
    except Invalid as error:
        return error
