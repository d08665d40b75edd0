"""What is made of the models' boxes, in pdf_tables.py and pdf.py. The boxes are given here."""

import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from mlpaudit.documents.formats import pdf_models
from mlpaudit.documents.formats.pdf import PdfReader
from mlpaudit.documents.formats.pdf_models import Sighting
from mlpaudit.documents.formats.pdf_words import Box
from mlpaudit.documents.read import read_claims
from tests.support.pdfs import pdf_of, prose_at, table_at

ROWS = [["Model", "Accuracy", "Recall"], ["Oak", "0.90", "0.80"], ["Fir", "0.73", "0.60"]]
CAPTION = [*prose_at(50, 60, 5), (50, 164, "Table 1: Scores.")]
PAGE = [*CAPTION, *table_at(50, 180, ROWS)]
THIRDS = list(pairwise([0, 1 / 3, 2 / 3, 1]))


class GivenBoxes:
    """Sees three rows and three columns where `PAGE` has its table."""

    def tables(self, page):
        return [Sighting("table", 0.99, Box(48 / 612, 171 / 792, 190 / 612, 208 / 792))]

    def parts(self, table):
        rows = [Sighting("table row", 1, Box(0, a, 1, b)) for a, b in THIRDS]
        return rows + [Sighting("table column", 1, Box(a, 0, b, 1)) for a, b in THIRDS]

    def texts(self, picture):
        return [
            Sighting(text, 1, Box(left + 0.05, top + 0.05, right - 0.1, bottom - 0.05))
            for row, (top, bottom) in zip(ROWS, THIRDS, strict=True)
            for text, (left, right) in zip(row, THIRDS, strict=True)
        ]


@pytest.fixture
def paper(tmp_path, monkeypatch):
    monkeypatch.setattr(PdfReader, "_has_extra", True)
    monkeypatch.setattr(pdf_models, "table_models", lambda folder: GivenBoxes())

    def paper(*pages, name="paper.pdf"):
        (tmp_path / name).write_bytes(pdf_of(pages))
        return str(tmp_path / name)

    return paper


def test_a_table_has_its_caption_and_its_picture_and_can_be_impossible(paper, run):
    result = run("check", paper(PAGE), "--support", "5,5", "--json", "-").json
    (table,) = result["tables"]
    assert (table["caption"], table.get("by_ocr", False)) == ("Table 1: Scores.", False)
    assert table["picture"].startswith("iVBOR")  # a PNG
    assert result["claims"][1]["verdict"] == "impossible"  # 7.3 of 10 rows


def test_a_picture_is_marked_and_shown_and_never_impossible(paper, run):
    ran = run("check", paper(CAPTION), "--support", "5,5", "--json", "-", "--html", "page.html")
    assert ran.json["tables"][0]["by_ocr"]
    assert ran.json["claims"][1]["verdict"] == "undecided"
    page = Path("page.html").read_text("utf-8")
    assert "read by OCR" in page
    assert "data:image/png;base64," in page


def test_a_table_that_goes_on_takes_the_last_pages_headings(paper):
    rest = [["Elm", "0.50", "0.40"], ["Ash", "0.31", "0.22"], ["Yew", "0.65", "0.57"]]
    elm = read_claims([paper(PAGE, table_at(50, 180, rest))]).drafts[2].claim
    assert list(map(str, elm.figures)) == ["accuracy = 0.50", "recall = 0.40"]
    assert "page before" in elm.doubt


def test_a_table_that_the_models_miss_is_read_with_a_doubt(paper):
    missed = [(50, 400, "Table 2: More."), *table_at(50, 416, ROWS)]
    doubts = [draft.claim.doubt for draft in read_claims([paper(PAGE + missed)]).drafts]
    assert [bool(doubt) for doubt in doubts] == [False, False, True, True]


def test_only_pages_that_may_have_a_table_are_looked_at(paper):
    shares = []
    read_claims([paper(prose_at(50, 60, 9), PAGE, PAGE)], pdfs=PdfReader(progress=shares.append))
    assert shares == [0.5, 1]


def test_models_that_cannot_be_had_are_named_once_and_reading_goes_on(paper, monkeypatch):
    def offline(folder):
        raise OSError("No connection. Try later.")

    monkeypatch.setattr(pdf_models, "table_models", offline)
    read = read_claims([paper(PAGE), paper(PAGE, name="other.pdf")])
    (reason,) = [unread.reason for excerpt in read.excerpts for unread in excerpt.unread]
    assert "(No connection)" in reason
    assert "--table-models" in reason
    assert len(read.drafts) == 4


def test_a_folder_without_the_models_is_refused(paper, run):
    ran = run("check", paper(PAGE), "--table-models", ".")
    assert ran.code == 2
    assert "has no folder table-transformer-detection" in ran.err


def test_no_library_for_pdfs_is_loaded_until_one_is_read():
    code = "import sys, mlpaudit.cli.main, mlpaudit.commands.audit.run, mlpaudit.documents.read"
    command = [sys.executable, "-c", f"{code}; print(*sys.modules)"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not {"pdfplumber", *pdf_models.LIBRARIES} & set(loaded)


def test_captions_under_stacked_tables_go_to_the_tables_above_them(paper, monkeypatch):
    boxes = [Box(48 / 612, (top - 9) / 792, 190 / 612, (top + 28) / 792) for top in (180, 250)]
    monkeypatch.setattr(GivenBoxes, "tables", lambda *_: [Sighting("table", 1, x) for x in boxes])
    page = [*table_at(50, 180, ROWS), (50, 226, "Table 1: Cats.")]
    page += [*table_at(50, 250, ROWS), (50, 296, "Table 2: Dogs.")]
    tables = [(x.grid.caption, x.status) for x in read_claims([paper(page)]).excerpts]
    assert tables == [("Table 1: Cats.", "read"), ("Table 2: Dogs.", "read")]
