"""Set entries of one mapping in a YAML file, and leave the rest of the file, its comments too, as it is."""

import math
from collections.abc import Mapping
from textwrap import indent

import yaml


def dumped(value: object) -> str:
    return yaml.safe_dump(value, sort_keys=False, allow_unicode=True, default_flow_style=None, width=math.inf)


def with_entries(text: str, section: str, entries: Mapping[str, object]) -> str:
    """`section` is a key at the top. An entry that it has is replaced in its place, and a new one is added."""
    if not entries:
        return text
    text, root = text.rstrip() + "\n" * bool(text.strip()), yaml.compose(text)
    if isinstance(root, yaml.MappingNode) and root.flow_style:
        return with_entries(yaml.safe_dump(yaml.safe_load(text), sort_keys=False, allow_unicode=True), section, entries)
    key, mapping = (
        next(((key, value) for key, value in root.value if key.value == section), (None, None))
        if root
        else (None, None)
    )
    if key is None or mapping is None:
        return f"{text}{section}:\n{_block(entries, 2)}\n"
    if not isinstance(mapping, yaml.MappingNode) or mapping.flow_style:
        merged = (yaml.safe_load(text)[section] or {}) | dict(entries)
        return f"{text[: key.start_mark.index]}{section}:\n{_block(merged, 2)}{text[_end_of(mapping) :]}"
    known = {name.value: (name.start_mark.index, _end_of(value)) for name, value in mapping.value}
    column = mapping.value[0][0].start_mark.column
    edits = [(*known[name], _block({name: entry}, column).lstrip()) for name, entry in entries.items() if name in known]
    if new := {name: entry for name, entry in entries.items() if name not in known}:
        end_of_line = text.index("\n", _end_of(mapping) - 1)
        edits.append((end_of_line, end_of_line, f"\n{_block(new, column)}"))
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement + text[end:]
    return text


def _block(entries: Mapping[str, object], column: int) -> str:
    return indent(dumped(dict(entries)), " " * column).rstrip("\n")


def _end_of(node: yaml.Node) -> int:
    """The parser ends a block after the comments that follow it, which belong to the next entry."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        return _end_of(last[1] if isinstance(last, tuple) else last)
    return int(node.end_mark.index) - (isinstance(node, yaml.ScalarNode) and node.style in ("|", ">"))
