"""A page and its blocks. A string is always escaped, unless it is the `Html` that `tag` makes."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib import resources

from isthmus._core.atomic import StrPath, replacing
from isthmus._core.records import clean
from isthmus._core.version import __version__

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


class Html(str):
    """Markup that is safe to put in a page as it is."""


def tag(name: str, /, *children: object, **attributes: object) -> Html:
    """`class_` gives class, and `aria_label` aria-label. Whatever is None is left out."""
    named = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    inner = "".join(
        child if isinstance(child, Html) else escape(str(child))
        for child in children
        if child is not None
    )
    return Html(
        f"<{name}{named}>" if name in ("meta", "link") else f"<{name}{named}>{inner}</{name}>"
    )


def write_page(path: StrPath, title: str, lead: str, *blocks: Html | None) -> None:
    style = Html((resources.files(__package__) / "page.css").read_text("utf-8"))
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("link", rel="icon", href="data:,"),
        tag("title", title),
        tag("style", style),
    )
    header = tag("header", note(f"Isthmus {__version__}"), tag("h1", title), paragraph(lead))
    page = tag("html", head, tag("body", header, tag("main", *blocks)), lang="en")
    with replacing(path) as stream:
        stream.write(clean(f"<!doctype html>\n{page}\n").encode())


def section(title: str, *blocks: Html | None) -> Html:
    return tag("section", tag("h2", title), *blocks)


def paragraph(*parts: object) -> Html:
    return tag("p", *parts)


def note(*parts: object) -> Html:
    return tag("p", *parts, class_="note")


def cautions(messages: Sequence[str]) -> Html | None:
    return tag("ul", *(tag("li", x) for x in messages), class_="cautions") if messages else None


def foreign(text: str, lang: str | None) -> Html:
    """Text that gets its own language's type and direction."""
    return tag("bdi", text, lang=lang)


def facts(*items: tuple[str, str]) -> Html:
    """Headline figures, each a value and what it is."""
    tiles = (tag("div", tag("strong", value), tag("span", name)) for value, name in items)
    return tag("div", *tiles, class_="facts")


def side_by_side(*blocks: Html | None) -> Html:
    return tag("div", *blocks, class_="columns")


def table(headers: Sequence[object], rows: Iterable[Sequence[object]], *, numeric: int = 0) -> Html:
    """The last `numeric` columns are right-aligned."""

    def line(name: str, cells: Sequence[object]) -> Html:
        kinds = [None] * (len(cells) - numeric) + ["number"] * numeric
        return tag("tr", *(tag(name, x, class_=kind) for x, kind in zip(cells, kinds, strict=True)))

    head = tag("thead", line("th", headers)) if headers else None
    body = tag("tbody", *(line("td", row) for row in rows))
    return tag("div", tag("table", head, body), class_="scrolls")
