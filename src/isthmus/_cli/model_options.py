"""Options that name a language model or a translator."""

from collections.abc import Callable
from typing import Any

import click

translator_option = click.option(
    "--translator",
    metavar="COMMAND",
    help='A program that translates lines, such as "apertium -u spa-eng".',
)
record_option = click.option(
    "--llm-record", metavar="FILE", help="Write every request and reply to a .jsonl file."
)


def llm_options(command: Callable[..., Any]) -> Callable[..., Any]:
    name = click.option("--llm", metavar="MODEL", help="Send documents to this language model.")
    url = click.option(
        "--llm-url",
        metavar="URL",
        help="Its server, such as http://localhost:11434/v1. Any key goes in ISTHMUS_LLM_KEY.",
    )
    return name(url(command))
