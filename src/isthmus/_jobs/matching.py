"""Find the prediction that each row of a sheet is about, and make sure that it is that document."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence

from isthmus._core.errors import Error, log, some
from isthmus._formats.labels.samples import Sheet
from isthmus._formats.labels.sheets import Pile
from isthmus._text.likeness import id_key, same_text, text_key


def match(pile: Pile, sheet: Sheet) -> list[int | None]:
    """For each row, the number of its prediction."""
    by_id = any(label.item.id for label in sheet.labels)
    numbers = _by_id(pile, sheet) if by_id else _by_text(pile, sheet)
    pairs = zip(numbers, sheet.labels, strict=True)
    if lost := [x for number, x in pairs if number is None and x.value is not None]:
        names = quoted(x.item.id or x.item.text[:20] for x in lost)
        log.warning(f"Rows of {sheet.name} with no single prediction are left out: {names}.")
    return numbers


def unambiguous(ids: Sequence[str]) -> dict[str, int]:
    """Row numbers by id, without the ids that several rows share."""
    times = Counter(ids)
    return {id: number for number, id in enumerate(ids) if times[id] == 1}


def check_texts(pile: Pile, texts: Mapping[int, str], name: str) -> None:
    """Refuse `texts`, by the numbers of their predictions, if any is another document's."""
    holders = {key: set(numbers) for key, numbers in _holders(pile).items()}

    def has_slipped(number: int, text: str) -> bool:
        """Whether it is exactly another's text, or unlike any cell of its own."""
        if (key := text_key(text)) in holders:
            return number not in holders[key] and key not in text_key(pile.texts.get(number, ""))
        if number not in pile.texts:
            return False
        # A short cell, such as a name, would be a part of many texts.
        cells = (cell for cell in pile.cells[number] if 2 * len(cell) >= len(text))
        return not any(same_text(text, own) for own in (pile.texts[number], *cells))

    if slipped := [pile.ids[x] for x, text in texts.items() if text and has_slipped(x, text)]:
        raise another_text(slipped, name, "the predictions")


def another_text(ids: Iterable[str], name: str, other: str) -> Error:
    return Error(
        f"The ids {quoted(ids)} have another text in {name} than in {other}, so they are not the "
        "same documents. Were the rows sorted or renumbered? Give each text the id that it had."
    )


def quoted(names: Iterable[str]) -> str:
    return some([repr(name) for name in sorted(names)]) or "no ids"


def _restored(ids: list[str], originals: Iterable[str]) -> list[str]:
    """Each id as it is among the `originals`, where only one can be meant."""
    known = set(originals)
    if known.issuperset(ids):
        return ids
    spellings = defaultdict(list)
    for id in known:
        spellings[id_key(id)].append(id)
    fitting = (spellings.get(id_key(id), ()) for id in ids)
    return [found[0] if len(found) == 1 else id for id, found in zip(ids, fitting, strict=True)]


def _by_id(pile: Pile, sheet: Sheet) -> list[int | None]:
    number_of, ids = unambiguous(pile.ids), [label.item.id or "" for label in sheet.labels]
    numbers = [number_of.get(id) for id in _restored(ids, pile.ids)]
    pairs = [(x, y) for x, y in zip(numbers, sheet.labels, strict=True) if x is not None]
    if not pairs:
        raise Error(
            f"No id is in both files exactly once: the predictions have {quoted(number_of)}, and "
            f"the gold labels {quoted(ids)}. Give both the ids of the classified input."
        )
    check_texts(pile, {number: label.item.text for number, label in pairs}, sheet.name)
    return numbers


def _by_text(pile: Pile, sheet: Sheet) -> list[int | None]:
    holders, taken = _holders(pile), set[int]()

    def take(text: str) -> int | None:
        waiting = holders.get(text_key(text), deque())
        while waiting and waiting[0] in taken:
            waiting.popleft()
        if not waiting:
            return None
        taken.add(waiting[0])
        return waiting[0]

    numbers = [take(label.item.text) for label in sheet.labels]
    if not taken:
        raise Error(
            f"{sheet.name} has no ids, and no text that the predictions have, so its rows cannot "
            "be paired with them. Add an id column, or name it with --id-column, or give both the "
            "text (classify --keep-columns)."
        )
    return numbers


def _holders(pile: Pile) -> dict[str, deque[int]]:
    """For each kept text, the predictions that have it."""
    holders: dict[str, deque[int]] = defaultdict(deque)
    for number, cells in pile.cells.items():
        for key in set(map(text_key, [*cells, pile.texts.get(number, "")])) - {""}:
            holders[key].append(number)
    return holders
