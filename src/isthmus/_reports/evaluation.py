"""The page of `evaluate --report`."""

from collections.abc import Sequence

from isthmus._core.atomic import StrPath
from isthmus._core.errors import some
from isthmus._metrics.evaluation import Evaluation, LabelResult
from isthmus._reports import plots
from isthmus._reports.checks import accuracy_sentences, agreement_sections
from isthmus._reports.methods import cautioned, methods_section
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
from isthmus._reports.signature import Provenance, signature

_PLOTTED = 24  # labels; the table has them all
_BESIDE = 7  # labels whose confusion matrix leaves room for another plot
_FEW = 10  # gold documents, below which a label's scores say little
_FACTS = 4
_MEANING = (
    "Precision is the share of a label's answers that are right, and recall the share of its gold "
    "documents that were found. "
)
_MEANS = {
    "classes": "Macro scores are means over the labels that have gold documents.",
    "tags": "Macro-F1 is the mean over the tags that have gold documents, and micro scores count "
    "every tag of every document alike.",
    "one": "Average precision judges the ranking by score, whatever the threshold: it is 1 if "
    "every document that fits comes before all the others.",
}


def write_evaluation_report(path: StrPath, result: Evaluation, provenance: Provenance) -> None:
    few = [each.name for each in result.labels if 0 < each.support < _FEW]
    scant = f"Scores from under {_FEW} gold documents say little: {some(few, _PLOTTED)}."
    write_page(
        path,
        "Evaluation report" + (result.variable and f": {result.variable}"),
        f"{result.scope} In brackets are 95% intervals.",
        _facts(result),
        cautions([*provenance.cautions, *[scant] * bool(few)]),
        section("Which labels are confused" if result.confusion else "F1 by tag", *_plots(result)),
        section(
            "Scores by label", paragraph(_MEANING, _MEANS[result.kind]), _scores(result, "Label")
        ),
        _shares(result, "Class shares", "Label"),
        *(_by_parent(result.parents) if result.parents else ()),
        *agreement_sections({result.variable: result.reliability}),
        signature(provenance.files, {}),
        methods_section(
            [accuracy_sentences(result, is_drawn=result.is_sample), cautioned(provenance.cautions)]
        ),
    )


def _by_parent(result: Evaluation) -> list[Html | None]:
    meaning = (
        "Each label counts as its parent, so a mix-up between two labels of one parent is no "
        "error here. A label with no parent stands for itself."
    )
    blocks = paragraph(meaning), _facts(result), *_plots(result), _scores(result, "Parent")
    return [section("Totals by parent", *blocks), _shares(result, "Shares by parent", "Parent")]


def _facts(result: Evaluation) -> Html:
    shown = result.headlines[:_FACTS]
    return facts(*((f"{x.value:.3f}", f"{name} ({x.low:.3f}–{x.high:.3f})") for name, x in shown))


def _largest(result: Evaluation) -> list[int]:
    largest = sorted(range(len(result.labels)), key=lambda k: -result.labels[k].support)
    return sorted(largest[:_PLOTTED])


def _plots(result: Evaluation) -> list[Html | None]:
    plotted = _largest(result)
    labels = [result.labels[k] for k in plotted]
    f1 = plots.bars(
        "F1, with 95% intervals",
        [label.name for label in labels],
        {"F1": [label.f1.value for label in labels]},
        intervals={"F1": [(label.f1.low, label.f1.high) for label in labels]},
        form=".2f",
    )
    drawn = [_confusion(result.confusion, labels, plotted), f1] if result.confusion else [f1]
    return [
        *([side_by_side(*drawn)] if len(labels) <= _BESIDE else drawn),
        note(f"Plots show the {_PLOTTED} largest labels.") if result.labels[_PLOTTED:] else None,
    ]


def _scores(result: Evaluation, noun: str) -> Html:
    rows = [(x.name, f"{x.support:,}", x.precision, x.recall, x.f1) for x in result.labels]
    return table((noun, "Gold documents", "Precision", "Recall", "F1"), rows, numeric=4)


def _confusion(
    confusion: list[list[int]], labels: Sequence[LabelResult], plotted: Sequence[int]
) -> Html:
    names, rows = [label.name for label in labels], [confusion[gold] for gold in plotted]
    counts = [[row[k] for k in plotted] for row in rows]
    return plots.confusion_matrix(names, counts, [sum(row) for row in rows])


def _shares(result: Evaluation, title: str, noun: str) -> Html | None:
    labels, is_sample = [result.labels[k] for k in _largest(result)], result.is_sample
    shares = [label.corrected_share for label in labels if label.corrected_share]
    if not shares:
        return None
    true = "Corrected for errors" if is_sample else "Gold labels"
    series = {"Answers": [x.answered_share for x in labels], true: [x.value for x in shares]}
    intervals = {true: [(x.low, x.high) for x in shares]} if is_sample else None
    explanation = (
        "The errors in the checked answers are used to correct the shares of the whole collection. "
        "That is sound only if those answers were drawn at random, as isthmus audit draws them."
    )
    names = [label.name for label in labels]
    plot = plots.bars("Share of the collection", names, series, intervals=intervals)
    rows = [
        (label.name, f"{label.answered_share:.3f}", share if is_sample else f"{share.value:.3f}")
        for label, share in zip(labels, shares, strict=True)
    ]
    return section(
        title,
        paragraph(explanation) if is_sample else None,
        side_by_side(plot, table((noun, *series), rows, numeric=2)),
    )
