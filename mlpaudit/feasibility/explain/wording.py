"""The reasons that go with verdicts."""

from collections.abc import Sequence

from mlpaudit.claims.reported import Reported, Stated
from mlpaudit.feasibility.document import Cause, Escape
from mlpaudit.feasibility.explain.conflicts import Conflict
from mlpaudit.feasibility.methods import cp_sat
from mlpaudit.feasibility.methods.accuracy_bounds import class_count_argument
from mlpaudit.feasibility.methods.bounds import argument_against
from mlpaudit.feasibility.scenarios import Scenario, Term, is_bare, scenarios_of
from mlpaudit.feasibility.strategy import Decision
from mlpaudit.feasibility.witness import Witness
from mlpaudit.measures.conventions import F_RULES, departures
from mlpaudit.measures.options import Convention
from mlpaudit.words import amount, counted, joined

NOT_PROOF = "Possible is not the same as true."
OTHER_GMEAN = "But G-mean also names the geometric mean of all recalls, which was not tried."
_NEITHER = "No matrix was found and none was ruled out"
TOO_LARGE = (
    f"{_NEITHER}: the identities and bounds hold, but there are too many classes or "
    "readings to search. Name each figure's class or average, or check fewer classes."
)

NOT_LENIENT = (
    "But that takes the figures as rounded and as sharing one convention. Truncated figures, or a "
    "convention for each, were not ruled out."
)

_USUAL = Convention("strict", "seen")


def shape(claim: Reported) -> str:
    """`100 rows in 3 classes of 50, 30 and 20`."""
    classes = counted(claim.size, "class")
    if claim.support and claim.size <= 12:
        classes += f" of {joined([str(size) for size in claim.support])}"
    elif not claim.support:
        classes = f"at most {classes}" if claim.knows_classes else "any number of classes"
    text = f"{counted(claim.total, 'row')} in {classes}" if claim.total else classes
    if claim.test_set:
        text = f"{claim.test_set}, {text}"
    if claim.folds:
        kind = "listed " if claim.fold_support else "stratified " * (claim.folding == "stratified")
        text = f"{claim.folds:,} {kind}folds of {text}"
        return text if claim.repeats == 1 else f"{claim.repeats:,} repeats of {text}"
    return text if claim.runs == 1 else f"means of {amount(claim.runs)} runs, each with {text}"


def assumption(claim: Reported) -> str:
    text = (
        "Each row has one label, every prediction is one of the listed classes (a "
        "support may be 0), and every figure was rounded or truncated once."
    )
    if claim.runs > 1:
        text += " Each run's test set has the stated size and at least two classes, and a mean "
        text += "skips only the runs in which its own measure is undefined."
    return text


def figures_in_words(figures: Sequence[Stated], most: int = 8) -> str:
    more = [f"{len(figures) - most:,} more"] if len(figures) > most else []
    return joined([*map(str, figures[:most]), *more])


def measure_of(term: Term, claim: Reported) -> str:
    if term.index is None:
        return term.measure.id
    return f"{term.measure.name}[{claim.names[term.index]}]"


def why_possible(claim: Reported, witness: Witness, only: bool | None) -> str:
    convention = witness.convention or _USUAL
    terms = [t for t in witness.terms if _has_several_meanings(t, claim)]
    readings = [f"{term.stated.name} read as {measure_of(term, claim)}" for term in terms]
    readings += [
        f"{term.stated} read as a percentage"
        for term in witness.terms
        if term.figure.percent != term.stated.figure.percent
    ]
    readings += departures(convention, _USUAL)
    readings += [
        f"any 0/0 in {term.stated.name} counted as {term.fill}"
        for term in witness.terms
        if term.options.undefined != convention.undefined
    ]
    subject = (
        "The witness matrix" if claim.runs == 1 else "The witness, a sum of the runs' matrices,"
    )
    sentences = [f"{subject} gives every figure{', with ' * bool(readings)}{joined(readings)}."]
    if not claim.total:
        sentences.append(f"Its {amount(sum(map(sum, witness.matrix)))} rows are a free choice.")
    if only is not None:
        sentences.append("It is the only one that does." if only else "Others do too.")
    return " ".join([*sentences, NOT_PROOF])


def way_out(witness: Witness, subject: str = "a matrix") -> tuple[Cause, str]:
    """What a witness of the lenient search needs, and the cause that goes with that."""
    truncated = [
        term.stated
        for term, value in zip(witness.terms, witness.values, strict=True)
        if abs(value - term.figure.value) > term.figure.rounding
    ]
    needs = []
    if truncated:
        verb = "were" if len(truncated) > 1 else "was"
        needs.append(f"{figures_in_words(truncated)} {verb} truncated, not rounded")
    if not truncated or (witness.convention is None and subject == "a matrix"):
        needs.append("the figures differ in what 0/0 counts as or in the classes averaged")
    return (
        "rounding" if truncated else "convention",
        f"But {subject} gives them all if {joined(needs)}.",
    )


def _has_several_meanings(term: Term, claim: Reported) -> bool:
    return is_bare(term.stated, claim) or term.stated.reference.ambiguous


def why_impossible(claim: Reported, conflict: Conflict) -> str:
    """The argument against the likeliest scenario, or else the methods that ruled all out."""
    part, decision = claim.only(conflict.figures), conflict.decision
    if decision.arguments and decision.arguments[0][0].claim.runs != claim.runs:
        part = decision.arguments[0][0].claim  # the sum of the runs' matrices
    argument = argument_against(next(scenarios_of(part)))
    bare = [stated.name for stated in conflict.figures if is_bare(stated, claim)]
    if argument is None or bare:
        together = " together" if len(conflict.figures) > 1 else ""
        subject = "No confusion matrix gives" if claim.runs == 1 else "No matrices give"
        methods = joined(sorted(decision.methods, key=str.lower)) or "bounds"
        sentences = [
            f"{subject} {figures_in_words(conflict.figures)}{together} ({shape(claim)}): every "
            f"candidate was ruled out, by {methods}."
        ]
        if bare:
            sentences.append(f"Every class and every average was tried for {joined(bare)}.")
    else:
        sentences = [f"In the sum of the {claim.runs} runs:"] * (part.runs != claim.runs)
        sentences.append(argument.sentence)
        if decision.methods or any(other != argument for _, other in decision.arguments):
            sentences.append("The other usual readings and conventions fail too.")
    classes = class_count_argument(next(scenarios_of(claim)))
    if classes and len(conflict.figures) == 1:
        sentences.append(f"There is a second conflict. {classes.sentence}")
    return " ".join(sentences)


def what_it_rests_on(claim: Reported, escapes: Sequence[Escape], fits: Sequence[int]) -> str:
    """Whether averaging or another size would explain a conflict."""
    if not escapes:
        return "The conflict holds at any size, and for means over runs or folds too."
    if claim.folds:
        return "This rests on the stated sizes and folds. Other sizes might explain it."
    if claim.runs > 1:
        return (
            "This rests on every run's test set having exactly the stated size. If the folds "
            "differ, or the size is that of the whole data set, give --folds in place of --runs."
        )
    sized = " of the stated size" if "another-size" in escapes else ", of any size"
    return (
        f"This rests on the figures being of one test set{sized}.{_sizes_that_fit(claim, fits)} "
        "Means over runs or folds might explain it: for those, give --runs or --folds."
    )


def what_would_settle(claim: Reported, fits: Sequence[int]) -> str:
    """For a conflict in figures whose method is unknown."""
    other = " or be of other rows" * bool(claim.total)
    return (
        f"But the figures may be means over runs or folds{other}.{_sizes_that_fit(claim, fits)} "
        "To settle it, give one test set with --support or --rows, or the folds with --folds."
    )


def _sizes_that_fit(claim: Reported, fits: Sequence[int]) -> str:
    if not fits:
        return ""
    if fits[0] == claim.total:
        return f" They fit {counted(fits[0], 'row')} in classes of other sizes."
    more = ", among other sizes" * (len(fits) > 3)
    return f" They fit {joined([f'{rows:,}' for rows in sorted(fits[:3])], 'or')} rows{more}."


def why_means_are_open(scenarios: Sequence[Scenario], decision: Decision) -> tuple[Cause, str]:
    """Why means over runs are undecided. `scenarios` are those that no argument rules out."""
    if scenarios and all(scenario.convention.undefined == "skip" for scenario in scenarios):
        like = scenarios[0].size, scenarios[0].convention.classes
        against = next(a for s, a in decision.arguments if (s.size, s.convention.classes) == like)
        return "skipped-runs", (
            f"{against.sentence} So these cannot be means over the same runs, but skipping the "
            "runs in which a value was undefined could explain them."
        )
    if scenarios and all(scenario.convention.classes == "truth" for scenario in scenarios):
        return "convention", (
            f"{decision.arguments[0][1].sentence} That leaves one way out: classes with no true "
            "rows in a run were predicted, and were left out of its averages."
        )
    return "means", (
        "Nothing that survives averaging speaks against these means. Means of several matrices "
        "can be ruled out, but not confirmed; give one run's figures for that."
    )


def only_f_rule_left(scenarios: Sequence[Scenario], decision: Decision) -> str | None:
    """Where arguments leave only scenarios with a stricter rule for F: the first one, and that."""
    rules = [scenario.convention.f_needs for scenario in scenarios]
    if not (decision.arguments and rules and set(rules) <= F_RULES.keys()):
        return None
    sentence = decision.arguments[0][1].sentence
    return f"{sentence} That leaves one way out: averages with {F_RULES[rules[0]].phrase}."


def why_time_ran_out(seconds: float) -> tuple[Cause, str]:
    return "time-limit", f"{_NEITHER} within the time limit of {seconds:g} s. {time_advice()}"


def time_advice() -> str:
    advice = "Raise --time-limit."
    if not cp_sat.installed():
        advice += " For a stronger search, install the solver: pip install 'mlpaudit[solver]'."
    return advice
