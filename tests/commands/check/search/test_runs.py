import csv
from collections import defaultdict
from random import Random
from statistics import fmean

import pytest

from mlpaudit.commands.check.methods import enumeration
from mlpaudit.commands.check.search.budget import FREE_SCENARIOS, Deadline
from mlpaudit.commands.check.search.one_matrix import settle
from mlpaudit.commands.check.search.runs import fits_rows, settle_leniently, settle_runs
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.figures.candidates import Subject
from mlpaudit.figures.explain import judge, parse_claim
from mlpaudit.figures.printed_figure import parse_figure
from mlpaudit.measures.names import resolve
from mlpaudit.measures.options import Options
from tests.commands.check import oracle
from tests.commands.check.oracle import decide
from tests.commands.check.search.test_one_matrix import SAMPLES

EQ_14_TO_22 = ["average_accuracy", "specificity_micro", "precision_micro", "recall_micro"]
EQ_14_TO_22 += ["precision_macro", "recall_macro", "fscore_of_macro", "fscore_macro", "kappa"]
SIZES = {"abalone": (28, 1253), "breast-cancer": (2, 209), "ecoli": (8, 100), "glass": (6, 64)}
SIZES |= {"ilpd": (2, 174), "iris": (3, 45), "wine": (3, 53)}


def honest_means(random):
    """Small splits, so that classes go missing and runs with undefined values are skipped."""
    size, rows, runs = random.randint(2, 5), random.randint(3, 12), random.randint(2, 5)

    def split():
        drawn = [*random.sample(range(size), 2), *random.choices(range(size), k=rows - 2)]
        return [drawn.count(label) for label in range(size)]

    fixed = split() if random.random() < 0.5 else None
    every = [oracle.counts_of(oracle.random_matrix(random, fixed or split())) for _ in range(runs)]
    convention, places, scores = random.choice(oracle.CONVENTIONS), random.randint(2, 4), {}
    for name in [*random.sample(EQ_14_TO_22, 6), *oracle.random_names(random, size), "accuracy"]:
        values = [oracle.value(name, counts, *convention) for counts in every]
        if defined := [value for value in values if value is not None]:
            scores[name] = f"{fmean(defined):.{places}f}"
    return scores, {"runs": runs} | (
        {"support": fixed} if fixed else {"classes": size, "rows": rows}
    )


def test_honest_means_are_never_refuted():
    random = Random(4)
    for _ in range(300 * SAMPLES):
        scores, shape = honest_means(random)
        outcome = settle_runs(oracle.claim(scores, **shape), Deadline(60))
        assert outcome.verdict != "impossible", (scores, shape)


def test_linear_means_over_fixed_folds_are_decided_on_the_summed_matrix():
    # 213 of 250 and 120 of 150 make 333 of 400.
    scores = {"accuracy": "0.8325", "recall[1]": "0.8000", "recall_macro": "0.8260"}
    result = decide(oracle.claim(scores, support=[50, 30], runs=5))
    assert (result.verdict, result.witness) == ("possible", ((213, 37), (30, 120)))
    wrong = decide(oracle.claim(scores | {"recall_macro": "0.8280"}, support=[50, 30], runs=5))
    assert wrong.verdict == "impossible"
    with_mcc = decide(oracle.claim(scores | {"mcc": "0.65"}, support=[50, 30], runs=5))
    each = [oracle.value("mcc", oracle.counts_of(run)) for run in with_mcc.fold_witness]
    assert (with_mcc.witness, len(each), f"{fmean(each):.2f}") == (result.witness, 5, "0.65")


def test_a_class_count_that_only_stray_predictions_could_explain_is_undecided():
    scores = {"accuracy": "0.5000", "average_accuracy": "0.8750"}  # m = 8
    result = decide(oracle.claim(scores, classes=6, runs=10))
    assert (result.verdict, result.cause) == ("undecided", "convention")
    scores["specificity_micro"] = "0.9286"
    assert decide(oracle.claim(scores, classes=6, runs=10)).verdict == "impossible"


def test_granularity_of_a_mean():
    figure = parse_figure("0.6224")  # 1083/1740, and between 280/450 and 281/450
    assert (fits_rows(figure, 174, 10), fits_rows(figure, 45, 10)) == (True, False)


@pytest.fixture(scope="module")
def columns(shared):
    found = defaultdict(dict)
    for row in csv.DictReader((shared / "paper/tables.csv").read_text().splitlines()):
        if row["mean"] and not row["measure"].startswith(("mse", "time")):
            found[row["table"], row["dataset"]][row["measure"]] = row["mean"]
    return found


def test_the_papers_tables(columns):
    results = {
        key: decide(oracle.claim(scores, classes=SIZES[key[1]][0], rows=SIZES[key[1]][1], runs=10))
        for key, scores in columns.items()
    }
    found = {key: r.cause or r.verdict for key, r in results.items() if r.cause != "means"}
    assert len(results) == 21
    assert found == {
        **dict.fromkeys([("IV", "ecoli"), ("IV", "glass"), ("IV", "iris")], "impossible"),
        **dict.fromkeys([("II", "iris"), ("II", "wine"), ("III", "iris")], "skipped-runs"),
    }
    assert "need m = 7.10, but there are at most 6 classes" in results["IV", "glass"].reason
    assert "only two of the 8 classes" in results["IV", "ecoli"].implications[0]
    assert "need m" not in results["IV", "iris"].reason
    assert "which is 0.7777" in results["II", "iris"].reason


def test_the_papers_glass_needs_no_test_size_to_be_impossible(columns):
    assert decide(oracle.claim(columns["IV", "glass"], classes=6, runs=10)).verdict == "impossible"
    assert decide(oracle.claim(columns["IV", "iris"], classes=3, runs=10)).verdict == "undecided"


def test_a_conflict_that_rests_on_equal_folds_says_so():
    sizes = {"classes": 6, "rows": 21, "runs": 10}  # 0.6872 is between 144/210 and 145/210
    assert "If the folds differ" in decide(oracle.claim({"accuracy": "0.6872"}, **sizes)).reason
    anyhow = decide(oracle.claim({"accuracy": "0.70", "error_rate": "0.10"}, **sizes))
    assert anyhow.verdict == "impossible"
    assert "If the folds differ" not in anyhow.reason


def test_means_that_ran_out_of_time_are_not_called_unopposed():
    scores = {"accuracy": "0.70", "error_rate": "0.10"}
    assert (
        decide(oracle.claim(scores, classes=2 * FREE_SCENARIOS, runs=10), 0).cause == "time-limit"
    )


BARE = ["precision", "recall", "f1", "specificity", "npv", "jaccard"]
# Precision is 3/4, 5/8 and 0/0; recall 9/10, 5/6 and 0; F 9/11, 5/7 and 0 or undefined.
UNPREDICTED = ((45, 5, 0), (5, 25, 0), (10, 10, 0))


def passed_by_audit(random, matrices):
    """Figures made from candidates that `audit` accepts, some of them truncated."""
    subject = Subject([Evidence(Confusion.from_matrix(m)) for m in matrices], Options(), {})
    names = oracle.random_names(random, len(matrices[0]), most=5) + random.sample(BARE, 1)
    places, scores = random.randint(2, 4), {}
    for name in names:
        if honest := [c.value for c in subject.candidates(resolve(name)) if c.accepted]:
            value = random.choice(honest)
            text = (
                f"{value:.12f}"[: places - 12] if random.random() < 0.2 else f"{value:.{places}f}"
            )
            if judge(parse_claim(f"{name}={text}"), subject).passed:
                scores[name] = text
    return scores


def test_figures_that_audit_passes_are_never_impossible():
    random, needed_leniency = Random(5), 0
    for _ in range(80 * SAMPLES):
        support = [random.choice([0, 1, 2, 5]) for _ in range(random.randint(2, 4))]
        support[0] += 1
        support[1] += random.random() < 0.8
        runs = random.choice([1, 1, 3]) if support[1] else 1
        matrices = [oracle.random_matrix(random, support) for _ in range(runs)]
        scores = passed_by_audit(random, matrices)
        shape = random.choice(
            [{"support": support}] * 3
            + [{"classes": len(support), "rows": sum(support)}, {"classes": len(support)}]
        )
        claim = oracle.claim(scores, runs=runs, **shape)
        decision = settle_leniently(claim, Deadline(120), rounds=1)
        assert decision.verdict != "impossible", (scores, matrices, shape)
        needed_leniency += decision.lenient is not None
        if runs == 1:
            pasted = oracle.claim(scores, support=support, matrix=list(map(tuple, matrices[0])))
            assert decide(pasted).verdict != "impossible", (scores, matrices)
    assert needed_leniency > 5


def assert_equals_brute_force(random):
    scores, shape = oracle.random_problem(random)
    decision = settle(oracle.claim(scores, lenient=True, **shape), Deadline(120))
    expected = "possible" if oracle.is_leniently_possible(scores, **shape) else "impossible"
    assert decision.verdict == expected, (scores, shape)
    if decision.witness:
        assert oracle.gives_leniently(scores, oracle.counts_of(decision.witness.matrix))
    return expected


def test_the_lenient_search_equals_brute_force():
    random = Random(6)
    verdicts = [assert_equals_brute_force(random) for _ in range(150 * SAMPLES)]
    assert min(verdicts.count("possible"), verdicts.count("impossible")) > 15


def test_the_solver_alone_equals_brute_force(monkeypatch):
    pytest.importorskip("ortools")
    monkeypatch.setattr(enumeration, "MOST_CLASSES_ENUMERATED", 0)
    monkeypatch.setattr("mlpaudit.commands.check.methods.local_search.MOST_CLASSES_SEARCHED", 0)
    for module in ("search.one_matrix", "search.mixed_conventions"):
        monkeypatch.setattr(f"mlpaudit.commands.check.{module}.argument_against", lambda _: None)
    random = Random(7)
    verdicts = {assert_equals_brute_force(random) for _ in range(40 * SAMPLES)}
    assert verdicts == {"possible", "impossible"}


def test_means_with_a_convention_for_each_figure_are_never_refuted():
    random = Random(8)
    for _ in range(150 * SAMPLES):
        size, rows = random.randint(2, 5), random.randint(3, 9)
        every = []
        for _ in range(runs := random.randint(2, 4)):
            drawn = [0, 1, *random.choices(range(size), k=rows - 2)]
            support = [drawn.count(label) for label in range(size)]
            every.append(oracle.counts_of(oracle.random_matrix(random, support)))
        scores = {}
        names = ["accuracy", "average_accuracy", "specificity_micro", "precision_micro"]
        for name in names + oracle.random_names(random, size):
            convention = random.choice(oracle.CONVENTIONS)
            values = [oracle.value(name, counts, *convention) for counts in every]
            if None not in values:
                scores[name] = f"{fmean(values):.4f}"
        claim = oracle.claim(scores, classes=size, rows=rows, runs=runs)
        assert settle_leniently(claim, Deadline(60)).verdict != "impossible", (scores, every)


@pytest.mark.parametrize("shape", [{"support": [50, 30, 20]}, {"classes": 3, "rows": 100}])
def test_a_mean_f_that_leaves_out_a_class_with_no_precision_is_possible(shape):
    scores = {"accuracy": "0.70", "f1_macro": "0.766", "recall_macro": "0.578"}
    result = decide(oracle.claim(scores, **shape), 60)
    assert result.verdict == "possible"
    if "support" in shape:
        assert result.convention.f_needs == "precision-and-recall"
        assert "with F undefined wherever precision or recall is" in result.reason.replace(
            "f1_macro read as the macro F-score, ", ""
        )
        assert oracle.gives(
            scores, oracle.counts_of(result.witness), ("skip", "seen", "precision-and-recall")
        )
        assert decide(oracle.claim(scores, **shape, matrix=UNPREDICTED)).witness


def test_a_mean_f_that_no_convention_gives_is_impossible():
    scores = {"accuracy": "0.625", "recall_macro": "0.500", "precision_macro": "0.786"}
    claim = oracle.claim(scores | {"fscore_macro": "0.750"}, support=[4, 2, 2])
    assert decide(claim).verdict == "impossible"


def test_figures_that_need_a_convention_each_are_neither_accused_nor_cleared():
    # [[6, 0], [4, 0]] with the precision 0/0 as 1 in the first mean, and as 0 in the second.
    scores = {"recall[0]": "1.00", "recall[1]": "0.00"}
    scores |= {"precision_macro": "0.800", "precision_weighted": "0.360"}
    result = decide(oracle.claim(scores, support=[6, 4]))
    assert (result.verdict, result.cause) == ("undecided", "convention")
    assert "if the figures differ in what 0/0 counts as" in result.reason


@pytest.mark.parametrize("matrix", [None, ((2, 0), (1, 0))])
def test_a_truncated_figure_is_neither_accused_nor_cleared(matrix):
    result = decide(oracle.claim({"accuracy": "0.66"}, support=[2, 1], matrix=matrix))
    assert (result.verdict, result.cause) == ("undecided", "rounding")
    assert result.reason.endswith("if accuracy = 0.66 was truncated, not rounded.")
    wrong = oracle.claim({"accuracy": "0.65"}, support=[2, 1], matrix=matrix)
    assert decide(wrong).verdict == "impossible"


@pytest.mark.parametrize(
    ("classes", "way_out"),
    [
        (3, "or padded, or a convention for each, were not ruled out."),
        (10, "one way out: averages with F undefined wherever precision or recall is."),
    ],
)
def test_an_argument_that_falls_short_of_a_proof_is_still_given(classes, way_out):
    # A class that is never predicted holds macro recall to 2/3 of 3 classes, but to 9/10 of 10.
    scores = {"precision_macro": "0.879", "recall_macro": "0.869", "fscore_macro": "0.893"}
    result = decide(oracle.claim(scores, classes=classes), 0)
    assert result.verdict == "undecided"
    assert result.reason.startswith("fscore_macro = 0.893 exceeds the F-score of")
    assert way_out in result.reason


def test_a_linear_mean_over_runs_has_the_sum_of_their_matrices_as_its_witness():
    mean = oracle.claim({"recall[0]": "0.85", "recall[1]": "0.65"}, support=[10, 10], runs=2)
    assert settle_runs(mean, Deadline(60)).witness.matrix == ((17, 3), (7, 13))
