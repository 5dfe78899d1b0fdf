"""A run in figures: what was labelled, how surely, and how fitting went."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from isthmus._core.arrays import Array
from isthmus._formats import Tally
from isthmus._reports import plots
from isthmus._reports.page import (
    Html,
    cautions,
    facts,
    paragraph,
    section,
    side_by_side,
    table,
    tag,
)

Summary = Mapping[str, Any]

_LOW_COVERAGE, _LOW_CONFIDENCE, _DOMINANT = 0.8, 0.6, 0.9  # where a caution is given
_CALIBRATED = ("auto", "fast")
_SUREST = (0.1, 0.25, 0.5, 0.75, 0.9, 1)
_LANGUAGES = """
ar:Arabic de:German en:English es:Spanish fa:Persian fr:French he:Hebrew hi:Hindi id:Indonesian
it:Italian ja:Japanese ko:Korean nl:Dutch pl:Polish pt:Portuguese ru:Russian sv:Swedish th:Thai
tr:Turkish uk:Ukrainian vi:Vietnamese zh:Chinese
"""
_NAMES = {entry[:2]: entry[3:] for entry in _LANGUAGES.split()}


def language_names(codes: Iterable[str]) -> str:
    return " and ".join(_NAMES.get(code, code) for code in codes)


def lead(summary: Summary) -> str:
    target = language_names(summary["target_languages"]) or "no known language"
    return (
        f"Method {summary['method']} learned {len(summary['labels'])} labels from "
        f"{sum(summary['labels'].values()):,} documents in "
        f"{language_names(summary['labelled_languages'])}, and labelled a target in {target}. "
        f"Bridges: {', '.join(summary['bridges']) or 'none needed'}."
    )


def headlines(summary: Summary, tally: Tally, confidence: Array) -> list[Html | None]:
    figures = [(f"{tally.labels.total():,}", f"of {tally.read + tally.unreadable:,} labelled")]
    if len(confidence):
        figures.append((f"{confidence.mean():.2f}", "mean confidence"))
    for lang, share in summary["coverage"].items():
        figures.append((f"{share:.1%}", f"of {language_names([lang])} words in the lexicon"))
    if summary["changed"] is not None:
        figures.append((f"{summary['changed']:,}", "changed by adaptation"))
    reminder = paragraph(
        "No answer was checked for this page, so it can show that answers are plausible but not "
        "that they are right. To measure that, label the sheet that ",
        tag("code", "isthmus audit"),
        " draws, and give it to ",
        tag("code", "isthmus evaluate"),
        ".",
    )
    return [facts(*figures), cautions(_cautions(summary, tally, confidence)), reminder]


def _cautions(summary: Summary, tally: Tally, confidence: Array) -> list[str]:
    found = [f"{n:,} left without a label: {reason}" for reason, n in tally.reasons.most_common(5)]
    if tally.unreadable:
        found.append(f"{tally.unreadable:,} could not be read. The first: {tally.problems[0]}")
    found += [
        f"The lexicon knows only {share:.0%} of the words in {language_names([lang])}."
        for lang, share in summary["coverage"].items()
        if share < _LOW_COVERAGE
    ]
    if summary["method"] in _CALIBRATED and len(confidence) and confidence.mean() < _LOW_CONFIDENCE:
        found.append("Confidence is low. More examples, some in the target's language, may help.")
    if (answers := tally.labels.total()) >= 10 * len(summary["labels"]):
        [(largest, size)] = tally.labels.most_common(1)
        if size > _DOMINANT * answers:
            found.append(f"Nearly all answers are {largest}. Check its typical documents.")
        if unused := [label for label in summary["labels"] if not tally.labels[label]]:
            found.append(f"Never given as an answer: {', '.join(unused)}.")
    return found


def shares(
    plotted: Sequence[str], summary: Summary, tally: Tally, confidence: Mapping[str, Array]
) -> Html:
    """`confidence` has every label, with that of its answers."""
    sizes = {"Target, by its answers": tally.labels, "Labelled set": Counter(summary["labels"])}
    series = {
        name: [counts[label] / (counts.total() or 1) for label in plotted]
        for name, counts in sizes.items()
    }
    rows = [
        (
            label,
            *(f"{x[label]:,}" for x in sizes.values()),
            f"{own.mean():.2f}" if len(own) else "–",
        )
        for label, own in confidence.items()
    ]
    return section(
        "Class shares",
        side_by_side(
            plots.bars("Share of the documents", plotted, series),
            table(("Label", "Answers", "Examples", "Mean confidence"), rows, numeric=3),
        ),
    )


def sureness(confidence: Array, summary: Summary) -> Html:
    meaning = (
        "Confidence estimates the chance that an answer is right."
        if summary["method"] in _CALIBRATED
        else f"With {summary['method']}, confidence ranks the answers, but it is not calibrated: "
        "it is not the chance of being right."
    )
    plot = plots.histogram(
        "Answers by confidence", confidence.tolist(), x_title="Confidence", y_title="Documents"
    )
    rows = [(f"{share:.0%}", f"{np.quantile(confidence, 1 - share):.2f}") for share in _SUREST]
    kept = table(("The surest answers", "Their least confidence"), rows, numeric=1)
    return section("Confidence", paragraph(meaning), side_by_side(plot, kept))


def convergence(summary: Summary) -> Html:
    rounds = summary["rounds"]
    # Where there is an objective, the first entry is the start, at which nothing has changed.
    objective = [(number, x["objective"]) for number, x in enumerate(rounds) if "objective" in x]
    changed = list(enumerate((x["changed"] for x in rounds[bool(objective) :]), 1))
    figures = [
        plots.lines(title, [plots.Line(unit, points)], x_title="Round", y_title=unit)
        for title, unit, points in (
            ("Answers changed in each round", "Answers", changed),
            ("The objective, which never rises", "Nats", objective),
        )
        if len(points) > 1
    ]
    if len(changed) > 1:
        account = "Each round learns from the target's current answers. Changes should die away."
    elif changed:
        account = f"Adaptation took one round. Answers changed in it: {changed[0][1]:,}."
    else:
        account = f"This run of {summary['method']} has no rounds of adaptation to show."
    return section("Convergence", paragraph(account), side_by_side(*figures) if figures else None)
