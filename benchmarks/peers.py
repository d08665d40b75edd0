"""What other libraries' metrics really compute, as `verify` finds it: a table for docs/verify.md.

It exits 1 if a finding disagrees with spec/conventions.toml. A library that is not installed is
left out: `make peers` makes an environment that has torchmetrics too.
"""

import sys
from importlib.metadata import version
from importlib.util import find_spec

from benchmarks.harness import print_table
from mlpaudit.conformance.document import MeasureVerdict
from tests.support.peers import (
    LIBRARIES,
    Peer,
    disagreement,
)


def _convention(result: MeasureVerdict) -> str:
    """A dash stands for the rule for 0/0 where no answer depends on it."""
    if (rule := result.convention) is None:
        return ""
    alike = {
        other.undefined for other in result.equivalent_conventions if other.classes == rule.classes
    }
    untold = rule.undefined == "strict" and "zero" in alike
    return f"{'–' if untold else rule.undefined}, {rule.classes}"


def _row(library: str, peer: Peer, result: MeasureVerdict) -> tuple[str, ...]:
    remark = result.cause or ""
    if result.matches:
        remark = f"It computes `{result.matches[0].measure}`."
    elif example := result.counterexample:
        inputs = ", ".join(example.inputs)
        expected = example.expectation.partition(" (--")[0]
        remark += f" On `{inputs}` it {example.behaviour}; the spec gives {expected}."
    return (
        f"{library} {version(library)}",
        f"`{peer.call}`",
        f"`{peer.measure}`",
        result.verdict,
        _convention(result),
        remark.strip(),
    )


def main() -> int:
    rows, disagreements = [], []
    for library, (module, peers) in LIBRARIES.items():
        if (sys.argv[1:] and library not in sys.argv[1:]) or not find_spec(module):
            print(f"{library} is left out.", file=sys.stderr)
            continue
        for peer in peers():
            result = peer.verified()
            rows.append(_row(library, peer, result))
            disagreements += filter(None, [disagreement(library, peer, result)])
    print_table(["library", "call", "held to", "verdict", "0/0, classes", "remark"], rows)
    print("\n".join(disagreements) or "Every finding agrees with spec/conventions.toml.")
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main())
