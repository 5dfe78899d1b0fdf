"""A run in figures: what was labelled, how surely, and how fitting went."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from isthmus._classify.task import Task
from isthmus._core.records import FITS_NO_LABEL, Prediction
from isthmus._core.wording import counted, joined
from isthmus._formats import Tally
from isthmus._metrics.evaluation import Evaluation
from isthmus._reports import plots
from isthmus._reports.checks import unsettled_sentence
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
from isthmus._reports.wording import CALIBRATED, language_names

Summary = Mapping[str, Any]

_LOW_COVERAGE, _LOW_CONFIDENCE, _DOMINANT = 0.8, 0.6, 0.9  # where a caution is given
_SUREST = (0.1, 0.25, 0.5, 0.75, 0.9, 1)
_NOUNS = {"classes": "label", "tags": "tag", "one": "label"}


def lead(summary: Summary, task: Task) -> str:
    target = language_names(summary["target_languages"]) or "no known language"
    own = language_names(summary["labelled_languages"])
    sources = {
        f"{counted(summary['examples'], 'document')} in {own}": summary["examples"],
        "a codebook": task.has_codebook,
        counted(summary["corrections"], "correction"): summary["corrections"],
    }
    return (
        f"Method {summary['method']} learned {counted(len(task.labels), _NOUNS[task.kind])} from "
        f"{joined(filter(sources.get, sources))}, and labelled a target in {target}. "
        f"Bridges: {', '.join(summary['bridges']) or 'none needed'}."
    )


def headlines(
    summary: Summary,
    task: Task,
    tally: Tally,
    answers: Sequence[Prediction],
    checked: Evaluation | None,
    warned: Sequence[str],
) -> list[Html | None]:
    outcome = {"classes": "labelled", "tags": "with a tag", "one": f"fit {task.labels[0]}"}
    labelled = tally.labels[task.labels[0]] if task.kind == "one" else tally.labelled
    figures = [(f"{labelled:,}", f"of {tally.read + tally.unreadable:,} {outcome[task.kind]}")]
    if checked:
        measure, x = checked.headline
        figures.append((f"{x.value:.2f}", f"{measure} ({x.low:.2f} to {x.high:.2f})"))
    if task.kind == "tags" and tally.labelled:
        figures.append((f"{tally.labels.total() / tally.labelled:.1f}", "tags on each of those"))
    if summary["fitting_share"] is not None:
        figures.append((f"{summary['fitting_share']:.0%}", "estimated to fit"))
    if confidence := _confidences(answers):
        figures.append((f"{np.mean(confidence):.2f}", "mean confidence"))
    for lang, share in summary["coverage"].items():
        figures.append((f"{share:.1%}", f"of {language_names([lang])} words in the lexicon"))
    if summary["changed"] is not None:
        figures.append((f"{summary['changed']:,}", "changed by adaptation"))
    doubts = [*warned, *_cautions(summary, tally, confidence)]
    return [facts(*figures), cautions(doubts), _standing(checked)]


def _standing(checked: Evaluation | None) -> Html:
    if checked:
        return paragraph(
            f"The {checked.headline[0]} above, with its 95% interval, is that of a random "
            f"sample of {counted(checked.scored, 'document')} that a person labelled. ",
            unsettled_sentence(checked.unsure, checked.uncovered),
        )
    return paragraph(
        "No random sample was checked for this page, so it can show that answers are plausible but "
        "not that they are right. To measure that, label the sheet that ",
        tag("code", "isthmus audit"),
        " draws, and give it to ",
        tag("code", "isthmus evaluate"),
        ", or to this command as ",
        tag("code", "--sample"),
        ".",
    )


def _cautions(summary: Summary, tally: Tally, confidence: Sequence[float]) -> list[str]:
    are_classes = summary["kind"] == "classes"
    found = [
        f"{n:,} left without a label: {reason}"
        for reason, n in tally.reasons.most_common(5)
        if are_classes or reason != FITS_NO_LABEL
    ]
    if tally.unreadable:
        found.append(f"{tally.unreadable:,} could not be read. The first: {tally.problems[0]}")
    found += tally.omissions
    found += [
        f"The lexicon knows only {share:.0%} of the words in {language_names([lang])}."
        for lang, share in summary["coverage"].items()
        if share < _LOW_COVERAGE
    ]
    if summary["method"] in CALIBRATED and confidence and np.mean(confidence) < _LOW_CONFIDENCE:
        found.append("Confidence is low. Correcting some doubtful answers may help.")
    if (answers := _judged(summary, tally)) >= 10 * len(summary["labels"]):
        for largest, size in tally.labels.most_common(1):
            if size > _DOMINANT * answers:
                found.append(f"Nearly all answers are {largest}. Check its typical documents.")
        if unused := [label for label in summary["labels"] if not tally.labels[label]]:
            found.append(f"Never given as an answer: {', '.join(unused)}.")
    return found


def shares(
    labels: Sequence[str],
    plotted: Sequence[str],
    summary: Summary,
    tally: Tally,
    answers: Sequence[Prediction],
) -> Html | None:
    """For one label, the headlines say all there is."""
    if summary["kind"] == "one":
        return None
    examples, judged = summary["labels"], _judged(summary, tally) or 1
    series = {"Target, by its answers": [tally.labels[label] / judged for label in plotted]}
    if summary["examples"]:
        series["Labelled set"] = [examples[label] / summary["examples"] for label in plotted]
    rows = []
    # A checker may have given a label that the model has not learned.
    for label in dict.fromkeys([*labels, *tally.labels]):
        own = [x.scores[label] for x in answers if label in (x.labels or [x.label])]
        mean = f"{np.mean(own):.2f}" if own else "–"
        rows.append((label, f"{tally.labels[label]:,}", f"{examples.get(label, 0):,}", mean))
    title, noun = ("Tag shares", "Tag") if summary["kind"] == "tags" else ("Class shares", "Label")
    return section(
        title,
        side_by_side(
            plots.bars("Share of the documents", plotted, series),
            table((noun, "Answers", "Examples", "Mean confidence"), rows, numeric=3),
        ),
    )


def sureness(answers: Sequence[Prediction], summary: Summary) -> Html | None:
    if summary["kind"] == "one":
        return _ranking(answers, *summary["labels"])
    if not (confidence := _confidences(answers)):
        return None
    if summary["kind"] == "tags":
        meaning = "Confidence estimates the chance that a document's strongest tag applies."
    elif summary["method"] in CALIBRATED:
        meaning = "Confidence estimates the chance that an answer is right."
    else:
        meaning = (
            f"With {summary['method']}, confidence ranks the answers, but it is not calibrated: "
            "it is not the chance of being right."
        )
    return _spread("Confidence", meaning, confidence, "The surest answers")


def _ranking(answers: Sequence[Prediction], label: str) -> Html:
    scores = [answer.scores[label] for answer in answers]
    meaning = f"A document's score estimates the chance that it fits {label}."
    if kept := _confidences(answers):
        meaning += f" Those from {min(kept):.2f} up got the label."
    meaning += " To keep more or fewer, sort the answers by it."
    return _spread("Score", meaning, scores, "The top of the ranking")


def _spread(name: str, meaning: str, values: Sequence[float], top: str) -> Html:
    title = f"Documents by {name.lower()}"
    plot = plots.histogram(title, values, x_title=name, y_title="Documents")
    rows = [(f"{share:.0%}", f"{np.quantile(values, 1 - share):.2f}") for share in _SUREST]
    kept = table((top, f"Least {name.lower()}"), rows, numeric=1)
    return section(name, paragraph(meaning), side_by_side(plot, kept))


def _confidences(answers: Sequence[Prediction]) -> list[float]:
    return [answer.confidence for answer in answers if answer.confidence is not None]


def _judged(summary: Summary, tally: Tally) -> int:
    """The documents that shares are of. For tags and one label, none is an answer too."""
    return tally.labelled + (0 if summary["kind"] == "classes" else tally.misfits)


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
    if changed and not objective and not any(count for _, count in changed):
        account, figures = "No round of adaptation changed an answer.", []
    elif len(changed) > 1:
        account = "Each round learns from the target's current answers. Changes should die away."
    elif changed:
        account = f"Adaptation took one round. Answers changed in it: {changed[0][1]:,}."
    else:
        account = f"This run of {summary['method']} has no rounds of adaptation to show."
    return section("Convergence", paragraph(account), side_by_side(*figures) if figures else None)
