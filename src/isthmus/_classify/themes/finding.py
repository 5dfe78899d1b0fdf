"""From documents to named themes, with each document in one of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from isthmus._classify.choices import Settings
from isthmus._classify.classifier import classifier_of
from isthmus._classify.default.reading.words import Text
from isthmus._classify.fitting import fit
from isthmus._classify.themes import naming
from isthmus._classify.themes.glosses import Glosses
from isthmus._classify.themes.grouping import Groups, group
from isthmus._classify.themes.naming import Theme
from isthmus._classify.themes.space import Space, space_of
from isthmus._classify.training import in_languages
from isthmus._core.errors import Error
from isthmus._core.labels import Label
from isthmus._core.progress import step
from isthmus._core.records import Document
from isthmus._core.sampling import shuffle_key
from isthmus._core.wording import counted
from isthmus._text.analyzer import tokens
from isthmus._text.language import main_languages
from isthmus._text.negation import NOT, glossed

if TYPE_CHECKING:
    from isthmus._models.chat import LanguageModel
    from isthmus._models.translators import Translator

MOST_THEMES = 200

_GROUPED = 10_000  # texts; a classifier that learns from these places the rest
_FEWEST = 4
_TYPICAL, _EXAMPLES = 8, 4  # of a theme: those that a language model sees, and those written out
_EXCERPT, _GLOSSED = 400, 20  # bytes of an example, and words of it that are glossed


class Themes(NamedTuple):
    """The largest first. `labels` has each document's, or None if it has no words."""

    themes: list[Theme]
    labels: list[str | None]
    languages: list[str]
    encoders: list[dict[str, str | None]]


def find_themes(
    documents: Sequence[Document],
    count: int | None = None,
    *,
    settings: Settings,
    llm: "LanguageModel | None" = None,
    translator: "Translator | None" = None,
) -> Themes:
    """The same texts give the same themes in any order."""
    documents = in_languages(documents)
    distinct = {Text(x.lang, x.text): x for x in documents if x.lang}
    texts = sorted(distinct, key=lambda each: (shuffle_key(each.text), each))
    _check_sizes(min(len(texts), _GROUPED), count)
    space = space_of([distinct[text] for text in texts[:_GROUPED]], settings)
    with step("Finding themes"):
        groups = group(space.coordinates, count)
        if (found := groups.numbers.max() + 1) < (count or 2):
            raise Error(
                f"These texts fall into only {counted(found, 'group')}: they are too few, or too "
                f"much alike. Give more documents{', or ask for fewer themes' * bool(found > 1)}."
            )
        # A language model reads key words as they are, and each would cost it a request.
        glosses = Glosses(space.bridges, None if llm else translator)
        words = naming.key_words(space, groups.numbers, glosses)
    themes = [naming.by_key_words(x, _typical(space, groups, n)) for n, x in enumerate(words)]
    themes = naming.told_apart(naming.by_language_model(themes, llm) if llm else themes)

    places = zip(texts, space.places.tolist(), strict=False)
    placed = {text: themes[groups.numbers[row]].label for text, row in places if row >= 0}
    if rest := [text for text in texts if text not in placed]:
        placed |= _placed_alike(rest, placed, settings, themes[0].label)
    labels = [placed.get(Text(x.lang or "", x.text)) for x in documents]
    sizes, examples = Counter(labels), iter(_examples(themes, glosses, translator))
    themes = [replace(x, size=sizes[x.label], examples=next(examples)) for x in themes]
    used = dict.fromkeys(filter(None, [space.bridges.embedder, *space.encoders]))
    return Themes(
        sorted(themes, key=lambda theme: -theme.size),
        labels,
        main_languages([document.lang for document in documents]),
        [encoder.description() for encoder in used],
    )


def _check_sizes(texts: int, count: int | None) -> None:
    if count is not None and not 2 <= count <= MOST_THEMES:
        raise Error(f"Ask for 2 to {MOST_THEMES} themes, or leave their number to be chosen.")
    if texts < (least := max(_FEWEST, count or 0)):
        raise Error(
            f"Themes need at least {least} different texts, and there are {texts}. Give more "
            "documents, or check that the right column is read as the text."
        )


def _typical(space: Space, groups: Groups, number: int) -> list[tuple[str, str]]:
    rows = np.flatnonzero(groups.numbers == number)
    ranked = (space.texts[row] for row in rows[np.argsort(-groups.typicality[rows], kind="stable")])
    excerpts = dict.fromkeys((lang, _excerpt(text)) for lang, text in islice(ranked, 3 * _TYPICAL))
    return list(excerpts)[:_TYPICAL]


def _excerpt(text: str) -> str:
    line = " ".join(text[: 10 * _EXCERPT].split())
    start = line.encode()[:_EXCERPT].decode(errors="ignore")
    return start if start == line else f"{start}…"


def _examples(
    themes: Sequence[Theme], glosses: Glosses, translator: "Translator | None"
) -> list[list[str]]:
    """Each as it was written, and then in English: translated, or else word for word."""
    shown = [text for theme in themes for text in theme.typical[:_EXAMPLES]]
    documents = [Document(text, lang=lang) for lang, text in shown]
    translations = translator.translate(documents) if translator else [None] * len(shown)
    readable = {}
    for (lang, text), translation in zip(shown, translations, strict=True):
        english = " ".join((translation or "").split())
        if lang != "en" and english in ("", text):
            english = _word_for_word(text, lang, glosses)
        readable[lang, text] = f"{text} [{english}]" if english and lang != "en" else text
    return [[readable[text] for text in theme.typical[:_EXAMPLES]] for theme in themes]


def _word_for_word(text: str, lang: str, glosses: Glosses) -> str:
    words = {token.term: token.word for token in tokens(text, lang)}
    known = dict(zip(words, glosses(list(words.items()), lang), strict=True))
    found = dict.fromkeys(gloss for _, gloss in glossed(text, lang, known.get))
    return ", ".join([x for x in found if x and x != NOT][:_GLOSSED])


def _placed_alike(
    texts: Sequence[Text], placed: dict[Text, str], settings: Settings, largest: str
) -> dict[Text, str]:
    """A text with no word in common with the others joins the largest theme."""
    examples = (Label(Document(x.text, lang=x.lang), "", (y,)) for x, y in placed.items())
    documents = [Document(text, lang=lang) for lang, text in texts]
    settings = replace(settings, method="fast")
    classifier = classifier_of(fit(examples, documents, settings=settings), settings)
    answers = classifier.predict(documents, allow_none=False)
    return {text: answer.label or largest for text, answer in zip(texts, answers, strict=True)}
