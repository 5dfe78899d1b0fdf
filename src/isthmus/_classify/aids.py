"""A teacher and a translator, as the user named them. Neither is stored with a model."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from isthmus._classify.choices import LLM_DOCUMENTS
from isthmus._classify.methods import TABLE
from isthmus._core.errors import Error
from isthmus._core.records import Document

if TYPE_CHECKING:
    from isthmus._models.chat import LanguageModel
    from isthmus._models.translators import Translator


@dataclass(frozen=True)
class Aids:
    """If the `llm` `teaches`, it reads so many `documents`, or with None all, and may answer
    "none of these" if `allow_none`. `whole` gives the target, of which fitting sees a sample.
    """

    llm: "LanguageModel | None" = None
    teaches: bool = False
    translator: "Translator | None" = None
    documents: int | None = LLM_DOCUMENTS
    allow_none: bool = False
    prompt: str = ""  # once it has taught. It quotes the examples, so no model's file has it.
    whole: Callable[[], Iterable[Document]] | None = None

    @classmethod
    def of(
        cls,
        method: str,
        translator: str | None,
        llm: str | None,
        llm_url: str | None,
        llm_documents: int | str | None = None,
    ) -> Self:
        """The default method has a language model for a teacher. The papers' have it translate."""
        if not (llm and TABLE[method].any_kind):
            if llm_documents is not None:
                raise Error(
                    "--llm-documents is for a teacher. Give --llm, and --method auto or fast."
                )
            return cls.translating(translator, llm, llm_url)
        from isthmus._models.chat import language_model

        own = cls.translating(translator, None, None).translator
        return cls(language_model(llm, llm_url), True, own, _count(llm_documents))

    @classmethod
    def translating(cls, translator: str | None, llm: str | None, llm_url: str | None) -> Self:
        if translator is None and not (llm or llm_url):
            return cls()
        if translator and llm:
            raise Error(
                "Here a language model would translate. Give --translator or --llm, not both."
            )
        from isthmus._models.chat import language_model
        from isthmus._models.translators import open_translator

        model = language_model(llm, llm_url)
        return cls(model, False, open_translator(translator, model))


NO_AIDS = Aids()


def _count(given: int | str | None) -> int | None:
    text = str(LLM_DOCUMENTS if given is None else given).strip().lower().replace(",", "")
    if text != "all" and not (text.isdecimal() and int(text)):
        raise Error(f"--llm-documents is a number from 1 up, or all, and not {given!r}.")
    return None if text == "all" else int(text)
