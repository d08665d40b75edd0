"""Fuzz the readers of documents. Needs atheris, and is no part of CI.

python tests/fuzz/fuzz_documents.py -max_total_time=60
"""

import contextlib
import json
import sys
import tempfile
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[2]))

with atheris.instrument_imports(include=["mlpaudit.documents"]):
    import mlpaudit.documents.read
    from tests.fuzz.edits import edited
    from tests.support.pdfs import pdf_of

TABLE = "Model Acc(%) Se/Sp n\nA 90.0 0.8/0.9 10\nB 70.0±1.0 0.6/0.7 10\n"
CLASSES = "Class Recall TP Support\na 0.5 2 4\nb 1.0 2 2\nmacro 0.75 - 6\naccuracy 0.67 - 6\n"
CARD = "---\nmodel-index:\n- results:\n  - metrics: [{type: f1, value: 0.9}]\n---\n"
RECORD = {"a": {"f1": 0.5, "support": 2}, "accuracy": 0.5, "confusion_matrix": [[1, 0], [1, 0]]}


def laid_out(start, between, end):
    return "".join(start + between.join(x.split()) + end for x in (TABLE + CLASSES).splitlines())


HTML = f"<table>{laid_out('<tr><td>', '<td colspan=1>', '</tr>')}</table><pre>f1: 0.5</pre>"
LATEX = laid_out("", " & ", " \\\\\n") + r"\multicolumn{2}{c}{$\mathbf{0.9}^a$}"
OUTPUTS = [{"text": TABLE}, {"data": {"text/html": HTML}}]
PAPER = """# Abstract
Oak had an accuracy of 91.5%, and Fir an F1 of 0.80 [3]. Of 1,000 images, 20% were the test set,
with 120 cats and 80 dogs.

Table 1: Results. We report accuracy.

|Model|Fold|Acc|SD|F1 (95% CI)|Findings|
|-|-|-|-|-|-|
|Oak|Fold 1|91.5|0.5|0.90 (0.88-0.93)|recall: 90%, cats: 0.8|
||Mean|91.5|0.5|0.90|93% for dogs|

Table 2: Confusion matrix of Oak

|Actual|Predicted cat|Predicted dog|
|-|-|-|
|cat|110|10|
|dog|7|73|
"""
SEEDS = {
    "markdown": PAPER,
    "md": CARD + laid_out("| ", " | ", " |\n").replace("\n", "\n|-|-|-|-|\n", 1),
    "html": HTML,
    "tex": r"\newcommand{\A}{Acc}\input{document}\begin{tabular}{llll}" + LATEX + r"\end{tabular}",
    "ipynb": json.dumps({"cells": [{"cell_type": "code", "outputs": OUTPUTS}]}),
    "csv": laid_out("", ",", "\n"),
    "json": json.dumps([RECORD, RECORD]),
    "log": f"{TABLE}10:00:00 val_acc: 0.9, f1=0.8\n[[1 2]\n [3 4]]\n{RECORD}\n{CLASSES}",
    "pdf": TABLE + CLASSES,
}


def check(data):
    """Any document is given a verdict, or refused with an InputError."""
    suffix, seed = list(SEEDS.items())[sum(data[:1]) % len(SEEDS)]
    content = (text := edited(seed, data[1:31])).encode()
    if suffix == "pdf":
        rows = enumerate(map(str.split, text.splitlines()))
        content = pdf_of([[(50 * x, 12 * y, w) for y, row in rows for x, w in enumerate(row)]])
    with tempfile.TemporaryDirectory() as folder, contextlib.suppress(mlpaudit.InputError):
        (path := Path(folder, f"document.{suffix}")).write_bytes(content)
        result = mlpaudit.check(path, time_limit=0.01)
        result.to_markdown()
        result.save_claims(Path(folder, "claims.toml"))


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
