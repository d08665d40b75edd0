from importlib.resources import files
from pathlib import Path


def test_every_table_scrolls_in_a_box_of_its_own():
    """A table's width depends on the reader's fonts, so no table may set the width of a page."""
    templates = Path(str(files("mlpaudit.render"))).rglob("*.html.j2")
    markup = "".join(path.read_text("utf-8") for path in templates)
    assert markup.count('<div class="scroll"><table') == markup.count("<table") > 0
