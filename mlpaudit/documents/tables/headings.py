"""What a heading says: `Test Macro-F1 (%)` is the measure `f1_macro`, of the test split."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from mlpaudit.documents.tables.spelling import DETECTION_RATE, SHORT_FORMS, respelt, unhyphenated
from mlpaudit.figures.printed_counts import count_named
from mlpaudit.measures.names import is_measure, resolve
from mlpaudit.measures.registry import AVERAGES, cached_per_registry
from mlpaudit.read.rows.summary_words import names_total

LONGEST_HEADING = 100
BY_CLASS = re.compile(r"(?i)confusion matrix|(per|by|each)[ _-](class|categor)|class[ -]?wise")

_SPLITS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("val", "valid", "validation", "dev", "eval"), "validation"),
    **dict.fromkeys(("test", "testing", "holdout", "predict"), "test"),
    **dict.fromkeys(("cv", "oof"), "cross-validation"),
}
_REWRITTEN = [
    (re.compile(pattern), plain)
    for pattern, plain in [
        (r"\(?(95 ?% ?(c\.?i|confidence intervals?)|(mean ?)?(±|\+/-) ?(sd|std|sem?))\b", " "),
        (r"\b([pn])(?:os|eg)\w*\.? pred\w*\.? val\w*", r"\1pv"),
        (r"\b([tf][pn])[ _-]rates?\b", r"\1r"),
        (r"\brates\b", "rate"),
        (r"\bdetection rate\b", DETECTION_RATE),
        (r"^max(imum)?\W+(?=acc|f1|prec|rec|sens|spec)", "best "),
        (r"^roc$", "auc"),
        (r"^a(\.|\.? ?\(%\))$", "ac"),
        (r"\bf[li]\b(?=[ -]?(score|measure))", "f1"),
        (r"(?<![a-z])f(0[0-9]|[0-9]{3})", "code"),  # F006 is no F-score with a β of 6
        (r"\(?\b(c\.?i\.?|confidence intervals?)\W{0,3}95 ?%|(?<=[\w)] )[(\[]ci[)\]]", " "),
        (r"\bincorrectly classified( instances)?(?=.*(%|rate))", "error rate"),
        (r"\bcorrectly classified( instances)?(?=.*(%|rate))", "accuracy"),
        (r"\(rate\)", " "),
        (r"['’]s\b|,none$|\(n/n\)", " "),
        (r"(auc.*)\b(ovr|one.vs.rest)\b", r"\1"),
        (r"(?<=[a-z1_ ])μ(?![a-z])", " micro "),
        (r"cross[ _-]?val(idat(ion|ed))?|\b([0-9]+|k)[ -]folds?", " cv "),
        (r"\bf[ _-]([0-9])\b", r"f\1"),
        (r"\bf[ _-]?(?=macro|micro|score|measure)", "fscore "),
        (r"\b(m|ma[ -]?)f1\b", "macro f1"),
        (r"\bmi[ -]?f1\b", "micro f1"),
        (r"\bw(td)?[ .-]*f1\b", "weighted f1"),
        (r"\(?area under (the )?(roc )?curve\)?|\bau[ -]roc|\broc[ -]curve area", " auc "),
        (r"^acc[ _]macro$", "ovr_accuracy"),  # as PyCM prints it
        (r"(?<![a-z])acc(?:uracy)? ?@ ?([0-9]+)", r"top\1 accuracy"),
        (r"(?<![a-z])top[ _-]?1$", "accuracy"),
        (r"(?<![a-z])top[ _-]?1[ _-]err(or)?", "error rate"),
        (r"(?<![a-z])top[ _-]?1(?![0-9])", " "),
        (r"(?<![a-z])top[ _-]([0-9])", r"top\1"),
        (r"@ ?(0\.[0-9]+)", r" (at \1"),  # a threshold, where `@5` would be a rank
        (r"κ", "kappa"),
        ("准确率", " accuracy "),
        ("精确率", " precision "),
        ("召回率", " recall "),
        ("宏(观|平均)?", " macro "),
    ]
]
_FILLERS = {"score", "scores", "value", "overall", "total", "final", "the", "set", "data", "model"}
_FILLERS |= {"sparse", "categorical", "binary", "classification", "metrics", "measure", "in"}
_FILLERS |= {"found", "achieved", "obtained", "performance", "result", "results", "scr"}
_LEADS_ON = {"(", "on", "of", "for", "class", "norm", "after", "before", "with", "without", "using"}
"""After a measure's name, these start a description of it, as in `Accuracy after tuning`."""
_RUNS_ON = "runs on"
"""Marks a name that other words simply follow: `Recall Cat`, but also `Sensitivity analysis`."""
_MEANS = {"avg", "average", "averaged", "mean"}
NOT_SCORES = re.compile(
    r"(?<![a-z])(loss|r?mse|map?e|rae|rrse|time|runtime|seconds?|latency|params|parameters|flops"
    r"|learning.?rate|std|stdev|stderr|sd|deviation|variance|ci|lower|upper|p[ _-]?value"
    r"|thresh(old)?$|mixed|weight|size|memory)(?![a-z])|^±$"
)
NOT_RESULTS = re.compile(
    r"(?<![a-z])(diff|difference|delta|gain|gap|drop|change|improvement|increase|decrease|rank|min|max|minimum|maximum"
    r"|median|target|goal|expected|required|adjusted|top[0-9]+)(?![a-z])|[δ∆@<>≤≥]"
)
_SAYS_NOTHING = (
    r"(?i)\W*(?:(?:(?:value|score|result|metric|measure|parameter)s?|performance|evaluation"
    r"|classification|criteri(?:a|on)|confusion matrix|and|in)\W*)*"
)
_SIZES = re.compile(r"n|(n |num |number of |no of )?(samples|examples|instances|rows|images)")
_CLEAR_ABBREVIATIONS = re.compile(r"acc|auc|mcc|[pn]pv|[tf][pn]r|f[0-9.]+")
_NEEDS = {"p": "r", "r": "p", "se": "specificity", "f": "precision"}
_NEEDS |= {"pr": "recall", "re": "precision", "rc": "precision", "fs": "precision"}
"""Each abbreviation, and the measure that must stand beside it. Alone, they are more often a
p-value, a correlation, a standard error and an F statistic."""


class Heading(NamedTuple):
    measures: tuple[str, ...]
    """Names that `resolve` knows. `Sens./Spec.` has two."""
    split: str = ""
    qualifier: str = ""
    """Its other words, such as a model or a class. They keep its figures in a claim apart."""
    abbreviation: str = ""
    """Set where the name is so short or unclear that it needs other measures around it."""

    @property
    def is_guessed(self) -> bool:
        return self.abbreviation in ("dr", DETECTION_RATE)


@lru_cache(maxsize=4096)
def words_of(text: str) -> tuple[str, ...]:
    text = re.sub(r"(?<=[a-z1])_?M$", " macro", re.sub("[¹²³⁴-⁹ᵃ-ᶻ]", "", text))
    plain = unicodedata.normalize("NFKC", text).lower().strip()
    plain = unhyphenated(plain)
    for pattern, replacement in _REWRITTEN:
        plain = pattern.sub(replacement, plain)
    return tuple(map(respelt, re.findall(r"[^\W_]+(?:\.[0-9]+)?|[(δ∆@<>≤≥]", plain)))


@cached_per_registry
def heading_of(text: str) -> Heading | None:
    """None unless the text names a score."""
    if len(text) > LONGEST_HEADING or not re.search(r"[^\W\d_]", text):
        return None
    if re.match(r"[0-9.]+ ?\(", text):  # a setting's value, as in `3 (val_accuracy)`
        return None
    if count_named(text) and "[" not in text:
        return Heading((text.strip().lower(),), abbreviation="count")
    parts = [_single(part) for part in text.split("/")] if "/" in text else []
    named = [part for part in parts if part and not part.qualifier]
    if named and len(named) == len(parts):
        measures = {resolve(part.measures[0]).measure.id: part.measures[0] for part in named}
        return Heading(tuple(measures.values()), named[0].split)
    return _single(text) or _single(re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", text))


def _single(text: str) -> Heading | None:
    every = words_of(text)
    scope = next((word for word in every if word in AVERAGES), "")
    skipped = _FILLERS | _SPLITS.keys() | ({scope, *_MEANS} if scope else set())
    words = [word for word in every if word not in skipped]
    if len(words) > 10 or not (span := longest_name(words)):
        return None
    start, stop = span
    name = _name(words[start:stop])
    before, after = words[:start], [w for w in words[stop:] if w != "("]
    if _is_same_measure([w for w in before if w != "("], name):
        before = []
    if _is_same_measure(after, name) or after in (["on"], ["of"], ["for"], ["rate"]):
        after = []
    runs_on = bool(after) and words[stop] not in _LEADS_ON | _MEANS
    if runs_on and (before or len(after) > 3):
        return None
    qualifier = " ".join(word for word in (*before, *after) if word != "(")
    short = words[start] if stop - start == 1 and _is_short(words[start]) else ""
    if NOT_SCORES.search(name) or NOT_SCORES.search(qualifier):
        return None
    if NOT_RESULTS.search(qualifier) or longest_name(after) or longest_name(before):
        return None
    if (short and qualifier) or (name == "error" and (qualifier or not has_percent_sign(text))):
        return None
    if scope and is_measure(name) and resolve(name).measure.family == "roc_auc":
        scope = scope if is_measure(f"{name}_{scope}") else ""  # any average has the same range
    name += f"_{scope}" if scope else ""
    if not is_measure(name) or resolve(name).measure.id in ("log_loss", "mse"):
        return None
    return Heading((name,), split_of(text), qualifier, _RUNS_ON if runs_on else short)


def has_percent_sign(text: str) -> bool:
    """That of `95% CI` says nothing of the figures' scale."""
    return "%" in re.sub("9[059] ?%", "", text)


def _name(words: Sequence[str]) -> str:
    return "_".join(SHORT_FORMS.get(word, word) for word in words)


def longest_name(words: Sequence[str]) -> tuple[int, int] | None:
    """Where the longest run of words that names a measure is.

    `Average accuracy` is a mean over folds far more often than it is the measure of that name.
    """
    for length in range(min(len(words), 4), 0, -1):
        for start in range(len(words) - length + 1):
            run = words[start : start + length]
            is_a_mean = run[0] in _MEANS and "precision" not in run and "iou" not in run
            if not is_a_mean and run[0] != "class" and is_measure(_name(run)):
                return start, start + length
    return None


def _is_same_measure(words: Sequence[str], name: str) -> bool:
    """As in `Sensitivity (recall)`."""
    other = _name(words)
    return is_measure(other) and resolve(other).measure is resolve(name).measure


def _is_short(word: str) -> bool:
    return (
        len(word) <= 3 or word in ("spec", DETECTION_RATE)
    ) and not _CLEAR_ABBREVIATIONS.fullmatch(word)


def has_company(heading: Heading, others: Collection[Heading]) -> bool:
    """Whether an abbreviation such as `Se` or `BA` is among names that show it to be a measure."""
    if not heading.abbreviation:
        return True
    around = [other for other in others if other.measures != heading.measures]
    if heading.abbreviation == _RUNS_ON:
        return any(
            other.qualifier
            and (other.measures == heading.measures) != (other.qualifier == heading.qualifier)
            for other in others
        )
    may_be_another = len(heading.abbreviation) <= 2 or heading.is_guessed
    if may_be_another and any(_spells_out(other, heading) for other in others):
        return False
    if heading.abbreviation == DETECTION_RATE:
        return True
    if needed := _NEEDS.get(heading.abbreviation):
        names = {name for other in around for name in other.measures if is_measure(name)}
        ids = {resolve(name).measure.id for name in names}
        return needed in ids or any(other.abbreviation == needed for other in around)
    return any(other.abbreviation not in _NEEDS for other in around)


def _spells_out(heading: Heading, short: Heading) -> bool:
    """Beside `Sensitivity`, `SE` is a standard error."""
    is_alike = not heading.abbreviation and heading[1:3] == short[1:3]
    return is_alike and _is_same_measure(heading.measures[:1], short.measures[0])


def split_of(text: str) -> str:
    """The one split that a short text names, or "". A numbered fold is a split too."""
    words = words_of(text[:LONGEST_HEADING])
    if re.search(r"\bfold ?[0-9]", " ".join(words)):
        return "fold"
    splits = {_SPLITS[word] for word in words if word in _SPLITS}
    if "cross-validation" in splits:
        return "cross-validation"
    return splits.pop() if len(splits) == 1 else ""


def split_in_caption(text: str) -> str:
    """The split that a caption names. `Training set` is one, but `Training results` is not."""
    if re.fullmatch(r"(?i)\W*(train|test)(ing)?\W*", text):
        return split_of(text)
    text = re.sub(r"(?i)(tuned|selected|chosen|trained|fitted) (on|by|with) (the )?\w+", "", text)
    phrases = r"\w+[ -](?:set|data|split|metrics|performance|classification|folds?)\b|\w+:$"
    found = re.findall(rf"(?i)cross[ -]?validat\w+|\bcv\b|\bfold ?[0-9]+|\b(?:{phrases})", text)
    bare = re.findall(r"(?i)\b(?:validation|val|test)\b", text)
    has_both = re.search(r"(?i)\btrain(ing)? ?(and|&|/|,|vs\.?) ?(val|test)", text)
    return "" if has_both else split_of(" ".join(found)) or split_of(" ".join(bare))


def size_heading(text: str) -> str | None:
    """The split whose rows a heading such as `eval_samples` counts, or None for other headings."""
    words = [word for word in words_of(text[:LONGEST_HEADING]) if word not in (*_SPLITS, "(")]
    return split_of(text) if _SIZES.fullmatch(" ".join(words)) else None


def is_not_a_score(text: str) -> bool:
    """Whether a heading names a loss, a time, a setting or a spread."""
    settings = r"(?<![a-z])(epochs?|steps?|version|second|norm|threshold|dropout|lr)(?![a-z])"
    plain = text.lower().strip()
    return bool(NOT_SCORES.search(plain) or re.search(settings, plain))


def is_derived(text: str) -> bool:
    """Whether a row or column holds spreads, differences or extremes, and not one result."""
    words = [w for w in words_of(text[:LONGEST_HEADING]) if w not in ("(", "standard", "dev", "95")]
    if not words:
        return text.strip() == "±" or "CI" in text
    if words in (["second"], ["mixed"]):  # alone, these name a model or a run
        return False
    return bool(
        words[0] in ("δ", "∆")
        or all(NOT_RESULTS.fullmatch(w) or NOT_SCORES.fullmatch(w) for w in words)
        or words == ["p", "value"]
        or names_total(" ".join(words))
    )


def says_nothing(text: str) -> bool:
    """Whether a header cell tells no claim from another, as `Value` and `↑` do not."""
    return bool(re.fullmatch(_SAYS_NOTHING, text))


def says_mean(text: str) -> bool:
    return bool(_MEANS.intersection(words_of(text[:LONGEST_HEADING])))


def mentions_a_measure(text: str) -> bool:
    """For a caption or a sentence, in which abbreviations do not count."""
    words = re.findall(r"[a-z][a-z0-9]+", text.lower())
    return any(not _is_short(w) and w != "error" and is_measure(w) for w in words)
