"""Find the prediction that each gold row is about, and make sure that it is the same document."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence

from isthmus._core.errors import Error, log, some
from isthmus._core.labels import Label
from isthmus._formats.labels.sheets import Answers
from isthmus._text.likeness import same_text, text_key

_NUMBER = re.compile(r"\A0{0,30}(\d+)(?:\.0+)?\Z")


def match(answers: Answers, gold: Sequence[Label], name: str) -> dict[int, Label]:
    """The filled gold rows by their prediction's number."""
    if any(row.item.id for row in gold):
        pairs = _by_id(answers, [row for row in gold if row.value is not None])
        check_texts(answers, {number: row.item.text for number, row in pairs.items()}, name)
    else:
        pairs = _by_text(answers, gold, name)
    if empty := sum(row.value is None for row in gold):
        log.warning(
            f"Rows of {name} with an empty label are left out: {empty:,}. "
            'For a document that fits no label, write "none of these".'
        )
    return {number: row for number, row in pairs.items() if row.value is not None}


def unambiguous(ids: Sequence[str], name: str) -> dict[str, int]:
    """Row numbers by id, without the ids that several rows share, which are named in a warning."""
    clashes = {id for id, times in Counter(ids).items() if times > 1}
    if clashes:
        log.warning(
            f"Several rows of the {name} have the same id, so they cannot be matched and are left "
            f"out: {quoted(clashes)}. Give each row its own id."
        )
    return {id: number for number, id in enumerate(ids) if id not in clashes}


def check_texts(answers: Answers, texts: Mapping[int, str], name: str) -> None:
    """Refuse `texts`, by the numbers of their predictions, if any is another document's."""
    if slipped := _slipped(answers, texts):
        raise Error(
            f"The ids {quoted(answers.ids[number] for number in slipped)} have another text in "
            f"{name} than in the predictions, so they are not the same documents. Were the rows "
            "sorted or renumbered? Use the ids and texts that were classified."
        )


def quoted(names: Iterable[str]) -> str:
    return some([repr(name) for name in sorted(names)]) or "no ids"


def _by_id(answers: Answers, gold: Sequence[Label]) -> dict[int, Label]:
    number_of = unambiguous(answers.ids, "predictions")
    row_of = unambiguous(_restored([row.item.id or "" for row in gold], answers.ids), "gold labels")
    pairs = {number_of[id]: gold[row] for id, row in row_of.items() if id in number_of}
    if not pairs:
        raise Error(
            f"No id is in both files exactly once: the predictions have {quoted(number_of)}, and "
            f"the gold labels {quoted(row_of)}. Give both the ids of the classified input."
        )
    if missing := row_of.keys() - set(answers.ids):
        log.warning(f"Gold rows with no prediction are left out: {quoted(missing)}.")
    return pairs


def _restored(ids: list[str], originals: Sequence[str]) -> list[str]:
    """A spreadsheet saves 007 as 7, and a data frame 7 as 7.0. Undo that, where it is clear how."""
    known = set(originals)
    if known.issuperset(ids):
        return ids
    spellings = defaultdict(list)
    for id in known:
        spellings[_NUMBER.sub(r"\1", id)].append(id)
    fitting = (spellings.get(_NUMBER.sub(r"\1", id), ()) for id in ids)
    return [found[0] if len(found) == 1 else id for id, found in zip(ids, fitting, strict=True)]


def _by_text(answers: Answers, gold: Sequence[Label], name: str) -> dict[int, Label]:
    holders, pairs = _holders(answers), {}
    for row in gold:
        waiting = holders.get(text_key(row.item.text), deque())
        while waiting and waiting[0] in pairs:
            waiting.popleft()
        if waiting:
            pairs[waiting[0]] = row
    if not pairs:
        raise Error(
            f"{name} has no ids, and no text that the predictions have, so its rows cannot be "
            "paired with them. Add an id column, or name it with --id-column, or give both the "
            "text (classify --keep-columns)."
        )
    if lost := len(gold) - len(pairs):
        log.warning(f"Rows of {name} whose text no prediction has are left out: {lost:,}.")
    return pairs


def _holders(answers: Answers) -> dict[str, deque[int]]:
    """For each kept text, the predictions that have it."""
    holders: dict[str, deque[int]] = defaultdict(deque)
    for number, cells in answers.cells.items():
        for key in set(map(text_key, [*cells, answers.texts.get(number, "")])) - {""}:
            holders[key].append(number)
    return holders


def _slipped(answers: Answers, texts: Mapping[int, str]) -> list[int]:
    """The predictions whose given text is exactly another's, or unlike any cell of their own."""
    holders = {key: set(numbers) for key, numbers in _holders(answers).items()}

    def has_slipped(number: int, text: str) -> bool:
        if (key := text_key(text)) in holders:
            # Another row may hold, plain, the text that this one has inside markup.
            return number not in holders[key] and key not in text_key(answers.texts.get(number, ""))
        if number not in answers.texts:
            return False
        # A short cell, such as a name, would be a part of many texts.
        cells = (cell for cell in answers.cells[number] if 2 * len(cell) >= len(text))
        return not any(same_text(text, own) for own in (answers.texts[number], *cells))

    return [number for number, text in texts.items() if text and has_slipped(number, text)]
