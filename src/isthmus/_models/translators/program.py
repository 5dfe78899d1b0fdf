"""A program that reads lines and writes as many. Its translations are kept on disk."""

import hashlib
import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from isthmus._core.errors import Error, log
from isthmus._core.progress import step
from isthmus._core.records import clean
from isthmus._core.wording import counted
from isthmus._models.environment import patience
from isthmus._models.translators import memory
from isthmus._text.language import main_languages

LANG = "{lang}"  # in a command, the code of the language to translate from

# Characters in one run. The first is short, so that a program that hangs is soon found out.
_FIRST_RUN, _LONGEST_RUN = 1_000, 100_000
_START_SECONDS, _CHARACTERS_A_SECOND = 45, 100  # allowed: a neural translator on a slow laptop
_ENOUGH = 40  # texts; among fewer, one whose language is mistaken would make a mixture
_GROWTH = 20  # times the input; with more, a program is writing without end

_SCRIPTS = (".js", ".pl", ".py", ".r", ".rb", ".sh")
_SECRET = re.compile(r"((?:key|token|secret|password)[= ]+)\S+", re.I)


@dataclass(frozen=True)
class Program:
    """`version` changes with the program's file, or a script's, so that old translations lapse."""

    words: tuple[str, ...]
    version: str

    @classmethod
    def of(cls, command: str) -> Self:
        try:
            words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
        except ValueError as error:
            raise Error(f"Cannot split the translator's command into words: {error}.") from error
        words = list(map(os.path.expanduser, words))  # in quotes, the user's shell has left a ~
        if not (path := shutil.which(words[0]) if words else None):
            raise Error(
                f"There is no program {''.join(words[:1])!r} to translate with. Install it, or "
                "give its path. The command is not run by a shell."
            )
        files = [Path(path), *(Path(x) for x in words[1:] if x.lower().endswith(_SCRIPTS))]
        stamps = [(str(x.resolve()), x.stat().st_mtime_ns) for x in files if x.is_file()]
        return cls((path, *words[1:]), repr(stamps))

    @property
    def name(self) -> str:
        """Fit for a report: without folders, or a key."""
        words = (Path(x).name if Path(x).is_absolute() else x for x in self.words)
        return _SECRET.sub(r"\1...", " ".join(words))

    def translate(self, sources: Sequence[tuple[str, str]]) -> list[str | None]:
        jobs = [self._job(*source) for source in sources]
        keys = {job: self._key(*job) for job in jobs}
        found = memory.recall(keys.values())
        waiting = defaultdict(list)
        for (words, line), key in keys.items():
            if key not in found:
                waiting[words].append(line)
        if len(waiting) == 1 and LANG not in self.name:
            _warn_of_mixture([lang for _, lang in sources])
        with step("Translating", sum(map(len, waiting.values()))) as advance:
            for words, lines in waiting.items():
                for batch in _runs(lines):
                    own = (keys[words, line] for line in batch)
                    new = dict(zip(own, self._translated(words, batch), strict=True))
                    memory.remember(new)
                    found |= new
                    advance(len(batch))
        return [found[keys[job]] or None for job in jobs]

    def known(self, sources: Sequence[tuple[str, str]]) -> list[str | None]:
        keys = [self._key(*self._job(*source)) for source in sources]
        found = memory.recall(keys)
        return [found.get(key) or None for key in keys]

    def plan(self, sources: Sequence[tuple[str, str]]) -> None:
        return None

    def _job(self, text: str, lang: str) -> tuple[tuple[str, ...], str]:
        """The command for a text, and the text as one line."""
        return tuple(word.replace(LANG, lang) for word in self.words), " ".join(text.split())

    def _key(self, words: tuple[str, ...], line: str) -> bytes:
        return hashlib.sha256(repr((self.version, words, line)).encode()).digest()

    def _translated(self, words: Sequence[str], texts: Sequence[str]) -> list[str]:
        lines: list[str] = []
        for text in texts:
            # Apertium takes lines for one sentence until it ends, and moves words between them.
            lines += ["", text] if lines and not lines[-1].endswith((".", "!", "?")) else [text]
        try:
            written = self._run(words, "".join(f"{x}\n" for x in lines)).decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise self._fault("wrote text that is not UTF-8", "Make it write UTF-8") from error
        got = written.removesuffix("\n").split("\n") if written else []
        if len(got) != len(lines):
            cause = f"was given {counted(len(lines), 'line')} and wrote {len(got):,}"
            raise self._fault(cause, "It must write one line for each, even for an empty one")
        return [clean(new).strip() for line, new in zip(lines, got, strict=True) if line]

    def _run(self, words: Sequence[str], text: str) -> bytes:
        seconds = patience(_START_SECONDS + len(text) // _CHARACTERS_A_SECOND)
        environment = {"PYTHONIOENCODING": "utf-8", **os.environ}
        environment.pop("ISTHMUS_LLM_KEY", None)
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as complaints:
            most = _GROWTH * given.write(text.encode()) + 10_000
            given.seek(0)
            try:
                process = subprocess.Popen(
                    words,
                    stdin=given,
                    stdout=subprocess.PIPE,
                    stderr=complaints,
                    env=environment,
                    start_new_session=True,
                )
            except OSError as error:
                raise self._fault(f"cannot start: {error.strerror}", "Try it by itself") from error
            timer, start = threading.Timer(seconds, _kill, [process]), time.monotonic()
            with process:
                try:
                    timer.start()
                    written = process.stdout.read(most) if process.stdout else b""
                    if len(written) == most:
                        raise self._fault("writes far more than it reads", "Try it by itself")
                    process.wait()
                finally:
                    timer.cancel()
                    _kill(process)
            if time.monotonic() - start >= seconds:
                remedy = "If it is only slow, allow more in ISTHMUS_TIMEOUT"
                raise self._fault(f"did not finish in {seconds:g} seconds", remedy)
            if process.returncode:
                complaints.seek(0)
                said = b" ".join((complaints.read() or written).split())[-300:]
                cause = f"failed with exit status {process.returncode}"
                raise self._fault(f"{cause}: {said.decode(errors='replace')}", "Try it by itself")
        return written

    def _fault(self, cause: str, remedy: str) -> Error:
        return Error(f"The translator `{self.name}` {cause.rstrip(':. ')}. {remedy}.")


def _warn_of_mixture(langs: Sequence[str]) -> None:
    if len(langs) >= _ENOUGH and len(main := main_languages(langs)) > 1:
        log.warning(
            f"The translator is given texts in {', '.join(main)}. If it must be told which, write "
            f"{LANG} in its command, and it is run for each."
        )


def _runs(lines: Sequence[str]) -> Iterator[list[str]]:
    batch, size, most = [], 0, _FIRST_RUN
    for number, line in enumerate(lines, 1):
        batch.append(line)
        size += len(line)
        if size >= most or number == len(lines):
            yield batch
            batch, size, most = [], 0, _LONGEST_RUN


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """With its children, since a translator is often a script that starts a pipeline."""
    with suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
