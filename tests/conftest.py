import gc
import shutil
from pathlib import Path
from typing import NamedTuple

import msgspec
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


def pytest_collection_finish():
    """The libraries and the collected tests stay to the end, so Python need not scan them again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def shared():
    """The folder of reference material beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the reference material in ../shared is absent")
    return folder


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return msgspec.json.decode(self.out)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run `mlpaudit ARGUMENTS` in this process, in an empty folder."""
    from mlpaudit.cli.main import run_command

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)

    def run(*arguments):
        code = run_command([str(argument) for argument in arguments])
        return Ran(code, *capsys.readouterr())

    return run


@pytest.fixture
def follow_advice(run):
    """Run a command that must ask a question, and run it again with the options that it printed.

    `follow_advice("audit", "p.csv", take="--missing drop")` takes the printed option that starts
    so; `take` may be a list, for advice in several options. It gives the second run, whose `json`
    is the result, and whose `err` is the question.
    """
    from tests.support.advice import printed_option

    def follow_advice(*arguments, take):
        asked = run(*arguments, "--json", "-")
        assert asked.code == 2, f"no question was asked: {asked.err}"
        starts = [take] if isinstance(take, str) else take
        advice = [word for start in starts for word in printed_option(asked.err, start)]
        answered = run(*arguments, *advice, "--json", "-")
        assert answered.code != 2, f"{advice} did not settle it: {answered.err}"
        return answered._replace(err=asked.err)

    return follow_advice


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if chromium is None:
        pytest.skip("Chromium is not on PATH")
    quiet = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def open_page(browser, tmp_path):
    """Open HTML in Chromium. The test fails if the page logs, errs, or requests anything."""
    pages, events = [], []

    def open_page(html, width=1366, **context):
        path = tmp_path / f"page-{len(pages)}.html"
        path.write_text(html, encoding="utf-8")
        page = browser.new_page(viewport={"width": width, "height": 768}, **context)
        pages.append(page)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: events.append(what))
        page.on("request", lambda sent: sent.url == path.as_uri() or events.append(sent.url))
        page.goto(path.as_uri())
        page.sideways = page.evaluate("document.documentElement.scrollWidth") > width
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not events


@pytest.fixture
def assert_readable(open_page):
    """Fail if a page has overlapping or cut-off text, or loses row labels, at any width."""
    from tests.support.layout import layout_faults

    def assert_readable(html):
        faults = layout_faults(open_page(html))
        assert not faults, "\n".join(faults[:20])

    return assert_readable
