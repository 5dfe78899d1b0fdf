"""What a workspace answers with."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

NONE = "none of these"
EXPORT_COLUMNS = (
    *("passage", "document", "source", "start", "end", "lang"),
    *("aspect", "by", "confidence", "scores", "reason", "text"),
)

Span = tuple[int, int]


@dataclass(frozen=True, kw_only=True)
class Passage:
    """Characters `start` to `end` of the document whose id is `document`.

    `id`, such as "12:0-140", names those characters in this workspace, however the document is
    cut later. `source` is where the document was added from.
    """

    id: str
    document: str
    source: str | None
    start: int
    end: int
    lang: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Hit(Passage):
    """A passage that a query found. `matches` holds the matching words' offsets in the document."""

    score: float
    matches: tuple[Span, ...]


@dataclass(frozen=True, kw_only=True)
class Assignment(Passage):
    """A passage of a topic, its aspect, and `by` whom that was chosen.

    Only a model's choice has a `confidence` and `scores`. Where the model has no answer, `aspect`
    is None and `reason` says why.
    """

    aspect: str | None = None
    by: Literal["person", "model"] | None = None
    confidence: float | None = None
    scores: Mapping[str, float] = field(default_factory=dict)
    reason: str | None = None


@dataclass(frozen=True, kw_only=True)
class Topic:
    """A saved search and its aspects.

    `queries` maps a language to the query that stands in for `query` there. The result set is
    the `top` best passages of each language, or the first `top` if there is no query. `aspects`
    maps each aspect, with "none of these" last, to its number of labels in each language.
    """

    name: str
    query: str
    queries: Mapping[str, str]
    top: int
    aspects: Mapping[str, Mapping[str, int]]


@dataclass(frozen=True, kw_only=True)
class Agreement:
    """Two labellings, on the `passages` that both reach. `kappa` is None where it is undefined."""

    passages: int
    agreed: int
    kappa: float | None


def passage_row(passage: Passage) -> dict[str, Any]:
    """The form in which files give a passage, a hit or an assignment."""
    row = dict(vars(passage))
    row["text"] = row.pop("text")
    return {"passage": row.pop("id"), **row}
