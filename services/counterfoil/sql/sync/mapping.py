"""Which output fills which column. The checks and the run both come here, so they cannot disagree."""

from collections import Counter
from collections.abc import Collection, Sequence
from difflib import get_close_matches

from counterfoil.errors import Invalid
from counterfoil.sql.sync.definition import Sync


def map_columns(sync: Sync, outputs: Sequence[str], columns: Collection[str]) -> dict[str, int]:
    """The position of the output that fills each written column. No output is dropped, and no key is left out."""
    if "" in outputs:
        raise Invalid("unnamed_output", f"output {outputs.index('') + 1} has no name; give it one with AS")
    if repeated := [name for name, count in Counter(map(str.casefold, outputs)).items() if count > 1]:
        raise Invalid("ambiguous_column", f'the query has two outputs named "{repeated[0]}"; rename or remove one')
    pairs = [
        (column, outputs.index(find_name(output, outputs, "the query"))) for column, output in sync.columns.items()
    ]
    mapped = {place for _, place in pairs}
    pairs += [(output, place) for place, output in enumerate(outputs) if place not in mapped]
    filled: dict[str, int] = {}
    for name, place in sorted(pairs, key=lambda pair: pair[1]):
        if (column := find_name(name, columns, sync.into)) in filled:
            both = f'"{outputs[filled[column]]}" and "{outputs[place]}"'
            raise Invalid("ambiguous_column", f'both {both} would fill "{column}"; leave one out of the query')
        filled[column] = place
    for name in (*sync.key, *([sync.window.column] if sync.window else [])):
        if find_name(name, columns, sync.into) not in filled:
            raise Invalid("unwritten_key", f'the header relies on "{name}", which no output fills; select it')
    return filled


def find_name(name: str, names: Collection[str], owner: str) -> str:
    """Case is ignored, unless only case tells two names apart."""
    if name in names:
        return name
    if len(matches := [each for each in names if each.casefold() == name.casefold()]) == 1:
        return matches[0]
    close = get_close_matches(name, names, 1)
    advice = f'did you mean "{close[0]}"?' if close else "correct it, map it under `columns`, or leave it out"
    raise Invalid("unknown_column", f'{owner} has no column "{name}"; {advice}')
