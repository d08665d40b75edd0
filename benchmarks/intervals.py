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

MEASURES = ("recall_macro", "fscore_macro", "mcc")
OPTIONS = Options(classes="declared")
ROWS = (45, 150, 500, 2000)
RESAMPLES = 1000

# The share of each class, and its recall.
MODELS = {
    "2 classes, even": ([0.5, 0.5], [0.85, 0.8]),
    "2 classes, one of 1%": ([0.99, 0.01], [0.98, 0.6]),
    "3 classes, nearly perfect": ([1 / 3] * 3, [0.999, 0.95, 0.95]),
    "3 classes, 90/9/1%": ([0.9, 0.09, 0.01], [0.97, 0.7, 0.4]),
    "6 classes, down to 4%": (
        [0.33, 0.35, 0.08, 0.06, 0.04, 0.14],
        [0.75, 0.7, 0.15, 0.6, 0.7, 0.85],
    ),
    "8 classes, down to 1%": (
        [0.42, 0.23, 0.15, 0.1, 0.06, 0.02, 0.01, 0.01],
        [0.97, 0.8, 0.85, 0.55, 0.8, 0.9, 0.1, 0.3],
    ),
    "10 classes, even, weak": ([0.1] * 10, [0.4] * 10),
}
MANY_CLASSES = ((60, 300), (100, 2000), (1000, 10_000))


def population(shares: list[float], recalls: list[float]) -> Array:
    """Cell probabilities. Errors go to the other classes by the root of their shares."""
    attraction = np.sqrt(shares) * (1 - np.eye(len(shares)))
    errors = attraction / attraction.sum(axis=1, keepdims=True) * (1 - np.c_[recalls])
    cells: Array = np.c_[shares] * (errors + np.diag(recalls))
    return cells / cells.sum()


def plain_scores(matrices: Array) -> Array:
    """The three measures, written out apart from the product, with 0/0 as 0."""
    tp, true, predicted = np.einsum("...ii->...i", matrices), matrices.sum(-1), matrices.sum(-2)
    rows = true.sum(-1)
    spreads = (rows**2 - (true**2).sum(-1)) * (rows**2 - (predicted**2).sum(-1))
    with np.errstate(invalid="ignore", divide="ignore"):
        recall, fscore = np.nan_to_num([tp / true, 2 * tp / (true + predicted)]).mean(-1)
        mcc = np.nan_to_num((rows * tp.sum(-1) - (true * predicted).sum(-1)) / np.sqrt(spreads))
    return np.stack([recall, fscore, mcc], axis=-1)


def ours(matrix: Array, seed: int) -> Array:
    """(measures, 2). An interval that is not given counts as the whole range."""
    found = intervals(
        Evidence(Confusion.from_matrix(matrix)), OPTIONS, 0.95, seed, only=MEASURES
    ).overall
    return np.array([found.get(name, (-1, 1)) for name in MEASURES])


def bootstrap(matrix: Array, generator: np.random.Generator) -> Array:
    resampled = generator.multinomial(matrix.sum(), matrix.ravel() / matrix.sum(), RESAMPLES)
    scores = plain_scores(resampled.reshape(-1, *matrix.shape).astype(float))
    return np.quantile(scores, [0.025, 0.975], axis=0).T


def coverage(ends: Array, truth: Array) -> Array:
    return np.asarray(((ends[..., 0] <= truth) & (truth <= ends[..., 1])).mean(axis=0))


def width(ends: Array) -> Array:
    return np.asarray((ends[..., 1] - ends[..., 0]).mean(axis=0))


def sampled(cells: Array, rows: int, samples: int) -> Iterator[Array]:
    generator = np.random.default_rng([rows, len(cells)])
    for _ in range(samples):
        yield generator.multinomial(rows, cells.ravel()).reshape(cells.shape)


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
