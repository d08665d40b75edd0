"""`verify`: test one target, a project's targets, a user's spec, or mlpaudit itself."""

import shlex
from collections.abc import Collection, Sequence
from contextlib import chdir
from os.path import relpath
from pathlib import Path

from msgspec.structs import replace

from mlpaudit.commands.caller import Caller, Finished, fields_of
from mlpaudit.commands.verify.command_line import CommandLine
from mlpaudit.commands.verify.formulas import verify_installed, verify_spec
from mlpaudit.commands.verify.oracle.examples import vectors
from mlpaudit.commands.verify.report import VIEW
from mlpaudit.commands.verify.result import Verification, VerifiedTarget
from mlpaudit.commands.verify.settings import (
    VerifySettings,
    keywords_of,
    refuse_unused,
    settings_of,
)
from mlpaudit.commands.verify.targets.adapters import Worker
from mlpaudit.commands.verify.targets.program import Program
from mlpaudit.commands.verify.verification import challenge_names, verification, verify
from mlpaudit.errors import InputError
from mlpaudit.files import refuse_to_replace, write_together
from mlpaudit.measures.names import resolve
from mlpaudit.measures.registry import Measure, registry
from mlpaudit.measures.user_spec import add_specs
from mlpaudit.options.option import flag_of
from mlpaudit.options.values import Given
from mlpaudit.project import Configuration
from mlpaudit.read.files.git import is_in_git
from mlpaudit.read.files.inputs import open_bytes
from mlpaudit.report.views import json_text
from mlpaudit.results import Source, sha256_hex
from mlpaudit.words import counted, joined

_JOBS = ("target", "command", "export")
_FOR_EXPORT = {"export", "measure", "spec", "force", "no_config"}


def uses(configuration: Configuration, typed: Given) -> bool:
    """A test of mlpaudit's own measures, or of a spec, takes nothing from the project."""
    if typed.keys() & {"target", "command"}:
        return True
    return bool(configuration.targets) and not typed.keys() & {"export", "measure", "spec"}


def run(given: Given, caller: Caller) -> Finished[Verification] | None:
    """`caller.configuration`, if there is one, has the targets and the options that they share."""
    typed = {key: x for key, x in given.items() if key in caller.explicit and x is not None}
    jobs = [name for name in _JOBS if name in typed]
    if len(jobs) > 1:
        raise InputError("a function, --command and --export are three jobs. Give one of them.")
    specs = list(map(Path, typed.get("spec", ())))
    add_specs(specs, open_bytes, on_trial=not (jobs or "measure" in typed))
    line, project = CommandLine(typed), caller.configuration
    if jobs == ["export"]:
        _export(typed, caller)
        return None
    with caller.progress("Verifying"):
        if project and not jobs:
            return Finished(_verify_all(project, line, caller), VIEW)
        if not jobs:
            return Finished(_verify_measures(typed, caller), VIEW)
        if project:
            line = _configured(project, {}, line)
        return Finished(_verify_one(line, line.given.keys() - typed.keys(), caller), VIEW)


def check_names(given: Given) -> list[str]:
    """The checks that these options may lead to. Without a measure, they are not known."""
    references = map(resolve, given.get("measure", ()))
    return [name for x in references for name in challenge_names("", x, _settings(given))]


def _named(given: Given) -> list[Measure]:
    return [resolve(name).measure for name in given.get("measure", ())]


def _settings(given: Given) -> VerifySettings:
    kwargs = keywords_of(given.get("kwargs", []))
    return settings_of(fields_of(VerifySettings, given) | {"kwargs": kwargs})


def _configured(project: Configuration, target: Given, typed: CommandLine) -> CommandLine:
    """The project's shared options, then the target's own, then those that were typed."""
    folder, given = project.path.parent, {**project.defaults, **target}
    if "python" in given and (folder / given["python"]).exists():
        given["python"] = str(folder / given["python"])
    try:
        line = CommandLine({}, typed.start).followed_by(given).followed_by(typed.given)
        _settings(line.given)
        specs = [x for x in given.get("spec", ()) if x not in typed.given.get("spec", ())]
        with chdir(folder):
            add_specs([Path(x) if is_in_git(x) else folder / x for x in specs], open_bytes)
        _named(line.given)
    except InputError as error:
        raise InputError(f"{project.path}, {project.table}: {error}") from error
    return line.followed_by({"no_config": True})


def _verify_one(line: CommandLine, inherited: Collection[str], caller: Caller) -> Verification:
    """`inherited` names the options that all targets share, which apply only where they can."""
    given, settings = line.given, _settings(line.given)
    names = given.get("measure", ())
    references = [resolve(name) for name in names]
    refuse_unused(settings, references, list(map(flag_of, inherited)))
    commands = [line.without("measure").followed_by({"measure": [name]}) for name in names]
    code = (
        Worker(given["target"], settings.timeout, settings.python)
        if "target" in given
        else Program(given["command"])
    )
    with code:
        caller.will_read(code.files)
        return verify(code, references, settings, commands or [line])


def _verify_all(project: Configuration, typed: CommandLine, caller: Caller) -> Verification:
    """Verify each configured target from the file's folder. Typed options apply to all of them."""
    folder = project.path.parent.resolve()
    if folder != Path.cwd():
        typed = typed._replace(start=f"cd {shlex.quote(relpath(folder))} && ")
    lines = [_configured(project, target, typed) for target in project.targets]
    caller.will_read([project.path])
    with chdir(folder):
        results = [
            _verify_one(line, project.defaults.keys() - target.keys() - typed.given.keys(), caller)
            for line, target in zip(lines, project.targets, strict=True)
        ]
    source = Source(name=project.path.name, sha256=sha256_hex(project.path.read_bytes()))
    verdicts = [replace(x, target=one.input.name) for one in results for x in one.results]
    targets = tuple(VerifiedTarget(input=one.input, settings=one.settings) for one in results)
    return replace(verification(source, VerifySettings(), verdicts), targets=targets)


def _verify_measures(given: Given, caller: Caller) -> Verification:
    """With no target, the user's spec is tested, or else mlpaudit's own formulas."""
    settings, measures = _settings(given), _named(given)
    caller.will_read([])
    if settings != VerifySettings(thorough=settings.thorough, seed=settings.seed):
        raise InputError("these options describe a function. Name one, as module:function.")
    is_own = "spec" in given and all(measure.promises for measure in measures)
    return (verify_spec if is_own else verify_installed)(measures, settings)


def _export(given: Given, caller: Caller) -> None:
    if unused := sorted(map(flag_of, given.keys() - _FOR_EXPORT)):
        raise InputError(f"--export writes only the examples. Leave out {joined(unused)}.")
    folder = Path(given["export"])
    measures: Sequence[Measure] = _named(given) or list(registry().values())
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make {folder}: {error.strerror}. Name a folder.") from error
    files = {folder / f"{measure.id}.json": json_text(vectors(measure)) for measure in measures}
    for path in () if given.get("force") else files:
        refuse_to_replace(path, "report")
    write_together(files)
    caller.note(f"Wrote {counted(len(files), 'file')} to {folder}")
