"""isthmus aspects serve"""

import secrets
from typing import Any
from urllib.parse import quote

import click

from isthmus._cli.aspects.options import bridge_options, workspace_argument
from isthmus._cli.model_options import llm_options, translator_option
from isthmus._cli.serve import server_options


@click.command(short_help="Search, label and export in the browser.")
@workspace_argument
@server_options(8765)
@bridge_options
@translator_option
@llm_options
def serve(
    path: str,
    host: str,
    port: int,
    token: str | None,
    lexicon: tuple[str, ...],
    encoder: Any,
    translator: str | None,
    llm: str | None,
    llm_url: str | None,
) -> None:
    """Serve the labelling app for WORKSPACE, which is created if it is not there."""
    from isthmus._cli.terminal import say
    from isthmus._models.chat import language_model
    from isthmus._models.translators import open_translator
    from isthmus._web.app import labelling_app
    from isthmus._web.listening import address, listen, run
    from isthmus._web.study import Study
    from isthmus._workspace.opened import OpenWorkspace

    model = language_model(llm, llm_url)
    open_translator(translator, model)  # a wrong command is refused now, and not in the page
    with listen(host, port, token) as listener:
        # Any user of this machine can reach loopback. No browser is started with the address,
        # since they could read the token in its command line.
        secret = token or secrets.token_urlsafe(16)
        study = Study(OpenWorkspace(path, lexicon, encoder), model, translator)
        app = labelling_app(study, secret, any_host=bool(token))
        link = f"{address(listener)}/#token={quote(secret, safe='')}"
        say(f"Open {link} in a browser (Ctrl+C stops the app)")
        run(app, listener)
