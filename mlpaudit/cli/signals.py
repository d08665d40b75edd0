"""Being told to stop cleans up as Ctrl-C does, so that no copy of an input is left behind."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager

_STOPS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def cleaning_up_when_stopped() -> Iterator[None]:
    """Unwind the block on SIGTERM or SIGHUP, and then end the process by that signal."""
    received: list[int] = []
    caught = [stop for stop in _STOPS if signal.getsignal(stop) == signal.SIG_DFL]  # not nohup's

    def interrupt(number: int, _frame: object) -> None:
        received.append(number)
        if len(received) == 1:  # `timeout` signals twice, and the second must not stop the cleaning
            raise KeyboardInterrupt

    def restore() -> None:
        for stop in caught:
            signal.signal(stop, signal.SIG_DFL)

    for stop in caught:
        signal.signal(stop, interrupt)
    if hasattr(os, "register_at_fork"):  # code under `verify` may start workers, and end them
        os.register_at_fork(after_in_child=restore)
    try:
        yield
    finally:
        restore()
        if received:
            signal.raise_signal(received[0])
