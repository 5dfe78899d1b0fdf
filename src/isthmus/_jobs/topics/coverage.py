"""How each language divides its coverage of a topic among the aspects."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from isthmus._core.labels import NONE
from isthmus._text.language import main_languages
from isthmus._workspace.records import Value


@dataclass(frozen=True)
class Share:
    """`share` is of the language's passages that are on some aspect, and None for the others."""

    labelled: int
    suggested: int
    share: float | None


def coverage(
    passages: Iterable[tuple[str, Value, str | None]], aspects: Iterable[str]
) -> dict[str, dict[str, Share]]:
    """By aspect, then by language. A passage is its language, its aspects, and who chose them."""
    kinds = Counter(passages)
    counts, covered = Counter[tuple[str, str, str | None]](), Counter[str]()
    for (lang, label, by), count in kinds.items():
        covered[lang] += count if label not in ((), (NONE,)) else 0
        counts.update({(aspect, lang, by): count for aspect in label})

    def share(aspect: str, lang: str) -> Share:
        labelled, suggested = counts[aspect, lang, "person"], counts[aspect, lang, "model"]
        is_part = aspect != NONE and covered[lang]
        return Share(
            labelled, suggested, (labelled + suggested) / covered[lang] if is_part else None
        )

    return {aspect: {lang: share(aspect, lang) for lang in covered} for aspect in aspects}


def leading_languages(languages: Sequence[str]) -> set[str]:
    """The two commonest, however unequal, and any other that is more than a stray."""
    return {*dict(Counter(languages).most_common(2)), *main_languages(languages)}
