"""Documents that are read through a machine translator."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING

from isthmus._core.errors import Error
from isthmus._core.records import Document
from isthmus._text.language import detect, language_of

if TYPE_CHECKING:
    from isthmus._models.translators import Translator


@dataclass(frozen=True, slots=True, kw_only=True)
class Translated(Document):
    source: Document = field(compare=False, repr=False)


def original(document: Document) -> Document:
    return document.source if isinstance(document, Translated) else document


@dataclass(frozen=True)
class Translation:
    """Which languages a model reads through a translator. `name` is for people, and is never run.

    `languages` were translated when it was fitted, and those that are `kept` were not. Any other is
    tried, if there is a translator.
    """

    name: str
    to: str
    languages: Sequence[str]
    kept: Sequence[str]

    def of(self, documents: Sequence[Document], translator: "Translator | None") -> list[Document]:
        """Each as it is, unless the translator brought it into another language."""
        likely = {self.to, *self.languages, *self.kept}
        langs = [None if x.problem else language_of(x, likely) for x in documents]
        found = list(documents)
        if translator is None:
            if needed := sorted({*self.languages}.intersection(langs)):
                raise Error(
                    f"This model reads {', '.join(map(str, needed))} through a translator, and was "
                    f"fitted with `{self.name}`. Name it again, with --translator or --llm."
                )
            return found
        rows = [row for row, x in enumerate(langs) if x and x not in (self.to, *self.kept)]
        sources = [replace(documents[row], lang=langs[row]) for row in rows]
        texts = replace(translator, to=self.to).translate(sources)
        for row, source, text in zip(rows, sources, texts, strict=True):
            is_new = text and text.split() != source.text.split()
            if text and is_new and (lang := detect(text, [self.to])) not in (None, source.lang):
                known = {x.name: getattr(source, x.name) for x in fields(Document)}
                found[row] = replace(Translated(**known, source=source), text=text, lang=lang)
        return found
