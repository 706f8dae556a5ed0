"""Random schemas, rows and metric requests, with answers worked out in plain Python: no SQL, and no join."""

import operator
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from counterfoil.sql.metrics.model import Definition, Filter, Selection

WORDS = ["a", "b", "it's", "x\\y\nz", None]
AGGREGATES = {
    "SUM(v)": lambda values: sum(values) if values else None,
    "COUNT(v)": len,
    "COUNT(DISTINCT v)": lambda values: len(set(values)),
    "MAX(v)": lambda values: max(values, default=None),
    "SUM(v) / COUNT(v)": lambda values: sum(values) / len(values) if values else None,
    "COALESCE(SUM(v), 0) - COUNT(v)": lambda values: sum(values) - len(values),
    "COUNT(*)": None,
}
ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
GRAINS = {
    "day": lambda day: day,
    "week": lambda day: day - timedelta(days=day.weekday()),
    "month": lambda day: day.replace(day=1),
    "quarter": lambda day: date(day.year, (day.month - 1) // 3 * 3 + 1, 1),
    "year": lambda day: date(day.year, 1, 1),
}


class Refused(Exception):
    pass


@dataclass
class Link:
    column: str
    parent: str
    composite: bool


class Star:
    """Each table refers to up to two earlier ones. A reference may be NULL, or match nothing."""

    def __init__(self, random, prefix):
        self.random, self.links, self.rows, self.definitions = random, {}, {}, {}
        self.composite = {}
        for number in range(random.randint(3, 6)):
            self._add_table(f"{prefix}t{number}")
        simple = [name for name, each in self.definitions.items() if each.kind == "metric"]
        for number, sign in enumerate("/-/"):
            self._define("metric", f"d{number}", f"{random.choice(simple)} {sign} {random.choice(simple)}")

    def _add_table(self, name):
        random, earlier = self.random, list(self.rows)
        parents = random.choices(earlier, k=random.choice([1, 1, 2])) if earlier else []
        self.links[name] = [Link(f"r{n}", parent, self.composite[parent]) for n, parent in enumerate(parents)]
        self.composite[name] = random.random() < 0.25
        self.rows[name] = [self._row(name, number) for number in range(random.choice([0, 3, 6, 12]))]
        self._define("dimension", f"{name}_w", "w", name)
        self._define("dimension", f"{name}_n", "COALESCE(v, 0) * 2", name)
        self._define("dimension", f"{name}_at", "happened", name)
        for number, expr in enumerate(random.sample(sorted(AGGREGATES), 3)):
            self._define("metric", f"{name}_m{number}", expr, name, random.choice(["", "", "v > 2"]), f"{name}_at")

    def _define(self, kind, name, *fields):
        self.definitions[name] = Definition(kind, name, *fields)

    def _row(self, table, number):
        random = self.random
        row = {"id": number // 2, "part": number % 2} if self.composite[table] else {"id": number, "part": 0}
        row |= {"w": random.choice(WORDS), "v": random.choice([None, 0, 1, 3, 7, -3]), "happened": self._moment()}
        for link in self.links[table]:
            row |= {link.column: random.choice([None, 99, 0, 1, 1, 2]), f"{link.column}_part": random.randint(0, 1)}
        return row

    def _moment(self):
        offset = timedelta(days=self.random.choice([0, 1, 2, 3, 33, 92, 93]), hours=self.random.choice([0, 23]))
        return None if self.random.random() < 0.15 else datetime(2023, 12, 30) + offset

    def ddl(self, timestamp, with_references):
        for table, links in self.links.items():
            parts = [f"id INT NOT NULL, part INT NOT NULL, w VARCHAR(9), v INT, happened {timestamp}"]
            parts += [f"{link.column} INT, {link.column}_part INT" for link in links]
            parts.append("PRIMARY KEY (id, part)" if self.composite[table] else "PRIMARY KEY (id)")
            for link in links if with_references else ():
                own, theirs = (f", {link.column}_part", ", part") if link.composite else ("", "")
                parts.append(f"FOREIGN KEY ({link.column}{own}) REFERENCES {link.parent} (id{theirs})")
            yield f"CREATE TABLE {table} ({', '.join(parts)})"

    def request(self):
        random = self.random
        metrics = [name for name, each in self.definitions.items() if each.kind == "metric"]
        metrics = random.sample(metrics, random.randint(1, 4))
        tables = [self.definitions[name].table for metric in metrics for name in self._parts(metric)]
        shared = [end for end in self.rows if all(self._paths(table, end) for table in tables)]
        ends = shared if random.random() < 0.9 else list(self.rows)
        names = ["time", *(f"{end}_{suffix}" for end in ends for suffix in ("w", "n", "at"))]
        by = random.sample(names, min(len(names), random.randint(0, 3)))
        filters = [self._filter(random.choice(names)) for _ in range(random.choice([0, 0, 1, 2]))]
        is_timed = any(name.endswith(("time", "at")) for name in by)
        via = [self._name(*step) for table in tables for step in random.choice(self._paths(table, ends[0]))]
        via = via if ends is shared and random.random() < 0.6 else []
        return Selection(
            tuple(metrics), tuple(by), tuple(filters), random.choice([*GRAINS]) if is_timed else None, tuple(via)
        )

    def _filter(self, name):
        if name.endswith("_w"):
            return Filter(name, self.random.choice(["in", "not in"]), tuple(self.random.sample(WORDS, 2)))
        value = self.random.choice([0, 2, 6] if name.endswith("_n") else ["2023-12-31", "2024-01-01", "2024-03-31"])
        return Filter(name, self.random.choice(["=", "!=", *ORDERINGS]), (value,))

    def answer(self, selection):
        """By dimension values, the metrics. Raises `Refused` where the request has no one meaning."""
        groups = {name: self._groups(name, selection) for metric in selection.metrics for name in self._parts(metric)}
        keys = {key for rows in groups.values() for key in rows} if selection.by else {()}
        return {key: [self._value(metric, groups, key) for metric in selection.metrics] for key in keys}

    def _parts(self, metric):
        return [metric] if self.definitions[metric].table else self.definitions[metric].expr.split()[::2]

    def _value(self, metric, groups, key):
        definition = self.definitions[metric]
        if definition.table:
            rows, aggregate = groups[metric].get(key, []), AGGREGATES[definition.expr]
            return aggregate([row["v"] for row in rows if row["v"] is not None]) if aggregate else len(rows)
        values = [self._value(part, groups, key) for part in self._parts(metric)]
        if "/" in definition.expr:
            return values[0] / values[1] if values[0] is not None and values[1] else None
        totals = [self.definitions[part].expr == "SUM(v)" for part in self._parts(metric)]
        left, right = (value or 0 if is_total else value for value, is_total in zip(values, totals, strict=True))
        return None if left is None or right is None else left - right

    def _groups(self, metric, selection):
        definition, groups = self.definitions[metric], {}
        names = [*selection.by, *(each.dimension for each in selection.filters)]
        read = {name: self._reader(definition, name, selection.via) for name in names}
        for row in self.rows[definition.table]:
            is_counted = not definition.filter or (row["v"] or 0) > 2
            if is_counted and all(_passes(read[each.dimension](row), each) for each in selection.filters):
                values = (read[name](row) for name in selection.by)
                key = tuple(str(GRAINS[selection.grain](it)) if isinstance(it, date) else it for it in values)
                groups.setdefault(key, []).append(row)
        return groups

    def _reader(self, metric, name, via):
        dimension = self.definitions[metric.time if name == "time" else name]
        if not (paths := self._paths(metric.table, dimension.table)):
            raise Refused("no_path")
        named = [sum(self._name(*step) in via for step in path) for path in paths]
        spelled = [path for path, count in zip(paths, named, strict=True) if count == len(path)]
        chosen = spelled or [path for path, count in zip(paths, named, strict=True) if count == max(named)]
        if len(chosen) > 1:
            raise Refused("ambiguous_path")

        def read(row):
            for _, link in chosen[0]:
                key = row.get(link.column), row.get(f"{link.column}_part") if link.composite else 0
                row = next((other for other in self.rows[link.parent] if (other["id"], other["part"]) == key), {})
            if dimension.expr == "happened":
                return row.get("happened") and row["happened"].date()
            return row.get("w") if dimension.expr == "w" else (row.get("v") or 0) * 2

        return read

    def _paths(self, start, end):
        onward = [[(start, link), *rest] for link in self.links[start] for rest in self._paths(link.parent, end)]
        return [[]] if start == end else onward

    @staticmethod
    def _name(table, link):
        return f"{table}.{link.column}" + f"+{link.column}_part" * link.composite


def _passes(value, wanted):
    value = str(value) if isinstance(value, date) else value
    if wanted.op in ORDERINGS:
        return value is not None and ORDERINGS[wanted.op](value, wanted.values[0])
    return (value in wanted.values) == (wanted.op in ("=", "in"))
