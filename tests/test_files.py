import errno
import os
from pathlib import Path

import pytest

from mlpaudit import InputError
from mlpaudit.files import check_outputs, write_together, write_whole


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_failure_half_way_leaves_every_earlier_file_intact(tmp_path, monkeypatch, fault):
    first, second = tmp_path / "a.html", tmp_path / "b.json"
    first.write_text("earlier")
    write = Path.write_bytes

    def failing(path, content):
        write(path, content[:2])
        if content == b"second":
            raise fault

    monkeypatch.setattr(Path, "write_bytes", failing)
    with pytest.raises(InputError if isinstance(fault, OSError) else KeyboardInterrupt):
        write_together({first: "first", second: "second"})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.html": "earlier"}


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    write_whole(tmp_path / "link", "é")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_bytes() == b"\xc3\xa9"


def test_a_named_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_whole(pipe, "text")
    assert (os.read(reader, 10), pipe.is_fifo()) == (b"text", True)
    os.close(reader)


def test_outputs_that_must_not_be_written_are_refused(tmp_path):
    source = tmp_path / "in.csv"
    source.touch()
    (tmp_path / "alias").hardlink_to(source)
    for names, message in [
        (["alias"], "is an input"),
        (["."], "is a folder"),
        (["out", "out"], "two outputs"),
        (["absent/out"], "does not exist"),
        (["in.csv/out"], "Not a directory"),
    ]:
        with pytest.raises(InputError, match=message):
            check_outputs([tmp_path / name for name in names], [source])
    assert {path.name for path in tmp_path.iterdir()} == {"in.csv", "alias"}


def test_a_read_only_folder_is_refused(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Path, "touch", refuse)
    with pytest.raises(InputError, match="Read-only file system"):
        check_outputs([tmp_path / "out"])
