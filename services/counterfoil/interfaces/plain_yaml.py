"""YAML as people mean it: NO, on, 010 and 02:30 are text, and a key cannot be given twice."""

import re
from collections import Counter

import yaml

MOST_VALUES = 2_000_000
MOST_NESTING = 50
_SCALARS = {
    "bool": "true|false|True|False",
    "int": r"-?(0|[1-9]\d{0,30})",
    "float": r"-?(0|[1-9]\d*)\.\d+",
    "null": "null|~|",
    "merge": "<<",
}

_PASTED = {
    "\t": "indent with spaces, not tabs",
    "\xa0": "retype the no-break space there",
    "```": "remove the ``` lines",
}


class _Loader(yaml.CSafeLoader):
    yaml_implicit_resolvers = {}


for _tag, _pattern in _SCALARS.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$"), None)


def read_plain_yaml(text: str) -> object:
    """Raises `ValueError`, whose message names the line."""
    try:
        _require_bounded(text)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        number = mark.line if mark else 0
        near = "".join(text.splitlines()[max(number - 1, 0) : number + 1])
        hints = "".join(f"; {hint}" for sign, hint in _PASTED.items() if sign in near)
        raise ValueError(f"line {number + 1}: {error.problem}{hints}") from None
    except yaml.YAMLError as error:
        raise ValueError(str(error).partition("\n")[0]) from None


def _require_bounded(text: str) -> None:
    """The parser's events come one at a time, so this stops before deep nesting or an alias can do harm."""
    sizes: dict[str, int] = {}
    count = 0
    open_nodes: list[tuple[str | None, int, list[str | None] | None]] = []
    for event in yaml.parse(text, _Loader):
        line = event.start_mark.line + 1 if event.start_mark else 1
        if isinstance(event, yaml.CollectionEndEvent):
            anchor, before, items = open_nodes.pop()
            sizes[anchor or ""] = count - before
            keys = Counter(filter(None, (items or [])[::2]))
            if repeated := [key for key, times in keys.items() if times > 1]:
                raise ValueError(f'"{repeated[0]}" is given twice in the mapping that ends at line {line}; keep one')
        elif isinstance(event, yaml.NodeEvent):
            if open_nodes and (siblings := open_nodes[-1][2]) is not None:
                siblings.append(event.value if isinstance(event, yaml.ScalarEvent) else None)
            count += sizes.get(event.anchor or "", 1) if isinstance(event, yaml.AliasEvent) else 1
            if isinstance(event, yaml.CollectionStartEvent):
                open_nodes.append((event.anchor, count, [] if isinstance(event, yaml.MappingStartEvent) else None))
            elif isinstance(event, yaml.AliasEvent) and any(anchor == event.anchor for anchor, _, _ in open_nodes):
                raise ValueError(f"line {line}: an alias cannot stand inside what it names")
        if count > MOST_VALUES or len(open_nodes) > MOST_NESTING:
            raise ValueError(f"line {line}: it has over {MOST_VALUES:,} values, or {MOST_NESTING} levels of nesting")
