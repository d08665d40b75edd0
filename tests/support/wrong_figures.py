"""Wrong four-digit figures for simulated predictions, as `audit` judges them."""

import numpy as np

from mlpaudit.claims.candidates import Subject
from mlpaudit.claims.explain import judge, parse_claim
from mlpaudit.measures.evaluate import score_of
from mlpaudit.measures.names import resolve
from mlpaudit.measures.options import Options
from mlpaudit.readers.options import ReadOptions
from mlpaudit.readers.read import read_columns

# Each name that is claimed, with the measure that the wrong figure is put near.
NAMES = {name: name for name in ("accuracy", "f1_macro", "balanced_accuracy", "mcc", "log_loss")}
NAMES |= {"f1": "f1_macro", "auc": "roc_auc_macro", "recall[1]": "recall[1]"}


def simulated(random):
    """From 2 to 10 skewed classes and 100 to 3,000 rows, with their scores and their order."""
    classes, rows = random.choice([2, 2, 3, 5, 10]), int(10 ** random.uniform(2, 3.5))
    truth = random.choice(classes, rows, p=random.dirichlet(np.full(classes, 2.0)))
    truth[:classes] = range(classes)
    logits = random.normal(size=(rows, classes))
    logits[np.arange(rows), truth] += random.uniform(1, 3)
    scores = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    return read_columns(truth, None, ReadOptions(), scores=scores).evidence


class Remembering(Subject):
    """Works the candidates out once for all the figures of one name."""

    def candidates(self, named):
        if "found" not in vars(self):
            vars(self)["found"] = list(super().candidates(named))
        return iter(self.found)


def judged_wrong_figures(inputs, figures, within, seed=0):
    """For each input, one name and figures that miss its value by 2 digits up to `within`."""
    random = np.random.default_rng(seed)
    for number in range(inputs):
        evidence, name = simulated(random), list(NAMES)[number % len(NAMES)]
        value = score_of(resolve(NAMES[name]), evidence, Options(undefined="zero")).value
        subject = Remembering([evidence], Options(), {})
        for miss in random.uniform(0.0002, within, figures) * random.choice([-1, 1], figures):
            wrong = value + miss if 0 <= value + miss <= 1 or name == "log_loss" else value - miss
            yield judge(parse_claim(f"{name}={wrong:.4f}"), subject)
