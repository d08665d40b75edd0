"""The comparison in plain words."""

from collections.abc import Mapping, Sequence

from mlpaudit.comparison.document import Difference, McNemar, Model, Pair, Reversal, Side
from mlpaudit.measures.conventions import CLASS_RULES, UNDEFINED_RULES, departures
from mlpaudit.measures.registry import registry
from mlpaudit.words import amount, chance, counted, joined, percent, quoted


def title_of(name: str) -> str:
    """A measure's title inside a sentence."""
    title = registry()[name].spec.title
    keeps_capital = title[1:2].isupper() or title.startswith(("F-", "Matthews"))
    return title if keeps_capital else title[0].lower() + title[1:]


def pair_verdict(
    models: Mapping[Side, Model],
    test: McNemar,
    headline: Mapping[str, Difference],
    conventions: Sequence[Reversal],
) -> str:
    names = {side: quoted(model.name) for side, model in models.items()}
    sentences = [
        _on_accuracy(models, names, test, headline["accuracy"]),
        _on_measures(names, headline),
        _on_conventions(names, conventions),
    ]
    return " ".join(filter(None, sentences))


def overall_verdict(models: Sequence[Model], pairs: Sequence[Pair], headline: Sequence[str]) -> str:
    """For more than two models: how the most accurate one stands against the others."""
    if len(pairs) == 1:
        return pairs[0].verdict
    best = max(models, key=lambda model: model.measures["accuracy"].value or 0)
    own = {p.b if p.a == best.name else p.a: p for p in pairs if best.name in (p.a, p.b)}
    name, accuracy = quoted(best.name), percent(best.measures["accuracy"].value)
    close = [quoted(other) for other, pair in own.items() if pair.winner != best.name]
    tied = [quoted(other) for other, pair in own.items() if not pair.differences["accuracy"].ahead]
    if pairs[0].mcnemar.p_value is None:
        text = f"{name} has the highest weighted accuracy, {accuracy}. Weights allow no test."
    elif close:
        doubt = f"chance could explain its lead over {joined(close)}"
        if tied:
            doubt = f"{joined(tied)} {'equals' if len(tied) == 1 else 'equal'} it"
        text = f"No clear winner: {name} has the highest accuracy, {accuracy}, but {doubt}."
    else:
        text = f"{name} is the most accurate, at {accuracy}, and beats each of the others."
    return " ".join(filter(None, [text, _on_rivals(own, headline), _on_any_convention(pairs)]))


def _on_rivals(own: Mapping[str, Pair], headline: Sequence[str]) -> str:
    """On which measures another model beats the most accurate one.

    `own` holds the most accurate model's pair with each rival, by the rival's name.
    """
    leads: dict[str, list[str]] = {}
    for measure in headline:
        ahead = {
            rival: abs(gap.value or 0)
            for rival, pair in own.items()
            if (gap := pair.differences[measure]).ahead == ("a" if rival == pair.a else "b")
        }
        if ahead:
            leads.setdefault(max(ahead, key=ahead.__getitem__), []).append(title_of(measure))
    parts = [f"{quoted(rival)} is ahead on {joined(titles)}" for rival, titles in leads.items()]
    return f"The ranking depends on the measure: {'; '.join(parts)}." if parts else ""


def _on_any_convention(pairs: Sequence[Pair]) -> str:
    unsettled = [pair for pair in pairs if pair.conventions]
    if not unsettled:
        return ""
    first, *more = unsettled
    return (
        f"Between {quoted(first.a)} and {quoted(first.b)}, the lead on "
        f"{title_of(first.conventions[0].measure)} depends on the convention for undefined classes"
        + (f", as in {counted(len(more), 'other pair')}." if more else ".")
    )


def _on_accuracy(
    models: Mapping[Side, Model], names: Mapping[Side, str], test: McNemar, gap: Difference
) -> str:
    values = {side: model.measures["accuracy"].value for side, model in models.items()}
    first: Side = gap.ahead or "a"
    second: Side = "b" if first == "a" else "a"
    if not test.only_a and not test.only_b:
        return (
            f"{names['a']} and {names['b']} get the same rows right: "
            f"accuracy is {percent(values['a'])} for both."
        )
    places = next((n for n in range(1, 8) if len({percent(x, n) for x in values.values()}) > 1), 1)
    high, low = (percent(values[side], places) for side in (first, second))
    if test.p_holm is None:
        return (
            f"Weighted accuracy is {high} for {names[first]} and {low} for {names[second]}. "
            "Weights allow no test of whether that is chance."
        )
    fewer, more = sorted((test.only_a, test.only_b))
    if fewer == more:
        return (
            f"No winner on accuracy: it is {high} for both {names['a']} and {names['b']}. "
            f"Each gets {counted(more, 'row')} right that the other gets wrong."
        )
    if gap.clear:
        return (
            f"{names[first]} is more accurate than {names[second]}: {high} against {low} "
            f"({chance(test.p_holm)}). It alone gets {counted(more, 'row')} right, and the other "
            f"alone {amount(fewer)}."
        )
    return (
        f"No clear winner on accuracy: {high} for {names[first]} and {low} for {names[second]} "
        f"could differ by chance ({chance(test.p_holm)})."
    )


def _on_measures(names: Mapping[Side, str], headline: Mapping[str, Difference]) -> str:
    def titles(side: Side, *, clear: bool = False) -> str:
        leads = [name for name, gap in headline.items() if gap.ahead == side and gap.clear >= clear]
        return joined([title_of(name) for name in leads])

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
        f"On {title_of(measure)} it depends on the {cause}: "
        f"{names['a']} is ahead {when[0]}, and {names['b']} {when[1]}."
    )
