"""The sha256 of whole files, worked out beside other work."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path
from threading import Lock, Thread

PIECE = 1 << 23
"""Large, as the thread that hashes must win the interpreter's lock after each."""

_ONE_AT_A_TIME = Lock()


def sha256_of(path: Path) -> str:
    digest, piece = hashlib.sha256(), memoryview(bytearray(PIECE))
    with path.open("rb", buffering=0) as stream:
        while size := stream.readinto(piece):
            digest.update(piece[:size])
    return digest.hexdigest()


def joint_sha256(digests: Sequence[str]) -> str:
    """One file's own hash, or the hash of several files' hashes, one a line."""
    if len(digests) == 1:
        return digests[0]
    return hashlib.sha256("".join(f"{digest}\n" for digest in digests).encode()).hexdigest()


def start_hashing(path: Path) -> Future[str]:
    """A large file's hash comes later, from a thread that a refusal or Ctrl-C leaves behind."""
    digest: Future[str] = Future()
    if path.stat().st_size <= PIECE:
        digest.set_result(hashlib.sha256(path.read_bytes()).hexdigest())
    else:
        Thread(target=_hash_into, args=(path, digest), daemon=True).start()
    return digest


def _hash_into(path: Path, digest: Future[str]) -> None:
    with _ONE_AT_A_TIME:
        try:
            digest.set_result(sha256_of(path))
        except Exception as error:  # raised again in whoever waits for the hash
            digest.set_exception(error)
