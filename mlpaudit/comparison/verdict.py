"""The comparison in plain words."""

from collections.abc import Mapping, Sequence

from mlpaudit.comparison.document import (
    AccuracyTest,
    Difference,
    McNemar,
    Model,
    Pair,
    Reversal,
    Side,
)
from mlpaudit.measures.conventions import CLASS_RULES, UNDEFINED_RULES, departures
from mlpaudit.measures.titles import in_words
from mlpaudit.pipeline.verdict import MOST_WORDS, Opening
from mlpaudit.statistics.intervals import WEIGHTS
from mlpaudit.words import amount, as_classes, brief, chance, counted, joined, percent, quoted


def pair_verdict(
    models: Mapping[Side, Model],
    counts: McNemar | None,
    test: AccuracyTest,
    measures: Mapping[str, Difference],
    conventions: Sequence[Reversal],
    worse: Sequence[str],
) -> Opening:
    """`worse` holds the classes of which b finds fewer rows than a, beyond chance."""
    names = {side: quoted(model.short_name) for side, model in models.items()}
    accuracy = measures["accuracy"]
    a, b = (brief(model.short_name) for model in models.values())
    if counts and not counts.only_a and not counts.only_b:
        news = f"{a} and {b} get the same rows right"
    elif accuracy.clear:
        news = (
            f"{a} is more accurate than {b}"
            if accuracy.ahead == "a"
            else f"{b} is more accurate than {a}"
        )
    elif test.p_holm is None:
        news = f"{_cause(test)} allow no test between {a} and {b}"
    else:
        news = "Neither model is clearly more accurate"
    link = {"a": ", which is worse on", "b": ", but worse on", None: f", but {b} is worse on"}
    return _opening(
        _with_worse_classes(news, link[accuracy.ahead if accuracy.clear else None], worse),
        _on_accuracy(models, names, counts, test, accuracy),
        _on_measures(names, measures),
        _on_conventions(names, conventions),
    )


def overall_verdict(
    models: Sequence[Model], pairs: Sequence[Pair], measures: Sequence[str]
) -> Opening:
    """For more than two models: how the most accurate one stands against the others."""
    if len(pairs) == 1:
        return Opening(pairs[0].verdict_headline, pairs[0].verdict)
    short = {model.name: model.short_name for model in models}
    best = max(models, key=lambda model: model.measures["accuracy"].value or 0)
    own = {short[p.b if p.a == best.name else p.a]: p for p in pairs if best.name in (p.a, p.b)}
    name, accuracy = brief(best.short_name), percent(best.measures["accuracy"].value)
    close = [quoted(other) for other, pair in own.items() if pair.winner != best.name]
    tied = [quoted(other) for other, pair in own.items() if not pair.differences["accuracy"].ahead]
    if (test := pairs[0].test).withheld:
        news = f"{_cause(test)} allow no test between the models"
        weighted = "weighted " * (test.withheld == WEIGHTS)
        text = f"{name} has the highest {weighted}accuracy, {accuracy}{_reason(test)}."
    elif close:
        doubt = f"chance could explain its lead over {joined(close)}"
        if tied:
            doubt = f"{joined(tied)} {'equals' if len(tied) == 1 else 'equal'} it"
        news, text = (
            "No model clearly wins",
            f"{name} has the highest accuracy, {accuracy}, but {doubt}.",
        )
    else:
        news, text = f"{name} is the most accurate", f"At {accuracy}, it beats each of the others."
    first = models[0].short_name
    worse = own[first].worse_classes if first in own else ()
    link = f", but {f'{name} is ' * bool(close)}worse than {brief(first)} on"
    return _opening(
        _with_worse_classes(news, link, worse),
        text,
        _on_rivals(best.name, own, measures),
        _on_any_convention(pairs, short),
    )


def _cause(test: AccuracyTest) -> str:
    return "Weights" if test.withheld == WEIGHTS else "These rows"


def _reason(test: AccuracyTest) -> str:
    return "" if test.withheld == WEIGHTS else f", but {test.withheld}"


def _opening(headline: str, *sentences: str) -> Opening:
    return Opening(headline, " ".join(filter(None, [headline, *sentences])))


def _with_worse_classes(news: str, link: str, worse: Sequence[str]) -> str:
    if not worse:
        return f"{news}."
    headline = f"{news}{link} {as_classes(worse)}."
    if len(headline.split()) > MOST_WORDS:
        return f"{news}{link} {counted(len(worse), 'class')}."
    return headline


def _on_rivals(best: str, own: Mapping[str, Pair], headline: Sequence[str]) -> str:
    """On which measures another model beats the most accurate one.

    `own` holds the most accurate model's pair with each rival, by the rival's short name.
    """
    leads: dict[str, list[str]] = {}
    for measure in headline:
        ahead = {
            rival: abs(gap.value or 0)
            for rival, pair in own.items()
            if (gap := pair.differences[measure]).ahead == ("b" if best == pair.a else "a")
        }
        if ahead:
            leads.setdefault(max(ahead, key=ahead.__getitem__), []).append(in_words(measure))
    parts = [f"{quoted(rival)} is ahead on {joined(titles)}" for rival, titles in leads.items()]
    return f"The ranking depends on the measure: {'; '.join(parts)}." if parts else ""


def _on_any_convention(pairs: Sequence[Pair], short: Mapping[str, str]) -> str:
    unsettled = [pair for pair in pairs if pair.conventions]
    if not unsettled:
        return ""
    first, *more = unsettled
    return (
        f"Between {quoted(short[first.a])} and {quoted(short[first.b])}, the lead on "
        f"{in_words(first.conventions[0].measure)} depends on the convention for undefined classes"
        + (f", as in {counted(len(more), 'other pair')}." if more else ".")
    )


def _on_accuracy(
    models: Mapping[Side, Model],
    names: Mapping[Side, str],
    counts: McNemar | None,
    test: AccuracyTest,
    gap: Difference,
) -> str:
    values = {side: model.measures["accuracy"].value for side, model in models.items()}
    first: Side = gap.ahead or "a"
    second: Side = "b" if first == "a" else "a"
    if gap.ahead is None and not (counts and counts.only_a):
        return f"Accuracy is {percent(values['a'])} for both."
    places = next((n for n in range(1, 8) if len({percent(x, n) for x in values.values()}) > 1), 1)
    high, low = (percent(values[side], places) for side in (first, second))
    if test.p_holm is None:
        measure = "Weighted accuracy" if test.withheld == WEIGHTS else "Accuracy"
        return (
            f"{measure} is {high} for {names[first]} and {low} for {names[second]}{_reason(test)}."
        )
    if gap.ahead is None:
        accuracy = f"Accuracy is {high} for both."
    else:
        named = "" if counts and counts.p_value is not None else f", {test.name}"
        doubt = "" if gap.clear else ", which chance could explain"
        accuracy = (
            f"Accuracy is {high} for {names[first]} and {low} for {names[second]}{doubt} "
            f"({chance(test.p_holm)}{named})."
        )
    if counts is None:
        return accuracy
    fixed = amount(counts.only_b) if counts.only_b else "none"
    made = counted(counts.only_a, "new one") if counts.only_a else "no new one"
    return f"{accuracy} {names['b']} fixes {fixed} of the errors of {names['a']}, and makes {made}."


def _on_measures(names: Mapping[Side, str], headline: Mapping[str, Difference]) -> str:
    def titles(side: Side, *, clear: bool = False) -> str:
        leads = [name for name, gap in headline.items() if gap.ahead == side and gap.clear >= clear]
        return joined([in_words(name) for name in leads])

    accuracy = headline["accuracy"]
    sentences = [
        f"{name} is better beyond chance on {titles(side, clear=True)}."
        for side, name in names.items()
        if titles(side, clear=True) and not (accuracy.clear and accuracy.ahead == side)
    ]
    if titles("a") and titles("b"):
        sides = [gap.ahead for gap in headline.values()]
        fewer, more = sorted(names, key=sides.count)
        rest = titles(more) if None in sides or sides.count(more) < 3 else "the others"
        sentences.append(
            f"Which is ahead depends on the measure: {names[fewer]} on {titles(fewer)}, "
            f"{names[more]} on {rest}."
        )
    return " ".join(sentences)


def _on_conventions(names: Mapping[Side, str], reversals: Sequence[Reversal]) -> str:
    if not reversals:
        return ""
    measure = reversals[0].measure
    a, b = (
        next(x.convention for x in reversals if x.measure == measure and x.ahead == side)
        for side in ("a", "b")
    )
    if a.f_needs != b.f_needs:
        when = [f"if {joined(departures(x, y, 'clause')) or 'not'}" for x, y in ((a, b), (b, a))]
    elif a.classes == b.classes:
        when = [f"if {UNDEFINED_RULES[rule.undefined].clause}" for rule in (a, b)]
    elif a.undefined == b.undefined:
        when = [f"over {CLASS_RULES[rule.classes]}" for rule in (a, b)]
    else:
        when = [f"with --undefined {rule.undefined} --classes {rule.classes}" for rule in (a, b)]
    cause = "classes averaged" if a.undefined == b.undefined else "convention for undefined classes"
    return (
        f"On {in_words(measure)} it depends on the {cause}: "
        f"{names['a']} is ahead {when[0]}, and {names['b']} {when[1]}."
    )
