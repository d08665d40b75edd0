from pathlib import Path

import pytest

from mlpaudit import audit


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("a.csv", "true,p\n1,0.9\n1,0.25\n0,0.875\n", (4, 3)),
        ("a.csv", "true,p\r\n1,0.9\r\n1,0.25\r\n0,0.875", (4, 3)),
        ("a.csv", 'true,p,text\n1,0.9,"two\nlines"\n\n1,0.25,x\n0,0.875,x\n', (6, 5)),
        ("a.csv", "true,p\n1,0.9\n-1,0.5\n1,0.25\n0,0.875\n", (5, 4)),
        ("a.jsonl", '{"true":1,"p":0.25}\n\n{"true":0,"p":0.875}\n', (3, 1)),
    ],
)
def test_the_surest_errors_are_named_by_line(run, name, text, lines):
    Path(name).write_bytes(text.encode())
    assert run("audit", name, "--scores", "p", "--ignore=-1", "--json", "-").json[
        "confident_errors"
    ] == [
        {"place": f"{name}, line {lines[0]}", "true": "0", "pred": "1", "score": 0.875},
        {"place": f"{name}, line {lines[1]}", "true": "1", "pred": "0", "score": 0.75},
    ]


def test_with_ids_the_ten_surest_are_named_by_id():
    scores, ids = [0.6 + i / 100 for i in range(15)], [f"case {i}" for i in range(15)]
    result = audit([0] * 14 + [1], scores=scores, id=ids)
    assert [error.id for error in result.confident_errors] == ids[13:3:-1]
    assert "| case 13 | 0 | 1 | 0.7300 |" in result.to_markdown()
