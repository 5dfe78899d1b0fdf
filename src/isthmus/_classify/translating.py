"""Bring the target into the labels' language before fitting, wherever that helps."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from isthmus._classify.aids import Aids
from isthmus._classify.cache import Cache
from isthmus._classify.choices import Settings
from isthmus._classify.default.fitting import learn
from isthmus._classify.default.reading.bridges import find_bridges
from isthmus._classify.methods import TABLE
from isthmus._classify.training import Training, in_languages
from isthmus._classify.translated import Translated, Translation, original
from isthmus._core.codebook import Codebook
from isthmus._core.errors import log
from isthmus._core.labels import Label
from isthmus._core.mapping import batches
from isthmus._core.records import Document
from isthmus._models.translators import Translator
from isthmus._text.language import languages_of, main_languages

Gather = Callable[[Iterable[Label], Sequence[Document]], Mapping[str, Training]]

_HEAD = 500  # examples that show the labels' language
_BATCH = 5_000
_SURER = 0.03  # the gain in mean confidence for which a saved model may need a translator


def translated(
    labels: Iterable[Label],
    texts: Iterable[Document],
    codebook: Codebook | None,
    settings: Settings,
    aids: Aids,
    gather: Gather,
) -> tuple[Iterable[Label], list[Document], Translation]:
    """The papers' methods read every language that the translator knows through it. The default
    method does so for those that it cannot read itself, or of which it is then clearly surer.
    """
    translator = aids.translator
    assert translator
    stream, texts = iter(labels), in_languages(list(texts))
    head = list(islice(stream, _HEAD))
    own = _labelled_language(head, codebook)
    tried = Translation(translator.name, own, (), ())
    if aids.llm and not aids.teaches and aids.whole:  # so that all requests are announced together
        tried.of(list(aids.whole()), translator)
    new = tried.of(texts, translator)
    sizes = Counter(str(text.lang) for text in texts if text.lang not in (own, None))
    done = Counter(str(original(x).lang) for x in new if isinstance(x, Translated))
    languages = {lang for lang, size in sizes.items() if 2 * done[lang] > size}
    main = main_languages([text.lang for text in texts])
    if unknown := [lang for lang in main if lang != own and lang not in languages]:
        log.warning(
            f"The translator did not translate {', '.join(unknown)}, which is read as it is."
        )

    labels = chain(head, stream)
    if TABLE[settings.method].any_kind and languages:
        bridges = find_bridges(settings, [own], [str(text.lang) for text in texts])
        if all(map(bridges.reaches, main)):
            labels = list(labels)
            through = _with_items(labels, replace(tried, languages=[*languages]), translator)
            before, after = _sureness(gather(labels, texts)), _sureness(gather(through, new))
            helped = {x for x in languages if x in main and after[x] > before[x] + _SURER}
            if plain := sorted(languages.intersection(main) - helped):
                log.info(f"Translation made the model no surer of {', '.join(plain)}: not used.")
            languages = languages - {*plain} if helped else set()
    if languages:
        log.info(f"Read through the translator: {', '.join(sorted(languages))}.")
    found = replace(tried, languages=sorted(languages), kept=sorted(sizes.keys() - languages))
    chosen = [y if x.lang in languages else x for x, y in zip(texts, new, strict=True)]
    return _with_items(labels, found, translator), chosen, found


def _labelled_language(labels: Sequence[Label], codebook: Codebook | None) -> str:
    documents = [label.item for label in labels if not label.of_target]
    books = (codebook or Codebook()).by_variable().values()
    described = [Document(text) for book in books for text in book.descriptions.values()]
    return next(iter(main_languages(languages_of(documents or described))), "en")


def _with_items(
    labels: Iterable[Label], translation: Translation, translator: Translator
) -> Iterator[Label]:
    """Corrections, and any examples in a language that is translated."""
    for batch in batches(labels, _BATCH):
        langs = languages_of([label.item for label in batch])
        wanted = [x for x, lang in zip(batch, langs, strict=True) if lang in translation.languages]
        items = translation.of([label.item for label in wanted], translator)
        new = {id(label): item for label, item in zip(wanted, items, strict=True)}
        yield from (replace(label, item=new.get(id(label), label.item)) for label in batch)


def _sureness(trainings: Mapping[str, Training]) -> Counter[str]:
    """For each language of the originals, the accuracy that the model expects."""
    found: Counter[str] = Counter()
    cache = Cache()
    for training in trainings.values():
        chances = learn(training, cache).scores(training.unlabelled).probabilities
        if training.kind == "classes":
            sure = chances.max(axis=1)
        else:  # the expected precision, since nearly every tag is surely absent
            sure = (chances**2).sum(axis=1) / chances.sum(axis=1).clip(1e-9)
        langs = np.array([str(original(x).lang) for x in training.unlabelled])
        found.update({x: sure[langs == x].mean() / len(trainings) for x in {*langs.tolist()}})
    return found
