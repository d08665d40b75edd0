"""The formulas of the measures that only multilabel rows have."""

from mlpaudit.counts.multilabel import LabelSets
from mlpaudit.measures.ratio import Ratio
from mlpaudit.measures.registry import overall


@overall("subset_accuracy", reads="label_sets")
def subset_accuracy(s: LabelSets) -> Ratio:
    return Ratio(s.all_right, s.total)


@overall("hamming_loss", reads="label_sets")
def hamming_loss(s: LabelSets) -> Ratio:
    return Ratio((s.fp + s.fn).sum().item(), s.total * len(s.labels))
