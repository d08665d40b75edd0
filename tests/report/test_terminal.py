from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_a_log_has_no_trailing_spaces_and_says_what_to_do(run):
    log = run("audit", EXAMPLES / "predictions.csv", "--no-html", "--json", "-").err
    assert "(95% interval)\n" in log
    assert "\nWhat to do: Report each class's recall" in log
    assert " \n" not in log


@pytest.mark.parametrize(
    ("words", "stages"),
    [
        (["audit", EXAMPLES / "old.csv"], ["Reading", "Measuring", "Writing"]),
        (["compare", EXAMPLES / "old.csv", EXAMPLES / "new.csv"], ["Reading", "Comparing"]),
        (["check", EXAMPLES / "classification_report.txt"], ["Reading", "Checking"]),
        (["verify", "--measure", "accuracy"], ["Verifying"]),
    ],
)
def test_each_stage_shows_progress_on_a_terminal_and_nowhere_else(run, monkeypatch, words, stages):
    assert not any(stage in run(*words).err for stage in stages)
    monkeypatch.setenv("FORCE_COLOR", "1")  # Rich then takes any stream for a terminal
    monkeypatch.setenv("TERM", "xterm")
    shown = run(*words).err
    assert all(stage in shown for stage in stages)
