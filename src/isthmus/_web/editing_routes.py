"""Change topics, aspects and labels. The page asks before it deletes labels, so these force."""

from typing import Annotated

from fastapi import APIRouter, Body

from isthmus._core.errors import Error
from isthmus._core.labels import label_key
from isthmus._web.fields import MaybeText, Text
from isthmus._workspace import Workspace


def editing_routes(workspace: Workspace) -> APIRouter:
    routes = APIRouter()

    @routes.post("/topic/create")
    def create_topic(topic: Text, query: Text, aspects: Annotated[list[str], Body()]) -> str:
        if any(label_key(each.name) == label_key(topic) for each in workspace.topics()):
            raise Error(f"There is already a topic {topic!r}. Choose another name.")
        return workspace.set_topic(topic, query=query, aspects=aspects).name

    @routes.post("/topic/change")
    def change_topic(
        topic: Text,
        query: Text,
        queries: Annotated[dict[str, str], Body()],
        top: Annotated[int, Body(ge=1, le=10**9)],
    ) -> None:
        workspace.set_topic(workspace.topic(topic).name, query=query, queries=queries, top=top)

    @routes.post("/topic/delete")
    def delete_topic(topic: Text) -> None:
        workspace.delete_topic(topic, force=True)

    @routes.post("/aspect/create")
    def create_aspect(topic: Text, aspect: Text) -> None:
        workspace.set_topic(workspace.topic(topic).name, aspects=[aspect])

    @routes.post("/aspect/rename")
    def rename_aspect(
        topic: Text, aspect: Text, name: Text, merge: Annotated[bool, Body()] = False
    ) -> None:
        workspace.rename_aspect(topic, aspect, name, merge=merge)

    @routes.post("/aspect/delete")
    def delete_aspect(topic: Text, aspect: Text) -> None:
        workspace.delete_aspect(topic, aspect, force=True)

    @routes.post("/label")
    def label(topic: Text, passage: Text, aspect: MaybeText = None) -> str | None:
        return workspace.label(topic, passage, aspect)

    return routes
