"""The command line. A command's file imports the layers below only once the command runs."""

import errno
import gc
from importlib import import_module
from typing import Any

import click

from isthmus._core.errors import Error
from isthmus._core.version import __version__

# Each is defined, under this name, in the module of this name.
_COMMANDS = (
    "classify",
    "predict",
    "evaluate",
    "audit",
    "serve",
    "segment",
    "aspects",
    "lexicon",
    "replicate",
)

# Allocations. Counting words makes millions of small lists and no cycles; at Python's default, the
# collector takes a fifth of the time.
_COLLECT_EVERY = 100_000


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        return getattr(import_module(f"isthmus._cli.{cmd_name}"), cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        from isthmus._cli.terminal import messages

        gc.set_threshold(_COLLECT_EVERY)
        try:
            with messages():
                return super().invoke(ctx)
        except Error as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            if error.errno == errno.EPIPE:  # Click ends quietly when the reader of a pipe leaves
                raise
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="isthmus")
def main() -> None:
    """Label in one language, classify in another."""
