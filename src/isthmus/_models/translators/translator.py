"""Which documents a translator is given, and what comes back for each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from isthmus._core.errors import Error
from isthmus._core.language_codes import language_code
from isthmus._core.records import Document
from isthmus._text.function_words import function_words
from isthmus._text.language import languages_of, main_languages

if TYPE_CHECKING:
    from isthmus._models.chat import LanguageModel, Plan

Source = tuple[str, str]  # a text and its language

_TELLING = 30  # characters; the detected language of fewer is too often wrong to act on


class Engine(Protocol):
    @property
    def name(self) -> str: ...

    def translate(self, sources: Sequence[Source]) -> list[str | None]: ...

    def known(self, sources: Sequence[Source]) -> list[str | None]:
        """Those that are on disk. Nothing is run or sent."""

    def plan(self, sources: Sequence[Source]) -> "Plan | None": ...


@dataclass(frozen=True)
class Translator:
    """Gives a text or None for each document, in order.

    A document that is in the language `to` already comes back as it is, since a translator would
    garble it. If a whole pile only seems to be in it, the user is believed, and it is translated.
    """

    engine: Engine
    to: str

    @property
    def name(self) -> str:
        return self.engine.name

    def translate(self, documents: Sequence[Document]) -> list[str | None]:
        return self._through(self.engine.translate, documents)

    def known(self, documents: Sequence[Document]) -> list[str | None]:
        return self._through(self.engine.known, documents)

    def plan(self, documents: Sequence[Document]) -> "Plan | None":
        """What would be sent to a server, if it is one that translates."""
        return self.engine.plan(list(self._sources(documents).values()))

    def _through(
        self, get: Callable[[Sequence[Source]], list[str | None]], documents: Sequence[Document]
    ) -> list[str | None]:
        sources = self._sources(documents)
        found = dict(zip(sources, get(list(sources.values())), strict=True))
        return [found.get(row, None if x.problem else x.text) for row, x in enumerate(documents)]

    def _sources(self, documents: Sequence[Document]) -> dict[int, Source]:
        langs = languages_of(documents)
        is_mixed = bool({*main_languages(langs)} - {self.to})

        def stays(document: Document, lang: str | None) -> bool:
            is_sure = document.lang or (is_mixed and _is_telling(document.text, self.to))
            return not document.text.strip() or (lang == self.to and bool(is_sure))

        usual = next((lang for lang in main_languages(langs) if lang != self.to), self.to)
        return {
            row: (document.text, lang if lang and lang != self.to else usual)
            for row, (document, lang) in enumerate(zip(documents, langs, strict=True))
            if not stays(document, lang)
        }


def _is_telling(text: str, lang: str) -> bool:
    """English is also the detector's guess for names and codes, so it has to read as prose."""
    common = sum(word in function_words("en") for word in text.lower().split())
    return len(text) >= _TELLING and (lang != "en" or common >= 2)


def open_translator(
    command: str | None, llm: "LanguageModel | None", to: str = "en"
) -> Translator | None:
    """The program if there is one, else the language model."""
    if not (code := language_code(to)):
        raise Error(f"{to!r} is not taken for a language. Give its ISO 639 code, such as en.")
    if command is not None:
        from isthmus._models.translators.program import Program

        return Translator(Program.of(command), code)
    if llm:
        from isthmus._models.translators.prompted import Prompted

        return Translator(Prompted(llm, code), code)
    return None
