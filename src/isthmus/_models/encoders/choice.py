"""Which encoders read a collection, if the user names none."""

from collections import Counter
from collections.abc import Sequence

from isthmus._core.errors import log
from isthmus._core.language_codes import language_name
from isthmus._core.wording import joined
from isthmus._models.encoders import lookup
from isthmus._models.encoders.spec import DEFAULT, KNOWN, Spec
from isthmus._text.language import main_languages

_BROAD = KNOWN[-1]
_FEW = 3  # texts; fewer may be the detector's slip, which is worth no large download


def encoders_for(*collections: Sequence[str]) -> tuple[Spec, ...]:
    """For collections of texts in these languages, one entry a text."""
    lacking = _BROAD.languages - (languages_known(DEFAULT) or set())
    weak = dict.fromkeys(
        lang
        for langs in map(Counter, collections)
        for lang in main_languages(langs)
        if lang in lacking and langs[lang] >= min(_FEW, langs.total() / 2)
    )
    if not weak:
        return DEFAULT
    size = f"{_BROAD.megabytes / 1000:.1f} GB"
    cost = f"It is on this machine ({size})." if lookup.is_downloaded(_BROAD) else None
    log.info(
        f"Using the encoder LaBSE, as the small ones do not know "
        f"{joined([language_name(lang) for lang in weak])}. "
        + (cost or f"It is downloaded once, and takes {size}.")
    )
    return (_BROAD,)


def languages_known(specs: Sequence[Spec]) -> frozenset[str] | None:
    """None if one of them does not say what it was trained on."""
    if not all(spec.languages for spec in specs):
        return None
    known = frozenset[str]().union(*(spec.languages for spec in specs))
    return known | {"bs", "sh"} if "hr" in known else known  # written as Croatian is
