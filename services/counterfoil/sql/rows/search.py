"""Choose values that make conditions true: mend one false condition at a time, by the change that breaks the least."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal

from counterfoil.sql.rows.domains import Scalar, as_moment, as_number, as_text
from counterfoil.sql.rows.operations import EPOCH, aligned, with_member
from counterfoil.sql.rows.terms import CallTerm, Cell, Term, Variable, evaluate, parts, shortfall

MAX_STEPS = 300_000
MAX_CANDIDATES = 80
HOUR, DAY = timedelta(hours=1), timedelta(days=1)


def search(conditions: Sequence[Term], today: datetime, rounds: int) -> bool:
    """Whether all came true. A condition that stays false weighs more each round, which gets out of dead ends."""
    variables = [list(dict.fromkeys(p.variable for p in parts(c) if isinstance(p, Cell))) for c in conditions]
    uses: dict[Variable, list[int]] = defaultdict(list)
    for index, used in enumerate(variables):
        for variable in used:
            uses[variable].append(index)
    weights = [1] * len(conditions)
    sizes = [condition.size if isinstance(condition, CallTerm) else 1 for condition in conditions]
    work = 0

    def cost(variable: Variable) -> int:
        return sum(weights[index] * shortfall(conditions[index]) for index in uses[variable])

    for _ in range(rounds):
        false = [index for index, used in enumerate(variables) if used and shortfall(conditions[index])]
        if not false:
            break
        for index in false:
            if work > MAX_STEPS or not (lacking := shortfall(conditions[index])):
                continue
            weights[index] += 1
            moves = []
            for variable in (each for each in variables[index] if not each.is_fixed and work <= MAX_STEPS):
                current, before = variable.value, cost(variable)
                for value in _candidates(variable, conditions[index], today):
                    variable.value = value
                    work += sizes[index]
                    if shortfall(conditions[index]) < lacking:
                        work += sum(sizes[other] for other in uses[variable])
                        moves.append(((cost(variable) - before, _distance(current, value)), variable, value))
                variable.value = current
            if moves and (best := min(moves, key=lambda move: move[0]))[0][0] <= 0:
                best[1].value = best[2]
    return not any(map(shortfall, conditions))


def fitted(variable: Variable, value: Scalar) -> Scalar:
    """Returns the value in a form that all the variable's cells can hold, or None."""
    holds = next((cell.holds for cell in variable.cells if cell.holds), None)
    if holds and value is not None:
        moment = None if holds == "number" else as_moment(value)
        value = as_number(value) if holds == "number" else moment and moment.strftime(holds)
    for cell in variable.cells:
        value = cell.domain.fit(value)
    return value


def _candidates(variable: Variable, condition: Term, today: datetime) -> list[Scalar]:
    found = dict.fromkeys(fitted(variable, idea) for idea in dict.fromkeys(_ideas(variable, condition, today)))
    values: list[Scalar] = [value for value in found if value is not None and value != variable.value]
    del values[MAX_CANDIDATES:]
    return [*values, None] if all(cell.column.nullable for cell in variable.cells) else values


def _ideas(variable: Variable, condition: Term, today: datetime) -> Iterator[Scalar]:
    current, cell = variable.value, variable.cells[0]
    yield from _documents(variable, condition, today)
    for part in parts(condition):
        value = evaluate(part)
        if isinstance(value, str | Decimal | datetime):
            yield from _near(value, current)
        if isinstance(part, CallTerm) and part.name == "compare":
            with suppress(ArithmeticError, TypeError, ValueError):
                yield from _closing(*aligned(*map(evaluate, part.arguments)), current)
    yield from (cell.domain.sample(cell.column.name, serial, serial, today) for serial in (1, 2, 3))
    yield from cell.domain.choices
    yield from (True, False) if cell.domain.kind == "boolean" else (today, "0", "1")


def _documents(variable: Variable, condition: Term, today: datetime) -> Iterator[str]:
    """JSON with each member that the condition reads, set to each value that it mentions."""
    for part in parts(condition):
        if isinstance(part, CallTerm) and part.name == "member" and part.arguments[0] in variable.cells:
            path = [evaluate(key) for key in part.arguments[1:]]
            mentioned = [v for v in map(evaluate, parts(condition)) if isinstance(v, str | Decimal | datetime)]
            for value in (near for each in (*mentioned, today) if each not in path for near in _near(each, None)):
                yield with_member(variable.value, path, as_text(value))


def _near(value: str | Decimal | datetime, current: Scalar) -> Iterator[Scalar]:
    yield value
    moment = as_moment(value)
    if moment and 1 < moment.year < 9999:
        steps = (
            (DAY, -DAY) if isinstance(current, str | Decimal) and len(str(current)) <= 10 else (HOUR, -HOUR, DAY, -DAY)
        )
        for nearby in (moment + step for step in steps):
            is_compact = not isinstance(value, datetime) and len(str(value)) == 8
            yield nearby.strftime("%Y%m%d") if is_compact else nearby
        yield moment.replace(hour=12)
    if isinstance(value, Decimal):
        yield from (value + 1, value - 1, value / 2, value + Decimal("0.01"))
        if isinstance(current, datetime) or as_moment(current):
            for unit in ("year", "month", "day", "hour"):
                with suppress(ValueError, OverflowError):
                    yield (as_moment(current) or EPOCH).replace(**{unit: int(value)})  # type: ignore[arg-type]
    elif isinstance(value, datetime):
        yield Decimal(int((value - EPOCH).total_seconds()))
    else:
        plain = value.replace("%", "")
        yield from (plain, plain.lower(), plain.upper(), f"{plain}a", value.replace("%", "a"))
        if moment:
            yield Decimal(int((moment - EPOCH).total_seconds()) + 43200)


def _closing(left: object, right: object, current: Scalar) -> Iterator[Scalar]:
    """Move the value by the gap between a comparison's sides, which undoes any offset between them."""
    moment, number = as_moment(current), as_number(current)
    if isinstance(left, datetime) and isinstance(right, datetime) and moment:
        gaps = [left - right]
    elif isinstance(left, Decimal) and isinstance(right, Decimal):
        if number is not None:
            yield from (number + sign * (left - right) + step for sign in (1, -1) for step in (0, 1, -1))
            yield from (number * right / left + step for step in (0, 1, -1) if left)
        gaps = [int(left - right) * unit for unit in (DAY, HOUR) if moment and abs(left - right) < 40_000]
    else:
        return
    for gap in gaps:
        assert moment
        yield from (moment + sign * gap + step for sign in (1, -1) for step in (timedelta(), DAY, -DAY))


def _distance(current: Scalar, value: Scalar) -> float:
    """The nearest value wins a tie, so a search that starts outside a range ends on its edge."""
    if value is None:
        return float("inf")
    if (start := as_moment(current)) and (end := as_moment(value)):
        return abs((end - start) / DAY)
    if isinstance(current, Decimal) and isinstance(value, Decimal):
        # Whole, positive numbers read best, and zero hides faults.
        return float(abs(value - current)) + (1e6 if value <= 0 else 0) + (1e3 if value != int(value) else 0)
    return 0 if as_text(value) else 1
