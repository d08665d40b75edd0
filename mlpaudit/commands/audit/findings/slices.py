"""Measure the slices of the --by columns, and flag those that are significantly worse."""

from collections.abc import Collection, Iterator, Sequence

from msgspec import field, structs

from mlpaudit.commands.audit.findings.finding import Finding
from mlpaudit.commands.audit.findings.headline import SIGNIFICANCE
from mlpaudit.counts.evidence import Evidence, Slice
from mlpaudit.measures.evaluate import Score, positive_class
from mlpaudit.measures.names import resolve
from mlpaudit.measures.registry import registry
from mlpaudit.results import Record
from mlpaudit.statistics.batches import Batch, in_batches
from mlpaudit.statistics.estimates import Estimator
from mlpaudit.statistics.groups import why_untestable
from mlpaudit.statistics.slices import SliceGap, slice_gaps
from mlpaudit.words import amount, chance, counted, percent, quoted

WEAK_ERROR_RATIO = 1.25
"""A weak slice's rate of an error is at least this many times that of the other rows."""
STANDS_OUT = 1.5
"""A finding names one class's gap before the gap in accuracy if it is this many times as large."""
MOST_COMPARED = 2


class Weakness(Record, frozen=True, kw_only=True):
    """A measure on which a slice is worse than the other rows, beyond chance."""

    measure: str
    """Named as in a gate: `accuracy`, `recall[cat]` or, for false alarms, `fpr[cat]`."""
    label: str | None = None
    errors: int
    rows: int
    """The slice's rows that the measure is over."""
    value: float
    elsewhere: float
    """The measure on the other rows, if they had the slice's mix of classes."""
    p_value: float
    """One-sided, with Bonferroni's correction for the tests of all slices of all columns."""

    @property
    def gap(self) -> float:
        return abs(self.value - self.elsewhere)


class SliceResult(Record, frozen=True, kw_only=True):
    column: str
    value: str
    rows: int
    measures: dict[str, Score]
    balanced_accuracy: Score
    """Macro recall over the classes that have true rows in the slice."""
    p_value: float | None
    """The least corrected p-value of its tests against the other rows.

    None with weights, or with too few groups.
    """
    weak: bool = False
    weaknesses: tuple[Weakness, ...] = ()
    """The largest gap first."""
    compared: dict[str, Score] = field(default_factory=dict)
    """The measures of single classes on which the column's slices are weakest, by name."""

    @property
    def share_right(self) -> Score:
        """Accuracy, or subset accuracy for multilabel rows."""
        return self.measures["accuracy" if "accuracy" in self.measures else "subset_accuracy"]


def measure_slices(
    whole: Evidence, slices: Sequence[Slice], estimator: Estimator, skipped: Collection[str] = ()
) -> tuple[SliceResult, ...]:
    """Column by column, and worst first within each. `skipped` are labels that are no class."""
    slices = [part for part in slices if part.evidence.tally.rows]
    parts = [part.evidence for part in slices]
    measured = in_batches(parts, estimator.options, lambda batch: _measured(batch, estimator))
    results = [
        SliceResult(
            column=part.column,
            value=part.value,
            rows=part.evidence.tally.rows,
            measures=measures,
            balanced_accuracy=balanced,
            p_value=None,
        )
        for part, (measures, balanced) in zip(slices, measured, strict=True)
    ]
    if slices and not whole.tally.weighted and not why_untestable(whole.groups):
        positive = positive_class(whole, estimator.options)
        gaps, tests = slice_gaps(whole, parts, positive, skipped)
        results = [_tested(*pair, tests) for pair in zip(results, gaps, strict=True)]
    ordered: list[SliceResult] = []
    for column in dict.fromkeys(part.column for part in slices):
        pairs = [pair for pair in zip(results, parts, strict=True) if pair[0].column == column]
        pairs.sort(key=lambda pair: _worst_first(pair[0]))
        named = (x.measure for result, _ in pairs for x in result.weaknesses if x.label)
        names = list(dict.fromkeys(named))[:MOST_COMPARED]
        scores = {name: _compared(name, [part for _, part in pairs], estimator) for name in names}
        ordered += (
            structs.replace(result, compared={name: scores[name][place] for name in names})
            for place, (result, _) in enumerate(pairs)
        )
    return tuple(ordered)


def weak_slices(slices: Sequence[SliceResult], runs: int = 1) -> Iterator[Finding]:
    """With several `runs` of training, the slices hold the test rows of them all."""
    for column in dict.fromkeys(part.column for part in slices if part.weak):
        worst, *others = (part for part in slices if part.column == column and part.weak)
        weakness, where = worst.weaknesses[0], f"Over {runs} runs, where" if runs > 1 else "Where"
        place = f"{where} {quoted(column)} is {quoted(worst.value)}"
        more = f" It is the worst of {len(others) + 1:,} weak slices." if others else ""
        yield Finding(
            code="weak-slice",
            severity="warning",
            classes=(weakness.label,) if weakness.label else (),
            message=f"{place}, {_against_the_rest(weakness)}.{more}",
            advice="Report this slice apart, and look at how its rows differ. Its mix of classes "
            "does not explain the gap."
            if "accuracy" in worst.measures or weakness.label
            else "Report this slice apart, and see whether its mix of labels explains the gap.",
            headline=f"{place}, {_what_goes_wrong(weakness)}.",
            column=column,
            value=worst.value,
            measure=weakness.measure,
        )


def _what_goes_wrong(weakness: Weakness) -> str:
    some = "all" if weakness.errors == weakness.rows > 1 else f"{amount(weakness.errors)} of"
    if weakness.label is None:
        return f"the model gets {some} {counted(weakness.rows, 'row')} wrong"
    label = quoted(weakness.label)
    if weakness.measure.startswith("recall"):
        return f"the model misses {some} {counted(weakness.rows, 'row')} of class {label}"
    return f"the model takes {some} {counted(weakness.rows, 'other row')} for class {label}"


def _against_the_rest(weakness: Weakness) -> str:
    family = weakness.measure.partition("[")[0]
    name = "the rate of false alarms" if family == "fpr" else family.replace("_", " ")
    name += f" for {quoted(weakness.label)}" if weakness.label else ""
    alike = " for the same mix of classes" if family == "accuracy" else ""
    return (
        f"{name} is {percent(weakness.value)} on {counted(weakness.rows, 'row')}, against "
        f"{percent(weakness.elsewhere)} elsewhere{alike} ({chance(weakness.p_value)})"
    )


def _measured(batch: Batch, estimator: Estimator) -> Iterator[tuple[dict[str, Score], Score]]:
    """Each slice's measures and its balanced accuracy. Only the share right has an interval."""
    name = "accuracy" if batch.parts[0].confusion else "subset_accuracy"
    each = batch.all_scores()
    for measures, score in zip(each, batch.proportions(registry()[name], estimator), strict=True):
        measures[name] = score
    return zip(each, batch.scores(resolve("balanced_accuracy")), strict=True)


def _tested(result: SliceResult, gaps: Sequence[SliceGap], tests: int) -> SliceResult:
    share_right = "accuracy" if "accuracy" in result.measures else "subset_accuracy"

    def weakness(gap: SliceGap) -> Weakness:
        rates = gap.errors / gap.rows, gap.elsewhere
        value, elsewhere = rates if gap.family == "fpr" else (1 - rate for rate in rates)
        return Weakness(
            measure=f"{gap.family}[{gap.label}]" if gap.label else share_right,
            label=gap.label,
            errors=gap.errors,
            rows=gap.rows,
            value=value,
            elsewhere=elsewhere,
            p_value=gap.p_value * tests,
        )

    weak = [
        weakness(gap)
        for gap in sorted(gaps, key=lambda gap: -gap.excess * (1 if gap.label else STANDS_OUT))
        if is_weak(gap, tests)
    ]
    p_value = min([1.0, *(gap.p_value * tests for gap in gaps)])
    return structs.replace(result, p_value=p_value, weak=bool(weak), weaknesses=tuple(weak))


def is_weak(gap: SliceGap, tests: int) -> bool:
    """Whether a gap is both beyond chance, among so many tests, and large."""
    is_large = round(gap.errors - WEAK_ERROR_RATIO * gap.elsewhere * gap.rows, 9) >= 0
    return is_large and gap.p_value * tests <= SIGNIFICANCE


def _compared(name: str, parts: Sequence[Evidence], estimator: Estimator) -> list[Score]:
    """Each slice's value of a measure such as `recall[cat]`, with its interval."""
    family, _, label = name.removesuffix("]").partition("[")
    return in_batches(
        [part.with_label(label) for part in parts],
        structs.replace(estimator.options, positive=label),
        lambda batch: batch.proportions(registry()[family], estimator),
    )


def _worst_first(part: SliceResult) -> tuple[float, float]:
    """Weak slices by their gap, then the others by accuracy. One whose rows weigh 0 comes last."""
    gap = part.weaknesses[0].gap if part.weak else 0
    return -gap, 2 if part.share_right.value is None else part.share_right.value
