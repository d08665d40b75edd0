from itertools import pairwise

from mlpaudit.documents.formats.pdf_cells import cells_of
from mlpaudit.documents.formats.pdf_models import Sighting
from mlpaudit.documents.formats.pdf_words import Box, PdfWord


def cells(lines, rows, columns=(0, 100, 200, 300), spans=()):
    """Lines are 10 apart, and their cells 100. `rows` and `columns` are the edges found."""
    words = [
        PdfWord(text, Box(100 * x, 10 * y, 100 * x + 4 * len(text), 10 * y + 8), 8)
        for y, line in enumerate(lines)
        for x, text in enumerate(line.split("|"))
        if text
    ]
    parts = [
        *(Sighting("table row", 1, Box(0, a, 300, b)) for a, b in pairwise(rows)),
        *(Sighting("table column", 1, Box(a, 0, b, rows[-1])) for a, b in pairwise(columns)),
        *(Sighting("table spanning cell", 1, Box(*span)) for span in spans),
    ]
    return ["|".join(cell.text for cell in row) for row in cells_of(words, parts, "page 1")]


TABLE = ["Model|Acc|F1", "Oak|0.91|0.81", "Fir|0.92|0.82"]


def test_two_figures_are_never_one_cell():
    assert cells(TABLE, rows=(0, 30)) == TABLE
    assert cells(TABLE, rows=(0, 10, 20, 30), columns=(0, 100, 300)) == TABLE


def test_the_lines_of_one_row_join():
    lines = ["Model|Accu-|F-", "|racy|score", "Oak|0.91|0.81", "|±0.02|"]
    assert cells(lines, rows=(0, 20, 40)) == ["Model|Accuracy|F-score", "Oak|0.91 ±0.02|0.81"]


def test_a_name_that_starts_above_its_figures_is_no_part_of_the_header():
    lines = ["Model|Acc|F1", "Oak||", "|0.91|0.81", "stump||"]
    assert cells(lines, rows=(0, 20, 40)) == ["Model|Acc|F1", "Oak stump|0.91|0.81"]


def test_a_spanning_name_stands_in_each_of_its_rows():
    lines = ["Data|Model|F1", "North|Oak|0.81", "|Fir|0.82"]
    read = cells(lines, rows=(0, 10, 20, 30), spans=[(0, 10, 100, 30)])
    assert read[1:] == ["North|Oak|0.81", "North|Fir|0.82"]


def test_models_with_their_own_scores_are_not_one_spanning_cell():
    lines = ["Model|k|F1", "Oak|–|0.81", "Fir|–|0.82"]
    assert cells(lines, rows=(0, 10, 20, 30), spans=[(0, 10, 100, 30)]) == lines


def test_a_figure_stays_with_the_label_above_it():
    lines = ["Model|Acc|F1", "Oak|cats:|0.81", "|0.91|"]
    assert cells(lines, rows=(0, 10, 30))[1:] == ["Oak|cats: 0.91|0.81"]


def test_a_phrase_over_three_columns_is_one_cell():
    header = [("Weighted", 0, 148), ("average", 150, 300)]
    words = [PdfWord(text, Box(left, 0, right, 8), 8) for text, left, right in header]
    words += [PdfWord("PRF"[x], Box(100 * x, 10, 100 * x + 4, 18), 8) for x in range(3)]
    parts = [Sighting("table row", 1, Box(0, y, 300, y + 10)) for y in (0, 10)]
    parts += [Sighting("table column", 1, Box(x, 0, x + 100, 20)) for x in (0, 100, 200)]
    assert [cell.text for cell in cells_of(words, parts, "")[0]] == ["Weighted average"] * 3


def test_models_with_their_own_counts_are_not_one_spanning_cell():
    lines = ["Model|TP|F1", "Oak|166|0.81", "Fir|157|0.82"]
    assert cells(lines, rows=(0, 10, 20, 30), spans=[(0, 10, 100, 30)]) == lines
