"""Propose a removal or themes, make a change that was proposed, and undo one."""

from fastapi import APIRouter

from isthmus._jobs.topics import changes
from isthmus._jobs.topics.background import Step
from isthmus._web.proposals import Proposal, Proposals
from isthmus._web.routes import MaybeNumber, MaybeText, Number, Text
from isthmus._web.study import Study


def change_routes(study: Study, proposals: Proposals) -> APIRouter:
    routes, offer = APIRouter(), proposals.offer

    @routes.post("/propose/remove-source")
    def remove_source(source: MaybeText = None) -> Proposal:
        return offer(changes.remove_source(source))

    @routes.post("/propose/remove-examples")
    def remove_examples(topic: Number, source: Text) -> Proposal:
        return offer(changes.remove_examples(topic, source))

    @routes.post("/propose/remove-teacher")
    def remove_teacher(topic: Number) -> Proposal:
        return offer(changes.remove_teacher(topic))

    @routes.post("/propose/merge-aspect")
    def merge_aspect(topic: Number, aspect: Number, into: Number) -> Proposal:
        return offer(changes.merge_aspect(topic, aspect, into))

    @routes.post("/propose/delete-aspect")
    def delete_aspect(topic: Number, aspect: Number) -> Proposal:
        return offer(changes.delete_aspect(topic, aspect))

    @routes.post("/propose/delete-variable")
    def delete_variable(topic: Number) -> Proposal:
        return offer(changes.delete_variable(topic))

    @routes.post("/propose/delete-topic")
    def delete_topic(topic: Number) -> Proposal:
        return offer(changes.delete_topic(topic))

    @routes.post("/propose/themes")
    def themes(topic: Number, count: MaybeNumber = None) -> Proposal:
        with study.working():
            operation = changes.codebook_from_themes(study.workspace, topic, count)
        return offer(operation)

    @routes.post("/apply")
    def apply(id: Text, token: Text) -> Proposal | None:
        return proposals.accept(id, token)

    @routes.post("/undo")
    def undo(number: Number) -> None:
        with study.working():
            study.workspace.undo(number)

    @routes.post("/forget")
    def forget() -> None:
        study.workspace.forget()

    @routes.get("/progress")
    async def progress() -> Step | None:
        return study.step()

    return routes
