"""Documents to which the default method is fitted again and again, as in an open topic."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from isthmus._classify.answers import predictions
from isthmus._classify.cache import Cache
from isthmus._classify.choices import BUDGET, Settings
from isthmus._classify.classifier import Classifier, trained
from isthmus._classify.default.fitting import Learned, coordinates, fitted, learn
from isthmus._classify.model import Scores
from isthmus._classify.training import gather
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
        return trained(self.learned.training, fitted(self.learned))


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
        self._settings = Settings(method, list(given(lexicon)), list(given(encoder)), _BUDGET)
        found = zip(documents, languages_of(documents), strict=True)
        self._members = [x if x.lang == lang else replace(x, lang=lang) for x, lang in found]
        self._cache = Cache()
        self.rows = coordinates(self._settings, self._members, self._cache)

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
        corrected = {each.text for each in corrections}
        rest = [each for each in self._members if each.lang and each.text not in corrected]
        learned = learn(replace(training, unlabelled=rest), self._cache)
        return Fit(learned, self._members, learned.scores(self._members))
