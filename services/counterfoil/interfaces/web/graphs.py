"""Where the boxes and curves of a picture go. Templates draw them as SVG."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from unicodedata import east_asian_width

from counterfoil.sql.plan import Plan

ROW, HEAD, GAP, SPAN = 24, 32, 14, 170
CELL, PADDING, WIDEST = 7.3, 28, 44
"""A character's width in the pictures' fixed-width font, a box's margins, and the most characters in a label."""
JOB_WIDTH, JOB_HEIGHT, JOB_GAP, JOB_SPAN = 224, 54, 24, 56
MOST_CURVES = 2_000


@dataclass(frozen=True)
class Row:
    key: str
    label: str
    title: str
    y: int


@dataclass(frozen=True)
class Box:
    name: str
    label: str
    x: int
    y: int
    width: int
    height: int
    rows: tuple[Row, ...] = ()


@dataclass(frozen=True)
class Curve:
    start: str
    end: str
    path: str


@dataclass(frozen=True)
class Picture:
    boxes: Sequence[Box]
    curves: Sequence[Curve]

    @property
    def width(self) -> int:
        return max(box.x + box.width for box in self.boxes) + 1

    @property
    def height(self) -> int:
        return max(box.y + box.height for box in self.boxes) + 1


Tables = Mapping[str, Mapping[str, tuple[str, str]]]
"""By table and then by key, each row's name and its tooltip."""


def lineage(plan: Plan) -> Picture | None:
    """Draw input columns on the left and outputs on the right. Return None if there is nothing to draw, or too much
    to read."""
    if not plan.columns or sum(len(output.sources) + 1 for output in plan.columns) > MOST_CURVES:
        return None
    inputs: dict[str, dict[str, tuple[str, str]]] = {}
    outputs: dict[str, dict[str, tuple[str, str]]] = {}
    for number, output in enumerate(plan.columns):
        outputs.setdefault(output.target or "", {})[str(number)] = output.name, output.expression
        for source in output.sources:
            table, _, column = source.rpartition(".")
            inputs.setdefault(table, {})[source] = column, source
    left = _stack(inputs | {table: {} for table in plan.inputs if table not in inputs}, 1)
    right = _stack(outputs, left[0].width + SPAN if left else 1)
    starts = {row.key: (box.x + box.width, row.y) for box in left for row in box.rows}
    ends = {row.key: (box.x, row.y) for box in right for row in box.rows}
    curves = [
        Curve(source, str(number), _curve(starts[source], ends[str(number)]))
        for number, output in enumerate(plan.columns)
        for source in output.sources
    ]
    return Picture([*left, *right], curves)


def chain(after: Mapping[str, Sequence[str]]) -> Picture:
    """Each job stands one column to the right of the last that it waits for."""
    waits = {job: [other for other in others if other in after] for job, others in after.items()}
    columns: dict[str, int] = {}
    filled: Counter[int] = Counter()
    boxes: dict[str, Box] = {}
    width = max(_width(after), JOB_WIDTH)
    for job in TopologicalSorter(waits).static_order():
        column = columns[job] = max((columns[other] + 1 for other in waits[job]), default=0)
        x, y = 1 + column * (width + JOB_SPAN), JOB_GAP + filled[column] * (JOB_HEIGHT + JOB_GAP)
        boxes[job] = Box(job, _label(job), x, y, width, JOB_HEIGHT)
        filled[column] += 1
    return Picture([*boxes.values()], [_link(boxes[other], boxes[job]) for job in waits for other in waits[job]])


def _link(first: Box, then: Box) -> Curve:
    """A link that skips a column runs along the gap above its row, where no box hides it."""
    start, end = (first.x + first.width, first.y + JOB_HEIGHT // 2), (then.x, then.y + JOB_HEIGHT // 2)
    if end[0] - start[0] == JOB_SPAN:
        return Curve(first.name, then.name, _curve(start, end))
    lane = then.y - JOB_GAP // 2
    path = f"{_curve(start, (start[0] + JOB_SPAN, lane))}H{end[0] - JOB_SPAN}{_curve((end[0] - JOB_SPAN, lane), end)}"
    return Curve(first.name, then.name, path)


def _stack(tables: Tables, x: int) -> list[Box]:
    width = _width([*tables, *(name for rows in tables.values() for name, _ in rows.values())])
    boxes, y = [], 1
    for table, entries in tables.items():
        rows = tuple(
            Row(key, _label(name), title, y + HEAD + ROW * number + ROW // 2)
            for number, (key, (name, title)) in enumerate(entries.items())
        )
        boxes.append(Box(table, _label(table), x, y, width, HEAD + ROW * len(rows) + 4 * bool(rows), rows))
        y += boxes[-1].height + GAP
    return boxes


def _curve(start: tuple[int, int], end: tuple[int, int]) -> str:
    middle = (start[0] + end[0]) // 2
    return f"M{start[0]} {start[1]}C{middle} {start[1]} {middle} {end[1]} {end[0]} {end[1]}"


def _label(name: str) -> str:
    return name if len(name) <= WIDEST else f"…{name[1 - WIDEST :]}"


def _width(names: Iterable[str]) -> int:
    cells = (sum(1 + (east_asian_width(char) in "WF") for char in _label(name)) for name in names)
    return round(max(18, *cells, 0) * CELL) + PADDING
