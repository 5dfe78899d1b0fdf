"""Look at a topic."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Response

from isthmus._formats.outputs.writers import json_line
from isthmus._jobs.topics.coverage import coverage, leading_languages
from isthmus._jobs.topics.live import Snapshot
from isthmus._web.cards import topic_cards
from isthmus._web.routes import Live, MaybeNumber, MaybeText, Number, Text, Texts
from isthmus._web.wording import for_page
from isthmus._workspace.opened import OpenWorkspace

_QUEUED = 5  # enough that the next passage is at hand, however fast the user labels


def topic_routes(workspace: OpenWorkspace, live: Live) -> APIRouter:
    routes = APIRouter()

    @routes.post("/listing")
    def listing(topic: Number, aspect: MaybeNumber = None, by: MaybeText = None) -> Response:
        now = live(topic).view(None if aspect or by == "model" else 0)
        names = {each.number: each.name for each in now.contents.aspects}
        return _json(now.listing(None if aspect is None else names.get(aspect, ""), by))

    @routes.post("/view")
    def view(
        topic: Number,
        reader: Text,
        ids: Texts,
        have: Texts,
        queue: Annotated[Literal["next", "check"] | None, Body()] = None,
        passed: Annotated[frozenset[str], Body()] = frozenset(),
        wait: Annotated[float, Body(ge=0, le=5)] = 0,
    ) -> Response:
        """The cards of `ids`, and of those that follow `passed` in a `queue`.

        The page already has the words of those in `have`.
        """
        now = live(topic).view(wait)
        contents, queued = now.contents, []
        if queue == "next":
            queued = now.queue(_QUEUED, passed)
        elif queue == "check":
            queued = [id for id in contents.unchecked if id not in passed][:_QUEUED]
        return _json(
            {
                "id": topic,
                "topic": contents.topic,
                "aspects": _aspects(now),
                "examples": [source[:2] for source in contents.example_sources],
                "languages": list(leading_languages([each.lang for each in contents.passages])),
                "cards": topic_cards(workspace, now, ids + queued, set(have), reader),
                "queue": queued,
                "size": len(contents.passages),
                "labelled": len(contents.labels),
                "full": contents.found.full,
                "sample": len(contents.sample),
                "unchecked": len(contents.unchecked),
                "read": now.rows is not None,
                "learned": now.model is not None,
                "fresh": now.fresh,
                "settled": now.settled,
                "step": now.step,
                "problem": now.problem and for_page(now.problem),
                "notes": list(filter(None, map(for_page, now.notes))),
            }
        )

    return routes


def _aspects(view: Snapshot) -> list[dict[str, Any]]:
    contents = view.contents
    shares = coverage(view.choices(), contents.topic.aspects)
    return [
        {
            "id": number,
            "name": name,
            "description": description or "",
            "parent": parent or "",
            "labels": sum(contents.topic.aspects[name].values()),
            "examples": contents.examples.get(name, 0),
            "shares": shares[name],
        }
        for number, name, description, parent in contents.aspects
    ]


def _json(value: dict[str, Any]) -> Response:
    """Many times quicker than FastAPI's own encoding, which looks at every word."""
    return Response(json_line(value), media_type="application/json")
