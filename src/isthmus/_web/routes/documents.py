"""What the workspace holds: list it, search it, read it and translate it."""

from typing import Any

from fastapi import APIRouter

from isthmus._jobs.topics.background import noting
from isthmus._jobs.topics.glosses import Piece
from isthmus._models.translators import open_translator
from isthmus._web.cards import Card, card_texts, document_card, search_cards, text_pieces
from isthmus._web.routes import Number, Queries, Text, Texts
from isthmus._web.study import Study


def document_routes(study: Study) -> APIRouter:
    routes, workspace = APIRouter(), study.workspace
    llm = study.llm and {"name": study.llm.name, "address": study.llm.url}
    translator = {"name": study.translator, "address": None} if study.translator else llm

    @routes.get("/workspace")
    def overview() -> dict[str, Any]:
        held, last = workspace.overview(), workspace.last_change()
        return {
            "languages": {lang: size._asdict() for lang, size in held.languages.items()},
            "topics": held.topics,
            "sources": [source._asdict() for source in held.sources],
            "coders": held.coders,
            "last": last and {"number": last[0], "description": last[1]},
            "llm": llm,
            "translator": translator,
        }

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

    @routes.post("/translate")
    def translate(passages: Texts, reader: Text) -> list[str | None]:
        engine = open_translator(study.translator, study.llm, reader)
        with noting():
            return engine.translate(card_texts(workspace, passages)) if engine else []

    return routes
