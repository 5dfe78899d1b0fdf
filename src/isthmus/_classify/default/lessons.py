"""What is known of the labels: their own texts, examples, and labelled texts of the target."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from isthmus._classify.default.reading.bridges import Bridges
from isthmus._classify.default.reading.cleaning import boilerplate_of, cleaned
from isthmus._classify.default.reading.words import Text, Words
from isthmus._classify.task import Kind
from isthmus._classify.training import Training
from isthmus._core.arrays import Array
from isthmus._core.codebook import Codebook
from isthmus._core.errors import Error
from isthmus._core.records import Document
from isthmus._core.sampling import shuffle_key
from isthmus._text.counts import columns_of
from isthmus._text.language import detect, main_languages

_WELL_COVERED = 4  # native examples of every label, from which they can be learned like any others
_MOST_ANCHORS = 2_000  # the cost of a correction grows with the square of their number
_JOINTS = re.compile("(?<=[a-z])(?=[A-Z])|[_/]")  # of names such as PlayMusic and set_alarm


class Labelled(NamedTuple):
    text: Text
    labels: tuple[str, ...]


class Division(NamedTuple):
    """`examples` train the first scores. `anchors` are texts of the target that correct them."""

    examples: tuple[Labelled, ...]
    anchors: tuple[Labelled, ...]


def divide(training: Training, target: Sequence[str]) -> Division:
    """`target` has the language of each text of the target.

    A few examples in the target's language are anchors. As examples, they would teach that the
    labels which happen to have some are the labels of that language.
    """
    native = set(main_languages(target))
    examples, anchors = map(labelled_texts, (training.labelled, training.corrections))
    own = [each for each in examples if each.text.lang in native]

    def fewest(labelled: Sequence[Labelled]) -> int:
        counts = Counter(label for each in labelled for label in each.labels)
        return min(counts[label] for label in training.labels)

    if training.kind == "one":
        return Division(tuple(examples or anchors), tuple(anchors[:_MOST_ANCHORS]))
    if not examples and not training.task.has_codebook:
        examples = anchors  # there is nothing to correct
    only_native = len(own) == len(examples) and not training.codebook.descriptions
    if fewest(own) < (1 if only_native else _WELL_COVERED) and 0 < len(own) <= _MOST_ANCHORS:
        examples = [each for each in examples if each.text.lang not in native]
        anchors = list(dict.fromkeys(anchors + own))
    return Division(tuple(examples), tuple(anchors[:_MOST_ANCHORS]))


def labelled_texts(documents: Sequence[Document]) -> list[Labelled]:
    found = {Labelled(Text(str(x.lang), x.text), x.labels or ()) for x in documents}
    return sorted(found, key=lambda each: (shuffle_key(each.text.text), each))


def indicators(labelled: Sequence[Labelled], labels: Sequence[str]) -> Array:
    """A row for each text, with 1 in the column of each of its labels."""
    found, columns = np.zeros((len(labelled), len(labels)), np.float32), columns_of(labels)
    for row, each in enumerate(labelled):
        found[row, [columns[label] for label in each.labels]] = 1
    return found


@dataclass(frozen=True, eq=False)
class Lessons:
    """`texts` are the examples, with the labels in turn, so that any first part is balanced.

    `names` has a text for each label: its name, with its parents and description. Each of
    `exclusions` is outside the label at its entry in `excluders`. `name_words` has both.
    """

    texts: list[Text]
    targets: Array
    words: Words
    names: list[Text]
    exclusions: list[Text]
    excluders: Array
    name_words: Words
    is_even: bool  # every label has examples, or none has

    @classmethod
    def of(cls, examples: Sequence[Labelled], book: Codebook, kind: Kind, bridges: Bridges) -> Self:
        kept = [x for x in examples if x.labels or kind == "tags"]
        kept = _in_turn([each for each in kept if bridges.reaches(each.text.lang)])
        shared = boilerplate_of(list(dict.fromkeys(each.text.text for each in kept)))
        texts = [Text(lang, cleaned(text, shared)) for (lang, text), _ in kept]
        names = label_texts(book, [each.text.lang for each in kept])
        targets = indicators(kept, book.labels)
        given = {label for each in examples for label in each.labels}
        for label, name, count in zip(book.labels, names, targets.sum(axis=0), strict=True):
            if not count and (label in given or not bridges.reaches(name.lang)):
                raise Error(
                    f"Nothing of the label {label!r} is in a language that a bridge reaches. "
                    "Give it another example or description, or use an encoder."
                )
        is_even = not kept or bool(targets.any(axis=0).all())
        if not is_even:
            # A label's own text is then its example, and every other label has the same.
            texts, targets = names + texts, np.vstack([np.eye(len(names), dtype="f4"), targets])
        excluded = [(n, x) for n, y in enumerate(book.labels) for x in _exclusions(book, y)]
        exclusions = [Text(names[label].lang, text) for label, text in excluded]
        excluders = np.array([label for label, _ in excluded], int)
        words, name_words = Words.of(texts, bridges), Words.of(names + exclusions, bridges)
        return cls(texts, targets, words, names, exclusions, excluders, name_words, is_even)

    @property
    def terms(self) -> set[str]:
        """Of the pivot language."""
        return {x for y in (self.words, self.name_words) for x in y.translated().vocabulary}

    @property
    def langs(self) -> Array:
        return np.array([text.lang for text in self.texts], str)

    @property
    def languages(self) -> list[str]:
        """The main ones of the examples, or else of the codebook."""
        return main_languages([text.lang for text in self.texts or self.names])


def label_texts(codebook: Codebook, langs: Sequence[str]) -> list[Text]:
    """Such as "Cars (Economy): makers and prices". `langs` are those of the examples."""
    texts = []
    for label in codebook.labels:
        parent, description = codebook.parents.get(label), codebook.descriptions.get(label)
        texts.append(
            _JOINTS.sub(" ", label)
            + (f" ({_JOINTS.sub(' ', parent)})" if parent else "")
            + (f": {description}" if description else "")
        )
    likely = {"en", *main_languages(langs), detect(" ".join(texts), ["en"]) or "en"}
    return [Text(detect(text, likely) or "en", text) for text in texts]


def _exclusions(codebook: Codebook, label: str) -> list[str]:
    """Its own, and its parent's."""
    return [
        x for y in (label, codebook.parents.get(label, "")) for x in codebook.exclusions.get(y, ())
    ]


def _in_turn(examples: Sequence[Labelled]) -> list[Labelled]:
    turns: Counter[tuple[str, ...]] = Counter()

    def turn(example: Labelled) -> int:
        turns[example.labels] += 1
        return turns[example.labels]

    return sorted(examples, key=turn)
