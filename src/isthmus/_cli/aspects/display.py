"""How passages and topics look on a terminal."""

from collections.abc import Iterable, Mapping

from rich.text import Text

from isthmus._cli.terminal import printable, stdout, table
from isthmus._core.labels import NONE
from isthmus._jobs.topics.coverage import Share
from isthmus._workspace.records import Hit, Passage, Topic

_SHOWN = 400  # characters of a passage


def show_passage(passage: Passage, note: str) -> None:
    text, marks = Text(printable(passage.text).replace("\n", " ")), []
    if isinstance(passage, Hit):
        marks = [(start - passage.start, end - passage.start) for start, end in passage.matches]
    for mark in marks:
        text.stylize("bold underline", *mark)
    first = marks[0][0] - _SHOWN // 4 if marks and marks[0][1] > _SHOWN else 0
    before, after = "…" * (first > 0), "…" * (len(text) > first + _SHOWN)
    about = printable(f"  {passage.lang}  {passage.document}  {note}")
    stdout.print(Text.assemble((passage.id, "bold cyan"), about))
    stdout.print(Text.assemble(before, text[first : first + _SHOWN], after), end="\n\n")


def show_topics(topics: Iterable[Topic]) -> None:
    rows = [
        (topic.name, _queries(topic), len(topic.aspects) - 1, sum(_totals(topic)))
        for topic in topics
    ]
    stdout.print(table(("topic", "query", "aspects", "labels"), rows, numeric=2))


def show_topic(topic: Topic) -> None:
    about = f"{topic.name}: {_queries(topic)}"
    about += f", up to {topic.top:,} passages a language" if topic.top else ""
    about += f", variable {topic.variable}" if topic.variable else ""
    about += ", any number of aspects a passage" * topic.multi_label
    stdout.print(printable(about), end="\n\n")
    languages = sorted({lang for counts in topic.aspects.values() for lang in counts})
    both = {"parent": topic.parents, "description": topic.descriptions}
    book = {header: cells for header, cells in both.items() if cells}
    rows = [
        (
            aspect,
            *(cells.get(aspect, "") for cells in book.values()),
            *(counts.get(lang, 0) for lang in languages),
            sum(counts.values()),
        )
        for aspect, counts in topic.aspects.items()
    ]
    stdout.print(table(("aspect", *book, *languages, "labels"), rows, numeric=len(languages) + 1))


def show_shares(by_aspect: Mapping[str, Mapping[str, Share]]) -> None:
    languages = list(by_aspect[NONE])
    rows = [(aspect, *map(_cell, each.values())) for aspect, each in by_aspect.items()]
    stdout.print(table(("aspect", *languages), rows, numeric=len(languages)))


def _cell(share: Share) -> str:
    count = f"{share.labelled + share.suggested:,}"
    return count if share.share is None else f"{count} ({share.share:.0%})"


def _queries(topic: Topic) -> str:
    own = [f"{lang}={query}" for lang, query in topic.queries.items()]
    return "; ".join(filter(None, [topic.query, *own])) or "no query"


def _totals(topic: Topic) -> list[int]:
    return [sum(counts.values()) for counts in topic.aspects.values()]
