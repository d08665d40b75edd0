"""The typed settings of `audit` and `compare`, from their options."""

from collections.abc import Callable

from msgspec import structs

from mlpaudit.measures.options import Options, validated
from mlpaudit.pipeline.settings import AuditSettings
from mlpaudit.readers.options import ReadOptions
from mlpaudit.render.views import D
from mlpaudit.tasks.task import Given, fields_of, options_of


def settings_of(given: Given) -> AuditSettings:
    fields = fields_of(AuditSettings, given)
    return validated(AuditSettings, fields | {"options": options_of(given)})


def read_options_of(given: Given) -> ReadOptions:
    return validated(ReadOptions, fields_of(ReadOptions, given))


def remeasured(
    measure: Callable[[AuditSettings], D], settings: AuditSettings, options: Options
) -> D:
    """For `Measured.remeasure`, once the first two arguments are bound."""
    return measure(structs.replace(settings, options=options, claim=(), require=()))
