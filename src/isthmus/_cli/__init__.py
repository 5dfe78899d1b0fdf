"""The command line. A command's file imports the layers below only once the command runs."""

import atexit
import errno
import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from isthmus._cli.repeats import refuse_repeats
from isthmus._core.errors import Error
from isthmus._core.version import __version__

# Each is defined, under this name, in the module of this name.
_COMMANDS = (
    "themes",
    "classify",
    "predict",
    "evaluate",
    "audit",
    "agree",
    "shares",
    "regress",
    "translate",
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

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        name, command, rest = super().resolve_command(ctx, args)
        if name == "predict":  # it has no large products, and with no threads it forks its workers
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        if command and not ctx.resilient_parsing:
            refuse_repeats(command, rest, ctx)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        from isthmus._cli.terminal import messages, redirect_as_utf8

        redirect_as_utf8()
        gc.set_threshold(_COLLECT_EVERY)
        atexit.register(gc.freeze)  # the collections at exit take 0.1 s and free nothing of use
        try:
            with _ending_tidily(), messages():
                return super().invoke(ctx)
        except Error as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            if error.errno == errno.EPIPE:  # Click ends quietly when the reader of a pipe leaves
                raise
            raise click.ClickException(_explained(error)) from error


def _explained(error: OSError) -> str:
    cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
    if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"{cause}."
    return (
        f"Cannot write the output or a temporary file: {cause}. "
        "Free some space, or name another folder for temporary files in TMPDIR."
    )


@contextmanager
def _ending_tidily() -> Iterator[None]:
    """SIGTERM and a closed terminal unwind the stack as Ctrl+C does, so that drafts are removed."""
    in_main = threading.current_thread() is threading.main_thread()
    signals = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    caught = [x for x in signals if in_main and signal.getsignal(x) == signal.SIG_DFL]  # not nohup

    def leave(number: int, frame: object) -> None:
        signal.signal(number, signal.SIG_IGN)  # `timeout` sends it twice
        sys.exit(128 + number)

    for number in caught:
        signal.signal(number, leave)
    try:
        yield
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="isthmus")
def main() -> None:
    """Label in one language, classify in another."""
