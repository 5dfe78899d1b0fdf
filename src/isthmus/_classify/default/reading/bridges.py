"""What leads from the labels' language to the target's: encoders, word vectors and a lexicon."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from isthmus._classify.choices import Settings
from isthmus._classify.pivot import choose_pivot
from isthmus._core.errors import Error, log
from isthmus._core.language_codes import language_name
from isthmus._core.wording import joined
from isthmus._models.encoders import lookup
from isthmus._models.encoders.choice import encoders_for, languages_known
from isthmus._models.lexicons.lexicon import Lexicon, Table
from isthmus._models.lexicons.sources import open_lexicon
from isthmus._text.language import main_languages

if TYPE_CHECKING:
    from isthmus._models.encoders.encoder import Encoder
    from isthmus._models.encoders.vectors import WordVectors

LEXICON, VECTORS, ENCODER = "lexicon", "word vectors", "sentence encoder"

_REMEDIES = (
    "If that is not their language, name it with --lang. If it is, give a --lexicon for it, "
    "examples or --corrections in it, a --translator, or an --encoder that knows it."
)


@dataclass(frozen=True)
class Bridges:
    """`embedder` gives the word vectors. The lexicon translates into the language `pivot`.

    The encoders are asked only about `languages`, or with None about any.
    """

    encoders: tuple["Encoder", ...]
    embedder: "Encoder | None"
    lexicon: Lexicon | None
    pivot: str
    languages: frozenset[str] | None = None

    @property
    def vectors(self) -> "WordVectors | None":
        return self.embedder.vectors if self.embedder else None

    @property
    def trained_on(self) -> frozenset[str] | None:
        """The languages of the models in use, or None if they do not say."""
        used = self.encoders or filter(None, [self.embedder])
        return languages_known([each.spec for each in used])

    def table(self, lang: str) -> Table | None:
        return self.lexicon.table(lang, self.pivot) if self.lexicon else None

    def translates(self, lang: str) -> bool:
        return lang == self.pivot or self.table(lang) is not None

    def reaches(self, lang: str) -> bool:
        is_known = self.languages is None or lang in self.languages
        return (self.embedder is not None and is_known) or self.translates(lang)


def find_bridges(
    settings: Settings, own: Sequence[str], target: Sequence[str], native: Collection[str] = ()
) -> Bridges:
    """For labelled and target texts in these languages, one entry a text.

    `native` are further languages in which some texts of the target are labelled.
    """
    encodes = settings.method == "auto" and settings.budget > 0
    named = lookup.named(settings.encoders)
    names = named or [each.name for each in encoders_for(own, target)]
    found = lookup.find(names, most=None if encodes else 1)
    wanted = settings.lexicon or "zh" in {*own, *target} or not (target and found)
    lexicon = open_lexicon(settings.lexicon) if wanted else None
    candidates = ["en", *sorted({*own, *target})]  # English wins a tie, as it does best
    pivot = choose_pivot(
        candidates, Counter(own), Counter(target), lexicon.tables if lexicon else {}
    )
    known = None if named else languages_known([each.spec for each in found])
    languages = known and known.union(native, {*own} & {*main_languages(target)})
    return Bridges(found if encodes else (), next(iter(found), None), lexicon, pivot, languages)


def check_reach(
    bridges: Bridges, settings: Settings, own: Sequence[str], target: Sequence[str]
) -> None:
    """Refuse a collection of which most cannot be read, and warn of a part that cannot."""
    for role, langs in (("the collection", target), ("the labelled set", own)):
        missing = [lang for lang in langs if not bridges.reaches(lang)]
        if not (main := [x for x in main_languages(langs) if x in missing]):
            continue
        if bridges.embedder:
            cause = f"No model knows {_names(main)}, in which {len(missing):,} of the texts of "
            cause += f"{role} are written. {_REMEDIES}"
        else:
            cause = f"Nothing leads from {', '.join(main_languages(own))} to "
            cause += f"{', '.join(main_languages(target))}: there is no lexicon for the pair. "
            cause += lookup.why_none(settings.encoders)
        if 2 * len(missing) > len(langs):
            raise Error(cause)
        log.warning(f"Some texts of {role} are passed over. {cause}")
    known, used = bridges.trained_on, dict.fromkeys(main_languages(target) + main_languages(own))
    if known and (odd := [x for x in used if x not in known and bridges.reaches(x)]):
        log.warning(
            f"No encoder in use was trained on {_names(odd)}, so the answers rest on your lexicon "
            "or examples in it, if any. Check a sample before you count them."
        )


def _names(langs: Sequence[str]) -> str:
    return joined([language_name(lang) for lang in langs])
