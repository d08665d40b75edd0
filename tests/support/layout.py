"""Find what a reader would see wrong in a page that is open in Chromium."""

from pathlib import Path

WIDTHS = (320, 390, 768, 1366)
PRINTED_WIDTH = 688
"""A4 less the page's margins, in CSS pixels."""

_FAULTS = Path(__file__).with_name("layout.js").read_text("utf-8")


def layout_faults(page):
    """A line for each fault at each width and in print, with every <details> opened."""
    faults = []
    for media, width in [*(("screen", width) for width in WIDTHS), ("print", PRINTED_WIDTH)]:
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 768})
        faults += [f"{media} {width}: {fault}" for fault in page.evaluate(_FAULTS)]
    return faults
