"""Let a language model code: what would be sent, and then the sending."""

from threading import Event
from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import APIRouter, Body

from isthmus._core.errors import Error
from isthmus._jobs.topics import teaching
from isthmus._models.chat import LanguageModel
from isthmus._web.cards import head
from isthmus._web.guard import is_loopback
from isthmus._web.routes import Clean, Number
from isthmus._web.study import Study
from isthmus._web.wording import for_page

_USUAL = 200  # passages to send, unless the user says
_SHOWN, _CHARACTERS = 5, 300  # passages on the page that asks, and how much of each


def teacher_routes(study: Study) -> APIRouter:
    routes, stopped = APIRouter(), Event()

    def llm() -> LanguageModel:
        if study.llm is None:
            raise Error("No language model is set up.")
        return study.llm

    def go_on() -> None:
        if stopped.is_set():
            raise Error("You stopped it.")

    @routes.post("/teacher/plan")
    def plan(topic: Number, count: Number = _USUAL) -> dict[str, Any]:
        now = study.live(topic).final()
        teacher, passages = teaching.teacher_of(now, llm()), teaching.to_send(now, count)
        return teaching.plan(teacher, passages)._asdict() | {
            "is_local": is_loopback(urlsplit(llm().url).hostname or ""),
            "instructions": teacher.prompt,
            "ids": [passage.id for passage in passages],
            "first": [
                {"lang": x.lang, "text": head(x.text, _CHARACTERS)} for x in passages[:_SHOWN]
            ],
        }

    @routes.post("/teacher/ask")
    def ask(topic: Number, passages: Annotated[list[Clean], Body()]) -> dict[str, Any]:
        """The page names the passages, so that no others are sent than those it told of."""
        stopped.clear()
        now = study.live(topic).view()
        with study.working(go_on) as notes:
            teacher = teaching.teacher_of(now, llm())
            change = teaching.ask_teacher(study.workspace, topic, teacher, now.passages(passages))
        notes += study.live(topic).final().notes  # the fit tells how far the answers are trusted
        told = filter(None, map(for_page, dict.fromkeys(notes)))
        return {"notes": [*(each.past for each in change.effects), *told]}

    @routes.post("/stop")
    def stop() -> None:
        stopped.set()

    return routes
