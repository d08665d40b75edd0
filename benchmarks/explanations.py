"""How often a wrong figure is given a cause, and how often a true mix-up is named.

python -m benchmarks.explanations [MODELS]

It exits 1 if more than 1% of any kind of wrong figure get a cause that is stated as a fact.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean

from benchmarks.harness import print_table
from mlpaudit import ClaimResult
from tests.support.wrong_figures import (
    DIGITS,
    is_stated_as_fact,
    judged_mixups,
    judged_wrong_figures,
)

MOST_FALSE_CAUSES = 0.01
Results = dict[str, dict[int, list[ClaimResult]]]


def by_kind_and_digits(judged: Iterable[tuple[str, int, ClaimResult]]) -> Results:
    found: Results = defaultdict(lambda: defaultdict(list))
    for kind, digits, result in judged:
        found[kind][digits].append(result)
    return found


def false_causes(wrong: Results) -> Iterator[list[str]]:
    for how, results in wrong.items():
        cells = [
            f"{fmean(map(is_stated_as_fact, results[digits])):.2%} / "
            f"{fmean(result.passed for result in results[digits]):.1%}"
            for digits in DIGITS
        ]
        yield [how, f"{sum(map(len, results.values())):,}", *cells]


def named_mixups(mixups: Results) -> Iterator[list[str]]:
    for reason, results in mixups.items():
        cells = []
        for own in (results[digits] for digits in DIGITS):
            named = [
                x
                for x in own
                if x.verdict == "explained" and reason in (m.reason for m in x.matches)
            ]
            shares = (
                count / max(len(own), 1)
                for count in (len(named), sum(map(is_stated_as_fact, named)))
            )
            cells.append(" / ".join(f"{share:.0%}" for share in shares))
        yield [reason, f"{sum(map(len, results.values())):,}", *cells]


def main() -> None:
    models = int(sys.argv[1]) if len(sys.argv) > 1 else 600
    digits = [f"{count} digits" for count in DIGITS]
    wrong = by_kind_and_digits(judged_wrong_figures(models, 20))
    print("Wrong figures: a cause is stated as a fact / the figure passes")
    print_table(["wrong by", "figures", *digits], false_causes(wrong))
    print("True mix-ups: named / and stated as a fact")
    mixups = by_kind_and_digits(judged_mixups(models // 2))
    print_table(["mix-up", "figures", *digits], named_mixups(mixups))
    groups = (results for by_digits in wrong.values() for results in by_digits.values())
    sys.exit(any(fmean(map(is_stated_as_fact, x)) > MOST_FALSE_CAUSES for x in groups))


if __name__ == "__main__":
    main()
