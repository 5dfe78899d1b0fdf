"""Which columns hold the text, id, label and language, and their values as they were typed."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from isthmus._core.errors import Error
from isthmus._formats.tables.nesting import field, has_field, inner_paths
from isthmus._formats.tables.posts import FULLER, is_about_another, is_object

_TITLES = "title headline subject 标题 標題 题目 題目"
# Joined to the text, best first. Beside a column called `text`, a subject is more often its label.
_HEADINGS = (
    "title headline reviewtitle reviewheadline posttitle articletitle webtitle titre titel título "
    "titulo タイトル 제목 标题 標題 文章标题 新闻标题 笔记标题 视频标题"
)
# For each role, groups of usual names, best first. Two columns from one group are ambiguous.
_USUAL = {
    "text": (
        "text",
        "texts 文本 文字 文本内容 文本內容 texte texto 本文 textoriginal",
        "content contents body fulltext bodytext selftext 正文 内容 內容 全文",
        "document article passage paragraph sentence review reviewtext comment commenttext message "
        "tweet post 文章 文档 文檔 段落 句子 评论 評論 评论内容 評論內容 评价 評價 留言 新闻 新聞",
        "rawcontent textdisplay maintext articlebody articletext reviewbody postcontent posttext "
        "tweettext transcript 微博正文 微博内容 文章内容 新闻内容 笔记内容",
        "abstract summary description 摘要 简介 簡介 描述",
        "desc caption",
        _TITLES,
    ),
    "id": ("id", "docid documentid uid uuid 编号 編號", "序号 序號", "url 网址 網址 链接 連結"),
    "label": (
        "label",
        "labels 标签 標籤 標簽",
        "category class 类别 類別 分类 分類",
        "topic aspect tag 主题 主題",
    ),
    "lang": ("lang", "language languagecode langcode 语言 語言 语种 語種"),
}
_RANKS = {
    role: {name: rank for rank, group in enumerate(groups) for name in group.split()}
    for role, groups in _USUAL.items()
}
# " (2)" marks a repeated header, and ï»¿ is a byte-order mark that was saved as text.
_IGNORED = re.compile(r" \(\d+\)$|^ï»¿|[\s_\-\ufeff\u200b]")


class NoColumn(Error):
    """A column is missing, or several could be meant."""


@lru_cache(maxsize=4096)  # kept columns ask for every name of every row
def column_key(name: str) -> str:
    """What ` Doc ID `, `doc_id` and `ＤＯＣＩＤ` have in common."""
    return _IGNORED.sub("", unicodedata.normalize("NFKC", name).casefold())


def find_column(names: Iterable[str], role: str, named: str | None = None) -> str | None:
    """The column that the user `named`, else the usual one for "text", "id", "label" or "lang"."""
    names = list(names)
    if named is not None:
        if (found := _named(names, named)) is None:
            raise NoColumn(f"There is no column {named!r}. {_remedy(names, role)}")
        return found
    ranks = {name: _RANKS[role][key] for name in names if (key := column_key(name)) in _RANKS[role]}
    best = [name for name, rank in ranks.items() if rank == min(ranks.values())]
    if len(best) > 1:
        either = " or ".join(map(repr, best))
        raise NoColumn(f"The {role} could be in {either}. {_remedy(names, role)}")
    return best[0] if best else None


def _named(names: Sequence[str], wanted: str) -> str | None:
    if wanted in names:
        return wanted
    return next((name for name in names if column_key(name) == column_key(wanted)), None)


def _remedy(names: Sequence[str], role: str) -> str:
    shown = ", ".join(repr(name[:40]) for name in names[:30]) or "none"
    return f"The columns are: {shown}. Name the right one with --{role}-column."


class Roles(NamedTuple):
    """`fuller` are the fields that may hold all of a text that is cut short."""

    text: tuple[str, ...]
    id: str | None
    label: tuple[str, ...]
    lang: str | None
    is_guess: bool = False
    fuller: tuple[str, ...] = ()

    @property
    def is_weak(self) -> bool:
        """Whether the text was guessed from a title or a description, or a vague inner name."""
        home, _, name = self.text[-1].rpartition(".")
        if not self.is_guess or column_key(name) in ("abstract", "摘要"):  # references are longer
            return False
        rank = _RANKS["text"].get(column_key(name), 0)
        return rank >= _RANKS["text"]["message" if home else "description"]


@dataclass(frozen=True, slots=True)
class Columns:
    """The columns that the user named. With `optional`, a table without them has the usual ones."""

    text: tuple[str, ...] = ()
    id: str | None = None
    label: tuple[str, ...] = ()
    lang: str | None = None
    optional: bool = False
    labelled: bool = True
    language: str | None = None  # that of every text, whatever a column says

    def by_role(self) -> list[tuple[str, str]]:
        named = {"text": self.text, "id": [self.id], "label": self.label, "lang": [self.lang]}
        return [(role, name) for role, names in named.items() for name in names if name]

    @property
    def named(self) -> list[str]:
        return [name for _, name in self.by_role()]

    @property
    def numbered(self) -> bool:
        """Columns named by number mean a table with no header."""
        return bool(self.text) and all(name.isdecimal() for name in self.named)

    def known(self, names: Iterable[str]) -> int:
        """How many different columns these names stand for."""
        wanted = set(map(column_key, self.named))
        keys = {column_key(name) for name in names if len(name) < 200}
        return sum(key in wanted or any(key in ranks for ranks in _RANKS.values()) for key in keys)

    def text_rank(self, names: Iterable[str]) -> int | None:
        """How surely these names include a text column: lower is surer, and None is not at all."""
        ranks = _RANKS["text"] | dict.fromkeys(map(column_key, self.text), -1)
        keys = (column_key(name) for name in names if len(name) < 200)
        return min((ranks[key] for key in keys if key in ranks), default=None)

    def roles(self, row: Mapping[str, Any]) -> Roles:
        names = tuple(row)
        found = _flat_roles(self, names)
        if found and not any([is_object(row[name]) for name in found.text]):  # noqa: C419 (quicker)
            return found
        paths = self._paths(row)
        objects = (x for x in _usual_for_text(names + paths) if is_object(field(row, x)))
        return _roles(self, names, paths, frozenset(objects))

    def check_named(self, rows: Iterable[Mapping[str, Any]]) -> None:
        """Refuse a named column that none of the rows has."""
        names: dict[str, None] = {}
        for row in rows if self.named else ():
            names |= dict.fromkeys((*row, *self._paths(row)))
        for role, named in self.by_role():
            find_column(names, role, named)

    def _paths(self, row: Mapping[str, Any]) -> tuple[str, ...]:
        named = (name for name in self.named if name not in row and has_field(row, name))
        return tuple(dict.fromkeys((*inner_paths(row), *named)))


@lru_cache(maxsize=256)
def _usual_for_text(paths: tuple[str, ...]) -> list[str]:
    keys = {*_RANKS["text"], *_HEADINGS.split()}
    return [path for path in paths if column_key(path.rpartition(".")[2]) in keys]


@lru_cache(maxsize=256)  # JSON rows each bring their own names, nearly always the same
def _flat_roles(columns: Columns, names: tuple[str, ...]) -> Roles | None:
    """None where the row's inner objects have to be looked at."""
    if any("." in name and not _named(names, name) for name in columns.named):
        return None
    try:
        return _roles(columns, names, (), frozenset())
    except NoColumn:
        return None


@lru_cache(maxsize=256)
def _roles(
    columns: Columns, names: tuple[str, ...], paths: tuple[str, ...], objects: frozenset[str]
) -> Roles:
    every = (*names, *paths)

    def present(named: Iterable[str | None], role: str) -> list[str]:
        wanted = (x for x in named if x and (not columns.optional or _named(every, x)))
        return list(dict.fromkeys(filter(None, (find_column(every, role, x) for x in wanted))))

    given = present(columns.text, "text")
    text = given or _usual_text([x for x in every if x not in objects], names)
    if not text:
        raise NoColumn(f"There is no text column. {_remedy(every, 'text')}")
    home = "" if text[-1] in names else text[-1].rpartition(".")[0]

    def usual(role: str) -> str | None:
        return find_column(names, role) or _usual_inside(paths, home, role)

    def labels() -> list[str]:
        if len(columns.label) > 1 and present(columns.label, "label"):  # all or none
            return [find_column(every, "label", name) or name for name in columns.label]
        if named := present(columns.label, "label"):
            return named
        if home == "data" and "annotations" in names:  # Label Studio's export
            return ["annotations"]
        return ["labels"] if {"label", "labels"} <= {*names} else [*filter(None, [usual("label")])]

    return Roles(
        tuple(text),
        next(iter(present([columns.id], "id")), None) or usual("id"),
        tuple(labels()) if columns.labelled else (),
        next(iter(present([columns.lang], "lang")), None) or usual("lang"),
        is_guess=not given,
        fuller=() if given else _fuller(every, home),
    )


def _fuller(paths: Sequence[str], home: str) -> tuple[str, ...]:
    """They stand beside the text or, in what Twitter's own site is sent, one level up."""
    homes = {f"{x}." if x else "" for x in (home, home.rpartition(".")[0])}
    starts = ((x + path, x + path.partition(".")[0]) for x in sorted(homes) for path in FULLER)
    found = (
        path
        for path, start in starts
        if any(x == start or x.startswith(f"{start}.") for x in paths)
    )
    return tuple(dict.fromkeys((*found, *(x for x in paths if column_key(x) == "fulltext"))))


def _usual_text(paths: Sequence[str], top: Sequence[str]) -> list[str]:
    """Among the row's own columns, else in the one inner object that is nearest and no worse."""
    if found := _title_and_body([name for name in paths if name in top]):
        return found
    inner = [path for path in paths if path not in top and not is_about_another(path)]
    homes = dict.fromkeys(path.rpartition(".")[0] for path in inner)
    ranks = {x: Columns().text_rank(_names_in(inner, x)) for x in homes}
    merits = {x: (x.count("."), rank) for x, rank in ranks.items() if rank is not None}
    if not merits:
        return []
    home = min(merits, key=merits.__getitem__)
    depth, rank = merits.pop(home)
    if any(its_depth == depth or its_rank <= rank for its_depth, its_rank in merits.values()):
        either = ", ".join(repr(_usual_inside(inner, x, "text")) for x in (home, *merits))
        raise NoColumn(f"The text could be in {either}. Name the right one with --text-column.")
    return [f"{home}.{name}" for name in _title_and_body(_names_in(inner, home))]


def _title_and_body(names: Sequence[str]) -> list[str]:
    if (body := find_column(names, "text")) is None:
        return []
    keys = {column_key(name): name for name in names if name != body}
    is_text = _RANKS["text"][column_key(body)] <= 1
    if "textentities" in keys:  # in Telegram, a title is that of a group or a song
        return [body]
    headings = (_HEADINGS if is_text else f"{_HEADINGS} {_TITLES}").split()
    return [*[keys[key] for key in headings if key in keys][:1], body]


def _usual_inside(paths: Sequence[str], home: str, role: str) -> str | None:
    name = find_column(_names_in(paths, home), role)
    return name and f"{home}.{name}"


def _names_in(paths: Sequence[str], home: str) -> list[str]:
    return [name for start, _, name in (x.rpartition(".") for x in paths) if start == home]


def as_integer(number: float) -> int | float:
    """A whole number with the digits that were typed, where `int` would add the float's noise."""
    if not number.is_integer() or abs(number) >= 1e30:  # longer than any id
        return number
    return int(number) if abs(number) < 2**53 else int(Decimal(str(number)))


def as_text(value: object) -> str:
    """A value as its author typed it: 7 for a spreadsheet's 7.0, and nothing for a missing one."""
    match value:
        case str():
            return value
        case None:
            return ""
        case float() if value != value:
            return ""
        case float():
            return str(as_integer(value))
        case bytes():
            return value.decode(errors="replace")
        case date() | time():
            return value.isoformat()
        case bool() | list() | tuple() | dict():
            return json.dumps(value, ensure_ascii=False, default=as_text)
    return str(value)
