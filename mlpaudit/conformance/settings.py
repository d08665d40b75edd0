"""What a user says about the code under test."""

from ast import literal_eval
from collections.abc import Iterable
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from mlpaudit.counts.class_counts import Classes
from mlpaudit.errors import InputError
from mlpaudit.measures.options import Options, Undefined, validated
from mlpaudit.words import quoted

LABELS, CLASSES, WEIGHTS = "{labels}", "{classes}", "{weights}"
"""Placeholders in `kwargs`. Each call fills in the case's labels, their number, or its weights."""

MOST_LABELS = 1000

_USUAL_KEYWORDS = {"beta": ("beta",), "top_k": ("top_k", "k"), "bins": ("bins", "n_bins")}


class VerifySettings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The options of `mlpaudit verify`, which docs/verify.md explains."""

    takes: Literal["arrays", "lists", "matrix"] = "arrays"
    accepts: Literal["any", "integers", "indices"] = "any"
    labels: Annotated[tuple[int | str, ...], Meta(max_length=MOST_LABELS)] = ()
    multilabel: bool = False
    kwargs: dict[str, Any] = {}
    undefined: Undefined | None = None
    classes: Classes | None = None
    positive: int | str | None = None
    beta: float | None = None
    top_k: int | None = None
    bins: int | None = None
    thorough: bool = False
    seed: int = 0
    timeout: Annotated[float, Meta(gt=0, le=86_400)] = 10.0

    @property
    def placeholders(self) -> dict[str, str]:
        """The keywords that are filled in from each case."""
        texts = {name: value for name, value in self.kwargs.items() if isinstance(value, str)}
        return {name: text for name, text in texts.items() if text in (LABELS, CLASSES, WEIGHTS)}

    def stands_for(self, placeholder: str) -> bool:
        """Whether some keyword argument has this placeholder as its value."""
        return placeholder in self.placeholders.values()

    @property
    def options(self) -> Options:
        """The measure's parameters, from --beta, --top-k and --bins or else from `kwargs`."""
        given = {}
        for name, keywords in _USUAL_KEYWORDS.items():
            values = [getattr(self, name), *map(self.kwargs.get, keywords)]
            given[name] = next((v for v in values if isinstance(v, int | float)), None)
        return validated(Options, dict(given))


def settings_of(given: dict[str, Any]) -> VerifySettings:
    """Validate the user's options. An option that is None keeps its default."""
    labels = _parsed_labels([] if given.get("labels") is None else given["labels"])
    try:
        settings = validated(VerifySettings, given | {"labels": labels})
        _ = settings.options
    except InputError as error:
        raise InputError(str(error).replace("audit --help", "verify --help")) from error
    if labels and len(set(labels)) < max(2, len(labels)):
        raise InputError("--labels needs two or more classes, each named once, as in 0,1,2.")
    if settings.multilabel and settings.takes == "matrix":
        raise InputError("multilabel rows have no confusion matrix. Leave out --takes matrix.")
    return settings


def keywords_of(pairs: list[str]) -> dict[str, Any]:
    """`NAME=VALUE` texts as keyword arguments. A value is a Python literal, or else text."""
    keywords = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals or not name.isidentifier():
            raise InputError(f"--kwargs has {quoted(pair)}. Write NAME=VALUE, as in average=macro.")
        try:
            value = _NAMED_VALUES[text] if text in _NAMED_VALUES else literal_eval(text)
            keywords[name] = value if isinstance(value, float) else msgspec.to_builtins(value)
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            keywords[name] = text
    return keywords


_NAMED_VALUES = {
    "true": True,
    "false": False,
    "null": None,
    "nan": float("nan"),
    "np.nan": float("nan"),
}


def _parsed_labels(labels: Iterable[object]) -> list[Any]:
    """Labels as integers if all of them read as such, and otherwise as text."""
    if isinstance(labels, str):
        raise InputError(f"labels is the text {quoted(labels)}. Give a list, as in [0, 1].")
    texts = [str(int(label) if isinstance(label, bool) else label) for label in labels]
    whole = all(t.removeprefix("-").isdecimal() and len(t) < 19 and str(int(t)) == t for t in texts)
    return [int(text) for text in texts] if whole else texts
