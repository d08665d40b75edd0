"""The reading and measuring options that commands share, and their typed forms."""

import csv
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from typer import Option

from mlpaudit.counts.labels import Missing as MissingRule
from mlpaudit.counts.labels import label_text
from mlpaudit.measures.options import Options, validated
from mlpaudit.readers.options import ReadOptions


def _option(metavar: str, text: str) -> Any:
    return Option(metavar=metavar, help=text, show_default=False)


def _flag(name: str, text: str) -> Any:
    return Option(name, help=text)


Text = str | None
Texts = list[str] | None

TrueColumn = Annotated[Text, _option("COLUMN", "The column of true classes.")]
PredColumn = Annotated[Text, _option("COLUMN", "The column of predictions.")]
TruthFile = Annotated[Text, _option("PATH", "Take the truth from a second file.")]
IdColumn = Annotated[Text, _option("COLUMN", "Match rows by this column, not by position.")]
Weight = Annotated[Text, _option("COLUMN", "Weigh each row by this column.")]
By = Annotated[Texts, _option("COLUMN", "Also measure each slice of this column. Repeatable.")]
Scores = Annotated[Text, _option("COLUMNS", "Scores: a comma list, a glob like 'p_*', or an .npy.")]
Logits = Annotated[bool, _flag("--logits", "The scores are logits.")]
Threshold = Annotated[float | None, _option("SCORE", "Predict positive from this score up.")]
Labels = Annotated[Texts, _option("A,B", "Declare the classes.")]
Positive = Annotated[Text, _option("LABEL", "The class that a bare 'recall' or 'f1' is about.")]
Ignore = Annotated[Texts, _option("LABEL", "Leave out rows of this true class. Repeatable.")]
IgnoreCase = Annotated[bool, _flag("--ignore-case", "Take 'Cat' and 'cat' as one class.")]
Missing = Annotated[
    MissingRule | None,
    Option(help="Count a row with no prediction as wrong, or drop rows with an empty cell."),
]
Encoding = Annotated[Text, _option("NAME", "The text encoding, if it is not UTF-8.")]
Sheet = Annotated[Text, _option("NAME", "The worksheet, where a workbook has several.")]
RowsAre = Annotated[
    Literal["true", "predicted"] | None,
    Option(help="What the rows of --matrix are. Default: true."),
]
Multilabel = Annotated[Text, _option("SEPARATOR", "Cells hold several labels, split by this.")]

Undefined = Annotated[
    Literal["strict", "zero", "one", "skip"] | None,
    Option(help="What a class's 0/0 counts as. Default: strict, which leaves it undefined."),
]
Classes = Annotated[
    Literal["seen", "truth", "declared"] | None,
    Option(help="The classes to average over. Default: seen, or declared with --labels."),
]
Beta = Annotated[float | None, _option("β", "The weight of recall in F-scores. Default: 1.")]
TopK = Annotated[int | None, _option("K", "The k of top_k_accuracy. Default: 2.")]
Bins = Annotated[int | None, _option("N", "The bins of ece. Default: 10.")]
Confidence = Annotated[float | None, _option("LEVEL", "The intervals' level. Default: 0.95.")]
Seed = Annotated[int | None, _option("N", "Seeds everything random. Default: 0.")]
Require = Annotated[Texts, _option("GATE", "Fail unless this holds: 'recall_macro>=0.8'.")]
FailOn = Annotated[
    Literal["warning", "critical"] | None, Option(help="Fail on a finding this severe or worse.")
]


def fields_of(kind: type[msgspec.Struct], given: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a command's parameters (`context.params`) that are fields of `kind`, and are set."""
    return {name: given[name] for name in kind.__struct_fields__ if given.get(name) is not None}


def read_options_of(given: Mapping[str, Any]) -> ReadOptions:
    fields = fields_of(ReadOptions, given)
    # A label with a comma is quoted as in CSV: --labels '"a, b",c'
    lines = [line for text in fields.get("labels", ()) for line in text.splitlines(keepends=True)]
    lists = csv.reader(lines, skipinitialspace=True)
    return validated(ReadOptions, fields | {"labels": [label for row in lists for label in row]})


def options_of(given: Mapping[str, Any]) -> Options:
    positive = label_text(given.get("positive"))
    return validated(Options, fields_of(Options, given) | {"positive": positive})
