"""A position in one statement's tokens, and the small phrases that every definition is made of."""

import re
from collections.abc import Container

from counterfoil.sql.ddl.lexicon import BACKTICKS, HIVE_FAMILY, MYSQL_FAMILY, fold, lexicon
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.literals import BACKSLASH_ESCAPES

Path = tuple[str, ...]
END = ""

_OPENERS = frozenset("([{")
_CLOSERS = frozenset(")]}")
_STRING_PREFIXES = frozenset({"N", "E", "R", "_UTF8", "_UTF8MB3", "_UTF8MB4"})
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "0": ""}


class Unreadable(Exception):
    """A statement that breaks its dialect's grammar."""


class Cursor:
    def __init__(self, text: str, dialect: Dialect, line: int = 1) -> None:
        self.dialect = dialect
        self.at = 0
        self._line = line
        self._tokens: list[tuple[str, ...]] = lexicon(dialect).token.findall(text)
        # Quoted tokens keep their quotes, so they never equal a keyword. The padding makes looking ahead safe.
        self.words = [token[1].upper() for token in self._tokens] + [END] * 4
        self.word = self.words[0]

    def seek(self, at: int) -> None:
        self.at = at
        self.word = self.words[at]

    def peek(self, ahead: int = 1) -> str:
        return self.words[self.at + ahead]

    def advance(self) -> str:
        word = self.word
        if word == END:
            raise Unreadable("the statement ends too early; is it cut off, or is a bracket missing?")
        self.at += 1
        self.word = self.words[self.at]
        return word

    def take(self, *words: str) -> bool:
        """Pass these words if they come next."""
        if self.word != words[0] or tuple(self.words[self.at : self.at + len(words)]) != words:
            return False
        self.seek(self.at + len(words))
        return True

    def take_any(self, words: Container[str]) -> str:
        return self.advance() if self.word in words else ""

    def pass_over(self, *phrases: str) -> None:
        """Pass each of these optional phrases that comes next, in this order."""
        for phrase in phrases:
            self.take(*phrase.split())

    def skip_past(self, *words: str) -> str:
        """Move beyond the first of these words outside brackets, and return it."""
        self.skip_to(words)
        return self.advance()

    def expect(self, word: str) -> None:
        if self.word != word:
            raise self.unexpected(f'"{word}"')
        self.advance()

    def skip(self) -> None:
        """Pass one token, or one bracketed group."""
        if self.word in _CLOSERS:
            raise self.unexpected("no closing bracket")
        depth = int(self.advance() in _OPENERS)
        while depth:
            word = self.advance()
            depth += (word in _OPENERS) - (word in _CLOSERS)  # Doris writes a range as [a, b)

    def skip_group(self) -> None:
        if self.word == "(":
            self.skip()

    def skip_to(self, stops: Container[str]) -> None:
        while self.word != END and self.word not in stops:
            self.skip()

    @property
    def at_name(self) -> bool:
        first = self.word[:1]
        if first in ("", "$", "#", "_", '"', "`"):
            return first != END and (first != "`" or self.dialect in BACKTICKS)
        if first == "'":
            return self.dialect == "sqlite"
        return len(self.word) > 2 if first == "[" else first.isalnum() and not self.word.isdigit()

    @property
    def at_string(self) -> bool:
        word = self.peek() if self.word in _STRING_PREFIXES else self.word
        return len(word) > 1 and (word[0] in "'\"" or word[0] == word[-1] == "$")

    def name(self) -> str:
        if not self.at_name:
            raise self.unexpected("a name")
        text = self._tokens[self.at][1]
        if text[0] not in "\"`['":
            self.advance()
            return fold(text, self.dialect)
        if len(text) < 3:
            raise self.unexpected("a name")
        self.advance()
        body = re.sub(r"\\([\\`])", r"\1", text[1:-1]) if self.dialect in ("bigquery", "clickhouse") else text[1:-1]
        return fold(body.replace(text[-1] * 2, text[-1]), self.dialect, quoted=True)

    def path(self) -> Path:
        if self.dialect in ("snowflake", "spark") and self.take("IDENTIFIER", "("):
            inner = Cursor(self.string().replace("(", " "), self.dialect)
            self.expect(")")
            return inner.path()
        parts = [self._path_part()]
        while self.take("."):
            if self.dialect == "tsql" and self.take("."):
                parts.append("dbo")
            parts.append(self._path_part())
        if self.dialect in HIVE_FAMILY or self.dialect == "bigquery":
            return tuple(".".join(parts).split("."))  # these quote a whole path as one name
        return tuple(parts)

    def _path_part(self) -> str:
        part = self.name()
        while self.dialect == "bigquery" and self.take("-"):
            part += "-" + self.advance().lower()
        return part

    def string(self) -> str:
        if not self.at_string:
            raise self.unexpected("a quoted text")
        prefix = self.take_any(_STRING_PREFIXES)
        text = self._tokens[self.at][1]
        self.advance()
        if text[0] == "$":
            return text[text.index("$", 1) + 1 : text.rindex("$", 0, -1)]
        quote = text[0]
        body = text[3:-3] if self.dialect == "bigquery" and text.startswith(quote * 3) else text[1:-1]
        if prefix == "E" or (self.dialect in BACKSLASH_ESCAPES and prefix != "R"):
            code = "" if self.dialect in MYSQL_FAMILY else r"u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|"
            return re.sub(rf"\\({code}.)|{quote}{quote}", lambda found: _unescape(found[1] or quote), body, flags=re.S)
        return body.replace(quote * 2, quote)

    def text_since(self, start: int) -> str:
        """The tokens from `start` to here, on one line and without comments."""
        if self.at == start + 1:
            return self._tokens[start][1]
        return "".join([" " + token[1] if token[0] else token[1] for token in self._tokens[start : self.at]]).lstrip()

    def unexpected(self, wanted: str) -> Unreadable:
        if self.word == END:
            return Unreadable(f"expected {wanted} but the statement ends; is it cut off?")
        passed = "".join(token[0] + token[1] for token in self._tokens[: self.at]) + self._tokens[self.at][0]
        line = self._line + passed.count("\n")
        return Unreadable(f'expected {wanted} but found "{self._tokens[self.at][1][:40]}" on line {line}')


def _unescape(code: str) -> str:
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPES.get(code, code)
