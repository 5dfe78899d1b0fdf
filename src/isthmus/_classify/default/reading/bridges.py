"""What leads from the labels' language to the target's: encoders, word vectors and a lexicon."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from isthmus._classify.choices import Settings
from isthmus._classify.pivot import choose_pivot
from isthmus._core.errors import Error, log
from isthmus._models.encoders import lookup
from isthmus._models.lexicons.lexicon import Lexicon, Table
from isthmus._models.lexicons.sources import open_lexicon
from isthmus._text.language import main_languages

if TYPE_CHECKING:
    from isthmus._models.encoders.encoder import Encoder
    from isthmus._models.encoders.vectors import WordVectors

LEXICON, VECTORS, ENCODER = "lexicon", "word vectors", "sentence encoder"


@dataclass(frozen=True)
class Bridges:
    """`embedder` gives the word vectors. The lexicon translates into the language `pivot`."""

    encoders: tuple["Encoder", ...]
    embedder: "Encoder | None"
    lexicon: Lexicon | None
    pivot: str

    @property
    def vectors(self) -> "WordVectors | None":
        return self.embedder.vectors if self.embedder else None

    def table(self, lang: str) -> Table | None:
        return self.lexicon.table(lang, self.pivot) if self.lexicon else None

    def translates(self, lang: str) -> bool:
        return lang == self.pivot or self.table(lang) is not None

    def reaches(self, lang: str) -> bool:
        return self.embedder is not None or self.translates(lang)


def find_bridges(settings: Settings, own: Sequence[str], target: Sequence[str]) -> Bridges:
    """For labelled and target texts in these languages, one entry a text."""
    encodes = settings.method == "auto" and settings.budget > 0
    found = lookup.find(settings.encoders, most=None if encodes else 1)
    wanted = settings.lexicon or "zh" in {*own, *target} or not (target and found)
    lexicon = open_lexicon(settings.lexicon) if wanted else None
    candidates = ["en", *sorted({*own, *target})]  # English wins a tie, as it does best
    pivot = choose_pivot(
        candidates, Counter(own), Counter(target), lexicon.tables if lexicon else {}
    )
    return Bridges(found if encodes else (), next(iter(found), None), lexicon, pivot)


def check_reach(
    bridges: Bridges, settings: Settings, own: Sequence[str], target: Sequence[str]
) -> None:
    """Refuse a target that cannot be reached at all, and warn of one that is reached poorly."""
    own, target = main_languages(own), main_languages(target)
    if missing := [lang for lang in target if not bridges.reaches(lang)]:
        message = (
            f"Nothing leads from {', '.join(own)} to {', '.join(missing)}: there is no lexicon for "
            f"the pair. {lookup.why_none(settings.encoders)}"
        )
        if missing == target:
            raise Error(message)
        log.warning(message)
    known = [x.spec.languages for x in bridges.encoders or filter(None, [bridges.embedder])]
    odd = sorted(x for x in {*own, *target} if not any(x in each for each in known))
    if known and all(known) and odd and len({*own, *target}) > 1:
        log.warning(
            f"The multilingual model was not trained on {', '.join(odd)}, so expect weaker "
            "answers. A lexicon (--lexicon) or another --encoder may help."
        )
