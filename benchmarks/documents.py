"""`mlpaudit check` on real papers, beside pdfplumber's own text extraction, as whole processes.

python -m benchmarks.documents PAPER.pdf...

Run it with the Python of the extra `papers`. A paper that needed OCR is left out of the median.
"""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.harness import MLPAUDIT, print_table, process_cost

MOST_RATIO, MOST_MEGABYTES = 10, 2000
EXTRACT_TEXT = """
import sys, pdfplumber
for page in pdfplumber.open(sys.argv[1]).pages:
    page.extract_text()
    page.close()
"""


def main() -> int:
    rows, ratios, peaks = [], [], []
    for paper in map(Path, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as folder:
            result = Path(folder, "result.json")
            check = [*MLPAUDIT, "check", paper, "--json", result]
            ours = process_cost(check, repeats=1, exit_codes=(0, 1, 2, 3))
            tables = json.loads(result.read_bytes())["tables"] if result.exists() else []
        theirs = process_cost([sys.executable, "-c", EXTRACT_TEXT, paper], repeats=1).seconds
        ratio, by_ocr = ours.seconds / theirs, any(table.get("by_ocr") for table in tables)
        figures = (f"{figure:.1f}" for figure in (ours.seconds, theirs, ratio))
        rows.append([paper.name, *figures, f"{ours.megabytes:.0f}", "OCR" if by_ocr else ""])
        if not by_ocr:
            ratios.append(ratio)
            peaks.append(ours.megabytes)
    print_table(["paper", "mlpaudit, s", "pdfplumber, s", "ratio", "MB", ""], rows)
    print(
        f"Without OCR, the median ratio is {median(ratios):.1f}, and the peak {max(peaks):.0f} MB."
    )
    return median(ratios) > MOST_RATIO or max(peaks) > MOST_MEGABYTES


if __name__ == "__main__":
    sys.exit(main())
