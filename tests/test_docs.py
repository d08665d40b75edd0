"""The manual's examples run and print what it shows, its links work, and its tables are current.

In a page, these kinds of fenced block are tested, in order and in one copy of examples/:

    sh       each line that starts with `mlpaudit`, `cd` or a tool in SHELL_TOOLS is run. An exit
             code other than 0 is stated at the end of the line, as in `# exit 1`.
    python   is run, and so is any function in it whose name starts with `test_`.
    toml     is saved, if its first line names a file, as in `# pyproject.toml`.
    output   is what the last command or Python block before it printed. Wrapping is ignored, and
             `…` stands for anything that is left out.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml
from sklearn.model_selection import cross_val_predict

from docs import generate
from mlpaudit.commands.audit.findings.finding import LEADING, WORST_FIRST
from mlpaudit.options.table import COMMANDS, options_of

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("*/README.md")), *sorted(DOCS.rglob("*.md"))]
PAGES = [page for page in dict.fromkeys(PAGES) if not page.parent.name.startswith(".")]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
RUNNABLE = re.compile(r"^```python$|^```sh\n(?:[^`].*\n)*mlpaudit ", re.MULTILINE)
SHELL_TOOLS = ("cat ", "cp ", "echo ", "head ", "mkdir ", "printf ", "pytest ")


def named(page):
    return page.relative_to(ROOT).as_posix()


def blocks_of(page):
    return BLOCK.findall(page.read_text("utf-8"))


@pytest.fixture
def in_examples(run, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    return run


def unwrapped(text):
    """Without the line breaks, padding and length of rules, which depend on the terminal."""
    return " ".join(re.sub("─+", "─", text).split())


def shows(shown, printed):
    pattern = ".*".join(re.escape(unwrapped(part)) for part in shown.split("…"))
    return re.fullmatch(pattern, unwrapped(printed)) is not None


def run_shell(code, run):
    """Run a block's commands, and give what the last one printed."""
    printed = ""
    for line in code.replace("\\\n", " ").splitlines():
        expected = int(stated[1]) if (stated := re.search(r"# exit (\d)$", line)) else 0
        if line.startswith("cd ") and line != "cd examples":  # the test starts there
            os.chdir(line.removeprefix("cd "))
        elif line.startswith(SHELL_TOOLS):
            line = re.sub("^pytest", lambda _: f"{shlex.quote(sys.executable)} -m pytest", line)
            done = subprocess.run(line, shell=True, stdout=subprocess.PIPE, encoding="utf-8")
            assert done.returncode == expected, f"{line}\n{done.stdout}"
            printed = done.stdout
        elif line.startswith("mlpaudit "):
            ran = run(*shlex.split(line, comments=True)[1:])
            assert ran.code == expected, f"{line}\n{ran.err}"
            printed = ran.err + ran.out
    return printed


@pytest.mark.parametrize(
    "page", [p for p in PAGES if RUNNABLE.search(p.read_text("utf-8"))], ids=named
)
def test_examples_run_and_print_what_is_shown(page, in_examples, capsys):
    names, printed = {"__name__": "example"}, ""
    for language, code in blocks_of(page):
        if language == "sh":
            printed = run_shell(code, in_examples)
        elif language == "python":
            exec(compile(code, page.name, "exec"), names)
            for test in re.findall(r"^def (test_\w+)\(\)", code, re.MULTILINE):
                names[test]()
            printed = capsys.readouterr().out
        elif language == "toml" and (file := re.match(r"# (\w+\.toml)\n", code)):
            Path(file[1]).write_text(code, encoding="utf-8")
        elif language == "output":
            assert shows(code, printed), f"The page shows:\n{code}\nThe output is:\n{printed}"


@pytest.mark.parametrize(
    ("shown", "holds"),
    [
        ("one two\nthree   four", True),
        ("…\nthree\n…", True),
        ("one\n…\nfour", True),
        ("one two three", False),
        ("two three four", False),
        ("…\nthree\n…\ntwo\n…", False),
        ("one two three five", False),
    ],
)
def test_shown_output_may_differ_only_in_wrapping_and_marked_gaps(shown, holds):
    assert shows(shown, "one\ntwo three\nfour\n") is holds


@pytest.mark.parametrize("page", [DOCS / "tutorial.md", *sorted(DOCS.glob("guides/*"))], ids=named)
def test_the_tutorial_and_guides_show_output(page):
    assert any(language == "output" for language, _ in blocks_of(page))


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not on PATH")
@pytest.mark.parametrize(
    ("predictions", "code", "summary"),
    [
        ("old.csv", 1, "failed"),  # its macro recall is 0.63
        ("new.csv", 0, "passed"),
    ],
)
def test_the_actions_recipe_fails_a_bad_model(tmp_path, predictions, code, summary):
    workflow = yaml.safe_load(dict(blocks_of(DOCS / "guides/ci.md"))["yaml"])
    *_, gate, upload = workflow["jobs"]["audit"]["steps"]
    shutil.copy(ROOT / "examples" / predictions, tmp_path / "predictions.csv")
    gate_file = '[[tests]]\naudit = "predictions.csv"\nrequire = "recall_macro>=0.8"'
    (tmp_path / "mlpaudit.toml").write_text(gate_file)
    script = f'mlpaudit() {{ {shlex.quote(sys.executable)} -m mlpaudit "$@"; }}\n{gate["run"]}'
    ran = subprocess.run(
        ["bash", "-e", "-c", script],  # as Actions runs a step
        cwd=tmp_path,
        env=os.environ | {"GITHUB_STEP_SUMMARY": "summary.md"},
        capture_output=True,
    )
    assert ran.returncode == code, ran.stderr
    assert summary in (tmp_path / "summary.md").read_text("utf-8").splitlines()[0]
    assert all((tmp_path / name).exists() for name in upload["with"]["path"].split())


def prose_of(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors_of(page):
    """As GitHub makes them: `## What's "new"` is #whats-new."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    """Each link within the repository, as its file and its anchor."""
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in links]


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_links_lead_somewhere(page):
    broken = [
        f"{os.path.relpath(path, ROOT)}#{anchor}"
        for path, anchor in links_of(page)
        if not path.exists() or (anchor and anchor not in anchors_of(path))
    ]
    assert broken == []


def test_the_way_in_links_every_page():
    linked = {path for path, _ in links_of(DOCS / "README.md")}
    assert {page.resolve() for page in DOCS.rglob("*.md")} - linked == {
        (DOCS / "README.md").resolve()
    }


def test_the_pages_that_code_mentions_exist():
    folders = ("mlpaudit", "benchmarks", "spec")
    files = [x for folder in folders for x in (ROOT / folder).rglob("*.*")]
    texts = [x.read_text("utf-8") for x in files if x.suffix in (".py", ".toml")]
    texts.append((ROOT / "Makefile").read_text("utf-8"))
    mentioned = set(re.findall(r"(?<![\w/])docs/[\w/]+\.md", "\n".join(texts)))
    assert "docs/reference/python.md" in mentioned
    assert [path for path in mentioned if not (ROOT / path).exists()] == []


def test_the_files_that_the_methods_mention_exist():
    text = "".join(page.read_text("utf-8") for page in DOCS.glob("methods/*.md"))
    tests = re.findall(r"(?<=[ `])tests/[\w/.]+", text)
    names = re.findall(r"-m benchmarks\.(\w+)", text)
    benchmarks = [
        f"benchmarks/{x}{'' if (ROOT / 'benchmarks' / x).is_dir() else '.py'}" for x in names
    ]
    assert tests
    assert benchmarks
    assert [path for path in [*tests, *benchmarks] if not (ROOT / path).exists()] == []


@pytest.mark.parametrize("name", generate.PAGES)
def test_generated_pages_are_current(name):
    stored, made = (DOCS / name).read_text("utf-8"), generate.PAGES[name]()
    if '"propertyNames"' not in made:  # msgspec 0.21 does not list the keys that a dict may have
        stored = re.sub(r' *"propertyNames": \{[^{}]*\},\n', "", stored)
    is_current = stored == made
    assert is_current, "run `make docs`"


def test_the_page_of_options_has_each_of_every_command():
    page = (DOCS / "reference/options.md").read_text("utf-8")
    rows = re.findall(r"^\| `([^ `]+)[^`]*` \| ([a-z, ]+) \|", page, re.MULTILINE)
    assert {(x, command) for x, commands in rows for command in commands.split(", ")} == {
        (option.placeholder if option.is_argument else option.flag, command)
        for command in COMMANDS
        for option in options_of(command).values()
    }


def test_the_codes_raised_are_those_of_the_table_of_findings():
    sources = [
        *(ROOT / "mlpaudit/commands/audit/findings").glob("*.py"),
        *(ROOT / "mlpaudit/commands/train").glob("*.py"),
    ]
    codes = re.compile(r'(?:code=|^[A-Z_]+ = )"([a-z]+(?:-[a-z]+)*)"', re.MULTILINE)
    raised = {code for path in sources for code in codes.findall(path.read_text("utf-8"))}
    assert raised == generate.findings().keys()


def test_the_table_of_findings_is_in_the_order_of_the_headline():
    table = generate.findings()
    assert tuple(table)[: len(LEADING)] == LEADING
    for finding in table.values():
        assert finding["severity"] == [x for x in WORST_FIRST if x in finding["severity"]]


def test_the_configuration_example_works(in_examples):
    example = dict(blocks_of(DOCS / "reference/configuration.md"))["toml"]
    Path("pyproject.toml").write_text(example)
    result = in_examples("audit", "predictions.csv", "--json", "-").json
    assert [gate["outcome"] for gate in result["gates"]] == ["passed", "passed"]
    assert (result["claims"][0]["passed"], result["outcome"]) == (True, "failed")
    for options, is_used in (([], True), (["--no-config"], False)):
        claims = in_examples("check", "results.md", *options, "--json", "-").json["claims"]
        assert (claims[0].get("sizes_from") == "the options") == is_used
    assert in_examples("check", "results.md").code == 1


@pytest.mark.parametrize(
    "command",
    [
        "audit predictions.csv --scores p_* --by channel --claim f1=0.5 --require mcc>0 --json -",
        "audit predictions.csv --by channel --save-counts saved.json",
        "audit --dataset iris --runs 2 --epochs 5 --json -",
        "check claims.toml --json -",
        "compare predictions.csv predictions.csv --json -",
        "reproduce --dataset iris --hidden 60 --runs 2 --epochs 5 --json -",
        "verify statistics:fmean --measure accuracy --json -",
        f"test {shlex.quote(str(ROOT))} -k picture --json -",
    ],
)
def test_results_follow_the_published_schema(in_examples, monkeypatch, tmp_path, command):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    ran = in_examples(*shlex.split(command))
    result = ran.json if command.endswith("-") else json.loads(Path("saved.json").read_text())
    schema = json.loads((DOCS / "schema.json").read_text("utf-8"))
    validator = jsonschema.Draft202012Validator(schema)
    validator.validate(result)
    assert not validator.is_valid(result | {"kind": "other"})


def test_the_example_notebook_writes_its_table_and_figure(in_examples, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    names = {}
    for cell in json.loads(Path("to_a_paper.ipynb").read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    right = cross_val_predict(names["logistic"], names["X"], names["y"], cv=5) == names["y"]
    assert re.search(rf"Logistic & (\\textbf.)?{right.mean():.3f}", Path("table.tex").read_text())
    assert Path("confusion.pdf").read_bytes().startswith(b"%PDF")
