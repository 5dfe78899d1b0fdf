"""Small edits of topics, aspects and labels. `topic` is the id of a topic's variable."""

from typing import Annotated

from fastapi import APIRouter, Body

from isthmus._jobs.topics import checks, editing
from isthmus._web.cards import UNSURE
from isthmus._web.routes import Clean, Flag, MaybeNumber, MaybeText, Number, Text, Texts
from isthmus._workspace.opened import OpenWorkspace

Aspect = Annotated[int, Body(ge=UNSURE, lt=2**53)]
Aspects = Annotated[list[Aspect], Body()]


def editing_routes(workspace: OpenWorkspace) -> APIRouter:
    routes = APIRouter()

    @routes.post("/topic/create")
    def create_topic(name: Text, query: Text, aspects: Texts, tags: Flag = False) -> int:
        return editing.create_topic(workspace, name, query, aspects, tags)

    @routes.post("/topic/change")
    def change_topic(
        topic: Number,
        seen: Text,
        name: MaybeText = None,
        query: MaybeText = None,
        queries: Annotated[dict[Clean, Clean] | None, Body()] = None,
        top: MaybeNumber = None,
        tags: Annotated[bool | None, Body()] = None,
        variable: MaybeText = None,
    ) -> None:
        editing.change_topic(
            workspace,
            topic,
            seen,
            name=name,
            query=query,
            queries=queries,
            top=top,
            multi_label=tags,
            variable=variable,
        )

    @routes.post("/variable/create")
    def create_variable(
        topic: Number, name: Text, aspects: Texts, tags: Flag = False, first: MaybeText = None
    ) -> int:
        id = editing.add_variable(workspace, topic, name, tags, first)
        for aspect in aspects:
            editing.add_aspect(workspace, id, aspect)
        return id

    @routes.post("/aspect/create")
    def create_aspect(topic: Number, name: Text) -> None:
        editing.add_aspect(workspace, topic, name)

    @routes.post("/aspect/change")
    def change_aspect(
        topic: Number, aspect: Number, seen: Text, name: Text, description: Text, parent: Text
    ) -> None:
        editing.change_aspect(
            workspace, topic, aspect, seen, name=name, description=description, parent=parent
        )

    @routes.post("/sample")
    def size_sample(topic: Number, size: MaybeNumber = None) -> None:
        """With no `size`, the sample ends where it has been checked to."""
        if size is None:
            checks.stop(workspace, topic)
        else:
            checks.draw(workspace, topic, size)

    @routes.post("/label")
    def label(
        topic: Number,
        passage: Text,
        aspects: Aspects,
        expected: Annotated[list[Aspects], Body()],
        coder: Text = "",
    ) -> list[int]:
        known = [[] if each == [UNSURE] else each for each in expected]
        if aspects != [UNSURE]:
            return editing.label(workspace, topic, passage, aspects, known, coder)
        editing.cannot_tell(workspace, topic, passage, coder, known)
        return aspects

    @routes.post("/settle")
    def settle(topic: Number, passage: Text, aspects: Aspects, coder: Text = "") -> list[int]:
        return editing.settle(workspace, topic, passage, aspects, coder)

    return routes
