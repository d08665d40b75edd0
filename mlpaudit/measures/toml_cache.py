"""The package's TOML, parsed once and kept in `__pycache__` like Python's own bytecode."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

_FOLDER = Path(__file__).with_name("__pycache__")
_DIGEST_BYTES = 32


def parsed(paths: Sequence[Path], name: str) -> list[Any]:
    """Each file's tables. The cache starts with a hash of the files and of the rest of itself.

    So one that is stale, damaged or half written only costs the time to parse them again.
    """
    sources, cache = [path.read_bytes() for path in paths], _FOLDER / f"{name}.msgpack"

    def signed(tables: bytes) -> bytes:
        return hashlib.sha256(b"\0".join([*sources, tables])).digest() + tables

    stored = b""
    with suppress(OSError):
        stored = cache.read_bytes()
    if stored != signed(stored[_DIGEST_BYTES:]):
        stored = signed(msgspec.msgpack.encode([msgspec.toml.decode(x) for x in sources]))
        with suppress(OSError):  # a read-only install parses them each time
            _FOLDER.mkdir(exist_ok=True)
            cache.write_bytes(stored)
    return msgspec.msgpack.decode(stored[_DIGEST_BYTES:], type=list[Any])
