"""The document's tables as they were printed, with what was found of each cell."""

from base64 import b64encode
from collections.abc import Iterator, Sequence

from msgspec.structs import replace as amended

from mlpaudit.commands.check.claim import Claim
from mlpaudit.commands.check.result import OUTCOMES, ClaimVerdict, PrintedCell, PrintedTable
from mlpaudit.commands.check.rules import Observed
from mlpaudit.commands.check.search.budget import Deadline
from mlpaudit.commands.check.search.unknown_sizes import fitting_rows
from mlpaudit.documents.drafts import ClaimsRead, Draft
from mlpaudit.documents.layout import GridCell


def printed_tables(
    read: ClaimsRead,
    verdicts: Sequence[ClaimVerdict],
    observed: Observed,
    deadline: Deadline,
) -> Iterator[PrintedTable]:
    drafts, questioned = read.drafts, observed.questioned
    marks: dict[GridCell, PrintedCell] = {}
    claims_in: dict[GridCell, set[int]] = {}
    for at, (draft, verdict) in enumerate(zip(drafts, verdicts, strict=True)):
        for stated, checked in zip(draft.claim.figures, verdict.figures, strict=True):
            if cell := draft.cells.get(stated):
                earlier = marks.get(cell) or PrintedCell(text=cell.text)
                corrections = filter(None, (earlier.correction, checked.correction))
                marks[cell] = PrintedCell(
                    text=cell.text,
                    verdict=verdict.verdict,
                    conflicts=checked.conflicts or earlier.conflicts,
                    questioned=checked.questioned or earlier.questioned,
                    tested=checked.tested or earlier.tested,
                    holds=False if earlier.holds is False else checked.holds,
                    correction=" / ".join(corrections) or None,
                )
                claims_in.setdefault(cell, set()).add(at)
    for cell in questioned:
        marks[cell] = amended(marks.get(cell) or PrintedCell(text=cell.text), questioned=True)
    for excerpt in read.excerpts:
        rows = excerpt.grid.rows if excerpt.grid else ()
        own = sorted({at for row in rows for cell in row for at in claims_in.get(cell, ())})
        if excerpt.grid and (own or any(cell in questioned for row in rows for cell in row)):
            yield PrintedTable(
                number=excerpt.number,
                place=excerpt.located(excerpt.grid.place),
                caption=excerpt.grid.caption,
                picture=b64encode(excerpt.grid.picture).decode(),
                by_ocr=excerpt.grid.by_ocr,
                rows=tuple(
                    tuple(marks.get(cell) or PrintedCell(text=cell.text) for cell in row)
                    for row in rows
                    if any(cell.text for cell in row)
                ),
                claims=tuple(own),
                readings=tuple(x.sentence for x in observed.explained if x.excerpt is excerpt),
                fits_rows=fitting_together(
                    [drafts[at] for at in own],
                    [verdicts[at] for at in own],
                    deadline,
                ),
            )


def fitting_together(
    drafts: Sequence[Draft], verdicts: Sequence[ClaimVerdict], deadline: Deadline
) -> tuple[int, ...]:
    """Other sizes that fit every claim, where all have one stated size and some fail at it."""
    claims = [Claim.of(draft.claim) for draft in drafts]
    is_one_size = len({claim.total for claim in claims}) == 1 and all(c.is_single for c in claims)
    failed = [verdict for verdict in verdicts if OUTCOMES[verdict.verdict] != "passed"]
    if not (
        is_one_size and claims[0].total and failed and all(verdict.fits_rows for verdict in failed)
    ):
        return ()
    shorts = [claim.unpadded() for claim in claims]
    return failed[0].fits_rows if len(claims) == 1 else fitting_rows(shorts, deadline)
