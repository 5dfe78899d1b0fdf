"""The page of `evaluate --report`."""

from collections.abc import Sequence

from isthmus._core.atomic import StrPath
from isthmus._metrics.evaluation import NONE, Evaluation, LabelResult
from isthmus._reports import plots
from isthmus._reports.page import (
    Html,
    cautions,
    facts,
    note,
    paragraph,
    section,
    side_by_side,
    table,
    write_page,
)
from isthmus._reports.signature import signature

_PLOTTED = 24  # labels; the table has them all
_BESIDE = 7  # labels whose confusion matrix leaves room for another plot
_FEW = 10  # gold documents, below which a label's scores say little
_OVERALL = {
    "accuracy": "accuracy",
    "macro_f1": "macro-F1",
    "macro_precision": "macro precision",
    "macro_recall": "macro recall",
}


def write_evaluation_report(path: StrPath, result: Evaluation, predictions: str, gold: str) -> None:
    """`predictions` and `gold` name the files that were compared."""
    largest = sorted(range(len(result.labels)), key=lambda k: -result.labels[k].support)
    plotted = sorted(largest[:_PLOTTED])
    labels = [result.labels[k] for k in plotted]
    scored = (
        f"{result.scored:,} of {result.answers:,}" if result.is_sample else f"{result.scored:,}"
    )
    few = [_name(label) for label in labels if label.support < _FEW]
    overall = [(result.overall[key], name) for key, name in _OVERALL.items()]
    f1 = plots.bars(
        "F1, with 95% intervals",
        list(map(_name, labels)),
        {"F1": [label.f1.value for label in labels]},
        intervals={"F1": [(label.f1.low, label.f1.high) for label in labels]},
        form=".2f",
    )
    confusion = _confusion(result, plotted)
    rows = [(_name(x), f"{x.support:,}", x.precision, x.recall, x.f1) for x in result.labels]
    write_page(
        path,
        "Evaluation report",
        f"{scored} answers were checked against gold labels. In brackets are 95% intervals.",
        facts(*((f"{x.value:.3f}", f"{name} ({x.low:.3f}–{x.high:.3f})") for x, name in overall)),
        cautions(
            [f"Scores from under {_FEW} gold documents say little: {', '.join(few)}."]
            if few
            else []
        ),
        section(
            "Which labels are confused",
            *([side_by_side(confusion, f1)] if len(labels) <= _BESIDE else [confusion, f1]),
            note(f"Plots show the {_PLOTTED} largest labels.") if largest[_PLOTTED:] else None,
        ),
        section(
            "Scores by label",
            paragraph(
                "Precision is the share of a label's answers that are right, and recall the share "
                "of its gold documents that were found. Macro scores are means over the labels."
            ),
            table(("Label", "Gold documents", "Precision", "Recall", "F1"), rows, numeric=4),
        ),
        _shares(labels, is_sample=result.is_sample),
        signature({"Predictions": [predictions], "Gold labels": [gold]}, {}),
    )


def _confusion(result: Evaluation, plotted: Sequence[int]) -> Html:
    names = [_name(result.labels[k]) for k in plotted]
    rows = [result.confusion[gold] for gold in plotted]
    cells = [[(f"{row[k]:,}", row[k] / (sum(row) or 1)) for k in plotted] for row in rows]
    title = "Confusion matrix, shaded by share of the row"
    return plots.heat_map(title, names, names, cells, x_title="Answer", y_title="Gold")


def _shares(labels: Sequence[LabelResult], *, is_sample: bool) -> Html:
    true = "Corrected for errors" if is_sample else "Gold labels"
    shares = [label.corrected_share for label in labels]
    series = {"Answers": [x.answered_share for x in labels], true: [x.value for x in shares]}
    intervals = {true: [(x.low, x.high) for x in shares]} if is_sample else None
    explanation = (
        "The errors in the checked answers are used to correct the shares of the whole collection. "
        "That is sound only if those answers were drawn at random, as isthmus audit draws them."
    )
    plot = plots.bars(
        "Share of the collection", list(map(_name, labels)), series, intervals=intervals
    )
    rows = [
        (_name(label), f"{label.answered_share:.3f}", share if is_sample else f"{share.value:.3f}")
        for label, share in zip(labels, shares, strict=True)
    ]
    return section(
        "Class shares",
        paragraph(explanation) if is_sample else None,
        side_by_side(plot, table(("Label", *series), rows, numeric=2)),
    )


def _name(result: LabelResult) -> str:
    return NONE if result.label is None else result.label
