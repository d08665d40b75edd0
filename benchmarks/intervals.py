"""How often the 95% intervals cover the truth, and how wide they are beside the bootstrap's.

python -m benchmarks.intervals [SAMPLES]
"""

import sys
from collections.abc import Iterator
from itertools import product

import numpy as np

from benchmarks.harness import best_seconds, print_table
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.measures.options import Options
from mlpaudit.statistics.intervals import intervals
from tests.support.simulated_counts import (
    MEASURES,
    MODELS,
    coverage,
    ours,
    plain_scores,
    population,
    sampled,
)

ROWS = (45, 150, 500, 2000)
RESAMPLES = 1000

MANY_CLASSES = ((60, 300), (100, 2000), (1000, 10_000))


def bootstrap(matrix: Array, generator: np.random.Generator) -> Array:
    resampled = generator.multinomial(matrix.sum(), matrix.ravel() / matrix.sum(), RESAMPLES)
    scores = plain_scores(resampled.reshape(-1, *matrix.shape).astype(float))
    return np.quantile(scores, [0.025, 0.975], axis=0).T


def width(ends: Array) -> Array:
    return np.asarray((ends[..., 1] - ends[..., 0]).mean(axis=0))


def few_classes(samples: int) -> None:
    covered, ratios = [], []

    def lines() -> Iterator[list[object]]:
        generator = np.random.default_rng(0)
        for (name, model), rows in product(MODELS.items(), ROWS):
            cells = population(*model)
            matrices, truth = list(sampled(cells, rows, samples)), plain_scores(cells)
            own = np.array([ours(matrix, seed) for seed, matrix in enumerate(matrices)])
            peer = np.array([bootstrap(matrix, generator) for matrix in matrices])
            results = np.c_[coverage(own, truth), coverage(peer, truth), width(own) / width(peer)]
            covered.extend(results[:, 0])
            ratios.extend(results[results[:, 1] >= 0.9, 2])
            yield [name, rows, *(f"{a:.1%} ({b:.0%}) {ratio:.2f}×" for a, b, ratio in results)]

    print("Our coverage (the percentile bootstrap's), and our width over its width.\n")
    print_table(["model", "rows", *MEASURES], lines())
    print(f"Lowest coverage: {min(covered):.1%} (target: at least 93%).")
    print(
        f"In the {len(ratios)} cases where the bootstrap covers 90%, ours are "
        f"{np.mean(ratios):.2f} times as wide on average (target: at most 1.5), "
        f"and {max(ratios):.2f} at most.\n"
    )


def many_classes(samples: int) -> None:
    def lines() -> Iterator[list[object]]:
        for (classes, rows), skewed in product(MANY_CLASSES, (False, True)):
            shares = np.arange(1, classes + 1) ** (-0.7 if skewed else 0.0)
            cells = population(list(shares), list(np.linspace(0.95, 0.6, classes)))
            matrices = sampled(cells, rows, samples // (1 + classes // 250))
            own = np.array([ours(matrix, 0) for matrix in matrices])
            results = zip(coverage(own, plain_scores(cells)), width(own), strict=True)
            shape = "skewed" if skewed else "even"
            yield [
                f"{classes:,}, {shape}",
                f"{rows:,}",
                *(f"{a:.1%} ({b:.3f})" for a, b in results),
            ]

    print("The analytic intervals: coverage (mean width).\n")
    print_table(["classes", "rows", *MEASURES], lines())


def speed() -> None:
    def line(classes: int) -> list[object]:
        generator = np.random.default_rng(0)
        true, guess = generator.integers(0, classes, (2, 1_000_000))
        pred = np.where(generator.random(len(true)) < 0.8, true, guess)
        evidence = Evidence(Confusion.from_labels(true, pred))
        seconds = best_seconds(lambda: intervals(evidence, Options(), 0.95, 0), repeats=5)
        return [f"{classes:,}", f"{1000 * seconds:.0f} ms"]

    print_table(["classes in 1 million rows", "every interval"], map(line, (10, 1000, 100_000)))


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 2000
    speed()
    few_classes(count)
    many_classes(count)
