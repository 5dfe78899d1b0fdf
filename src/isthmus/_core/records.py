"""What goes into a classifier, and what comes out."""

import re
from collections.abc import Collection, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from isthmus._core.errors import Error

FITS_NO_LABEL = "it fits no label"  # the one reason for a null label that is itself an answer

_SURROGATE = re.compile("[\ud800-\udfff]")


def clean(text: str) -> str:
    """Replace NUL and lone surrogates, on which native libraries raise. Offsets do not move."""
    try:
        if not text.isascii():
            text.encode("utf-16-le")  # many times quicker than searching
    except UnicodeEncodeError:
        text = _SURROGATE.sub("\ufffd", text)
    return text.replace("\0", " ")


@dataclass(frozen=True, slots=True)
class Document:
    """A text, and what is known about it.

    `lang` is detected where it is None. `fields` holds the columns of the row that the text came
    from. `problem` says where and why a record could not be read; such a document has no text.
    `labels` holds its tags, if it was given a list of them; an empty one means that none applies.
    `by` is "model" where the label is an answer of Isthmus, which is never learned from.
    """

    text: str
    _: KW_ONLY
    id: str | None = None
    label: str | None = None
    lang: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    problem: str | None = None
    labels: tuple[str, ...] | None = None
    by: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise Error(f"A document's text must be a string, not {type(self.text).__name__}.")
        if (cleaned := clean(self.text)) is not self.text:
            object.__setattr__(self, "text", cleaned)
        for name in ("id", "label", "lang"):
            value = getattr(self, name)
            if value is not None and (type(value) is not str or clean(value) is not value):
                # A data frame marks a missing value with NaN, which alone differs from itself.
                object.__setattr__(self, name, clean(str(value)) if value == value else None)


@dataclass(frozen=True, slots=True, kw_only=True)
class Prediction:
    """One document's answer.

    `scores` maps each label to a probability, and `confidence` is that of `label`. With no answer,
    `label` is None and `reason` says why. `words` holds, when asked for, the words that argued
    most for the label, each a mapping with "word", "gloss" and "weight". `labels` holds the tags
    of a multi-label classifier, `parent` the label's parent in a codebook, and `by` is "person" or
    "model" where there were corrections. With a codebook of several variables, `label` is None, and
    `variables` has a Prediction for each. `llm` is a teacher's own answer, if it gave one: a label,
    "none of these", or its tags.
    """

    id: str | None
    label: str | None
    confidence: float | None
    scores: Mapping[str, float]
    lang: str | None
    reason: str | None = None
    words: tuple[Mapping[str, Any], ...] | None = None
    labels: tuple[str, ...] | None = None
    parent: str | None = None
    by: str | None = None
    variables: "Mapping[str, Prediction] | None" = None
    llm: str | tuple[str, ...] | None = None


def prediction_row(prediction: Prediction, columns: Collection[str] = ()) -> dict[str, Any]:
    """The form in which files and the service give an answer.

    An empty `parent` or `llm` is there only if it is among `columns`.
    """
    if prediction.variables is not None:
        return _variables_row(prediction, prediction.variables, columns)
    row: dict[str, Any] = {
        "id": prediction.id,
        "label": prediction.label,
        "confidence": prediction.confidence,
        "scores": prediction.scores,
        "lang": prediction.lang,
    }
    if prediction.labels is not None:
        row["labels"] = list(prediction.labels)
    if "parent" in columns or prediction.parent is not None:
        row["parent"] = prediction.parent
    if prediction.by is not None:
        row["by"] = prediction.by
    if "llm" in columns or prediction.llm is not None:
        row["llm"] = list(prediction.llm) if isinstance(prediction.llm, tuple) else prediction.llm
    if prediction.reason is not None:
        row["reason"] = prediction.reason
    if prediction.words is not None:
        row["words"] = list(prediction.words)
    return row


def variable_columns(name: str, columns: Collection[str]) -> dict[str, str]:
    """Where a variable has each of an answer's `columns`: `tone`, `tone.confidence` and so on.

    `answer` repeats what the model said, so that a person's change to the first shows.
    """
    own = "labels" if "labels" in columns else "label"
    others = [column for column in (*columns, "answer") if column not in (own, "id", "lang")]
    return {own: name} | {column: f"{name}.{column}" for column in others}


def _variables_row(
    whole: Prediction, variables: Mapping[str, Prediction], columns: Collection[str]
) -> dict[str, Any]:
    row: dict[str, Any] = {"id": whole.id}
    for name, prediction in variables.items():
        own = prediction_row(prediction, [x for x in ("parent", "llm") if f"{name}.{x}" in columns])
        if whole.reason:
            del own["reason"]
        places = variable_columns(name, own)
        own["answer"] = None if prediction.by == "person" else own.get("labels", own["label"])
        row |= {place: own[column] for column, place in places.items()}
    return row | {"lang": whole.lang} | ({"reason": whole.reason} if whole.reason else {})
