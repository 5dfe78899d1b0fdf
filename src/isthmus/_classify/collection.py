"""Documents to which the default method is fitted again and again, as in an open topic."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from isthmus._classify.answers import predictions
from isthmus._classify.choices import BUDGET, Settings
from isthmus._classify.classifier import Classifier, trained
from isthmus._classify.default.evidence import Evidence, Labelled, divide
from isthmus._classify.default.first_scores import FirstScores, first_scores
from isthmus._classify.default.fitting import EXAMPLES_SHARE, Learned, fitted
from isthmus._classify.default.params import DEFAULT
from isthmus._classify.default.reading.bridges import check_reach, find_bridges
from isthmus._classify.default.reading.features import Features
from isthmus._classify.default.reading.words import Text
from isthmus._classify.default.scoring.scorer import scores_of
from isthmus._classify.model import Scores, no_bridge, unknown_rows
from isthmus._classify.training import Training, gather
from isthmus._core.arrays import Array
from isthmus._core.atomic import StrPath
from isthmus._core.codebook import Codebook
from isthmus._core.records import Document, Prediction
from isthmus._models.encoders.lookup import Names, given
from isthmus._text.language import languages_of

_BUDGET = 5 * BUDGET  # nobody waits for it, and no answer is left to a later look by the encoders


@dataclass(frozen=True)
class Fit:
    """`scores` and `answers` have a row for each member, in order."""

    learned: Learned
    members: Sequence[Document]
    scores: Scores

    @property
    def labels(self) -> Sequence[str]:
        return self.learned.training.labels

    @cached_property
    def answers(self) -> list[Prediction]:
        return predictions(self.learned.training.task, self.members, self.scores)

    def classifier(self) -> Classifier:
        """This takes seconds."""
        training = self.learned.training
        corrected = {each.text for each in training.corrections}
        rest = [each for each in self.members if each.lang and each.text not in corrected]
        return trained(replace(training, unlabelled=rest), fitted(self.learned))


class Collection:
    """Making one does all the work that needs no label. One thread at a time may fit."""

    def __init__(
        self,
        documents: Sequence[Document],
        *,
        lexicon: Iterable[StrPath] = (),
        encoder: Names = None,
        method: str = "auto",
    ) -> None:
        self._settings = Settings(method, list(given(lexicon)), list(given(encoder)))
        found = zip(documents, languages_of(documents), strict=True)
        self._members = [x if x.lang == lang else replace(x, lang=lang) for x, lang in found]
        self._texts = [Text(each.lang or "", each.text) for each in self._members]
        self._langs = [text.lang for text in self._texts if text.lang]
        self._bridges = find_bridges(self._settings, [], self._langs)
        self._read(frozenset())

    @cached_property
    def rows(self) -> Array:
        """A unit row for each member, or zeros. Their products say how alike two members are."""
        near = self._features.neighbourhood
        return self._of_members(near.coordinates if near else np.zeros((0, 1), np.float32))

    def fit(
        self,
        examples: Iterable[Document] = (),
        corrections: Sequence[Document] = (),
        *,
        codebook: Codebook | None = None,
        multi_label: bool = False,
    ) -> Fit:
        """`corrections` are members, with the labels that a person gave them."""
        settings = replace(self._settings, multi_label=multi_label)
        training = gather(settings, examples, codebook=codebook, corrections=corrections)
        taught, anchors = divide(training, self._langs)
        guests = frozenset(each.text for each in anchors).difference(self._texts)
        if guests != self._guests:
            self._read(guests)
        learned = Learned.of(training, self._features, *self._first(training, taught), anchors)

        adapted, reasons = learned.adapted, unknown_rows(self._places >= 0)
        for row in reasons:
            if not (lang := self._texts[row].lang):
                reasons[row] = "the text has no words"
            elif not self._bridges.reaches(lang):
                reasons[row] = no_bridge(lang)
        odds, support = map(self._of_members, (adapted.odds, adapted.support))
        return Fit(learned, self._members, scores_of(odds, support, adapted.thresholds, reasons))

    def _read(self, guests: frozenset[Text]) -> None:
        """`guests` are examples that take part as if they were labelled members."""
        texts = [text for text in (*self._texts, *guests) if text.lang]
        self._guests, self._features = guests, Features.of(texts, self._bridges, _BUDGET)
        self._places = np.array([self._features.rows.get(text, -1) for text in self._texts], int)
        self._last: tuple[object, Evidence, FirstScores] | None = None

    def _first(
        self, training: Training, examples: Sequence[Labelled]
    ) -> tuple[Evidence, FirstScores]:
        """They stay the same while only the corrections change."""
        key = (examples, training.codebook, training.kind)
        if self._last is None or self._last[0] != key:
            evidence = Evidence.of(examples, training, self._bridges)
            if self._last is None:
                check_reach(self._bridges, self._settings, evidence.languages, self._langs)
            budget = EXAMPLES_SHARE * BUDGET
            first = first_scores(self._features, evidence, training.kind, budget, DEFAULT)
            self._last = key, evidence, first
        return self._last[1:]

    def _of_members(self, values: Array) -> Array:
        blank = np.zeros((1, *values.shape[1:]), values.dtype)
        return np.concatenate([values, blank])[self._places]
