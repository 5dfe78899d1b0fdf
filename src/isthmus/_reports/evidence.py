"""What the model went by, what it could not read, and documents to check it against."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, zip_longest
from typing import Any

import numpy as np

from isthmus._classify.classifier import Classifier, aids_of
from isthmus._core.arrays import Array
from isthmus._core.records import Document, Prediction
from isthmus._reports.page import Html, foreign, note, paragraph, section, side_by_side, table, tag
from isthmus._reports.vocabulary import Collection, Translator, chip, chips
from isthmus._reports.wording import language_names
from isthmus._text.analyzer import terms

_EXPLAINED = 60  # documents for each label, whose strongest words are pooled
_TELLING, _TYPICAL, _DOUBTFUL, _PIECED = 14, 2, 8, 20
_RIVAL = 0.05  # the probability from which a runner-up is named
_EXCERPT, _GLOSSED = 330, 14  # bytes, and words


def telling_words(
    labels: Sequence[str], target: Collection, classifier: Classifier, translator: Translator
) -> Html:
    rows = []
    for label in labels:
        # An answer's words are those for its strongest label.
        members = [i for i in target.rows(label) if target.documents[i].label == label]
        spread = [target.documents[i] for i in members[:: len(members) // _EXPLAINED + 1]]
        totals: defaultdict[str, float] = defaultdict(float)
        found: dict[str, tuple[Mapping[str, Any], str | None]] = {}
        for answer in classifier.predict(spread, explain=True):
            words = [word for word in answer.words or () if not word["word"].isdigit()]
            for word in words:
                key = " ".join(terms(word["word"], answer.lang))
                # Each document has one vote to share, or the longest would speak for all.
                totals[key] += word["weight"] / (sum(x["weight"] for x in words) or 1)
                found.setdefault(key, (word, answer.lang))
        strongest = sorted(totals, key=totals.__getitem__, reverse=True)[:_TELLING]
        rows.append((label, chips([_explained(*found[key], translator) for key in strongest])))
    return section(
        "Telling words",
        paragraph(
            "The target's words that argued most for each label, with glosses. If they are not "
            "what you mean by the label, do not trust its answers."
        ),
        table(("Label", "Words, strongest first"), rows),
    )


def documents(
    labels: Sequence[str],
    target: Collection,
    answers: Sequence[Prediction],
    classifier: Classifier,
    translator: Translator,
) -> list[Html]:
    def cards(title: str, account: str, rows: list[int]) -> Html:
        chosen = [target.documents[row] for row in rows]
        explained = classifier.predict(chosen, explain=True)
        worded = (replace(answers[i], words=x.words) for i, x in zip(rows, explained, strict=True))
        machine = aids_of(classifier).translator
        whole = replace(machine, to=translator.lang).translate(chosen) if machine else []
        shown = side_by_side(*(_card(*x, translator) for x in zip_longest(chosen, worded, whole)))
        return section(title, paragraph(account), shown)

    confidence = np.array([max(answer.scores.values()) for answer in answers])
    typical = dict.fromkeys(row for label in labels for row in _typical(target, label, confidence))
    most = min(_DOUBTFUL, len(answers) // 4 + 1)
    rising = np.argsort(confidence, kind="stable").tolist()
    kept, turned_away = ([i for i in rising if bool(answers[i].label) == x] for x in (True, False))
    doubtful, account = kept[:most], "The least confident answers."
    if turned_away and classifier.summary["kind"] != "classes":
        half = (most + 1) // 2
        doubtful = [*kept[:half][::-1], *turned_away[::-1][:half]]
        account = "Those that only just got a label, and those that only just got none."
    parts = [
        ("Typical documents", "Of each label's surer answers, those most like the rest.", typical),
        ("Doubtful documents", account, doubtful),
    ]
    return [cards(title, account, list(rows)) for title, account, rows in parts if rows]


def missed_words(
    missed: Mapping[str, Sequence[tuple[str, int]]],
    labelled: Collection,
    target: Collection,
    translator: Translator,
) -> Html:
    title = "Words that the lexicon missed"
    if not missed:
        return section(title, paragraph("No lexicon was used."))
    spelled = {(word.term, word.lang): word.spelling for word in labelled.words + target.words}
    rows = []
    for lang, counts in missed.items():
        lost = [chip(spelled.get((term, lang), term), lang, f"×{n:,}") for term, n in counts]
        rows.append((f"{language_names([lang])}, not translated", chips(lost)))
        if pieced := list(islice(filter(translator.is_pieced, target.commonest(lang)), _PIECED)):
            guesses = [chip(x.spelling, lang, translator.gloss(x.term, lang)) for x in pieced]
            rows.append((f"{language_names([lang])}, translated piece by piece", chips(guesses)))
    advice = paragraph(
        "The commonest come first. Put those that matter in a word list, import it with ",
        tag("code", "isthmus lexicon import"),
        ", and blend it in with ",
        tag("code", "--lexicon"),
        ".",
    )
    return section(title, advice, table((), rows))


def _typical(target: Collection, label: str, confidence: Array) -> list[int]:
    rows = target.rows(label)
    if not len(rows):
        return []
    surer = rows[confidence[rows] >= np.median(confidence[rows])]
    likeness = target.weights[surer] @ target.weights[rows].sum(axis=0)
    ranked = surer[np.argsort(-likeness, kind="stable")].tolist()
    distinct = {target.documents[row].text[:_EXCERPT]: row for row in ranked}
    return list(distinct.values())[:_TYPICAL]


def _card(
    document: Document, answer: Prediction, translation: str | None, translator: Translator
) -> Html:
    text, lang = " ".join(document.text[: 20 * _EXCERPT].split()), str(answer.lang)
    excerpt = text.encode()[:_EXCERPT].decode(errors="ignore")
    rough = " · ".join(islice(translator.glosses(excerpt, lang), _GLOSSED))
    said = ", ".join(answer.llm) or "no tag" if isinstance(answer.llm, tuple) else answer.llm
    return tag(
        "article",
        paragraph(*_verdict(answer), tag("small", f" · {document.id}") if document.id else None),
        tag("p", excerpt + "…" * (excerpt != text), dir="auto", lang=lang),
        _reading(translation, document, rough, translator.lang),
        note(f"The teacher said: {said}") if said else None,
        chips([_explained(word, lang, translator) for word in answer.words])
        if answer.words
        else None,
    )


def _reading(translation: str | None, document: Document, rough: str, lang: str) -> Html | None:
    if translation and translation.split() != document.text.split():
        start = translation[: 2 * _EXCERPT]
        return note("Machine translation: ", foreign(start + "…" * (start != translation), lang))
    return note("Word for word: ", foreign(rough, lang)) if rough else None


def _verdict(answer: Prediction) -> Iterator[object]:
    """Each label that was given, and the best of the rest."""
    given = answer.labels or ([answer.label] if answer.label else [])
    for number, label in enumerate(given):
        yield from (", " * bool(number), tag("strong", label), f" {answer.scores[label]:.2f}")
    rest = [(p, label) for label, p in answer.scores.items() if label not in given]
    if not given:
        yield tag("strong", "No label")
    if rest and (max(rest)[0] >= _RIVAL or not given):
        yield f", {'then' if given else 'at best'} {max(rest)[1]} {max(rest)[0]:.2f}"


def _explained(word: Mapping[str, Any], lang: str | None, translator: Translator) -> Html:
    """The translator's gloss comes first, so that a word reads the same all over the page."""
    gloss = " ".join(translator.glosses(word["word"], str(lang))) or word["gloss"]
    return chip(word["word"], lang, gloss)
