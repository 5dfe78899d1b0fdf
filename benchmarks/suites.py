"""The published tasks, and many harder ones that are cut from the same data."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.tasks import (
    Row,
    Task,
    aspect_round,
    classification_task,
    classification_tasks,
    rows,
)
from isthmus._core.sampling import shuffle_key

# One task's examples and another's target, with the target's labels under the examples' names.
CROSSED = [
    ("classify/sib200-zh", "codebook/sogou", "Information technology=science/technology,"
     "Travel=travel,Sport=sports,Health=health"),
    ("classify/agnews-headlines", "classify/bbc-thucnews",
     "politics=World,sport=Sports,business=Business,tech=Sci/Tech"),
    ("classify/bbc-thucnews", "classify/agnews-headlines",
     "World=politics,Sports=sport,Business=business,Sci/Tech=tech"),
    ("classify/bbc-thucnews", "classify/masakha-french",
     "politics=politics,sports=sport,business=business,technology=tech"),
    ("classify/masakha-french", "special/sib200-ar",
     "politics=politics,sports=sports,health=health,science/technology=technology"),
    ("classify/sib200-zh", "classify/masakha-french",
     "politics=politics,sports=sports,health=health,technology=science/technology"),
    ("classify/bbc-thucnews", "beyond/sib200-sw",
     "politics=politics,entertainment=entertainment,sports=sport,science/technology=tech"),
]  # fmt: skip
RARE = ("sw", "ha", "yo")


def published(data: Path) -> dict[str, list[Task]]:
    topics = classification_tasks(data / "classify")
    return {
        "Field": classification_tasks(data / "field"),
        "Little training text": [classification_task(data / f"llm/sib200-{x}") for x in RARE],
        "Topics": [x for x in topics if not x.name.endswith("-skewed")],
        "Topics, skewed": [x for x in topics if x.name.endswith("-skewed")],
        "Beyond topics": classification_tasks(data / "beyond"),
        "Aspects": [
            _with_background(folder, seed)
            for folder in sorted((data / "aspects").iterdir())
            for seed in range(3)
        ],
        "Other languages": [classification_task(x) for x in sorted(data.glob("special/sib200-*"))],
        "Codebooks": classification_tasks(data / "codebook"),
        "Tags": classification_tasks(data / "tags"),
        "Long documents": list(_long_documents(data)),
    }


def derived(data: Path) -> dict[str, list[Task]]:
    given = published(data)
    whole = [_shuffled(x) for x in (*given["Topics"], *given["Beyond topics"])]
    return {
        "50 documents": [task.part(range(50)) for task in whole],
        "4 examples a label": [replace(_first(x, 300), train=_each(x.train, 4)) for x in whole],
        "One class dominates": [x for task in whole for x in _dominated(task)],
        "A third of the classes absent": [_first(_thinned(task), 300) for task in whole],
        "Another publisher": [_crossed(data, *each) for each in CROSSED],
        "Aspects from English": [_from_english(x) for x in sorted((data / "aspects").iterdir())],
    }


def _with_background(folder: Path, seed: int) -> Task:
    """The passages on no aspect stay in the target, as users have them, and are not scored."""
    task = aspect_round(folder, seed)
    rest = [x for lang in ("en", "zh") for x in rows(folder / f"{lang}.jsonl") if not x["label"]]
    added = [{"id": x["id"], "text": x["text"]} for x in rest]
    return replace(task, target=task.target + added, gold=task.gold + [None] * len(rest))


def _long_documents(data: Path) -> Iterator[Task]:
    """Tags from English sentences to whole Chinese reviews, and to articles on one subject each."""
    yield _stitched(classification_task(data / "tags/hotel-zh"), "hotel reviews")
    train, rest = (
        [{"text": x["text"], "labels": [x["label"]] if x["label"] else []} for x in rows(path)]
        for path in (data / f"aspects/restaurant/{lang}.jsonl" for lang in ("en", "zh"))
    )
    yield _stitched(Task("", train, rest, [x["labels"] for x in rest]), "restaurant reviews")
    news = _first(_crossed(data, *CROSSED[0]), 120)
    yield Task(
        "articles",
        [{"text": x["text"], "labels": [x["label"]]} for x in news.train],
        [{"text": x["text"][:500]} for x in news.target],
        [[label] for label in news.gold],
    )


def _stitched(task: Task, name: str) -> Task:
    """150 reviews of 4 to 14 sentences. Each has the tags of all of its sentences."""
    draw = random.Random(0)
    reviews = [draw.sample(range(len(task.gold)), draw.randint(4, 14)) for _ in range(150)]
    texts = ["".join(task.target[i]["text"].rstrip("。") + "。" for i in x) for x in reviews]
    gold = [sorted({tag for i in review for tag in task.gold[i]}) for review in reviews]
    return Task(name, task.train, [{"text": text} for text in texts], gold)


def _shuffled(task: Task) -> Task:
    """In the order in which Isthmus encodes, so that tasks cut from it share their encodings."""
    order = sorted(range(len(task.gold)), key=lambda row: shuffle_key(task.target[row]["text"]))
    train = sorted(task.train, key=lambda row: shuffle_key(row["text"]))
    return replace(task.part(order), train=train)


def _first(task: Task, size: int) -> Task:
    return task.part(range(min(size, len(task.gold))))


def _each(labelled: Sequence[Row], size: int) -> list[Row]:
    seen: Counter[str] = Counter()
    return [x for x in labelled if seen.update([x["label"]]) or seen[x["label"]] <= size]


def _dominated(task: Task) -> Iterator[Task]:
    """Each of the two largest classes in turn, with each other at an eighth of its size."""
    sizes = Counter(task.gold)
    for large, size in sizes.most_common(2):
        if size >= 30:
            size, numbered = (
                min(size, 120),
                [{"label": x, "at": i} for i, x in enumerate(task.gold)],
            )
            few = _each(numbered, round(size / 8))
            rest = [x["at"] for x in few if x["label"] != large]
            yield task.part([x["at"] for x in numbered if x["label"] == large][:size] + rest)


def _thinned(task: Task) -> Task:
    absent = sorted(set(task.gold))[2::3]
    return task.part([row for row, label in enumerate(task.gold) if label not in absent])


def _crossed(data: Path, source: str, target: str, pairs: str) -> Task:
    names = dict(pair.split("=") for pair in pairs.split(","))
    one, other = (_shuffled(classification_task(data / x)) for x in (source, target))
    other = _first(other.part([i for i, x in enumerate(other.gold) if x in names]), 300)
    train = [row for row in one.train if row["label"] in names.values()]
    return Task(f"{one.name} to {other.name}", train, other.target, [names[x] for x in other.gold])


def _from_english(folder: Path) -> Task:
    train, rest = ([x for x in rows(folder / f"{y}.jsonl") if x["label"]] for y in ("en", "zh"))
    return Task(folder.name, train, [{"text": x["text"]} for x in rest], [x["label"] for x in rest])


def one_label(data: Path, share: float | None) -> Iterator[Task]:
    """80 examples of each label in turn. With `share`, that much of the target fits it."""
    for name in ("masakha-sogou", "newsgroups-sogou", "agnews-headlines"):
        task = _shuffled(classification_task(data / "classify" / name))
        for label in sorted(set(task.gold)):
            own = replace(task, train=[x for x in task.train if x["label"] == label][:80])
            fitting = [i for i, x in enumerate(task.gold) if x == label]
            rest = [i for i, x in enumerate(task.gold) if x != label]
            if share is not None:
                fitting = random.Random(0).sample(fitting, round(len(rest) * share / (1 - share)))
            yield own.part(sorted(fitting + rest))
