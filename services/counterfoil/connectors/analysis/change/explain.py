"""Judge the change, rank its dimensions, and lay all of it out as one table."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from itertools import combinations

from counterfoil.connectors.analysis.analysis import Analysis, Record, left_out, ratio
from counterfoil.connectors.analysis.change.noise import Noise, NoiseEvidence, Pair, Tally
from counterfoil.connectors.analysis.change.periods import PeriodChange, Periods
from counterfoil.connectors.analysis.change.segments import Segment, of_rates, of_sums, rate_figures, sum_figures
from counterfoil.connectors.analysis.change.verdict import (
    ALPHA,
    UNKNOWN,
    WITHIN_NOISE,
    Verdict,
    direction,
    judge,
    moved_on_dates,
)
from counterfoil.connectors.analysis.table import AnalysisTable
from counterfoil.errors import Invalid
from counterfoil.wording import counted

MOST_SEGMENTS = 5_000
SEGMENTS_LISTED = 8
MOST_CROSSED = 3
MOSTLY = 0.8
ALIKE = 0.05
OTHERS = "(others)"


@dataclass(frozen=True)
class Dimension:
    columns: tuple[str, ...]
    tallies: Mapping[str, Pair]
    segments: Sequence[Segment]
    rivals: int
    """How many dimensions were searched. With its segments, that many chances of a false alarm are allowed for."""

    @property
    def name(self) -> str:
        return " × ".join(self.columns)

    def adjusted(self, evidence: NoiseEvidence | None) -> float | None:
        tests = len(self.segments) * (2 if "mix_effect" in self.segments[0].figures else 1) * self.rivals
        return min(1.0, evidence.p_value * tests) if evidence else None

    def is_real(self, evidence: NoiseEvidence | None) -> bool:
        return (p_value := self.adjusted(evidence)) is not None and p_value < ALPHA

    @property
    def evidence(self) -> NoiseEvidence | None:
        tested = [each for segment in self.segments for each in (segment.apart, segment.mix) if each]
        return max(tested, key=lambda each: each.strength, default=None)

    @property
    def unevenness(self) -> float:
        return sum(segment.unevenness for segment in self.segments)

    @property
    def strength(self) -> tuple[float, ...]:
        unevenness = self.unevenness / max(len(self.segments) - 1, 1)
        if evidence := self.evidence:
            return self.is_real(evidence), -evidence.p_value * len(self.segments), evidence.score, unevenness
        return -1, 0, 0, unevenness


def explain(table: AnalysisTable, change: PeriodChange) -> Analysis:
    names = list(dict.fromkeys(map(table.name, change.dimensions)))
    if table.name(change.period) in names:
        raise Invalid("invalid_dimension", f"{change.period} is the period; leave it out of `dimensions`")
    periods = Periods(table, change)
    noise = periods.noise
    names = [name for name in names if name != periods.date_column]

    def split(*columns: str) -> Dimension:
        tallies = periods.tallies(columns)
        if len(columns) == 1 and len(tallies) > MOST_SEGMENTS:
            raise Invalid("too_many_groups", f"{columns[0]} has over {MOST_SEGMENTS:,} values; put them in buckets")
        return Dimension(columns, tallies, list((of_rates if change.per else of_sums)(tallies, noise)), len(names))

    ranked = _ranked(names, split)
    (whole,) = split().segments
    verdict = judge(periods, whole)
    # A share of what may be nothing would only mislead.
    overall = 0 if verdict.word == WITHIN_NOISE else whole.figures["change"]
    records = [_total(whole, verdict), *(_dimension(each, rank, overall) for rank, each in enumerate(ranked, 1))]
    records += [
        {**record, "share_of_change": ratio(record["contribution"], overall)}
        for rank, dimension in enumerate(ranked, 1)
        for record in _segments(dimension, rank, noise, _on_dates(dimension, periods, verdict))
    ]
    # A long result is shown from its start, so the dates follow the total.
    records[1:1] = verdict.records()
    notes = [*_notes(change, periods, verdict), *left_out(periods.left_out)]
    return Analysis.of(_status(verdict, ranked), notes, records)


def _ranked(names: Sequence[str], split: Callable[..., Dimension]) -> list[Dimension]:
    ranked = sorted(map(split, names), key=lambda dimension: dimension.strength, reverse=True)
    crosses, too_fine = [], set[str]()
    for first, second in combinations([each for each in ranked if each.is_real(each.evidence)][:MOST_CROSSED], 2):
        cross = split(*first.columns, *second.columns)
        coarse, fine = sorted((first, second), key=lambda dimension: len(dimension.segments))
        if len(cross.segments) > len(fine.segments):
            crosses.append(cross)
        elif coarse.unevenness >= MOSTLY * fine.unevenness:
            # Stores lie within regions. If a region's stores moved together, the region is the finding.
            too_fine.update(fine.columns)
            place = min(ranked.index(coarse), ranked.index(fine))
            ranked.insert(place, ranked.pop(ranked.index(coarse)))
    # A cause in one cell, such as one plan in one region, shows in both dimensions and better still in their cross.
    better = [cross for cross in crosses if too_fine.isdisjoint(cross.columns) and _is_sharper(cross, ranked[0])]
    return [max(better, key=lambda cross: cross.strength), *ranked] if better else ranked


def _is_sharper(cross: Dimension, first: Dimension) -> bool:
    """A cell is noisier than a whole segment, so it can hold all of that segment's change on weaker evidence."""
    cell, segment = (max(segment.unevenness for segment in each.segments) for each in (cross, first))
    return cross.strength > first.strength or (cross.is_real(cross.evidence) and cell > segment)


def _status(verdict: Verdict, ranked: Sequence[Dimension]) -> str:
    word, rest = verdict.word, verdict.remainder
    if word == UNKNOWN:
        return f"{UNKNOWN}: the parts are exact, but whether the change is more than chance cannot be told"
    cause = next((first.name for first in ranked[:1] if first.is_real(first.evidence)), None)
    found = []
    if rest:
        dates, without = counted(len(rest.unusual), "unusual date"), direction(rest.change, rest.p_value)
        found.append(f"{'carried by' if verdict.dates_carry_it else 'with'} {dates} (the remainder: {without})")
    if word == WITHIN_NOISE:
        found += [f"segments of {cause} moved apart"] if cause else []
        reason = "the periods' lengths account for" if verdict.is_by_length else "chance alone could give"
        return (
            f"{word} overall, but {', and '.join(found)}"
            if found
            else f"{word}: {reason} this change, so name no cause"
        )
    found += [f"best explained by {cause}"] if cause else []
    unexplained = (
        ", but none of these dimensions explains it" if ranked and not (cause or verdict.dates_carry_it) else ""
    )
    return "; ".join([f"{word} beyond noise{unexplained}", *found])


def _total(whole: Segment, verdict: Verdict) -> Record:
    """The total has no mix and rate effects, which exist only for a dimension."""
    names = "before", "after", "change", "relative_change", "per_before", "per_after"
    record = {"level": "total", "rank": None, "dimension": None, "segment": None, "verdict": verdict.word}
    figures = {name: whole.figures[name] for name in names if name in whole.figures}
    return {**record, "p_value": verdict.p_value, **figures}


def _dimension(dimension: Dimension, rank: int, overall: float) -> Record:
    segments = dimension.segments
    causes = ["uneven"] if any(dimension.is_real(segment.apart) for segment in segments) else []
    causes += ["mix shifted"] if any(dimension.is_real(segment.mix) for segment in segments) else []
    verdict = ", ".join(causes) or ("does not explain" if dimension.evidence else UNKNOWN)
    effects = [name for name in ("rate_effect", "mix_effect") if name in segments[0].figures]
    record = {"level": "dimension", "rank": rank, "dimension": dimension.name, "verdict": verdict}
    sums = {name: sum(segment.figures[name] for segment in segments) for name in effects}
    shares = {"mix_share_of_change": ratio(sums["mix_effect"], overall)} if sums else {}
    return {**record, "p_value": dimension.adjusted(dimension.evidence), **sums, **shares}


def _on_dates(dimension: Dimension, periods: Periods, verdict: Verdict) -> dict[str, NoiseEvidence]:
    """The segments, by label, whose change is real but is hidden by the unusual dates that carry it."""
    if not (verdict.dates_carry_it and (rest := verdict.remainder)):
        return {}
    ordinary, found = periods.tallies(dimension.columns, without=rest.unusual), {}
    for segment in (each for each in dimension.segments if each.own and not dimension.is_real(each.own)):
        pairs = dimension.tallies[segment.label], ordinary.get(segment.label, (Tally(), Tally()))
        evidence = moved_on_dates(periods.noise, rest, *pairs, segment.figures["change"])
        if evidence and dimension.is_real(evidence):
            found[segment.label] = evidence
    return found


def _segments(dimension: Dimension, rank: int, noise: Noise, on_dates: Mapping[str, NoiseEvidence]) -> Iterator[Record]:
    """Those with a real change come first, however small, and then the largest."""
    record = {"level": "segment", "rank": rank, "dimension": dimension.name}
    ordered = sorted(
        (replace(each, own=on_dates.get(each.label, each.own)) for each in dimension.segments),
        key=lambda each: (not any(map(dimension.is_real, (each.own, each.mix))), -abs(each.figures["contribution"])),
    )
    listed = ordered if len(ordered) <= SEGMENTS_LISTED + 1 else ordered[:SEGMENTS_LISTED]
    for segment in listed:
        verdict = _moved(segment, dimension.is_real(segment.own))
        verdict += " with the unusual dates" if segment.label in on_dates else ""
        if dimension.is_real(segment.mix):
            share = "share rose" if segment.figures["share_after"] > segment.figures["share_before"] else "share fell"
            verdict = f"{verdict}, {share}" if dimension.is_real(segment.own) else share
        elif verdict in ("rose", "fell") and segment.apart and segment.apart.p_value >= ALIKE:
            # Without the correction: too little evidence of a difference is no evidence of likeness.
            verdict = f"{verdict}, like the rest"
        p_values = [p_value for p_value in map(dimension.adjusted, (segment.own, segment.mix)) if p_value is not None]
        judged = {"segment": segment.label, "verdict": verdict, "p_value": min(p_values, default=None)}
        yield {**record, **judged, **segment.figures}
    if rest := ordered[len(listed) :]:
        yield {**record, "segment": OTHERS, **_together(rest, dimension, noise)}


def _together(segments: Sequence[Segment], dimension: Dimension, noise: Noise) -> Record:
    sides = zip(*(dimension.tallies[segment.label] for segment in segments), strict=True)
    before, after = (Tally(*map(sum, zip(*map(astuple, side), strict=True))) for side in sides)
    if "mix_effect" not in segments[0].figures:
        return sum_figures((before, after))
    effects = {name: sum(segment.figures[name] for segment in segments) for name in ("rate_effect", "mix_effect")}
    return {**rate_figures((before, after), noise.whole), **effects}


def _moved(segment: Segment, is_real: bool) -> str:
    if is_real:
        return "rose" if segment.figures["change"] > 0 else "fell"
    return WITHIN_NOISE if segment.own else UNKNOWN


def _notes(change: PeriodChange, periods: Periods, verdict: Verdict) -> Iterator[str]:
    noise = periods.noise
    yield "Rows: the total, the dimensions by rank, then their segments, whose contributions add up to the change."
    if verdict.remainder:
        yield (
            "After the total: level=dates is all the unusual dates together, level=date each of them (named in "
            "`segment`), and level=remainder the periods without them. There before and after are "
            f"{'rates' if change.per else 'means per date'}, value_* are sums, and share_of_after is their part of the "
            "later period's sum."
        )
    if change.per:
        yield "contribution = rate_effect (its own rate moved) + mix_effect (its share of the denominator moved)."
        yield (
            "mix_effect = change in share × (its rate − the overall rate). When one share grows the others shrink and "
            "take a part of that effect, so for a shift in mix cite the dimension's mix_share_of_change."
        )
    if noise.units == "dates":
        yield "Noise was measured from date to date within each period."
    elif noise.units == "rows":
        yield "Noise was measured from row to row, taking each row as one independent record."
    elif noise.counts:
        yield (
            "Noise is that of independent cases. Totals cannot show whether a few dates carry the change, or whether "
            "days swing more than that: before you name a cause, run this again with a date column and a row a day."
        )
    else:
        yield "To judge noise in amounts, keep a date column with a row a day and segment, or give one row a record."
    if not change.per and periods.lengths and len(set(periods.lengths)) > 1:
        yield "The periods have {} and {} dates, which alone moves a sum. The verdict allows for that.".format(
            *periods.lengths
        )
    yield "p-values below the total allow for every segment searched. This shows where the change is, not why."
