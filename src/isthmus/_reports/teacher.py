"""What a report says of a language model that taught, and of a translator."""

from collections.abc import Mapping
from typing import Any

from isthmus._core.wording import counted, joined
from isthmus._reports.page import Html, note, paragraph, section, table, tag
from isthmus._reports.wording import language_names


def teacher_section(summary: Mapping[str, Any]) -> Html | None:
    if not (told := teacher_sentences(summary)):
        return None
    rows = [
        (
            language_names([each["lang"]]),
            f"{each['answers']:,}",
            _share(each["with_model"]),
            f"{_share(each['with_person'])} of {each['checked']:,}" if each["checked"] else "",
            f"{each['trust']:.2f}" if each["trust"] else "not used",
        )
        for each in sorted(summary["trust"], key=lambda each: -each["answers"])
    ]
    headers = ("Language", "Answers", "Agrees with the local model", "With a person", "Trust")
    return section(
        "The teacher",
        paragraph(told[0]),
        table(headers, rows, numeric=4) if rows else None,
        note(
            "Trust is the estimated share of documents whose label the teacher knows; on the rest "
            "it guesses. Agreement is not accuracy: only a random sample that a person checks can "
            "show that."
        ),
    )


def prompt_section(prompt: str) -> Html | None:
    if not prompt:
        return None
    return section(
        "The teacher's whole prompt",
        note("For the paper's appendix. Each document followed it, as a message of its own."),
        tag("pre", prompt, style="white-space: pre-wrap; overflow-wrap: anywhere"),
    )


def teacher_sentences(summary: Mapping[str, Any]) -> list[str]:
    """Who was asked what, and how far it agreed."""
    asked, accounts = summary.get("teacher"), summary.get("trust", [])
    if not (asked or accounts):
        return []
    answers = counted(sum(each["answers"] for each in accounts), "answer")
    first = _asking(asked) if asked else f"A language model, as a teacher, gave {answers}."
    main = [each for each in accounts if each["lang"] in summary["target_languages"]]
    is_part = asked and asked["documents"] < summary["unlabelled"]
    first += " Most were chosen because the local model doubted them." * bool(is_part)
    return [first, *map(_agreement, main), "Its answers are not a checked sample."]


def translator_sentence(summary: Mapping[str, Any]) -> str:
    translation = summary.get("translation")
    if not (translation and translation["languages"]):
        return ""
    return (
        f"Documents in {language_names(translation['languages'])} were first translated by "
        f"machine ({translation['name']})."
    )


def _asking(asked: Mapping[str, Any]) -> str:
    served = [name for name in asked["served"] if name != asked["model"]]
    settings = [f"{name} {x}" for name, x in asked["settings"].items() if name != "json_schema"]
    settings += ["replies held to a JSON schema"] * bool(asked["settings"].get("json_schema"))
    if asked["settings"] and "temperature" not in asked["settings"]:
        settings.insert(0, "the server's own temperature")
    about = "; ".join([*(f"served as {name}" for name in served), ", ".join(settings)]).rstrip("; ")
    missing = [f"{count:,} {cause}" for cause, count in asked["missing"].items()]
    return (
        f"The language model {asked['model']}{f' ({about})' * bool(about)} coded "
        f"{counted(asked['documents'], 'document')} as a teacher, one a request, on "
        f"{' to '.join(asked['dates'])} (UTC)."
        + f" It read only the start of {asked['shortened']:,} long ones." * bool(asked["shortened"])
        + f" Replies that gave no answer: {joined(missing)}." * bool(missing)
    )


def _agreement(account: Mapping[str, Any]) -> str:
    shares = {
        "the untaught local model": account["with_model"],
        f"a person on {counted(account['checked'], 'document')}": account["with_person"],
    }
    agreed = joined([f"{_share(x)} with {name}" for name, x in shares.items() if x is not None])
    outcome = (
        f"its answers were weighed with a trust of {account['trust']:.2f}"
        if account["trust"]
        else "as that may be chance, its answers were not used"
    )
    cause = f" it agreed {agreed}, and" * bool(agreed)
    return f"In {language_names([account['lang']])}{cause} {outcome}."


def _share(value: float | None) -> str:
    return "" if value is None else f"{value:.0%}"
