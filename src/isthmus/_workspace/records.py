"""What a workspace answers with."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from isthmus._core.errors import Error

Span = tuple[int, int]
# The aspects of some characters: one, or any number with tags. None at all is "cannot tell".
Value = tuple[str, ...]


class Outdated(Error):
    """A change rests on something that is no longer so, so repeating it cannot help."""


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

    Only a model's choice has a `confidence`. With no answer, `aspect` is None and `reason`
    says why. In a multi-label topic, `labels` holds all of its aspects, and `aspect` the strongest.
    `parent` is that of `aspect`, and `fields` has its document's columns. A `blind` label never
    teaches, so the model's own `answer` and `scores` stand beside it. A label on text that was
    replaced, or that the search does not find, is not `counted` in the topic's shares.
    """

    aspect: str | None = None
    by: Literal["person", "model"] | None = None
    confidence: float | None = None
    scores: Mapping[str, float] = field(default_factory=dict)
    reason: str | None = None
    labels: tuple[str, ...] | None = None
    parent: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    blind: bool = False
    answer: tuple[str, ...] | None = None
    counted: bool = True


@dataclass(frozen=True, kw_only=True)
class Topic:
    """A saved search and its aspects.

    `queries` maps a language to the query that stands in for `query` there. The result set is
    all that they find, or all passages if there is no query. A `top` keeps only so many of each
    language. `aspects` maps each aspect, with "none of these" last, to its number of labels in each
    language. `descriptions` and `parents` are the codebook's. With `multi_label`, a passage may
    have several aspects. Where the topic has named `variables`, all that is of one `variable`.
    """

    name: str
    query: str
    queries: Mapping[str, str]
    top: int | None
    aspects: Mapping[str, Mapping[str, int]]
    descriptions: Mapping[str, str] = field(default_factory=dict)
    parents: Mapping[str, str] = field(default_factory=dict)
    multi_label: bool = False
    variable: str = ""
    variables: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Agreement:
    """Two labellings, on the `passages` that both reach. `kappa` is None where it is undefined."""

    passages: int
    agreed: int
    kappa: float | None


def revision_of(*values: object) -> str:
    """A short name for what a page was shown, by which a later change to it is noticed."""
    return hashlib.blake2b(ascii(values).encode(), digest_size=8).hexdigest()


def passage_row(passage: Passage) -> dict[str, Any]:
    """The form in which files give a passage or a hit."""
    row = dict(vars(passage))
    row["text"] = row.pop("text")
    return {"passage": row.pop("id"), **row}
