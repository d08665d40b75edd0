"""Seeded inputs of any size. Each is written to the working folder, under fixed names."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from shutil import copy
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
MODELS = 16


class Input(NamedTuple):
    write: Callable[[int], None]
    unit: str
    load: str = ""
    """Code that runs before the Python call, and is not timed."""


def _save(name: str, columns: str, rows: int) -> None:
    import duckdb

    duckdb.sql(f"COPY (SELECT {columns} FROM range({rows}) AS t(i)) TO '{name}'")


def _uniform(salt: object) -> str:
    return f"(hash(i, {salt}) % 1000003 / 1000003)"


def _labels(classes: int, prefix: str = "'class_' || ") -> str:
    """About four predictions in five are right."""
    true = f"(hash(i) % {classes})::INT"
    pred = f"CASE WHEN {_uniform(1)} < 0.8 THEN {true} ELSE (hash(i, 2) % {classes})::INT END"
    return f"{prefix}{true} AS y_true, {prefix}{pred} AS y_pred"


_IS_POSITIVE = "(hash(i) % 5 = 0)::INT"


def _score(model: int) -> str:
    return f"round((0.3 + {model} / 400) * {_IS_POSITIVE} + 0.65 * {_uniform(model + 10)}, 6)"


def _table(name: str, columns: str, rows: int) -> None:
    _save(name, columns.format(tenth=max(rows // 10, 2)), rows)


def table(columns: str, name: str = "rows.csv", load: str | None = None) -> Input:
    load = "import pandas; rows = pandas.read_csv('rows.csv')" if load is None else load
    return Input(partial(_table, name, columns), "rows", load)


def int_labels(classes: int) -> Input:
    load = "import pandas; y, p = pandas.read_csv('rows.csv').to_numpy().T.copy()"
    return table(_labels(classes, ""), load=load)


def text_labels(form: str) -> Input:
    """`form` turns the column `x` into what is given."""
    frame = "import pandas; rows = pandas.read_csv('rows.csv')"
    return table(_labels(10), load=f"{frame}; y, p = ({form} for x in (rows.y_true, rows.y_pred))")


def label_file(name: str, more: str = "") -> Input:
    return table(_labels(10) + more, name, load="")


PATIENTS = table(
    f"i AS id, 'p' || hash(i, 4) % {{tenth}} AS patient, i % 5 AS part, "
    f"1 + hash(i, 5) % 3 AS importance, {_labels(10)}"
)
SCORED = table(
    f"{_IS_POSITIVE} AS y_true, {_score(0)} AS p, 's' || hash(i, 6) % 800 AS shop",
)
MANY_MODELS = table(
    ", ".join(
        [f"{_IS_POSITIVE} AS y_true"]
        + [
            f"{_score(x)} AS p_{x:02}, ({_score(x)} > 0.5)::INT AS pred_{x:02}"
            for x in range(MODELS)
        ]
    )
)
RUNS = table(
    f"i // 15 AS id, 'net' || i % 5 AS model, i // 5 % 3 AS seed, hash(i // 15) % 3 AS y_true, "
    f"CASE WHEN {_uniform(1)} < 0.8 THEN hash(i // 15) % 3 ELSE hash(i, 2) % 3 END AS y_pred"
)


def _label_sets(wrong: str) -> str:
    label = f"'label_' || hash(i, j, {wrong}) % 1000"
    return f"array_to_string([{label} FOR j IN range(1 + (hash(i) % 5)::INT)], '|')"


LABEL_SETS = table(
    f"{_label_sets('0')} AS y_true, {_label_sets('(hash(j, i, 7) % 5 = 0)::INT')} AS y_pred"
)
FEATURES = table(
    ", ".join(f"{_uniform(x)} + hash(i) % 3 / {x} AS x{x}" for x in range(1, 9))
    + ", 'class_' || hash(i) % 3 AS kind",
    load="",
)


def _class_scores(classes: int, rows: int) -> None:
    """The softmax of normal noise, in which the true class is two standard deviations ahead."""
    import numpy as np

    random = np.random.default_rng(0)
    true = random.permutation(rows) % classes
    scores = random.standard_normal((rows, classes), np.float32)
    scores[np.arange(rows), true] += 2
    np.exp(2 * scores, out=scores)
    np.save("true.npy", true)
    np.save("scores.npy", scores / scores.sum(axis=1, keepdims=True))


def class_scores(classes: int) -> Input:
    load = "import numpy; y, scores = numpy.load('true.npy'), numpy.load('scores.npy')"
    return Input(partial(_class_scores, classes), "rows", load)


def _many_files(files: int) -> None:
    _save("all.txt", _labels(10), 100 * files)
    header, *lines = Path("all.txt").read_text().splitlines()
    for part in range(files):
        Path(f"part-{part}.csv").write_text("\n".join([header, *lines[part::files], ""]))


def _matrix(classes: int) -> None:
    import numpy as np

    counts = np.random.default_rng(0).poisson(1 + 80 * np.eye(classes))
    lines = [["true\\predicted", *(f"c{at}" for at in range(classes))]]
    lines += [[f"c{at}", *map(str, row)] for at, row in enumerate(counts)]
    Path("matrix.csv").write_text("\n".join(map(",".join, lines)))


def _honest_figures(classes: int, claims: int) -> list[list[str]]:
    """Accuracy, precision, recall and F1 on one test set: of one class of two, or else macro."""
    import numpy as np

    random, figures = np.random.default_rng(0), []
    support = 10 + random.multinomial(900, random.dirichlet(np.full(classes, 4)))
    for _ in range(claims):
        recalls = random.uniform(0.65, 0.93, (classes, 1))
        answers = recalls * np.eye(classes) + (1 - recalls) / classes
        matrix = random.multinomial(support, answers)
        hits, predicted = np.diag(matrix), matrix.sum(axis=0)
        by_class = hits / predicted, hits / support, 2 * hits / (support + predicted)
        own = [hits.sum() / support.sum(), *(x[1] if classes == 2 else x.mean() for x in by_class)]
        figures.append([f"{figure:.4f}" for figure in own])
    return figures


def _log(classes: int, claims: int) -> None:
    suffix = "[1]" if classes == 2 else "_macro"
    names = ["accuracy", *(name + suffix for name in ("precision", "recall", "f1"))]
    lines = [
        f"Epoch {epoch} - " + " - ".join(f"val_{x}: {y}" for x, y in zip(names, own, strict=True))
        for epoch, own in enumerate(_honest_figures(classes, claims), start=1)
    ]
    Path("train.log").write_text("\n".join(lines))
    Path("one.log").write_text(lines[0])


def log(classes: int) -> Input:
    return Input(partial(_log, classes), "claims")


def _write_results(name: str, figures: list[list[str]], heading: str) -> None:
    lines = [" | ".join([f"net{at}", *own]) for at, own in enumerate(figures)]
    Path(name).write_text("\n".join([heading, "-|" * len(figures[0]) + "-", *lines]))


def _results(rows: int) -> None:
    heading = "Model | Accuracy | Precision | Recall | F1"
    _write_results("results.md", _honest_figures(2, rows), heading)


def _project(rows: int) -> None:
    """20 models' predictions, with a README that is current and a copy with one stale row."""
    import numpy as np

    random, figures = np.random.default_rng(0), []
    true = random.integers(5, size=rows)
    Path("models").mkdir()
    for model in range(20):
        is_right = random.random(rows) < 0.6 + model / 100
        pred = np.where(is_right, true, random.integers(5, size=rows))
        lines = map("{},{},{}\n".format, range(rows), true.tolist(), pred.tolist())
        Path(f"models/net{model}.csv").write_text("id,true,pred\n" + "".join(lines))
        hits = np.bincount(true[true == pred])
        means = [(hits / np.bincount(labels)).mean() for labels in (true, pred)]
        figures.append([f"{figure:.4f}" for figure in (hits.sum() / rows, *means)])
    heading = "Model | Accuracy | Macro recall | Macro precision"
    _write_results("README.md", figures, heading)
    _write_results(
        "stale.txt", [[f"{float(x) + 0.02:.4f}" for x in figures[0]], *figures[1:]], heading
    )
    Path("tests.toml").write_text(
        '[[tests]]\naudit = ["models/net0.csv"]\nrequire = ["accuracy>=0.3"]\n'
        '[[tests]]\ncompare = ["models/net0.csv", "models/net19.csv"]\nrequire = ["mcc>=-0.5"]\n'
        '[[tests]]\ncheck = ["README.md"]\nagainst = ["models"]\n'
    )


def _paper(pages: int) -> None:
    """Two columns, with a table of results on each page."""
    from tests.support.pdfs import pdf_of, prose_at, table_at

    def page(number: int, figures: list[list[str]]) -> list[tuple[int, int, str]]:
        rows = [[f"Net {at}", *own[:3]] for at, own in enumerate(figures)]
        scores = table_at(50, 330, [["Model", "Acc.", "Prec.", "Recall"], *rows])
        left = [*prose_at(50, 60, 20), (50, 312, f"Table {number + 1}: Results."), *scores]
        return [*left, *prose_at(50, 480, 22), *prose_at(320, 60, 57)]

    figures = _honest_figures(2, 4 * pages)
    Path("paper.pdf").write_bytes(pdf_of([page(x, figures[x::pages]) for x in range(pages)]))


def _own_measure(rows: int) -> None:
    _save("rows.csv", _labels(10, ""), rows)
    Path("own.toml").write_text(
        "version = 1\n"
        '[miss_cost]\ntitle = "Cost of misses"\nformula = "(5*fn + fp) / (tp + fp + fn + tn)"\n'
        'range = [0, 5]\nbetter = "lower"\n[[miss_cost.examples]]\nmatrix = [[8, 2], [1, 9]]\n'
        'label = 1\nworking = "(5*1 + 2) / 20"\nvalue = "7/20"\n'
    )


def _metric_code(_size: int) -> None:
    copy(ROOT / "examples/metrics.py", "own_metrics.py")


MANY_FILES = Input(_many_files, "files")
MATRIX = Input(_matrix, "classes")
RESULTS = Input(_results, "claims")
PROJECT = Input(_project, "rows")
PAPER = Input(_paper, "pages")
OWN_MEASURE = Input(_own_measure, "rows", int_labels(10).load)
METRIC_CODE = Input(_metric_code, "function", "from own_metrics import macro_f1")
