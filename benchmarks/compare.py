"""How often `compare` names a winner, beside SciPy's exact test, and how its intervals cover.

python -m benchmarks.compare [SAMPLES]
"""

import sys
from collections.abc import Iterator

import numpy as np
from scipy.special import ndtr
from scipy.stats import binomtest

from benchmarks.harness import print_table
from benchmarks.intervals import MEASURES, coverage, plain_scores, population
from mlpaudit.comparison.compare import compare
from mlpaudit.comparison.document import Comparison
from mlpaudit.counts.cells import summed
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.scores.from_columns import from_scores
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import registry
from mlpaudit.pipeline.settings import AuditSettings
from mlpaudit.readers.from_memory import reading_of
from mlpaudit.readers.paired import Paired
from mlpaudit.statistics.paired_scores import paired_score_intervals

EVEN, SKEWED, MANY = [0.5, 0.5], [0.8, 0.17, 0.03], [1.0] * 60
TOGETHER = 0.5
"""The share of rows that are equally hard for all models, which makes their errors go together."""

# What each case is, its classes' shares, each model's recalls, and its rows.
Case = tuple[str, list[float], list[list[float]], int]
EQUAL: list[Case] = [
    ("2 even classes", EVEN, [[0.8, 0.8]] * 2, 100),
    ("2 even classes", EVEN, [[0.8, 0.8]] * 2, 5000),
    ("3 classes, 80/17/3%", SKEWED, [[0.95, 0.7, 0.5]] * 2, 200),
    ("3 classes, 80/17/3%", SKEWED, [[0.95, 0.7, 0.5]] * 2, 2000),
    ("60 classes", MANY, [[0.7] * 60] * 2, 1200),
    ("3 models, 2 classes", EVEN, [[0.8, 0.8]] * 3, 1000),
]
UNEQUAL: list[Case] = [
    ("80% against 88%", EVEN, [[0.8, 0.8], [0.88, 0.88]], 100),
    ("80% against 83%", EVEN, [[0.8, 0.8], [0.83, 0.83]], 1000),
    ("better on rare classes", SKEWED, [[0.95, 0.7, 0.3], [0.95, 0.8, 0.7]], 500),
]


def sample(case: Case, generator: np.random.Generator) -> Paired:
    """Rows from the case's population, as `read_paired` would give them."""
    _, shares, models, rows = case
    true = generator.choice(len(shares), rows, p=np.divide(shares, sum(shares)))
    shared, together = generator.random(rows), generator.random(rows) < TOGETHER
    preds = []
    for recalls in models:
        errors = np.cumsum(population(shares, [0.0] * len(shares)), axis=1)[true]
        wrong = (errors < generator.random((rows, 1)) * errors[:, -1:]).sum(axis=1)
        hardness = np.where(together, shared, generator.random(rows))
        preds.append(np.where(hardness < np.take(recalls, true), true, wrong))
    labels, ones = tuple(map(str, range(len(shares)))), np.ones(rows, dtype=np.int64)
    tallies = (Confusion(labels, *summed(true, pred, ones, len(labels)), rows) for pred in preds)
    readings = tuple(reading_of(Evidence(tally), "sample") for tally in tallies)
    return Paired(labels, true, np.array(preds), ones, ones, readings)


def comparisons(case: Case, samples: int) -> Iterator[tuple[Paired, Comparison]]:
    generator = np.random.default_rng([case[3], len(case[1])])
    for seed in range(samples):
        paired = sample(case, generator)
        settings = AuditSettings(options=Options(classes="declared"), seed=seed)
        yield paired, compare(paired, "abc"[: len(case[2])], settings)


def scipy_names_one(paired: Paired) -> bool:
    a, b = paired.preds[:2] == paired.true
    return bool((a != b).any() and binomtest((b & ~a).sum(), (a != b).sum()).pvalue <= 0.05)


def line(case: Case, samples: int) -> list[object]:
    named, ends = [], []
    for paired, found in comparisons(case, samples):
        gaps = [pair.differences[name] for pair in found.pairs for name in found.headline]
        winner = any(pair.winner for pair in found.pairs)
        named.append([winner, scipy_names_one(paired), any(gap.clear for gap in gaps)])
        ends.append([found.pairs[0].differences[name].interval or (-2, 2) for name in MEASURES])
    a, b = (plain_scores(population(case[1], recalls)) for recalls in case[2][:2])
    shares = [*np.mean(named, axis=0), coverage(np.array(ends), b - a).min()]
    texts = [f"{share:.1%}" for share in shares]
    return [case[0], f"{case[3]:,}", texts[0], texts[1] if len(case[2]) == 2 else "", *texts[2:]]


def scores_line(rows: int, share: float, samples: int) -> list[object]:
    """Two models whose scores are the truth plus normal noise, so that ROC AUC is known."""
    generator, gaps = np.random.default_rng(rows), np.array([1.0, 1.5])
    a, b = ndtr(gaps / np.sqrt(2))
    ends = []
    for seed in range(samples):
        true = (generator.random(rows) < share).astype(int)
        noise = (generator.normal(size=rows) + generator.normal(size=(2, rows))) / np.sqrt(2)
        sides = (from_scores(true, None, ndtr(x)).evidence for x in gaps[:, None] * true + noise)
        found = paired_score_intervals([registry()["roc_auc_macro"]], *sides, Options(), 0.95, seed)
        ends += found.values()
    covered = coverage(np.array(ends), b - a)
    return [f"{share:.0%}", f"{rows:,}", f"{len(ends) / samples:.1%}", f"{covered:.1%}"]


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 1000
    header = ["rows", "names a winner", "SciPy's test", "any clear lead", "lowest coverage"]
    print_table(["equal models", *header], (line(case, count) for case in EQUAL))
    print_table(["unequal models", *header], (line(case, count) for case in UNEQUAL))
    print_table(
        ["positive rows", "rows", "ROC AUC has an interval", "its coverage"],
        (scores_line(rows, share, count) for rows, share in ((100, 0.15), (2000, 0.5))),
    )
    print("Targets: with equal models a winner at most 6% of the time; otherwise SciPy's power.")
