"""Whether the total moved by more than chance, and which dates moved it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from counterfoil.connectors.analysis.analysis import Record, ratio
from counterfoil.connectors.analysis.change.dates import Day, tallied, unusual_days
from counterfoil.connectors.analysis.change.noise import Noise, NoiseEvidence, Pair
from counterfoil.connectors.analysis.change.periods import Periods
from counterfoil.connectors.analysis.change.segments import SIDES, Segment

ALPHA = 0.01
"""The total, the dimensions and the dates are each a chance of a false alarm. Together they stay well under 5%."""
CARRIES = 0.5
WITHIN_NOISE, UNKNOWN = "within noise", "noise unknown"


def direction(change: float, p_value: float | None) -> str:
    if p_value is None:
        return UNKNOWN
    return WITHIN_NOISE if p_value >= ALPHA else "rose" if change > 0 else "fell"


@dataclass(frozen=True)
class Remainder:
    """The periods without their unusual dates. A sum is taken per date here, since dates are missing from it."""

    unusual: Mapping[Day, float]
    pair: Pair
    p_value: float
    whole: Pair
    is_rate: bool

    @property
    def change(self) -> float:
        return self.pair[1].rate - self.pair[0].rate

    def contribution(self, day: Day) -> float:
        """What the date adds to the change, beyond what an ordinary date of its period would."""
        excess = (day.value - self.pair[day.side].rate * day.per) * (1 if day.side else -1)
        return excess / self.whole[day.side].per if self.is_rate else excess

    @property
    def carried(self) -> float:
        return sum(map(self.contribution, self.unusual))


@dataclass(frozen=True)
class Verdict:
    change: float
    p_value: float | None
    remainder: Remainder | None = None
    is_by_length: bool = False
    """The sums differ only as much as the lengths of their periods do."""

    @property
    def word(self) -> str:
        return direction(self.change, self.p_value)

    @property
    def dates_carry_it(self) -> bool:
        return bool(self.remainder and self.word != WITHIN_NOISE and self.remainder.carried / self.change >= CARRIES)

    def records(self) -> Iterator[Record]:
        if not (rest := self.remainder):
            return
        overall = 0 if self.word == WITHIN_NOISE else self.change

        def part(contribution: float) -> Record:
            return {"contribution": contribution, "share_of_change": ratio(contribution, overall)}

        yield {"level": "dates", **_amounts(tallied(list(rest.unusual)), rest), **part(rest.carried)}
        for rank, day in enumerate(sorted(rest.unusual, key=lambda day: -abs(rest.contribution(day))), 1):
            verdict = "high" if day.value / day.per > rest.pair[day.side].rate else "low"
            judged = {"rank": rank, "segment": day.label, "verdict": verdict, "p_value": rest.unusual[day]}
            yield {"level": "date", **judged, **_amounts(tallied([day]), rest), **part(rest.contribution(day))}
        judged = {"verdict": direction(rest.change, rest.p_value), "p_value": rest.p_value}
        moved = {"change": rest.change, "relative_change": ratio(rest.change, abs(rest.pair[0].rate))}
        yield {"level": "remainder", **judged, **moved, **_amounts(rest.pair, rest), **part(self.change - rest.carried)}


def judge(periods: Periods, whole: Segment) -> Verdict:
    noise, change = periods.noise, whole.figures["change"]
    if whole.own is None:
        return Verdict(change, None)
    own = whole.own.p_value
    p_value = max(own, _per_date(noise, periods.lengths, change)) if periods.lengths and not periods.is_rate else own
    if not (rest := _remainder(periods.days(), noise, periods.is_rate)):
        return Verdict(change, p_value, is_by_length=own < ALPHA <= p_value)
    if change and rest.carried / change >= CARRIES:
        p_value = min(p_value, max(min(rest.unusual.values()), _by_counting(periods, change)))
    if rest.change * change > 0:
        p_value = min(p_value, max(rest.p_value, _by_counting(periods, change)))
    return Verdict(change, p_value, rest)


def moved_on_dates(noise: Noise, rest: Remainder, pair: Pair, ordinary: Pair, change: float) -> NoiseEvidence | None:
    """The evidence that a segment changed, if the unusual dates carry its change. They would widen its noise and so
    hide that change, and the noise is therefore measured on `ordinary`, its tallies without them."""
    if rest.is_rate:
        if not all(tally.per for tally in ordinary):
            return None
        remaining, scale = ordinary[1].rate - ordinary[0].rate, pair[0].rate
        swings = [noise.of_rate(ordinary, side) for side in SIDES]
        counted = [replace(noise, units=None).of_rate(pair, side) for side in SIDES]
    else:
        quiet = replace(noise, dates=(rest.pair[0].units, rest.pair[1].units))
        factors = [noise.dates[side] / quiet.dates[side] for side in SIDES]
        remaining, scale = ordinary[1].value * factors[1] - ordinary[0].value * factors[0], pair[0].value
        swings = [
            quiet.of_sum(tally.value, tally.value_squares, tally.units, side).times(factors[side])
            for side, tally in enumerate(ordinary)
        ]
        counted = [replace(noise, units=None).of_sum(tally.value, 0, 0, 0) for tally in pair]
    if not change or 1 - remaining / change < CARRIES:
        return None
    tests = (NoiseEvidence.of(change, first + second, scale) for first, second in (swings, counted))
    return min(tests, key=lambda evidence: evidence.strength)


def _remainder(days: Sequence[Day], noise: Noise, is_rate: bool) -> Remainder | None:
    if not (days and (unusual := unusual_days(days, noise))):
        return None
    pair = tallied([day for day in days if day not in unusual])
    if not all(tally.per for tally in pair):
        return None
    quiet = replace(noise, whole=pair, is_share=noise.is_share and is_rate)
    evidence = NoiseEvidence.of(
        pair[1].rate - pair[0].rate, quiet.of_rate(pair, 0) + quiet.of_rate(pair, 1), pair[0].rate
    )
    return Remainder(unusual, pair, evidence.p_value, noise.whole, is_rate)


def _per_date(noise: Noise, lengths: tuple[int, int], change: float) -> float:
    """A sum has moved only if it has also moved per date, and the same way."""
    before, after = (tally.value / length for tally, length in zip(noise.whole, lengths, strict=True))
    first, second = (
        noise.of_sum(tally.value, tally.value_squares, tally.units, side).times(1 / lengths[side])
        for side, tally in enumerate(noise.whole)
    )
    return NoiseEvidence.of(after - before, first + second, before).p_value if (after - before) * change > 0 else 1


def _by_counting(periods: Periods, change: float) -> float:
    """The p-value of the two totals alone. Daily rows never claim a change that their totals would deny."""
    if not periods.noise.counts:
        return 0
    noise = replace(periods.noise, units=None)
    before, after = pair = noise.whole
    if periods.is_rate:
        return NoiseEvidence.of(change, noise.of_rate(pair, 0) + noise.of_rate(pair, 1), before.rate).p_value
    own = NoiseEvidence.of(change, noise.of_sum(before.value + after.value, 0, 0, 0), before.value)
    return max(own.p_value, _per_date(noise, noise.dates, change))


def _amounts(pair: Pair, rest: Remainder) -> Record:
    record: dict[str, float | None] = {}
    for name, tally, whole in zip(("before", "after"), pair, rest.whole, strict=True):
        record |= {name: ratio(tally.value, tally.per), f"dates_{name}": tally.units, f"value_{name}": tally.value}
        record |= {f"share_of_{name}": ratio(tally.value, whole.value)}
        record |= {f"per_{name}": tally.per} if rest.is_rate else {}
    return record
