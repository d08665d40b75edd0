"""A user's file of measures: reading it, and its measures in each command."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pytest

import mlpaudit
from mlpaudit import Confusion, InputError, score
from mlpaudit.measures import user_spec
from tests.support.pages import page_of
from tests.support.specs import FALSE_ALARMS, TRIAGE, spec_of

MATRIX = Confusion.from_matrix([[8, 2], [1, 9]])
TRUE, PRED = [0] * 10 + [1] * 10, [0] * 8 + [1] * 2 + [0] + [1] * 9


@pytest.fixture
def spec(tmp_path):
    def written(text=TRIAGE, name="own.toml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return written


@pytest.fixture
def files(spec, tmp_path):
    spec()
    for name, answers in {"a": PRED, "b": TRUE}.items():
        rows = (f"{t},{p},{i % 2}\n" for i, (t, p) in enumerate(zip(TRUE, answers, strict=True)))
        (tmp_path / f"{name}.csv").write_text("true,pred,site\n" + "".join(rows))


def test_a_formula_is_a_family(spec):
    found = mlpaudit.scores(MATRIX, positive=1, spec=spec())
    values = [found[f"triage_cost{scope}"].value for scope in ("", "_micro", "_macro", "_weighted")]
    assert values == pytest.approx([52 / 20, (50 * 3 + 3) / 40, *[(52 + 101) / 40] * 2])


def test_audit(run, files, tmp_path):
    asked = "--claim", "triage_cost[1]=2.6", "--require", "triage_cost_macro<=3", "--by", "site"
    outputs = "--json", "-", "--markdown", "out.md", "--junit", "out.xml", "--html", "out.html"
    found = run("audit", "a.csv", "--spec", "own.toml", *asked, *outputs).json
    assert (found["claims"][0]["verdict"], found["gates"][0]["outcome"]) == ("reproduced", "failed")
    own = found["classes"][1]["measures"]["triage_cost"]
    assert own["interval"][0] < own["value"] == 2.6 < own["interval"][1]
    halves = [part["measures"]["triage_cost_micro"]["value"] for part in found["slices"]]
    assert sorted(halves) == pytest.approx([51 * 1 / 20, 51 * 2 / 20])
    assert found["settings"]["spec"] == ["own.toml"]
    for name in ("out.md", "out.html"):
        assert "Cost of errors, per row" in (tmp_path / name).read_text()
    assert ElementTree.parse(tmp_path / "out.xml").find(".//failure") is not None


def test_compare(run, files):
    gate = "--require", "triage_cost_macro<=0"
    pair = run("compare", "a.csv", "b.csv", "--spec", "own.toml", *gate, "--json", "-").json[
        "pairs"
    ][0]
    gap = pair["differences"]["triage_cost_macro"]
    assert (gap["value"], gap["ahead"]) == (pytest.approx(-153 / 40), "b")
    assert gap["interval"][0] < gap["value"] < gap["interval"][1]
    assert pair["gates"][0]["outcome"] == "passed"


@pytest.mark.parametrize(("figure", "verdict"), [("2.60", "possible"), ("1.50", "impossible")])
def test_check(run, files, figure, verdict):
    """With 10 rows a class, the cost is at most 10/20 with no miss, and at least 50/20 with one."""
    claim = "--support", "10,10", "--claim", f"triage_cost[1]={figure}"
    found = run("check", "--spec", "own.toml", *claim, "--json", "-").json
    assert found["claims"][0]["verdict"] == verdict


def test_measures_and_configuration(run, files, spec, tmp_path):
    assert "(50*1 + 2) / 20 = 13/5" in run("measures", "triage_cost", "--spec", "own.toml").out
    spec(FALSE_ALARMS, "more.toml")
    (tmp_path / "pyproject.toml").write_text(
        '[tool.mlpaudit.audit]\nspec = ["own.toml", "more.toml"]'
    )
    found = run("audit", "a.csv", "--json", "-").json["measures"]
    assert {"triage_cost_macro", "false_alarms_macro"} <= found.keys()


def test_the_file_is_not_overwritten(run, files, tmp_path):
    assert run("audit", "a.csv", "--spec", "own.toml", "--json", "own.toml").code == 2
    with pytest.raises(InputError):
        mlpaudit.audit(MATRIX, spec=tmp_path / "own.toml").save_html(tmp_path / "own.toml")
    assert (tmp_path / "own.toml").read_text() == TRIAGE


def test_a_result_keeps_its_measures_and_no_other_call_sees_them(spec):
    result = mlpaudit.audit(TRUE, PRED, spec=spec())
    doubled = TRIAGE.replace('= "(50', '= "2*(50').replace("13/5", "26/5").replace("50]", "100]")
    assert score("triage_cost[1]", MATRIX, spec=spec(doubled)).value == 5.2
    with pytest.raises(InputError, match="is no measure 'unknown'"):
        score("unknown", MATRIX, spec=spec())
    with pytest.raises(InputError, match="is no measure 'triage_cost'"):
        score("triage_cost[1]", MATRIX)
    for kept in (result, pickle.loads(pickle.dumps(result))):
        assert kept.measures["triage_cost[1]"].value == 2.6
        assert all("Cost of errors" in x for x in (kept.to_markdown(), page_of(kept), str(kept)))


def test_a_file_is_parsed_once_until_it_is_edited(spec, monkeypatch):
    parses, real = [], user_spec._tables
    monkeypatch.setattr(user_spec, "_tables", lambda *given: parses.append(1) or real(*given))
    edited = TRIAGE.replace("50", "70").replace("13/5", "18/5")
    for text, cost in [(TRIAGE, 50), (TRIAGE, 50), (edited, 70)]:
        assert score("triage_cost[1]", MATRIX, spec=spec(text)).value == (cost * 1 + 2) / 20
    assert len(parses) == 2


def test_threads_keep_their_own_measures(spec):
    paths = [spec(spec_of(f"{n} * tp / (tp + fn)", (0, n)), f"{n}.toml") for n in range(1, 9)]
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(lambda path: mlpaudit.audit(MATRIX, spec=path).measures["own[1]"], paths)
    assert [one.value for one in found] == pytest.approx([0.9 * n for n in range(1, 9)])


@pytest.mark.parametrize(
    "formula", ["fp / (fp + tp)", "1 - TP/(TP + FP)", "(fp/2) / (0.5*tp + fp/2)"]
)
@pytest.mark.parametrize("classes", [3, 60])
def test_a_complement_of_precision_gets_the_complement_of_its_interval(spec, formula, classes):
    random = np.random.default_rng(0)
    true, guess = random.integers(0, classes, (2, 20 * classes))
    pred = np.where(random.random(len(true)) < 0.7, true, guess)
    found = mlpaudit.audit(true, pred, spec=spec(spec_of(formula, better="lower"))).measures
    for suffix in ("[0]", "[2]", "_micro", "_macro", "_weighted"):
        low, high = found[f"precision{suffix}"].interval
        assert found[f"own{suffix}"].interval == pytest.approx((1 - high, 1 - low), abs=1e-12)


def test_a_total_has_its_interval_on_its_own_scale(spec):
    found = mlpaudit.audit(MATRIX, spec=spec(spec_of("50*fn + fp", (0, "inf"), "lower"))).measures
    for name, value in {"own[1]": 52, "own_micro": 153, "own_macro": 76.5}.items():
        assert found[name].interval[0] < found[name].value == value < found[name].interval[1]


@pytest.mark.parametrize(
    "formula", ["(50*fn + fp) / (tp + fp + fn + tn)", "sqrt((50*fn + fp)^2) / (tp + fp + fn + tn)"]
)
@pytest.mark.parametrize("declared", [(0, 1), (0, 2), (3, 50)])
def test_a_wrong_range_neither_accuses_nor_changes_a_value(spec, formula, declared):
    path = spec(spec_of(formula, declared, "lower"))
    claims = {"own[1]": "2.6"}
    assert mlpaudit.check(claims=claims, support=[10, 10], spec=path).verdict == "possible"
    result = mlpaudit.audit(MATRIX, claims=claims, spec=path)
    assert result.passed
    assert result.measures["own[1]"].value == pytest.approx(2.6)


def test_a_range_that_only_fails_between_the_probes_does_not_accuse(spec):
    path = spec(spec_of("max(0, 5 - 5*abs(tp - 9))", (0, 2)))
    assert mlpaudit.check(claims={"own[1]": "5.0"}, support=[10, 10], spec=path).passed
    assert score("own[1]", MATRIX, spec=path).value == 5


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "", "version: start the file with `version = 1`"),
        ("version = 1", "version = 2", "version 2. Upgrade"),
        ("version = 1", "version = 1\ntitle = 'x'", "title: only `version` stands outside"),
        ("[triage_cost]", "[triage_cost", "line 3"),
        ("triage_cost", "recall", "recall: 'recall' already names the measure recall"),
        ("triage_cost", "F2", "'F2' already names the measure fscore"),
        ("triage_cost", "IoU_score", "already names the measure jaccard"),
        ("triage_cost", "class_precision", "already names the measure precision"),
        ("triage_cost", "fscore_of", "'fscore_of_macro' already names"),
        ("triage_cost", "expected_cost", "already names the measure of cost="),
        ("triage_cost", "tp", "'tp' already names"),
        ("triage_cost", '"a b"', "'a b' is no id"),
        ("better", 'aliases = ["sensitivity"]\nbetter', "aliases: 'sensitivity' already names"),
        ("formula", "formla", "triage_cost: there is no key 'formla'. Did you mean"),
        ("range = [0, 50]", "", "triage_cost.range: it is missing"),
        ("[0, 50]", "[50, 0]", "triage_cost.range: write"),
        ("[0, 50]", "[0, nan]", "triage_cost.range: write"),
        ("[0, 50]", '"0 to 50"', "triage_cost.range: expected array, got str"),
        ('"lower"', '"less"', 'triage_cost.better: .* Write "higher" or "lower"'),
        ("50*fn", "50*misses", "triage_cost.formula: 'misses' is not arithmetic. Use tp, fp"),
        ("50*fn", "50fn", r"triage_cost.formula: .* write \* for each product"),
        ("50*fn", "5*fn", r"examples\[1\]: .* states 13/5, and the formula gives 7/20"),
        ("50*1", "5*1", "states 13/5, and its working gives 7/20"),
        ("50*1", "9^9^9^9", r"examples\[1\].working: the power"),
        ('"13/5"', '"13/0"', r"examples\[1\].value: write a fraction"),
        (
            "label = 1",
            "label = 2",
            r"examples\[1\].label: name the class that is meant, from 0 to 1",
        ),
        ("label = 1", "", r"examples\[1\].label: name the class"),
        ("[1, 9]]", "[1]]", r"examples\[1\].matrix: "),
        ("fixing_an_error", "skew_gap", "triage_cost.laws: a formula has no law 'skew_gap'"),
        (TRIAGE[TRIAGE.index("[[triage") :], "", "examples: it is missing. Add a worked example"),
    ],
)
def test_a_bad_file_names_the_key_and_the_fault(spec, old, new, message):
    with pytest.raises(InputError, match=f"own.toml: .*{message}"):
        score("accuracy", MATRIX, spec=spec(TRIAGE.replace(old, new)))


def test_files_as_people_save_them(spec, tmp_path):
    typeset = TRIAGE.replace("(50*fn + fp)", "(50 × FN + FP)").replace('"13/5"', "2.6")
    path = spec("\ufeff" + typeset.replace("\n", "\r\n"))
    assert score("Macro triage-cost", MATRIX, spec=[path, path]).value == pytest.approx(153 / 40)
    with pytest.raises(InputError, match=r"other.toml: triage_cost: .* already names"):
        score("accuracy", MATRIX, spec=[path, spec(name="other.toml")])
    with pytest.raises(InputError, match=r"absent.toml: No such file"):
        score("accuracy", MATRIX, spec=tmp_path / "absent.toml")
