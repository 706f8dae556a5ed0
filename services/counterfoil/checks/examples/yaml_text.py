"""YAML without its guesses: NO, 010, 1.10 and dates stay text, for the column's type to decide."""

from collections.abc import Iterator

import yaml

MAX_CHARACTERS = 10_000_000
MAX_VALUES = 2_000_000
"""Counted with aliases expanded."""
MAX_DEPTH = 20
NULLS = frozenset({"", "~", "null", "Null", "NULL"})


class Located(dict[str, object]):
    """A mapping that remembers where it and its keys were written."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.lines: dict[str, int] = {}


def read_yaml(text: str) -> object:
    """Several documents become one list. Raises ValueError, naming the line."""
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"it has more than {MAX_CHARACTERS:,} characters; split it")
    events = yaml.parse(text, yaml.CBaseLoader)
    builder = _Builder(events)
    try:
        built = [builder.build(event, 0) for event in events if isinstance(event, yaml.NodeEvent)]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        has_tab = "\t" in "".join(text.split("\n")[line : line + 1])
        advice = "indent with spaces, not tabs" if has_tab else "check the indentation, and quote text that has : or ,"
        raise ValueError(f"line {line + 1} is not valid YAML ({error.problem}); {advice}") from None
    except yaml.YAMLError as error:
        raise ValueError(f"it is not valid YAML ({str(error).splitlines()[0]})") from None
    documents = [document for document in built if document is not None]
    return documents[0] if len(documents) == 1 else documents


class _Builder:
    def __init__(self, events: Iterator[yaml.Event]) -> None:
        self._events = events
        self._anchors: dict[str | None, tuple[object, int]] = {}
        self._values = 0

    def build(self, event: yaml.Event, depth: int) -> object:
        assert isinstance(event, yaml.NodeEvent)
        before = self._values
        self._values += 1
        if depth > MAX_DEPTH or before > MAX_VALUES:
            raise ValueError(f"line {_line(event)} is past {MAX_DEPTH} levels of nesting or {MAX_VALUES:,} values")
        value: object
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise ValueError(f"line {_line(event)} uses *{event.anchor}, but no &{event.anchor} comes before it")
            value, size = self._anchors[event.anchor]
            self._values += size
            return value
        if isinstance(event, yaml.ScalarEvent):
            if (event.tag or "").startswith("!"):
                raise ValueError(f"line {_line(event)} starts a value with !, which YAML drops; put it in quotes")
            value = None if not event.style and event.value in NULLS else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.build(item, depth + 1) for item in self._children()]
        else:
            value = self._mapping(_line(event), depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before
        return value

    def _mapping(self, line: int, depth: int) -> Located:
        mapping = Located(line)
        inherited: list[object] = []
        for key in self._children():
            if not isinstance(key, yaml.ScalarEvent):
                raise ValueError(f"line {_line(key)} has a key that is not a name")
            value = self.build(next(self._events), depth)
            if key.value == "<<":
                inherited += value if isinstance(value, list) else [value]
            elif key.value in mapping:
                raise ValueError(f'line {_line(key)} repeats the key "{key.value}"; keep one')
            else:
                mapping[key.value], mapping.lines[key.value] = value, _line(key)
        for parent in inherited:
            if not isinstance(parent, Located):
                raise ValueError(f"line {line} merges something that is not a mapping")
            for name in parent:
                mapping.setdefault(name, parent[name])
                mapping.lines.setdefault(name, parent.lines[name])
        return mapping

    def _children(self) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1
