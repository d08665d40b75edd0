"""A child process that answers each line of JSON with one line, within a time limit."""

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


class ChildFailedError(Exception):
    """The child hung, crashed, or printed something that is not an answer."""

    def __init__(self, fault: Fault, detail: str) -> None:
        super().__init__(detail)
        self.answer = Answer(fault=fault, detail=detail)


def stray_output_error(text: str) -> ChildFailedError:
    return ChildFailedError("noise", f"printed {quoted(text.strip())} on standard output")


def timeout_error(seconds: float) -> ChildFailedError:
    return ChildFailedError("hung", f"gave no answer within {seconds:g} s")


def _guard(group: int) -> "subprocess.Popen[bytes] | None":
    """Start a shell that kills the child's process group if this process ends first.

    It waits for the end of a pipe that only we hold, which the system closes even after SIGKILL.
    """
    if not hasattr(os, "killpg"):
        return None
    return subprocess.Popen(
        ["/bin/sh", "-c", f"read line; kill -s KILL -- -{group}"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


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
        self._guard = _guard(self._process.pid)
        self._stderr_tail = b""
        self._listener = Thread(target=self._drain_stderr, daemon=True)
        self._listener.start()

    def exchange(self, request: object, seconds: float, keys: Sequence[str]) -> dict[str, Any]:
        """Send `request` unless it is None, and read a JSON object that has one of `keys`."""
        lines: list[bytes] = []
        thread = Thread(target=self._write_and_read, args=(request, lines), daemon=True)
        thread.start()
        thread.join(seconds)
        if not lines:
            raise timeout_error(seconds)
        if not lines[0]:
            raise ChildFailedError("crashed", self._describe_exit())
        with suppress(ValueError, RecursionError):
            reply = json.loads(lines[0])
            if isinstance(reply, dict) and any(key in reply for key in keys):
                return reply
        raise stray_output_error(lines[0].decode(errors="replace").partition('{"answer"')[0])

    def stop(self) -> None:
        if self._guard:
            self._guard.kill()
            self._guard.communicate()
        with suppress(OSError):
            if hasattr(os, "killpg"):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        Thread(target=self._close, daemon=True).start()  # close() blocks on a pipe in use

    def _write_and_read(self, request: object, lines: list[bytes]) -> None:
        assert self._process.stdin
        assert self._process.stdout
        with suppress(OSError, ValueError):  # the child has exited, which the read will show
            if request is not None:
                self._process.stdin.write(json.dumps(request).encode() + b"\n")
                self._process.stdin.flush()
        with suppress(OSError, ValueError):
            lines.append(self._process.stdout.readline(_LONGEST_LINE))

    def _drain_stderr(self) -> None:
        """Keep reading standard error, so that the child never blocks on it, and keep its end."""
        assert self._process.stderr
        while chunk := os.read(self._process.stderr.fileno(), 1 << 16):
            self._stderr_tail = (self._stderr_tail + chunk)[-_KEPT_OF_STDERR:]
        self._process.stderr.close()

    def _close(self) -> None:
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()

    def _describe_exit(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self._listener.join(0.2)
        status = self._process.returncode
        if status is None:
            return "closed its standard output"
        how = f"exited with status {status}"
        if status < 0:
            how = f"was ended by a signal ({signal.strsignal(-status)})"
        words = " ".join(self._stderr_tail.decode(errors="replace").split())
        return f"{how}, after writing: {words}" if words else how
