"""What other libraries would print where a value is undefined."""

from collections.abc import Mapping

from mlpaudit.counts.evidence import Evidence
from mlpaudit.measures.conventions import libraries
from mlpaudit.measures.evaluate import Score
from mlpaudit.measures.names import Reference
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import registry


def printed_elsewhere(
    measures: Mapping[str, Score], evidence: Evidence, options: Options
) -> dict[str, dict[str, float | None]]:
    """By measure and then library. None where the library prints no number either."""
    if evidence.confusion is None:
        return {}
    return {
        name: {
            title: library.prints(Reference(registry()[name]), evidence, options)
            for title, library in libraries().items()
            if name in library.offers
        }
        for name, score in measures.items()
        if score.cause and any(name in library.offers for library in libraries().values())
    }
