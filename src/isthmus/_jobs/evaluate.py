"""Score predictions against a person's labels."""

from collections.abc import Sequence
from dataclasses import replace

from isthmus._core.atomic import StrPath
from isthmus._core.errors import Error, log
from isthmus._formats import check_replaceable
from isthmus._formats.labels.sheets import Table, is_path, name_of
from isthmus._jobs.comparing import GoldOptions, compare
from isthmus._metrics.evaluation import Evaluation, score

_DOUBTFUL = (
    "The model was far less sure of the gold rows than of the others, so they are no random "
    "sample. The scores hold for these rows alone, and no shares are corrected."
)
_CORRECTED = (
    "Many of the gold rows were used as corrections. If those were picked for being wrong, the "
    "scores of the rest flatter the model. For a fair test, draw a new random sample with audit."
)


def evaluate(
    predictions: Table,
    gold: Table,
    *,
    report: StrPath | None = None,
    id: str | None = None,
    label: str | Sequence[str] | None = None,
    encoding: str | None = None,
) -> Evaluation:
    """Each table is a path, a data frame, or rows. `id`, `label` and `encoding` are of `gold`."""
    tables = {"Predictions": predictions, "Gold labels": gold}
    files = {role: [name_of(table, role)] for role, table in tables.items() if is_path(table)}
    if report:
        check_replaceable(report, [name for (name,) in files.values()])
    comparison, _ = compare(predictions, gold, GoldOptions(id, label, encoding))
    if not comparison.checked.any():
        raise Error(
            "Every gold row was answered by a person, as a correction, so none tests the model. "
            "Draw a new random sample with audit, or score the predictions from before the "
            "corrections."
        )
    is_doubtful = comparison.sample_is_doubtful()
    cautions = [_DOUBTFUL] * is_doubtful + [_CORRECTED] * comparison.sample_was_corrected()
    result = replace(score(comparison, is_random=not is_doubtful), cautions=tuple(cautions))
    if corrected := (comparison.sampled & comparison.by_person).sum():
        log.info(f"Gold rows that a person had already corrected are not scored: {corrected:,}.")
    for caution in cautions:
        log.warning(caution)
    if report:
        from isthmus._reports.evaluation import write_evaluation_report

        write_evaluation_report(report, result, files)
    return result
