"""Run a command for the command line: its configuration, its output files and its exit code."""

import shlex
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, chdir
from pathlib import Path
from typing import Any, get_args

from mlpaudit.commands import dispatch
from mlpaudit.commands.caller import Caller, Finished
from mlpaudit.errors import InputError
from mlpaudit.files import Kind, check_outputs, refuse_to_replace, write_together
from mlpaudit.measures.registry import added, scope
from mlpaudit.options.option import flag_of
from mlpaudit.options.table import DEFAULT_REPORT, options_of
from mlpaudit.options.values import Given
from mlpaudit.project import Configuration, configuration, project_with_tests
from mlpaudit.report.annotations import workflow_command
from mlpaudit.report.escaping import in_github_actions, visible
from mlpaudit.report.terminal import Terminal, progress

STANDARD_OUTPUT = "-"
FORMATS = ("html", "json", "markdown", "junit", "latex", "model_card")
EXIT_CODES = {"passed": 0, "failed": 1, "undecided": 3}


def run_and_deliver(arguments: Sequence[str], typed: Given) -> int:
    """A typed option replaces a configured one."""
    command = arguments[0]
    project = _configuration(command, typed)
    given = {**(project.defaults if project else {}), **typed}
    caller = _CommandCaller(arguments, given, typed, project)
    if project and command != "test":
        caller.note(f"Defaults are from {project.table} in {project.path}")
    finished = dispatch.run(command, given, caller)
    if finished is None:
        return 0
    with scope(finished.measures):
        caller.deliver(finished)
    return 2 if finished.had_bad_input else EXIT_CODES[finished.result.outcome]


def _configuration(command: str, typed: Given) -> Configuration | None:
    if command == "test":
        from mlpaudit.commands.test.entries import outputs_of

        return outputs_of(project_with_tests(typed.get("file")))
    project = None if typed.get("no_config") else configuration(command)
    if project and command == "verify":
        from mlpaudit.commands.verify.run import uses

        return project if uses(project, typed) else None
    return project


class _CommandCaller(Caller):
    """Checks the outputs before the work, shows progress during it, and writes them after it."""

    def __init__(
        self, arguments: Sequence[str], given: Given, typed: Given, project: Configuration | None
    ) -> None:
        super().__init__(arguments[0], typed, _without_outputs(arguments), project)
        self._folder, self._force = Path.cwd(), given.get("force", False)
        self._reports = _report_paths(self.command, given, typed)
        # A configured --save option that is for another kind of input is passed over.
        unused = "counts" if given.get("dataset") or given.get("train") else "predictions"
        paths = {kind: given.get(f"save_{kind}") for kind in get_args(Kind) if kind != unused}
        paths["patch"] = given.get("patch") if given.get("against") else None
        self._saved: dict[Path, Kind] = {
            Path(path): kind for kind, path in paths.items() if path is not None
        }

    def will_read(self, inputs: Sequence[Path]) -> None:
        """Refuse outputs that clash, would destroy a file, or cannot be written."""
        super().will_read(inputs)
        reports = list(self._reports.values())
        if reports.count(STANDARD_OUTPUT) > 1:
            raise InputError("only one output can go to standard output. Give the others a path.")
        if Path(STANDARD_OUTPUT) in self._saved:
            raise InputError(
                "what --patch or a --save option writes cannot go to standard output. Give a path."
            )
        files = [*(Path(target) for target in reports if target != STANDARD_OUTPUT), *self._saved]
        piped = Path("/dev/stdin")  # as in `mlpaudit audit - < a.csv`
        if Path.cwd() != self._folder:  # `verify` works in its project's folder
            inputs = [path.absolute() for path in inputs]
        with chdir(self._folder):
            check_outputs(files, [*inputs, *added().files, piped])
            for path in () if self._force else files:
                refuse_to_replace(path, self._saved.get(path, "report"))

    def progress(self, description: str) -> AbstractContextManager[Callable[[float], None]]:
        return progress(description)

    def note(self, text: str) -> None:
        Terminal(stderr=True).print(text, style="dim", soft_wrap=True)

    def deliver(self, finished: Finished[Any]) -> None:
        """Write the files, and show the result."""
        result, view = finished.result, finished.view
        with progress("Writing"):
            texts = {target: getattr(view, form)(result) for form, target in self._reports.items()}
        piped = texts.pop(STANDARD_OUTPUT, None)
        files = {Path(target): text for target, text in texts.items()}
        files |= {path: finished.savers[f"save_{kind}"]() for path, kind in self._saved.items()}
        write_together(files)
        terminal = Terminal(stderr=piped is not None)
        try:
            if in_github_actions():
                for annotation in finished.annotations:
                    print(workflow_command(annotation), file=terminal.file)
            view.show(result, terminal, f"Wrote {', '.join(map(str, files))}" if files else "")
            if piped is not None:
                sys.stdout.buffer.write(piped.encode())
                sys.stdout.flush()
        except BrokenPipeError:
            Terminal().on_broken_pipe()


def _report_paths(command: str, given: Given, typed: Given) -> dict[str, str]:
    """Where each format goes. A command that has --no-html writes its page by default.

    /dev/stdout becomes `-`, as it may be a file that the shell is appending to, which must not be
    replaced.
    """
    paths = {form: given[form] for form in FORMATS if form in given}
    if "no_html" in options_of(command):
        deciding = typed if typed.keys() & {"html", "no_html"} else given
        if deciding.get("html") and deciding.get("no_html"):
            raise InputError("--html and --no-html contradict each other. Give one of them.")
        paths = {"html": deciding.get("html") or DEFAULT_REPORT} | paths
        if deciding.get("no_html"):
            del paths["html"]
    return {form: STANDARD_OUTPUT if x == "/dev/stdout" else x for form, x in paths.items()}


def _without_outputs(arguments: Sequence[str]) -> str:
    """The running command as it could be typed again."""
    outputs = list(map(flag_of, FORMATS))
    left_out = (*outputs, "--no-html", "--force")
    kept = [
        word
        for before, word in zip(["", *arguments], arguments, strict=False)
        if before not in outputs and word.partition("=")[0] not in left_out
    ]
    return visible(shlex.join(["mlpaudit", *kept]))
