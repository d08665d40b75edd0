"""Probing: a few first calls that reveal a function's form and, if none is named, its measure."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from mlpaudit.conformance.cases.case import Case, Kind, Label
from mlpaudit.conformance.cases.forms import Form
from mlpaudit.conformance.cases.random_cases import draw_full
from mlpaudit.conformance.judge.matching import Observation, explains, unwrap_single
from mlpaudit.conformance.judge.session import Session, StoppedError
from mlpaudit.conformance.oracle.expected import Variant, applies
from mlpaudit.conformance.settings import VerifySettings
from mlpaudit.errors import InputError
from mlpaudit.measures.names import Reference
from mlpaudit.words import listed, quoted

PROBE_CHALLENGE = "generated"
"""The challenge under which a failed probe is reported."""
_CALLS_TO_IDENTIFY = 10
_SCORE_NAMES = ("score", "prob")


def form_for(session: Session, reference: Reference) -> tuple[Form, Variant]:
    """Find the form in which the function computes a named measure, such as one score column."""
    measure, settings = reference.measure, session.settings
    variant = Variant(measure.id, reference.options(settings.options))
    suited = [
        form for form in _forms(settings, measure.reads == "label_sets") if form.suits(measure)
    ]
    if not suited:
        raise InputError(
            f"{measure.id} is not a measure of {next(_forms(settings, False))}. "
            "Name another measure, or leave out --multilabel and --takes matrix."
        )
    options = []
    for form in suited[: 2 if measure.reads == "probabilities" else 1]:
        option = _with_output_shape(session, form, variant, reference.label)
        if option and applies(measure, _samples(option[0], 1)[0]):
            options.append(option)
    if not options:
        raise InputError(f"{measure.id} needs more than two classes. Give more with --labels.")

    def merit(option: tuple[Form, Variant]) -> tuple[bool, bool]:
        seen = _probe(session, _samples(option[0], 1)[0])
        return explains(option[1], seen), seen.answer.fault is None

    return max(options, key=merit) if len(options) > 1 else options[0]


def identify(session: Session) -> tuple[Form, Variant | None, list[Observation]]:
    """Find the first form and variant that explain the function's answers on ordinary cases.

    If none does, the variant is None, and the form is the first on which every call gave an answer.
    """
    forms = list(_forms(session.settings, True, two_classes_too=True))
    if any(part in "".join(session.target.parameters[1:2]) for part in _SCORE_NAMES):
        forms.sort(key=lambda form: "scores" not in form.kind)
    attempts = []
    for form in forms:
        cases = _samples(form, _CALLS_TO_IDENTIFY)
        seen = [_probe(session, cases[0])]
        seen += [] if seen[0].answer.fault else [_probe(session, case) for case in cases[1:]]
        form = replace(form, per_class=_is_per_class(seen[0]))
        for variant in form.candidates():
            fits = applies(variant.measure, seen[0].case)
            if fits and all(explains(variant, one) and not one.answer.fault for one in seen):
                is_binary = variant.label is not None and not form.labels
                return replace(form, labels=(0, 1)) if is_binary else form, variant, seen
        attempts.append((form, None, seen))
    return min(attempts, key=lambda attempt: any(one.answer.fault for one in attempt[2]))


def _forms(
    settings: VerifySettings, multilabel_too: bool, *, two_classes_too: bool = False
) -> Iterator[Form]:
    """The forms that the settings leave open, the most usual first."""
    labels = settings.labels
    kinds: list[tuple[Kind, tuple[Label, ...]]] = [("labels", labels)]
    if settings.takes != "matrix":
        kinds += [("scores", labels)] if len(labels) != 2 else []
        kinds += [("positive_scores", labels or (0, 1))] if len(labels) <= 2 else []
    kinds += [("labels", (0, 1))] if two_classes_too and not labels else []
    kinds += [("label_sets", labels)] if multilabel_too and settings.takes != "matrix" else []
    if settings.multilabel:
        kinds = [("label_sets", labels)]
    for kind, known in kinds:
        yield Form(settings, kind, known)


def _with_output_shape(
    session: Session, form: Form, variant: Variant, label: str | None
) -> tuple[Form, Variant] | None:
    """Probe whether a per-class measure is returned for every class or only the positive one.

    None means that the function cannot have this form.
    """
    if variant.measure.scope != "class":
        return form, variant
    settings = form.settings
    given = (label, settings.positive, settings.kwargs.get("pos_label"))
    wanted = next((str(name) for name in given if name is not None), None)
    labels = settings.labels or _labels_around(wanted or "1")
    names = [str(name) for name in labels]
    if wanted is not None and wanted not in names:
        raise InputError(
            f"there is no class {quoted(wanted)}. Use one of {listed(names, word='or')}."
        )
    positive = 1 if wanted is None else names.index(wanted)
    if form.kind == "positive_scores":  # the one column is the second class's
        labels, positive = (labels[0 if positive else 1], labels[positive]), 1
    one_class = replace(form, labels=labels)
    asked = form if form.kind == "scores" else one_class
    if _is_per_class(_probe(session, _samples(asked, 1)[0])):
        return replace(form, per_class=True), variant
    if form.kind == "scores" and len(labels) == 2:
        return None
    if wanted is None and len(labels) > 2:
        raise InputError(
            f"{variant.measure.name} has a value for each class, and the function gave one. "
            "Say which class with --positive LABEL."
        )
    return one_class, variant._replace(label=positive)


def _labels_around(label: str) -> tuple[Label, ...]:
    """The shortest natural list of labels that includes this one: "2" gives (0, 1, 2)."""
    if label.isdecimal() and len(label) == 1:
        return tuple(range(max(2, int(label) + 1)))
    if label.removeprefix("-").isdecimal() and len(label) < 19 and str(int(label)) == label:
        return 0, int(label)
    return f"not {label}", label


def _probe(session: Session, case: Case) -> Observation:
    """Make one call and survive a crash, since the input may be of a form that the code rejects."""
    try:
        return session.observe(case, PROBE_CHALLENGE)
    except StoppedError as stop:
        if stop.seen.answer.fault != "crashed":
            raise
        return stop.seen


def _is_per_class(seen: Observation) -> bool:
    return isinstance(unwrap_single(seen.answer.value), list | dict)


def _samples(form: Form, count: int) -> list[Case]:
    random = Random(f"{form.settings.seed} probe")
    sizes = [len(form.labels) or 3 + place % 2 for place in range(count)]
    return [case for n in sizes if (case := form.fit(draw_full(random, form.kind, n)))]
