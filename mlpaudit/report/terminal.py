"""Terminal output through Rich, set up so that users' text is never taken for markup."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from rich.console import Console, ConsoleOptions, ConsoleRenderable, RenderHook, RenderResult
from rich.markup import escape
from rich.segment import Segment
from rich.text import Text

from mlpaudit.report.escaping import in_github_actions, log_text, visible


@dataclass
class _Trimmed:
    """Plain text, without the spaces with which Rich pads each line."""

    padded: ConsoleRenderable

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        text = "".join(segment.text for segment in console.render(self.padded, options))
        yield Segment(log_text("\n".join(line.rstrip(" ") for line in text.split("\n"))))


class _TrimLines(RenderHook):
    def process_renderables(self, renderables: list[ConsoleRenderable]) -> list[ConsoleRenderable]:
        return [_Trimmed(renderable) for renderable in renderables]


class Terminal(Console):
    """Prints plain strings as they are."""

    def __init__(self, *, stderr: bool = False) -> None:
        super().__init__(stderr=stderr, markup=False, highlight=False, emoji=False)
        if not self.is_jupyter and (in_github_actions() or not self.is_terminal):
            self.push_render_hook(_TrimLines())

    def render_str(self, text: str, **options: Any) -> Text:
        return super().render_str(visible(text), **options)

    def on_broken_pipe(self) -> None:
        """A reader such as `head` closed the pipe. Go on silently, to keep the exit code right."""
        self.quiet = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


@contextmanager
def progress(description: str) -> Iterator[Callable[[float], None]]:
    """Show a bar on standard error if it is a terminal. Yields a callback for the share done.

    Until that is first called, the bar only shows that the work goes on.
    """
    terminal = Terminal(stderr=True)
    if not terminal.is_terminal:
        yield lambda _share: None
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    columns = "{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=terminal, transient=True) as bar:
        task = bar.add_task(escape(visible(description)), total=None)
        yield lambda share: bar.update(task, completed=share, total=1)
