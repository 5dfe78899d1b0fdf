"""What the workspace holds: list it, search it, read it and remove from it."""

from typing import Any

from fastapi import APIRouter

from isthmus._jobs.topics.glosses import Piece
from isthmus._web.cards import Card, document_card, search_cards, text_pieces
from isthmus._web.routes import MaybeText, Number, Queries, Text
from isthmus._workspace.opened import OpenWorkspace
from isthmus._workspace.store.passages import sizes
from isthmus._workspace.store.sources import read_sources
from isthmus._workspace.store.topics import topic_ids


def document_routes(workspace: OpenWorkspace) -> APIRouter:
    routes = APIRouter()

    @routes.get("/workspace")
    def overview() -> dict[str, Any]:
        with workspace.store.reading() as db:
            return {
                "languages": {lang: size._asdict() for lang, size in sizes(db).items()},
                "topics": [{"name": name, "id": id} for name, id in topic_ids(db).items()],
                "sources": [source._asdict() for source in read_sources(db)],
            }

    @routes.post("/source/remove")
    def remove_source(labels: Number, source: MaybeText = None) -> int:
        """`labels` is how many the page said would be lost."""
        return workspace.remove((), source or "", labels)

    @routes.post("/search")
    def search(query: Text, reader: Text) -> list[Card]:
        return search_cards(workspace, query, reader)

    @routes.post("/document")
    def document(passage: Text) -> Card:
        return document_card(workspace, passage)

    @routes.post("/text")
    def text(
        passage: Text, start: Number, end: Number, query: Text, queries: Queries, reader: Text
    ) -> list[Piece]:
        return text_pieces(workspace, passage, (start, end), (query, queries), reader)

    return routes
