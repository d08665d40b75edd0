"""Short forms, translations and slips of spelling in the names of measures."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

DETECTION_RATE = "detectionrate"
"""Most papers mean recall by it. Some mean precision, and caret means TP / rows."""
SHORT_FORMS = {
    **dict.fromkeys(("acc", "ac", "accu", "acu", "acy"), "accuracy"),
    **dict.fromkeys(("p", "pr"), "precision"),
    **dict.fromkeys(("r", "re", "rc", "rcl", "dr", DETECTION_RATE), "recall"),
    **dict.fromkeys(("spc", "spf"), "specificity"),
    **dict.fromkeys(("fscore", "fs", "fsc"), "f_score"),
    **dict.fromkeys(("exactitud", "exactitude", "acurácia", "akurasi"), "accuracy"),
    **dict.fromkeys(("rappel", "sensibilité", "sensibilidad", "sensibilidade"), "recall"),
    **dict.fromkeys(("spécificité", "especificidad", "especificidade"), "specificity"),
    "bac": "balanced_accuracy",
    "f1s": "f1",
    "err": "error",
}
_OFTEN_MISSPELT = ("accuracy", "precision", "recall", "sensitivity", "specificity")
_OTHER_WORDS = {"specific", "recalled"}
_LIKENESS = 0.84
"""By difflib's ratio. `Precession` reaches it, and `sensitive` and `accurate` do not."""


def unhyphenated(text: str) -> str:
    """Mend a measure's name that was broken at the end of a line: `accu- racy`."""

    def mended(found: re.Match[str]) -> str:
        return found[1] + found[2] if found[1] + found[2] in _OFTEN_MISSPELT else found[0]

    return re.sub(r"\b([a-z]+)- ?([a-z]+)", mended, text)


@lru_cache(maxsize=4096)
def respelt(word: str) -> str:
    """The measure that a lower-case word misspells or cuts short, as `accuarcy` and `sensit` do."""
    if len(word) < 5 or word in _OTHER_WORDS or not word.isalpha():
        return word
    return next((name for name in _OFTEN_MISSPELT if _stands_for(word, name)), word)


def _stands_for(word: str, name: str) -> bool:
    if name[0] != word[0] or word.startswith(name):
        return False
    is_jumbled = sorted(name) == sorted(word)
    is_alike = SequenceMatcher(None, name, word).ratio() >= _LIKENESS
    return name.startswith(word) or is_jumbled or is_alike
