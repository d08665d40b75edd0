"""Any source's rows, ready to count: each has its truth, and no id stands twice."""

from dataclasses import dataclass, replace

from msgspec import structs

from mlpaudit.errors import InputError
from mlpaudit.readers import from_files, join
from mlpaudit.readers.files.context import ReadContext
from mlpaudit.readers.from_frames import rows_of_frame
from mlpaudit.readers.from_memory import Columns, rows_of_columns
from mlpaudit.readers.options import ReadOptions
from mlpaudit.readers.rows import ID, SCORES, SourceRows
from mlpaudit.readers.trained_on import with_training_marks
from mlpaudit.words import quoted


@dataclass(frozen=True)
class Files:
    """Files of predictions that are read as one."""

    names: tuple[str, ...]


def check_options(options: ReadOptions, *, has_scores: bool = False) -> None:
    if options.multilabel is not None and (has_scores or options.scores is not None):
        raise InputError("--scores is for rows with one label each. Leave out it or --multilabel.")
    if options.trained_on is not None and options.fold:
        raise InputError(
            "each --fold has training rows of its own, so --trained-on cannot be one file. "
            "Leave out one of them."
        )
    if options.multilabel == "":
        raise InputError("--multilabel needs the separator of labels, as in --multilabel '|'.")


def gather(
    source: object,
    options: ReadOptions,
    context: ReadContext,
    *,
    name: str | None = None,
    compared: bool = False,
) -> SourceRows:
    """`source` is Files, Columns or a data frame, and `name` is what to call the last two.

    `compared` says that the rows will be paired with another model's, so their order matters.
    """
    if isinstance(source, Columns):
        check_options(options, has_scores=source.scores is not None)
        if source.id is not None and not options.id:  # the truth file's column of ids
            options = structs.replace(options, id=str(getattr(source.id, "name", None) or ID))
    truth = from_files.rows_of_truth_file(options, context)
    in_truth_file = {*truth.rows.text, *truth.rows.numbers} if truth else set()
    paired = compared or truth is not None
    if isinstance(source, Files):
        answers = from_files.rows_of_files(
            source.names, options, context, in_truth_file, paired=paired
        )
    elif isinstance(source, Columns):
        answers = rows_of_columns(source, options, name, in_order=paired)
    else:
        answers = rows_of_frame(source, options, name, in_truth_file, paired=paired)

    answers, truth = join.without_blank_lines(answers, truth, multilabel=bool(options.multilabel))
    if isinstance(source, Files):
        answers = from_files.with_array_of_scores(answers, options, context)
    read = int(answers.rows.counts.sum())
    answers = join.without_repeats(answers)
    if truth:
        answers = join.with_truth(answers, join.without_repeats(truth), options.missing)
        read = len(answers.rows) + sum(answers.source.left_out.values())
        note = (
            f"The truth is from {truth.source.name} (sha256 {truth.source.sha256}), "
            f"paired by {quoted(options.id) if options.id else 'position'}."
        )
        answers = answers.with_rows(answers.rows, notes=[note])
    if SCORES not in answers.rows.numbers and (options.logits or options.threshold is not None):
        raise InputError("--logits and --threshold apply to scores. Name those with --scores.")
    answers = with_training_marks(answers, options, context)
    return replace(answers, source=structs.replace(answers.source, rows_read=read))
