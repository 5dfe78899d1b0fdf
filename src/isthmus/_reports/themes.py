"""The page of `themes --report`."""

from collections.abc import Sequence

from isthmus._classify.themes.finding import Themes
from isthmus._classify.themes.naming import Theme
from isthmus._core.atomic import StrPath
from isthmus._core.version import __version__
from isthmus._core.wording import counted, joined
from isthmus._reports import citation, methods
from isthmus._reports.page import Html, cautions, note, paragraph, section, table, tag, write_page
from isthmus._reports.signature import signature
from isthmus._reports.wording import language_names


def write_themes_report(
    path: StrPath,
    found: Themes,
    sources: Sequence[str],
    is_chosen: bool,
    llm: str | None,
    cautioned: Sequence[str],
) -> None:
    """`is_chosen` says that the user left the number of themes open."""
    total = sum(theme.size for theme in found.themes)
    pile = f"{counted(total, 'document')} in {language_names(found.languages)}"
    sizes = [(x.label, f"{x.size:,}", f"{x.size / total:.0%}") for x in found.themes]
    encoders = joined([citation.encoder_name(each) for each in found.encoders])
    method = [
        f"We grouped {pile} into {counted(len(sizes), 'theme')} with Isthmus {__version__}.",
        f"Texts were compared by their words{encoders and f' and through {encoders}'}, less the "
        "mean of their language, smoothed over their nearest neighbours, and grouped by k-means.",
        "The number of themes was chosen by modularity." * is_chosen,
        f"The language model {llm} named each theme from its key words and typical documents."
        if llm
        else "Each theme was named by its key words.",
        methods.cautioned(cautioned),
    ]
    write_page(
        path,
        "Themes",
        f"{pile} fall into {counted(len(sizes), 'theme')}.",
        cautions(cautioned),
        section(
            "Sizes",
            table(("Theme", "Documents", "Share"), sizes, numeric=2),
            note(
                "Themes are a draft. Count with a codebook and a checked sample before you publish."
            ),
        ),
        *map(_theme, found.themes),
        signature({"Documents": sources} if sources else {}, {"Themes": len(sizes)}),
        methods.methods_section(method, "For a paper. Add where the documents came from."),
    )


def _theme(theme: Theme) -> Html:
    examples = (tag("li", text, dir="auto") for text in theme.examples)
    return section(theme.label, paragraph(theme.description), tag("ul", *examples))
