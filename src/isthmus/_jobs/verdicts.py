"""From coders' sheets to one label for each document that was drawn: that of the majority."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from isthmus._core.errors import Error, log
from isthmus._core.labels import (
    NONE,
    UNSURE,
    Author,
    Label,
    Vocabulary,
    label_key,
    loose_tags,
    nearest,
)
from isthmus._core.records import Document
from isthmus._formats import as_text
from isthmus._formats.labels.samples import BY_DOUBT, TO_SETTLE, Sheet, holds_answers, how_drawn
from isthmus._formats.labels.sheets import Answers, Pile
from isthmus._jobs.matching import match
from isthmus._metrics.agreement import Value, majority
from isthmus._metrics.comparison import Kind

Votes = dict[int, dict[str, Label]]  # by a prediction's number, then by coder

_ALIKE = 0.8  # of difflib's ratio: one slip in a word of five letters
_CODES = re.compile(r"\d|\b\w\b")
_MISSING = ("na", "n/a", "#n/a", "nan")


class Verdict(NamedTuple):
    """`value` is None if it was skipped, tied or could not be told. `row` is one coder's."""

    value: Value | None
    row: Label


def gather_votes(pile: Pile, answers: Answers, sheets: Sequence[Sheet]) -> Votes:
    """Every drawn row that a coder came to, as it was typed."""
    votes: Votes = defaultdict(dict)
    for number, label in answers.checked.items():
        votes[number][""] = label
    for sheet in sheets:
        rows = zip(match(pile, sheet), sheet.labels, sheet.skipped(len(pile.ids)), strict=True)
        found = [
            (x, y) for x, y, skipped in rows if x is not None and (skipped or y.value is not None)
        ]
        _refuse_copies(found, answers, sheet.name)
        for number, label in found:
            if label.blind and number in answers.checked:  # the sheet is the answers' own
                continue
            earlier = votes[number].setdefault(sheet.coder, label)
            if earlier.value is None:
                votes[number][sheet.coder] = label
            elif label.value is not None and not _alike(earlier, label):
                raise two_labels(earlier, label)
    return _only_random(votes, answers)


def two_labels(first: Label, second: Label) -> Error:
    return Error(
        f"{second.place} gives a document another label than {first.place} does. Keep one, or "
        "tell the coders apart in a column `coder`."
    )


def spelled_votes(votes: Votes, kind: Kind, known: Collection[str], *, is_closed: bool) -> Votes:
    """Unless the list of labels `is_closed`, one that is like none of them is a new one."""
    labels = [replace(y, author=Author(name=x)) for said in votes.values() for x, y in said.items()]
    new = () if is_closed else strangers(labels, known, tags=kind != "classes")
    vocabulary = Vocabulary([*new, *known], tags=kind != "classes")

    def spelled(number: int, coder: str, label: Label) -> Label:
        value = vocabulary.spell(label)
        if value and value[1:] and kind == "classes":
            raise Error(f"{label.place} has several labels. Keep one, or use --multi-label.")
        if value and kind == "one":  # any other label says that this one does not fit
            value = tuple(x for x in value if x in known)
        item = Document("", id=str(number), label=label.item.label, fields=label.item.fields)
        return replace(label, item=item, value=value, author=Author("person", coder))

    found = {n: {x: spelled(n, x, y) for x, y in said.items()} for n, said in votes.items()}
    vocabulary.warn()
    return found


def strangers(labels: Iterable[Label], known: Collection[str], *, tags: bool) -> list[str]:
    """The labels in use, but for one coder's misspellings of a `known` or a commoner one."""
    vocabulary, coders = Vocabulary(tags=tags, closed=False), defaultdict(list)
    for label in labels:
        for name in vocabulary.spell(label) or ():
            coders[vocabulary.admit(name)].append(label.author)
    found, keys = list[str](), {*map(label_key, [*known, *coders])}
    for name in sorted(coders, key=lambda name: (-len({*coders[name]}), -len(coders[name]))):
        parts = loose_tags(name)
        if label_key(name) in _MISSING or (parts[1:] and keys.issuperset(map(label_key, parts))):
            continue
        others = [x for x in (*known, *found, NONE, UNSURE) if not _is_contrast(name, x)]
        if not nearest(name, others, 1 if len({*coders[name]}) > 1 else _ALIKE):
            found.append(name)
    return found


def _is_contrast(first: str, second: str) -> bool:
    """As between per101 and per102, type a and type b, or relevant and irrelevant."""
    shorter, longer = sorted(map(label_key, (first, second)), key=len)
    is_prefixed = longer[2:].endswith(shorter)
    return is_prefixed or _CODES.findall(shorter) != _CODES.findall(longer)


def verdicts(votes: Votes, *, tags: bool) -> dict[int, Verdict]:
    """A sheet of settled disagreements overrules the coders."""
    found = {}
    for number, said in votes.items():
        filled = [label for label in said.values() if label.value is not None]
        settled = [label for label in filled if how_drawn(label) == TO_SETTLE]
        values = [label.value or () for label in settled or filled]
        found[number] = Verdict(majority(values, tags=tags), coded(said.values())[0])
    return found


def coded(labels: Iterable[Label]) -> list[Label]:
    """Those that coders gave on their own."""
    return [label for label in labels if how_drawn(label) != TO_SETTLE]


def _alike(first: Label, second: Label) -> bool:
    vocabulary = Vocabulary(tags=True, closed=False)
    return set(vocabulary.spell(first) or ()) == set(vocabulary.spell(second) or ())


def _refuse_copies(rows: Sequence[tuple[int, Label]], answers: Answers, name: str) -> None:
    """An answer sheet whose scores were deleted still has the model's confidences."""
    copies = sum(
        as_text(label.item.fields.get("confidence")).replace(",", ".")
        in {f"{x:.4g}" for x in answers.scores[number] if 0 < x < 1}
        for number, label in rows
        if not label.item.by and as_text(label.item.fields.get("label")) == label.item.label
        if not any(column.startswith("scores") for column in label.item.fields)
    )
    if 2 * copies > len(rows):
        raise holds_answers(name, copies)


def _only_random(votes: Votes, answers: Answers) -> Votes:
    """Rows chosen by doubt are no sample, unless they leave no answer of the model unchecked."""
    drawn = {n: said for n, said in votes.items() if coded(said.values())}
    if all(by_person or n in drawn for n, by_person in enumerate(answers.by_person)):
        return drawn
    random = {
        number: said
        for number, said in drawn.items()
        if any(how_drawn(label) != BY_DOUBT for label in coded(said.values()))
    }
    if votes and not random:
        raise Error(
            "The sheet's rows were chosen by doubt or disagreement, so they are no random sample, "
            "and say nothing of the other documents. Give a doubtful sheet to classify as "
            "--corrections, and a settled one along with the coders' sheets. For a random sample, "
            "run audit without --doubtful."
        )
    if left := len(drawn) - len(random):
        log.warning(f"Rows chosen by doubt are no random sample, and are left out: {left:,}.")
    return random
