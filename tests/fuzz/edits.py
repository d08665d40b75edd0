"""Turn a fuzzer's bytes into a few edits of a well-formed text."""

import re

ODD = ["", "\n", "0", "-1", "1e99", "9" * 30, *"%±/{}[]|&\\P"]


def edited(text, data):
    """A seed with a few of its words changed, which gets past the format's own parser."""
    words = re.findall(r"[\w.]+|\W", text)
    for place, kind, other in zip(data[::3], data[1::3], data[2::3], strict=False):
        here, there = (place * 2 + kind % 2) % len(words), other % len(words)
        changes = [[ODD[other % len(ODD)]], [words[there]], [chr(other)], words[there : there + 8]]
        words[here : here + 1] = changes[kind // 2 % 4]
    return "".join(words)
