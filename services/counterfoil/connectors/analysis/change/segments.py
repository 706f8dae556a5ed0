"""Each segment's part in the change. The parts of one dimension add up to the whole exactly."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from counterfoil.connectors.analysis.analysis import Record, ratio
from counterfoil.connectors.analysis.change.noise import FEWEST_EXPECTED, Noise, NoiseEvidence, Pair, Variance

SIDES = 0, 1


@dataclass(frozen=True)
class Segment:
    label: str
    figures: Record
    own: NoiseEvidence | None
    """That its own sum or rate changed. None if that cannot be tested."""
    apart: NoiseEvidence | None
    """That it changed differently from the other segments."""
    mix: NoiseEvidence | None
    """That the change in its share moved the overall rate."""
    unevenness: float
    """Its part of the squared change that the segments do not share. It ranks dimensions when noise is unknown."""


@dataclass(frozen=True)
class Level:
    """A rate in one period, times its segment's mean share."""

    value: float = 0
    variance: Variance = field(default_factory=Variance)

    def __add__(self, other: "Level") -> "Level":
        return Level(self.value + other.value, self.variance + other.variance)

    def __sub__(self, other: "Level") -> "Level":
        return Level(self.value - other.value, self.variance - other.variance)


def sum_figures(pair: Pair) -> Record:
    before, after = (tally.value for tally in pair)
    change = {"change": after - before, "relative_change": ratio(after - before, abs(before))}
    return {"before": before, "after": after, **change, "contribution": after - before}


def of_sums(tallies: Mapping[str, Pair], noise: Noise) -> Iterator[Segment]:
    variances = {
        label: [noise.of_sum(tally.value, tally.value_squares, tally.units, side) for side, tally in enumerate(pair)]
        for label, pair in tallies.items()
    }
    of_all = [sum((pair[side] for pair in variances.values()), Variance()) for side in SIDES]
    start, end = (tally.value for tally in noise.whole)
    # Shares and growth mean nothing among gains and losses, so there a segment is judged by its own change.
    has_shares = start > 0 and all(tally.value >= 0 for pair in tallies.values() for tally in pair)
    growth = end / start if has_shares else 1
    for label, (before, after) in tallies.items():
        first, second = variances[label]
        size = abs(before.value) + abs(after.value)
        share = size / (start + end) if has_shares else 0
        excess = after.value - growth * before.value
        of_rest = (of_all[0] - first).times(growth) + (of_all[1] - second)
        of_excess = (first.times(growth) + second).times(1 - share) + of_rest.times(share)
        can_test = size >= 2 * FEWEST_EXPECTED if noise.counts else noise.is_known
        own = NoiseEvidence.of(after.value - before.value, first + second, size) if can_test else None
        apart = NoiseEvidence.of(excess, of_excess, size) if can_test and len(tallies) > 1 else None
        yield Segment(label, sum_figures((before, after)), own, apart, None, excess**2 / size if size else 0)


def rate_figures(pair: Pair, whole: Pair) -> Record:
    """Kitagawa's split. Mix is measured from the overall rate: a growing segment pulls it down only if below it."""
    before, after = (ratio(tally.value, tally.per) for tally in pair)
    first, second = (tally.per / total.per for tally, total in zip(pair, whole, strict=True))
    change = None if before is None or after is None else after - before
    contribution = pair[1].value / whole[1].per - pair[0].value / whole[0].per - (second - first) * _mean_rate(whole)
    rate_effect = (first + second) / 2 * (change or 0)
    mix_effect = contribution - rate_effect
    return {
        "before": before,
        "after": after,
        "change": change,
        "relative_change": ratio(change, abs(before)) if before and change is not None else None,
        "contribution": contribution,
        "rate_effect": rate_effect,
        "mix_effect": mix_effect if abs(mix_effect) > 1e-13 * abs(_mean_rate(whole)) else 0.0,
        "share_before": first,
        "share_after": second,
        "per_before": pair[0].per,
        "per_after": pair[1].per,
    }


def of_rates(tallies: Mapping[str, Pair], noise: Noise) -> Iterator[Segment]:
    figures = {label: rate_figures(pair, noise.whole) for label, pair in tallies.items()}
    weights = {label: (each["share_before"] + each["share_after"]) / 2 for label, each in figures.items()}
    variances = {
        label: sum((noise.of_rate(pair, side) for side in SIDES if pair[side].per), Variance())
        for label, pair in tallies.items()
    }
    in_both = [label for label, each in figures.items() if each["change"] is not None]
    weight = sum(weights[label] for label in in_both)
    within = sum(each["rate_effect"] for each in figures.values())
    of_within = sum((variances[label].times(weights[label]) for label in in_both), Variance())
    of_sizes = sum((_of_size(pair, noise) for pair in tallies.values()), Variance())
    scale = _mean_rate(noise.whole)
    levels = {label: [_level(tallies[label], side, weights[label], noise) for side in SIDES] for label in in_both}
    of_all = [sum((pair[side] for pair in levels.values()), Level()) for side in SIDES]

    for label, pair in tallies.items():
        each, share, variance = figures[label], weights[label], variances[label]
        own = apart = mix = None
        if noise.can_test_rate(pair):
            own = NoiseEvidence.of(each["change"], variance, scale)
            if len(in_both) > 1:
                rest = (within - each["rate_effect"]) / (weight - share)
                of_rest = (of_within - variance.times(share)).times(1 / (weight - share))
                apart = NoiseEvidence.of(each["change"] - rest, variance + of_rest, scale)
                # The others' change is shared by a segment that moved by as much, or by the same proportion.
                in_proportion = _out_of_proportion(levels[label], of_all, share * scale) or apart
                apart = min(apart, in_proportion, key=lambda evidence: evidence.strength)
        if noise.is_known and share and len(tallies) > 1:
            of_size = _of_size(pair, noise)
            of_shift = of_size.times(1 - share) + (of_sizes - of_size).times(share)
            shift = NoiseEvidence.of(each["share_after"] - each["share_before"], of_shift, 1)
            of_level = variance.times(1 / sum(tally.per > 0 for tally in pair))
            level = NoiseEvidence.of(_mean_rate(pair) - scale, of_level, scale)
            # Mix needs both: a share that moved, and a rate unlike the overall one.
            mix = min(shift, level, key=lambda evidence: evidence.strength)
        excess = each["contribution"] - (share * within / weight if label in in_both else 0)
        yield Segment(label, each, own, apart, mix, excess**2 / share if share else 0)


def _level(pair: Pair, side: int, weight: float, noise: Noise) -> Level:
    return Level(pair[side].rate * weight, noise.of_rate(pair, side).times(weight))


def _out_of_proportion(own: Sequence[Level], of_all: Sequence[Level], scale: float) -> NoiseEvidence | None:
    before, after = own
    start, end = (total - part for total, part in zip(of_all, own, strict=True))
    if min(before.value, start.value, end.value) <= 0:
        return None
    growth = end.value / start.value
    of_rest = (start.variance.times(growth) + end.variance).times(before.value / start.value)
    return NoiseEvidence.of(
        after.value - growth * before.value, before.variance.times(growth) + after.variance + of_rest, scale
    )


def _mean_rate(pair: Pair) -> float:
    rates = [tally.rate for tally in pair if tally.per]
    return sum(rates) / len(rates)


def _of_size(pair: Pair, noise: Noise) -> Variance:
    """Gives the variance of a segment's denominators in both periods, as shares of the whole."""
    parts = (
        noise.of_sum(tally.per, tally.per_squares, tally.units, side).times(1 / noise.whole[side].per)
        for side, tally in enumerate(pair)
    )
    return sum(parts, Variance())
