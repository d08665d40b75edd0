"""The answer to "can I believe this score?", in two or three sentences."""

from collections.abc import Sequence

from mlpaudit.claims.explain import ClaimResult
from mlpaudit.findings.facts import Facts
from mlpaudit.findings.finding import Finding
from mlpaudit.words import LONGEST_QUOTE, amount, counted, joined, listed, quoted, short_percent

CLOSE_TO_BASELINE = 0.10
"""With a smaller lead in accuracy, the verdict says "but" before the baseline's score."""
ERRORS_LEFT = 1 / 3
"""A model with under this share of the baseline's errors is never close to it: 99% against 95%."""
MOST_NAMED = 3


def verdict(facts: Facts, findings: Sequence[Finding]) -> str:
    codes = {finding.code for finding in findings}
    sentences = [*_opening(facts, "no-better-than-baseline" in codes), missed_rows(facts)]
    if "skew-gap" in codes and not sentences[-1]:
        recall = short_percent(facts.balanced_accuracy.value)
        sentences.append(f"The average class has a recall of only {recall}.")
    if not findings and all(claim.passed for claim in facts.claims):
        sentences.append("Nothing to flag.")
    return " ".join(filter(None, sentences))


def missed_rows(facts: Facts) -> str:
    """`All 50 carcinoma and sarcoma rows were missed.`, or "" if no class has a recall of 0."""
    counts = facts.counts
    which = (counts.support > 0) & (counts.tp == 0)
    classes = facts.labels(which)
    if not classes:
        return ""
    rows = counts.support[which].sum()
    if facts.row != "row" or rows == 1:
        return f"Every row of {as_classes(classes)} was missed."
    if len(classes) <= MOST_NAMED and all(x.isalpha() and len(x) < LONGEST_QUOTE for x in classes):
        return f"All {amount(rows)} {joined(classes)} rows were missed."
    return f"All {amount(rows)} rows of {as_classes(classes)} were missed."


def as_classes(classes: Sequence[str]) -> str:
    if len(classes) > MOST_NAMED:
        return counted(len(classes), "class")
    return f"{'classes' if classes[1:] else 'class'} {listed(classes)}"


def about_claims(claims: Sequence[ClaimResult]) -> list[str]:
    """A sentence or two on all the claims, or none where there are none."""
    failed = [claim for claim in claims if not claim.passed]
    if len(claims) <= 1:
        return [_about(claim) for claim in claims]
    if not failed:
        return ["Both claims hold." if len(claims) == 2 else f"All {len(claims)} claims hold."]
    passed = len(claims) - len(failed)
    return [f"Of {len(claims)} claims, {passed or 'none'} passed.", _about(failed[0])]


def _opening(facts: Facts, no_better: bool) -> list[str]:
    claims, ending = facts.claims, against_baseline(facts, no_better)
    if [(claim.measure, claim.verdict) for claim in claims] == [("accuracy", "reproduced")]:
        return [claims[0].summary + ending]
    return [*about_claims(claims), _share_right(facts) + ending]


def _about(claim: ClaimResult) -> str:
    if claim.verdict == "reproduced":
        return f"{claim.summary} as {claim.name}."
    return f"{claim.summary}{', perhaps by chance' if claim.coincidence_likely else ''}."


def _share_right(facts: Facts) -> str:
    tally = facts.reading.evidence.tally
    rows, by_weight = counted(tally.rows, "row"), " by weight" if tally.weighted else ""
    are, have = ("is", "has") if tally.rows == 1 else ("are", "have")
    if facts.accuracy is None:
        share = short_percent(facts.measures["subset_accuracy"].value)
        return f"{share} of {rows} {have} every label right{by_weight}"
    return f"{short_percent(facts.accuracy)} of {rows} {are} right{by_weight}"


def against_baseline(facts: Facts, no_better: bool) -> str:
    """The clause that ends a sentence about accuracy by comparing it with the majority baseline."""
    if facts.baseline is None or facts.accuracy is None:
        return "."
    majority = facts.baseline.measures["accuracy"].value or 0
    answering, score = f"always answering {quoted(facts.baseline.label)}", short_percent(majority)
    is_close = facts.accuracy - majority < CLOSE_TO_BASELINE
    if no_better or (is_close and 1 - facts.accuracy >= ERRORS_LEFT * (1 - majority)):
        return f", but {answering} scores {score}."
    return f", against {score} for {answering}."
