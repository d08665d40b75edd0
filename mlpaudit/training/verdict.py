"""The two or three sentences that open a training audit and say whether to believe its mean."""

from collections.abc import Sequence

from mlpaudit.findings.facts import Facts
from mlpaudit.findings.finding import Finding
from mlpaudit.pipeline.verdict import about_claims, against_baseline, as_classes
from mlpaudit.words import counted, short_percent


def verdict(facts: Facts, findings: Sequence[Finding], runs: int, test_rows: int) -> str:
    """`facts` holds the mean of each measure over the runs, and the sum of their counts."""
    codes = {finding.code for finding in findings}
    are = "is" if test_rows == 1 else "are"
    right = f"{short_percent(facts.accuracy)} of {counted(test_rows, 'test row')} {are} right"
    if runs > 1:
        right = f"On average over {runs} runs, {right}"
    sentences = [
        *about_claims(facts.claims),
        right + against_baseline(facts, "no-better-than-baseline" in codes),
    ]
    if "average-accuracy-inflated" in codes and all(claim.passed for claim in facts.claims):
        sentences.append(
            f"Eq. 14 makes that {short_percent(facts.measures['average_accuracy'].value)}, by "
            f"counting the true negatives of {counted(int(facts.averaged.sum()), 'class')}."
        )
    if missed := facts.labels((facts.counts.support > 0) & (facts.counts.tp == 0)):
        every_run = " in every run" if runs > 1 else ""
        sentences.append(f"Every row of {as_classes(missed)} was missed{every_run}.")
    elif "skew-gap" in codes:
        recall = short_percent(facts.balanced_accuracy.value)
        sentences.append(f"The average class has a recall of only {recall}.")
    if not findings and all(claim.passed for claim in facts.claims):
        sentences.append("Nothing to flag.")
    return " ".join(sentences)
