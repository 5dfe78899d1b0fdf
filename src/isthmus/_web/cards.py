"""Passages in the form in which the page draws them. `reader` is the language of the glosses."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from isthmus._core.records import Document
from isthmus._formats import as_text
from isthmus._jobs.topics.glosses import Annotator, Piece, annotator
from isthmus._jobs.topics.snapshot import Snapshot
from isthmus._web.wording import for_page
from isthmus._workspace.opened import OpenWorkspace
from isthmus._workspace.records import Passage, Span
from isthmus._workspace.store.passages import anchor_of, document_text, read_passages, sizes

Card = dict[str, Any]

UNSURE = -1  # stands in the page for "cannot tell", as if that were an aspect

_HITS = 100  # of each language, in a search that is not saved as a topic
# Characters that the page is sent, since a glossed word costs it several elements.
_ON_A_CARD = 3_000
_AT_ONCE = 20_000  # of a document
_OF_A_NEIGHBOUR = 200


def search_cards(workspace: OpenWorkspace, query: str, reader: str) -> list[Card]:
    words = annotator(workspace.retriever, reader)
    with workspace.store.reading() as db:
        languages = sizes(db)
    return [
        {**_card(hit), "pieces": _pieces(hit, hit.matches, words)}
        for lang in languages
        for hit in workspace.search(query, lang, _HITS)
    ]


def topic_cards(
    workspace: OpenWorkspace,
    view: Snapshot,
    ids: Sequence[str],
    have: Container[str],
    reader: str,
    *,
    settling: bool = False,
) -> list[Card]:
    """The passages in `have` come without their words."""
    passages, topic = view.passages(ids), view.contents.topic
    said = _to_settle(view, passages) if settling else _to_label(view, passages)
    cards = {x.id: _card(x) | each for x, each in zip(passages, said, strict=True)}
    if new := [passage for passage in passages if passage.id not in have]:
        words = annotator(workspace.retriever, reader)
        marks = workspace.retriever.matches(new, topic.query, topic.queries)
        for passage, marked in zip(new, marks, strict=True):
            cards[passage.id]["pieces"] = _pieces(passage, marked, words)
    return list(cards.values())


def _to_label(view: Snapshot, passages: Sequence[Passage]) -> Iterator[Card]:
    contents = view.contents
    sample, due = set(contents.sample.drawn), set(contents.sample.due)
    nearest = view.nearest_labelled(x.id for x in passages if view.shown(x.id)[1] == "model")
    for id in (passage.id for passage in passages):
        (label, by), own, other = view.shown(id), view.own(id), nearest.get(id)
        is_open = by in ("model", None) and id not in sample and not view.blind
        answer = view.answer(id) if is_open else None
        card = {
            "aspects": _numbers(view, label),
            "own": _numbers(view, own or ()),
            "by": by,
            "sampled": id in sample,
            "due": id in due,
            "confidence": answer and answer.confidence,
            "reason": answer and answer.reason and for_page(answer.reason),
            "nearest": other
            and {
                **_card(other),
                "aspect": _numbers(view, contents.labels[other.id])[0],
                "text": head(other.text, _OF_A_NEIGHBOUR),
            },
        }
        yield card | {"aspects": [UNSURE], "own": [UNSURE], "by": "person"} if own == () else card


def _to_settle(view: Snapshot, passages: Sequence[Passage]) -> Iterator[Card]:
    for id in (passage.id for passage in passages):
        label, coded = _numbers(view, view.contents.settled.get(id, ())), view.contents.coded
        yield {
            "aspects": label,
            "own": label,
            "by": "person" if label else None,
            "coded": {
                x: _numbers(view, y) or [UNSURE] for x, y in sorted(coded.get(id, {}).items())
            },
        }


def _numbers(view: Snapshot, label: Container[str]) -> list[int]:
    return [aspect.number for aspect in view.contents.aspects if aspect.name in label]


def card_texts(workspace: OpenWorkspace, ids: Sequence[str]) -> list[Document]:
    """As much of each passage as its card shows."""
    passages = (_in_document(workspace, id)[0] for id in ids)
    return [Document(passage.text[:_ON_A_CARD], lang=passage.lang) for passage in passages]


def document_card(workspace: OpenWorkspace, name: str) -> Card:
    """Where a passage lies in its document, and the columns that are not its text."""
    passage, text = _in_document(workspace, name)
    cells = {name: as_text(value) for name, value in workspace.columns([passage])[0].items()}
    return {
        **_card(passage),
        "source": passage.source,
        "start": passage.start,
        "end": passage.end,
        "length": len(text),
        "columns": [
            (name, head(cell, _OF_A_NEIGHBOUR))
            for name, cell in cells.items()
            if cell.strip() and cell != passage.text and cell != passage.document
        ],
    }


def text_pieces(
    workspace: OpenWorkspace,
    name: str,
    span: Span,
    queries: tuple[str, Mapping[str, str]],
    reader: str,
) -> list[Piece]:
    """The words of any stretch of the document that holds a passage."""
    (passage, text), start = _in_document(workspace, name), span[0]
    stretch = replace(passage, start=start, text=text[start : min(span[1], start + _AT_ONCE)])
    [marks] = workspace.retriever.matches([stretch], *queries)
    return _pieces(stretch, marks, annotator(workspace.retriever, reader), _AT_ONCE)


def head(text: str, size: int) -> str:
    return text if len(text) <= size else f"{text[:size]}…"


def _in_document(workspace: OpenWorkspace, name: str) -> tuple[Passage, str]:
    with workspace.store.reading() as db:
        anchor = anchor_of(db, name)
        return read_passages(db, [anchor])[anchor], document_text(db, anchor.document)


def _card(passage: Passage) -> Card:
    return {"id": passage.id, "document": passage.document, "lang": passage.lang}


def _pieces(
    passage: Passage, marks: Sequence[Span], words: Annotator, size: int = _ON_A_CARD
) -> list[Any]:
    starts = {start - passage.start for start, _ in marks}
    return list(map(tuple, words.pieces(head(passage.text, size), passage.lang, starts)))
