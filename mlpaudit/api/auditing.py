"""`audit`."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

from mlpaudit.api.measuring import options_from
from mlpaudit.api.result import AuditResult
from mlpaudit.counts.class_counts import Classes
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence, Reading
from mlpaudit.counts.labels import Missing, label_text, several
from mlpaudit.errors import InputError
from mlpaudit.measures.options import Undefined, validated
from mlpaudit.pipeline.audit import run_audit
from mlpaudit.pipeline.settings import AuditSettings
from mlpaudit.readers.from_memory import read_columns, reading_of
from mlpaudit.readers.options import ReadOptions
from mlpaudit.words import joined


def audit(
    y_true: object,
    y_pred: object = None,
    *,
    claims: Mapping[str, str] | None = None,
    require: str | Iterable[str] = (),
    fail_on: Literal["warning", "critical"] | None = None,
    true: str | None = None,
    pred: str | None = None,
    scores: object = None,
    weights: object = None,
    by: object = None,
    multilabel: str | bool = False,
    logits: bool = False,
    threshold: float | None = None,
    labels: Iterable[object] = (),
    positive: object = None,
    ignore: object = (),
    ignore_case: bool = False,
    missing: Missing | None = None,
    undefined: Undefined = "strict",
    classes: Classes | None = None,
    beta: float = 1.0,
    top_k: int = 2,
    bins: int = 10,
    confidence: float = 0.95,
    seed: int = 0,
) -> AuditResult:
    """Audit two columns of labels, or one data frame, file path or Confusion.

    With columns of labels, `scores`, `weights` and `by` are columns too. With a frame or a file,
    they name its columns, as `true` and `pred` do. The rest are the options of `mlpaudit audit`.
    """
    options = options_from(
        positive, undefined=undefined, classes=classes, beta=beta, top_k=top_k, bins=bins
    )
    asked = {"claim": _claims(claims), "require": several(require), "fail_on": fail_on}
    settings = validated(
        AuditSettings, asked | {"options": options, "confidence": confidence, "seed": seed}
    )
    rules: dict[str, object] = {
        "true": true,
        "pred": pred,
        "multilabel": "|" if multilabel is True else multilabel or None,
        "logits": logits,
        "threshold": threshold,
        "labels": _texts(labels),
        "positive": options.positive,
        "ignore": _texts(ignore),
        "ignore_case": ignore_case,
        "missing": missing,
    }
    if y_pred is None and _is_whole_input(y_true, scores):
        _refuse_columns(weights=weights, by=by, scores=scores)
        names = {"weight": weights, "by": several(by), "scores": _comma_list(scores)}
        read_options = validated(ReadOptions, rules | names, "with a frame or file, ")
        reading, inputs = _read_whole(y_true, read_options)
    else:
        read_options, inputs = validated(ReadOptions, rules), []
        if true is not None or pred is not None:
            raise InputError(
                "true and pred name the columns of a frame or file. Give that alone, or drop them."
            )
        reading = read_columns(y_true, y_pred, read_options, scores=scores, weights=weights, by=by)
    return AuditResult(run_audit(reading, settings, recorded=[read_options]), reading, inputs)


def _claims(claims: Mapping[str, str] | None) -> list[str]:
    if claims is None:
        return []
    if not hasattr(claims, "items"):
        raise InputError("claims map measures to figures. Write them like {'accuracy': '94%'}.")
    for name, figure in claims.items():
        if not isinstance(figure, str):
            raise InputError(
                f"the claim on {name} is the number {figure}, which has lost its printed digits. "
                f"Give it as text, such as '{figure}'."
            )
    return [f"{name}={figure}" for name, figure in claims.items()]


def _refuse_columns(**arguments: object) -> None:
    for name, value in arguments.items():
        if hasattr(value, "shape") and not isinstance(value, str):
            raise InputError(
                f"with a frame or file, {name} takes a column's name, not its values. "
                "Name it, or give y_true and y_pred as columns too."
            )


def _texts(labels: object) -> list[str]:
    return list(filter(None, map(label_text, several(labels))))


def _comma_list(names: object) -> object:
    return ",".join(map(str, names)) if isinstance(names, list | tuple) else names


def _is_whole_input(data: object, scores: object) -> bool:
    """Whether the first argument holds everything, and is not the truth beside scores."""
    from mlpaudit.counts.frame_groupby import is_frame

    names_columns = scores is None or (
        isinstance(scores, str | list | tuple) and all(isinstance(name, str) for name in scores)
    )
    return isinstance(data, Confusion) or bool(_paths(data)) or (names_columns and is_frame(data))


def _paths(data: object) -> list[str]:
    """A path, a glob, or a list of Path objects. A list of strings is a column of labels."""
    if isinstance(data, str | os.PathLike):
        return [os.fspath(data)]
    if isinstance(data, list | tuple) and all(isinstance(item, os.PathLike) for item in data):
        return [os.fspath(item) for item in data]
    return []


def _read_whole(data: object, read_options: ReadOptions) -> tuple[Reading, list[Path]]:
    if isinstance(data, Confusion):
        plain = ReadOptions(positive=read_options.positive)
        if stray := [
            f
            for f in ReadOptions.__struct_fields__
            if getattr(read_options, f) != getattr(plain, f)
        ]:
            raise InputError(
                f"a Confusion is already counted, so {joined(stray)} cannot apply. "
                "Give that when you build it."
            )
        return reading_of(Evidence(data), "confusion matrix"), []
    if paths := _paths(data):
        from mlpaudit.readers.read import input_files, read_predictions

        return read_predictions(paths, read_options), input_files(paths, read_options)
    from mlpaudit.readers.from_frames import read_frame

    return read_frame(data, read_options), []
