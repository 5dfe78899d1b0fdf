"""What every report says of a checked sample and its coders, in tables and in sentences."""

from collections.abc import Mapping

from isthmus._core.labels import NONE
from isthmus._core.wording import counted
from isthmus._metrics.agreement import Reliability
from isthmus._metrics.evaluation import Evaluation
from isthmus._metrics.scores import Estimate
from isthmus._reports.page import Html, facts, paragraph, section, side_by_side, table

_SCALES = {"nominal": "nominal", "ordinal": "ordinal", "tags": "pooled over the tags"}


def accuracy_sentences(result: Evaluation, *, is_drawn: bool = True) -> str:
    measure, estimate = result.headline
    measure = f"{measure}{result.variable and f' for {result.variable}'}"
    which = "a random sample of " * is_drawn + counted(result.scored, "document")
    who = "people" if result.reliability else "a person"
    sentences = (
        f"On {which} that {who} labelled and whose labels the model never saw, {measure} was "
        f"{_in_words(estimate)}.",
        unsettled_sentence(result.unsure, result.uncovered),
        *agreement_sentences({result.variable: result.reliability} if result.reliability else {}),
    )
    return " ".join(filter(None, sentences))


def unsettled_sentence(unsure: int, uncovered: int = 0) -> str:
    parts = {
        f"{unsure:,} more that were drawn and got no settled label": unsure,
        f"{uncovered:,} that the sample could not reach": uncovered,
    }
    found = ", and on ".join(filter(parts.get, parts))
    return found and f"Intervals allow for any label on {found}."


def agreement_sentences(found: Mapping[str, Reliability], *, voted: bool = True) -> list[str]:
    sentences = [
        f"Between {len(x.coders):,} coders, on {counted(x.items, 'document')} that two or more of "
        f"them labelled, Krippendorff's alpha{name and f' for {name}'} ({_SCALES[x.scale]}) was "
        f"{_in_words(x.alpha) if x.alpha else 'undefined, as only one label was given'}."
        for name, x in found.items()
    ]
    return sentences + [
        "Where they differed, the majority counted, and a tie was left unsettled."
    ] * (voted and bool(found))


def agreement_cells(result: Reliability) -> list[tuple[list[str], list[list[str]], int]]:
    """Two tables, by label and by pair: the headers, the rows, and how many columns are numbers."""
    labels = [[x.label or NONE, f"{x.items:,}", str(x.alpha or "–")] for x in result.labels]
    pairs = [
        [x.first, x.second, f"{x.items:,}", f"{x.agreed / x.items:.0%}", _kappa(x.kappa)]
        for x in result.pairs
    ]
    return [
        (["Tag" if result.scale == "tags" else "Label", "Documents", "Alpha"], labels, 2),
        (["Coder", "With", "Documents", "Agreed", "Kappa"], pairs, 3),
    ]


def agreement_sections(found: Mapping[str, Reliability | None]) -> list[Html]:
    return [_agreement(name, result) for name, result in found.items() if result]


def _agreement(variable: str, result: Reliability) -> Html:
    alpha = result.alpha
    span = f" ({alpha.low:.2f} to {alpha.high:.2f})" if alpha else ""
    return section(
        f"Agreement of the coders{variable and f' on {variable}'}",
        facts(
            (f"{alpha.value:.2f}" if alpha else "–", f"alpha, {_SCALES[result.scale]}{span}"),
            (f"{result.items:,}", "labelled by two or more"),
            (f"{len(result.disagreements):,}", "in dispute"),
        ),
        paragraph(
            "Krippendorff's alpha and Cohen's kappa are 1 for full agreement, and 0 for what "
            "chance would give. A label's alpha is that of whether it applies."
        ),
        side_by_side(*(table(x, rows, numeric=n) for x, rows, n in agreement_cells(result))),
    )


def _kappa(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


def _in_words(estimate: Estimate) -> str:
    return f"{estimate.value:.2f} (95% interval {estimate.low:.2f} to {estimate.high:.2f})"
