"""What a reader of a comparison should know before its tables."""

from collections.abc import Iterator
from typing import NamedTuple

from mlpaudit.comparison.document import Comparison, Pair
from mlpaudit.render.outcome import why_not_passed
from mlpaudit.words import listed, percent, quoted


class ComparisonBanner(NamedTuple):
    tone: str
    answer: str
    points: list[tuple[str, str]]


def ending(comparison: Comparison) -> str:
    return why_not_passed([gate for pair in comparison.pairs for gate in pair.gates])


def banner(comparison: Comparison) -> ComparisonBanner:
    pair = _leading_pair(comparison)
    tone, answer, step = _advice(comparison, pair)
    points = [*(_largest_changes(pair) if pair else ()), ("What to do", step)]
    if reason := ending(comparison):
        tone, answer = comparison.outcome, comparison.outcome.capitalize()
        points.append(("Requirements", f"{reason} Each is on the change, not on the score."))
    return ComparisonBanner(tone, answer, points)


def _leading_pair(comparison: Comparison) -> Pair | None:
    """The only pair, or else the first model against the most accurate, as in the headline."""
    if len(comparison.pairs) == 1:
        return comparison.pairs[0]
    best = max(comparison.models, key=lambda model: model.measures["accuracy"].value or 0)
    return next((pair for pair in comparison.pairs if pair.b == best.name), None)


def _advice(comparison: Comparison, pair: Pair | None) -> tuple[str, str, str]:
    """The tone, the answer in a few words, and what to do."""
    answer = "A clear winner" if comparison.winner else "No clear winner"
    if comparison.findings:
        return "warning", "Read this with care", comparison.findings[-1].advice
    if pair and pair.worse_classes and comparison.winner != pair.a:
        step = f"Decide whether the loss on {listed(pair.worse_classes, 3)} is acceptable."
        return "warning", "A trade-off", step
    if comparison.winner:
        return "passed", answer, "Prefer the winner, if these rows are like those it will meet."
    return "undecided", answer, "Choose on other grounds, or test on more rows."


def _largest_changes(pair: Pair) -> Iterator[tuple[str, str]]:
    recalls = {x.label: x.recall for x in pair.classes} | {x.label: x.recall for x in pair.recalls}
    for title, verb, labels in (
        ("Largest loss", "falls", pair.worse_classes),
        ("Largest gain", "rises", pair.better_classes),
    ):
        for label in labels[:1]:
            before, after = map(percent, recalls[label])
            yield (
                title,
                f"The share of {quoted(label)} that is found {verb} from {before} to {after}.",
            )
