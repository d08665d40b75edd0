from math import inf

from mlpaudit.measures import toml_cache


def test_a_stale_damaged_or_unwritable_cache_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(toml_cache, "_FOLDER", tmp_path / "cache")
    source, cache = tmp_path / "a.toml", tmp_path / "cache" / "a.msgpack"
    source.write_text("x = [1, inf]")
    assert toml_cache.parsed([source], "a") == [{"x": [1, inf]}]
    source.write_text("x = 2")
    assert toml_cache.parsed([source], "a") == [{"x": 2}]
    cache.write_bytes(cache.read_bytes()[:-1] + b"\x03")
    assert toml_cache.parsed([source], "a") == [{"x": 2}]
    monkeypatch.setattr(toml_cache, "_FOLDER", source / "not a folder")
    assert toml_cache.parsed([source], "a") == [{"x": 2}]
