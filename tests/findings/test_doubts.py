from pathlib import Path

import pytest

from mlpaudit import audit, compare


def codes(result):
    return [finding.code for finding in result.findings]


@pytest.mark.parametrize("placeholder", [-1, -100, "?"])
@pytest.mark.parametrize("answers", [[0, 1, 1] * 9, ["ash", "elm", "elm"] * 9])
def test_a_truth_of_placeholders_leads_the_report(placeholder, answers):
    truth = [placeholder] * 27
    first = audit(truth, answers).findings[0]
    assert (first.code, first.severity) == ("placeholder-truth", "critical")
    compared = compare({"old": answers, "new": answers[::-1]}, y_true=truth)
    assert codes(compared).count("placeholder-truth") == 1


@pytest.mark.parametrize("rows", [([-1, -1, -1], [-1, 1, 1]), ([-1, 1, 1], [1, 1, 1])])
def test_minus_one_may_be_a_real_class(rows):
    assert "placeholder-truth" not in codes(audit(*rows))


def test_na_as_a_class_is_the_headline_until_either_advice_is_followed():
    rows = list("aabb") * 10 + ["NA"] * 10, list("aaba") * 10 + ["NA"] * 10
    assert audit(*rows).verdict.startswith("'NA' is scored as a class")
    for options, accuracy in (({"ignore": ["NA"]}, 0.75), ({"labels": ["a", "b", "NA"]}, 0.8)):
        result = audit(*rows, **options)
        assert "missing-as-class" not in codes(result)
        assert result.measures["accuracy"].value == accuracy


@pytest.mark.parametrize(
    ("matrix", "options", "severities"),
    [
        ("83,17\n22,78\n", [], ["warning"]),
        ("83,22\n17,79\n", [], ["warning"]),
        ("83,17\n22,78\n", ["--labels", "a,b"], ["note"]),
        ("83,19\n22,78\n", [], []),
    ],
)
def test_a_matrix_may_hold_percentages(run, matrix, options, severities):
    Path("m.csv").write_text(matrix)
    found = run("audit", "--matrix", "m.csv", *options, "--no-html", "--json", "-").json["findings"]
    assert [x["severity"] for x in found if x["code"] == "matrix-of-percentages"] == severities


def test_a_hundred_rows_a_class_are_no_percentages():
    assert codes(audit([0, 1] * 100, [0, 1] * 90 + [1, 0] * 10)) == []
