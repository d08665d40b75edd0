"""A child process that answers a line with a line, or is stopped."""

import json
import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from threading import Thread
from typing import Any

from mlpaudit.conformance.targets.calling import Answer, Fault
from mlpaudit.words import quoted

_LONGEST_LINE = 1 << 24
_KEPT_OF_STDERR = 400


class BrokenError(Exception):
    """The child did not answer, and has been stopped."""

    def __init__(self, fault: Fault, detail: str) -> None:
        super().__init__(detail)
        self.answer = Answer(fault=fault, detail=detail)


def noise(text: str) -> BrokenError:
    return BrokenError("noise", f"printed {quoted(text.strip())} on standard output")


def hang(seconds: float) -> BrokenError:
    return BrokenError("hung", f"gave no answer within {seconds:g} s")


class Child:
    def __init__(self, command: Sequence[str]) -> None:
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={"PYTHONHASHSEED": "0", **os.environ},
            start_new_session=True,  # so that its own children can be stopped with it
        )
        self._last_words = b""
        self._listener = Thread(target=self._listen, daemon=True)
        self._listener.start()

    def exchange(self, request: object, seconds: float, keys: Sequence[str]) -> dict[str, Any]:
        """Send one JSON line (or nothing, for None), and read an object with one of the keys."""
        lines: list[bytes] = []
        thread = Thread(target=self._talk, args=(request, lines), daemon=True)
        thread.start()
        thread.join(seconds)
        if not lines:
            raise hang(seconds)
        if not lines[0]:
            raise BrokenError("crashed", self._ending())
        with suppress(ValueError, RecursionError):
            reply = json.loads(lines[0])
            if isinstance(reply, dict) and any(key in reply for key in keys):
                return reply
        raise noise(lines[0].decode(errors="replace").partition('{"answer"')[0])

    def stop(self) -> None:
        with suppress(OSError):
            if hasattr(os, "killpg"):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        Thread(target=self._close, daemon=True).start()  # a pipe in use closes only when free

    def _talk(self, request: object, lines: list[bytes]) -> None:
        assert self._process.stdin
        assert self._process.stdout
        with suppress(OSError, ValueError):  # it has ended, and reading will say how
            if request is not None:
                self._process.stdin.write(json.dumps(request).encode() + b"\n")
                self._process.stdin.flush()
        with suppress(OSError, ValueError):
            lines.append(self._process.stdout.readline(_LONGEST_LINE))

    def _listen(self) -> None:
        assert self._process.stderr
        while chunk := os.read(self._process.stderr.fileno(), 1 << 16):
            self._last_words = (self._last_words + chunk)[-_KEPT_OF_STDERR:]
        self._process.stderr.close()

    def _close(self) -> None:
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()

    def _ending(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self._listener.join(0.2)
        status = self._process.returncode
        if status is None:
            return "closed its standard output"
        how = f"exited with status {status}"
        if status < 0:
            how = f"was ended by a signal ({signal.strsignal(-status)})"
        words = " ".join(self._last_words.decode(errors="replace").split())
        return f"{how}, after writing: {words}" if words else how
