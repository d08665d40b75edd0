"""Each feature that is timed, and what it is held against: a peer, or the plain case."""

from typing import NamedTuple

from benchmarks.speed import inputs
from benchmarks.speed.inputs import Input


class Work(NamedTuple):
    name: str
    command: str | None
    """The words after `mlpaudit`. With none, a peer's command is a script of its Python code."""
    python: str | None
    imports: str = "import mlpaudit"


class Feature(NamedTuple):
    work: Work
    input: Input
    sizes: tuple[int, ...]
    """A small one, the usual one and ten times that."""
    against: Work | None = None
    most: dict[int, float] = {}  # noqa: RUF012
    """By size: the most that it should take, as a multiple of the other's time."""


_SKLEARN = "from sklearn.metrics import *"
_ROWS = (100, 100_000, 1_000_000)
_MANY_ROWS = (1000, 1_000_000, 10_000_000)

_REPORT = Work("`classification_report`", None, "classification_report(y, p)", _SKLEARN)
_SCORE_VALUES = Work(
    "scikit-learn's values",
    None,
    "roc_auc_score(y, scores, multi_class='ovr'), average_precision_score(y, scores), "
    "log_loss(y, scores), classification_report(y, scores.argmax(1))",
    _SKLEARN,
)
_PYCM = Work("PyCM", None, "pycm.ConfusionMatrix(y, p)", "import pycm")
_TEXT = Work(
    "pdfplumber's text",
    None,
    "[page.extract_text() for page in pdfplumber.open('paper.pdf').pages]",
    "import pdfplumber",
)


def _bincount(classes: int) -> Work:
    return Work("`np.bincount`", None, f"numpy.bincount(y * {classes} + p)", "import numpy")


def _group_by(name: str) -> Work:
    sql = f"SELECT y_true, y_pred, count(*) FROM '{name}' GROUP BY ALL"
    return Work("a bare DuckDB group-by", None, f"duckdb.sql({sql!r}).fetchall()", "import duckdb")


def _scores(of: str) -> Work:
    return Work(f"all scores, {of}", None, "mlpaudit.scores(mlpaudit.Confusion.from_labels(y, p))")


def _audit(name: str, flags: str = "", keywords: str = "") -> Work:
    return Work(name, f"audit rows.csv {flags}", f"mlpaudit.audit(rows, {keywords})")


def _audit_file(name: str, path: str) -> Work:
    return Work(name, f"audit {path}", f"mlpaudit.audit({path!r})")


def _audit_labels(name: str) -> Work:
    return Work(name, "audit rows.csv", "mlpaudit.audit(y, p)")


def _audit_scores(name: str) -> Work:
    command = "audit scores.npy --truth-file true.npy"
    return Work(name, command, "mlpaudit.audit(y, scores=scores)")


def _scored(name: str, flags: str = "", keywords: str = "") -> Work:
    return _audit(name, f"--scores p {flags}", f"scores='p', {keywords}")


def _compare(models: int) -> Work:
    pred, scores = ([f"{kind}_{at:02}" for at in range(models)] for kind in ("pred", "p"))
    return Work(
        f"compare, {models} models with scores",
        f"compare rows.csv --models {','.join(pred)} --scores {','.join(scores)}",
        f"mlpaudit.compare(rows, models={pred}, scores={scores})",
    )


def _check(name: str, path: str, flags: str = "", keywords: str = "") -> Work:
    return Work(name, f"check {path} {flags}", f"mlpaudit.check({path!r}, {keywords})")


_PLAIN = _audit("a plain audit")
_BY_ID = _audit("`--id` alone", "--id id", "id='id'")
_WITH_SCORES = _scored("the same without")
_ONE_MODEL = _audit_file("an audit of one", "models/net0.csv")
_ONE_CLAIM = _check("one claim", "one.log")
_WRONG_CLAIMS = {"accuracy": "0.123456", "f1": "0.123456"}
_OUTPUTS = "--json a.json --markdown a.md --junit a.xml --latex a.tex --model-card card.md"

FEATURES = [
    *(
        Feature(
            _scores(f"{x:,} classes"), inputs.int_labels(x), _MANY_ROWS, _bincount(x), {10**7: 1.5}
        )
        for x in (10, 1000)
    ),
    *(
        Feature(_scores(f"text in {name}"), inputs.text_labels(form), _ROWS, _PYCM, {10**6: 1 / 3})
        for name, form in {"lists": "x.tolist()", "arrays": "x.to_numpy(str)"}.items()
    ),
    Feature(
        Work(
            "`score(spec=…)`",
            None,
            "mlpaudit.score('miss_cost[1]', mlpaudit.Confusion.from_labels(y, p), spec='own.toml')",
        ),
        inputs.OWN_MEASURE,
        _ROWS,
        Work(
            "a built-in measure",
            None,
            "mlpaudit.score('recall[1]', mlpaudit.Confusion.from_labels(y, p))",
        ),
        {100: 2},
    ),
    Feature(_audit_labels("audit, 10 classes"), inputs.int_labels(10), _ROWS, _REPORT, {100: 2}),
    Feature(_audit_labels("audit, 100,000 classes"), inputs.int_labels(100_000), _ROWS, _REPORT),
    *(
        Feature(
            _audit_file(f"audit, {name}", path),
            inputs.label_file(path, more),
            _MANY_ROWS,
            _group_by(path),
            {10**7: 1.5},
        )
        for name, path, more in [
            ("CSV of 2 columns", "rows.csv", ""),
            ("CSV of 4 columns", "rows.csv", ", i AS id, hash(i, 3) % 997 / 997 AS confidence"),
        ]
    ),
    *(
        Feature(
            _audit_file(f"audit, {name}", path), inputs.label_file(path), sizes, _group_by(path)
        )
        for name, path, sizes in [
            ("Parquet", "rows.parquet", (1000, 10**7, 10**8)),
            ("JSON lines", "rows.jsonl", _ROWS),
        ]
    ),
    Feature(
        _audit_file("audit, files of 100 rows", "part-*.csv"), inputs.MANY_FILES, (2, 100, 1000)
    ),
    Feature(
        Work("audit, a matrix", "audit --matrix matrix.csv", "mlpaudit.audit(matrix='matrix.csv')"),
        inputs.MATRIX,
        (3, 100, 316),  # ten times the cells
    ),
    Feature(
        _audit("audit, multilabel", "--multilabel |", "multilabel='|'"), inputs.LABEL_SETS, _ROWS
    ),
    Feature(
        _audit("audit, `--weight`", "--weight importance", "weights='importance'"),
        inputs.PATIENTS,
        _ROWS,
        _PLAIN,
    ),
    Feature(
        _audit("audit, `--fold`", "--fold part", "fold='part'"), inputs.PATIENTS, _ROWS, _PLAIN
    ),
    Feature(
        _audit("audit, `--group`", "--group patient", "group='patient'"),
        inputs.PATIENTS,
        _ROWS,
        _BY_ID,
        {10**6: 2},
    ),
    Feature(
        _audit(
            "audit, two wrong claims",
            " ".join(f"--claim {x}={y}" for x, y in _WRONG_CLAIMS.items()),
            f"claims={_WRONG_CLAIMS}",
        ),
        inputs.PATIENTS,
        _ROWS,
        _PLAIN,
    ),
    Feature(
        Work(
            "audit, every output",
            f"audit rows.csv {_OUTPUTS}",
            "x = mlpaudit.audit(rows); x.save_html('a.html'), x.to_json(), x.to_markdown(), "
            "x.to_junit(), x.to_latex(), x.to_model_card(), x.to_frame()",
        ),
        inputs.PATIENTS,
        _ROWS,
        _PLAIN,
    ),
    Feature(
        _audit_scores("audit, scores of 10 classes"),
        inputs.class_scores(10),
        _ROWS,
        _SCORE_VALUES,
        {10**6: 1 / 3.5},
    ),
    Feature(
        _audit_scores("audit, scores of 1,000 classes"),
        inputs.class_scores(1000),
        (1000, 5000, 50_000),
        _SCORE_VALUES,
        {50_000: 1 / 4},
    ),
    Feature(
        _scored("audit, 800 slices with scores", "--by shop", "by='shop'"),
        inputs.SCORED,
        _ROWS,
        _WITH_SCORES,
        {10**5: 2, 10**6: 2},
    ),
    Feature(
        _scored(
            "audit, `--at`, `--cost` and `--prevalence`",
            "--at recall>=0.9 --cost fn=5,fp=1 --prevalence 0.01",
            "at='recall>=0.9', cost={'fn': 5, 'fp': 1}, prevalence=0.01",
        ),
        inputs.SCORED,
        _ROWS,
        _WITH_SCORES,
        {10**6: 1.4},
    ),
    Feature(
        Work(
            "audit, `--train`",
            "audit --train rows.csv --target kind --epochs 20",
            "mlpaudit.audit(train='rows.csv', target='kind', epochs=20)",
        ),
        inputs.FEATURES,
        (100, 2000, 20_000),
    ),
    Feature(
        _compare(inputs.MODELS),
        inputs.MANY_MODELS,
        (100, 2000, 20_000),
        _compare(2),
        {2000: 6, 20_000: 6},
    ),
    Feature(
        Work(
            "compare, 5 models of 3 runs",
            "compare rows.csv --models model --run seed --id id",
            "mlpaudit.compare(rows, models='model', run='seed', id='id')",
        ),
        inputs.RUNS,
        (1500, 30_000, 300_000),
    ),
    *(
        Feature(
            _check(f"check, a log of {name}", "train.log"),
            inputs.log(classes),
            (2, 20, 200),
            _ONE_CLAIM,
            {200: 6},
        )
        for name, classes in {"one class": 2, "macro averages": 5}.items()
    ),
    Feature(_check("check, a table", "results.md"), inputs.RESULTS, (2, 10, 100)),
    Feature(_check("check, a PDF", "paper.pdf"), inputs.PAPER, (1, 10, 100), _TEXT),
    *(
        Feature(
            _check(
                f"check, 20 models' predictions, {state}",
                path,
                "--against models",
                "against='models'",
            ),
            inputs.PROJECT,
            (100, 10_000, 100_000),
            _ONE_MODEL,
        )
        for state, path in {"all current": "README.md", "one stale": "stale.txt"}.items()
    ),
    Feature(
        Work("test, 3 tests", "test tests.toml", "mlpaudit.test('tests.toml')"),
        inputs.PROJECT,
        (100, 10_000, 100_000),
        _ONE_MODEL,
    ),
    Feature(Work("init", "init", None), inputs.PROJECT, (100, 10_000, 100_000), _ONE_MODEL),
    Feature(
        Work(
            "verify",
            "verify own_metrics.py:macro_f1 --measure f1_macro",
            "assert_conforms(macro_f1, 'f1_macro')",
            "from mlpaudit.testing import assert_conforms",
        ),
        inputs.METRIC_CODE,
        (1,),
        Work("importing scikit-learn's metrics", None, None, _SKLEARN),
        {1: 1},
    ),
]
