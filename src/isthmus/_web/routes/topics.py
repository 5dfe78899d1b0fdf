"""Look at a topic."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Response

from isthmus._formats.outputs.writers import json_line
from isthmus._jobs.topics.coverage import coverage, leading_languages
from isthmus._jobs.topics.snapshot import Snapshot
from isthmus._web.cards import topic_cards
from isthmus._web.routes import Flag, MaybeNumber, MaybeText, Number, Text, Texts
from isthmus._web.study import Study
from isthmus._web.wording import for_page
from isthmus._workspace.sample import Sample

_QUEUED = 5  # enough that the next passage is at hand, however fast the user labels


def topic_routes(study: Study) -> APIRouter:
    routes, live = APIRouter(), study.live

    @routes.post("/listing")
    def listing(
        topic: Number,
        aspect: MaybeNumber = None,
        by: MaybeText = None,
        coder: Text = "",
        blind: Flag = False,
    ) -> Response:
        now = live(topic).view(None if aspect or by == "model" else 0).seen_by(coder, blind)
        names = {each.number: each.name for each in now.contents.aspects}
        return _json(now.listing(None if aspect is None else names.get(aspect, ""), by))

    @routes.post("/view")
    def view(
        topic: Number,
        reader: Text,
        ids: Texts,
        have: Texts,
        queue: Annotated[Literal["next", "check", "settle"] | None, Body()] = None,
        passed: Annotated[frozenset[str], Body()] = frozenset(),
        wait: Annotated[float, Body(ge=0, le=5)] = 0,
        coder: Text = "",
        blind: Flag = False,
    ) -> Response:
        """The cards of `ids`, and of those that follow `passed` in a `queue`.

        The page already has the words of those in `have`.
        """
        now = live(topic).view(wait).seen_by(coder, blind)
        contents, queued = now.contents, []
        if queue == "next":
            queued = now.queue(_QUEUED, passed)
        elif queue:
            waiting = contents.sample.due if queue == "check" else contents.disagreements
            queued = [id for id in waiting if id not in passed and contents.passage(id)][:_QUEUED]
        cards = topic_cards(
            study.workspace, now, ids + queued, set(have), reader, settling=queue == "settle"
        )
        return _json(
            {
                "id": topic,
                "topic": contents.topic,
                "revision": contents.revision,
                "variable": contents.variable,
                "variables": [{"id": id, "name": name} for id, name in contents.variables],
                "aspects": _aspects(now),
                "examples": [source[:2] for source in contents.example_sources],
                "languages": list(leading_languages([each.lang for each in contents.passages])),
                "cards": cards,
                "queue": queued,
                "size": len(contents.passages),
                "labelled": len(contents.labels),
                "cut": contents.cut,
                "sample": _sample(contents.sample),
                "disagreements": len(contents.disagreements),
                "teacher": len(contents.teacher),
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
            "id": aspect.number,
            "revision": aspect.revision,
            "name": aspect.name,
            "description": aspect.description or "",
            "parent": aspect.parent or "",
            "labels": sum(contents.topic.aspects[aspect.name].values()),
            "examples": contents.examples.get(aspect.name, 0),
            "shares": shares[aspect.name],
        }
        for aspect in contents.aspects
    ]


def _sample(sample: Sample) -> dict[str, Any]:
    sizes = {name: len(getattr(sample, name)) for name in ("drawn", "due", "unsure", "later")}
    left = len(sample.unlabelled)
    return sizes | {"left": left, "unasked": sample.unasked, "catch_up": sample.catch_up}


def _json(value: dict[str, Any]) -> Response:
    """Many times quicker than FastAPI's own encoding, which looks at every word."""
    return Response(json_line(value), media_type="application/json")
