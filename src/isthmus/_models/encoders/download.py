"""The Hugging Face cache, and the download into it. No text is sent."""

import errno
import logging
import os
import shlex
import ssl
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from huggingface_hub import constants

from isthmus._core.errors import Error, log
from isthmus._core.progress import Advance, step

_LARGE = 20 << 20  # bytes from which a download is announced
_MIRROR = "Where the hub is blocked, as in mainland China, set HF_ENDPOINT to a mirror of it."


class Unavailable(Error):
    """A model is not on this machine, and cannot be downloaded now."""


def snapshots(name: str) -> Path:
    """A folder for each revision. The layout is documented, and the client slow to import."""
    return Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots")


def cached_revision(name: str) -> str | None:
    """What the main branch was when it was last downloaded."""
    try:
        return (snapshots(name).parent / "refs" / "main").read_text("ascii").strip()
    except (OSError, ValueError):
        return None


def known_absent(name: str, revision: str, file: str) -> bool:
    """Whether the hub has said that the model has no such file."""
    return _absence(name, revision, file).exists()


def _absence(name: str, revision: str, file: str) -> Path:
    return snapshots(name).parent / ".no_exist" / revision / file


def fetch(name: str, revision: str | None, file: str) -> Path | None:
    """Download one file unless all of it is here, or give None if the model has no such file."""
    import huggingface_hub as hub
    from huggingface_hub.errors import HfHubHTTPError

    with explained(name, revision):
        try:
            # Asked first, since the download itself retries for minutes and then hides the cause.
            url = hub.hf_hub_url(name, file, revision=revision)
            size = hub.get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT).size or 0
        except HfHubHTTPError as error:
            if error.response.status_code != 404:  # a mirror does not say which part is missing
                raise
            if revision:
                with suppress(OSError):
                    _absence(name, revision, file).parent.mkdir(parents=True, exist_ok=True)
                    _absence(name, revision, file).touch()
            return None
        shown = step(f"Downloading {name} (MB)", size // 10**6) if size > _LARGE else None
        if shown:
            log.info(f"Downloading {name}, once ({size / 1e6:,.0f} MB).")
        with shown or nullcontext(lambda megabytes: None) as advance:
            options: dict[str, Any] = {"revision": revision, "tqdm_class": _bar(advance)}
            path = Path(hub.hf_hub_download(name, file, **options))
            if path.stat().st_size < size:
                path = Path(hub.hf_hub_download(name, file, force_download=True, **options))
        return path


def _bar(advance: Advance) -> type:
    """What the client takes for a progress bar. It may make two of them for one file."""
    from huggingface_hub.utils.tqdm import tqdm

    shown = 0

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            nonlocal shown
            self.n += n or 0
            if (more := int(self.n) // 10**6 - shown) > 0:
                shown += more
                advance(more)

    return Bar


@contextmanager
def explained(name: str, revision: str | None) -> Iterator[None]:
    """Turn a failure of the hub's client into `Unavailable`, with its cause."""
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        yield
    except Exception as error:  # the HTTP client's errors differ between the hub's releases
        raise Unavailable(f"Cannot download {titled(name, revision)}: {_cause(error)}") from error


def _cause(error: BaseException) -> str:
    chain = [error]
    while (deeper := chain[-1].__cause__ or chain[-1].__context__) and deeper not in chain:
        chain.append(deeper)
    hub = constants.ENDPOINT
    if constants.HF_HUB_OFFLINE:
        return "HF_HUB_OFFLINE is set."
    for each in chain:
        status = getattr(getattr(each, "response", None), "status_code", None)
        if status == 429:
            return f"{hub} answered 429, too many requests. Wait a few minutes, or set HF_TOKEN."
        if status in (401, 403):
            return (
                f"{hub} answered {status}, so it has no such model or does not let you read it. "
                "Check the name, or the folder's path. A private model needs HF_TOKEN."
            )
        if status:
            return f"{hub} answered {status}. Try again later."
        if isinstance(each, ssl.SSLCertVerificationError):
            return (
                f"the certificate of {hub} is not trusted ({each}). Behind a proxy that inspects "
                "traffic, set SSL_CERT_FILE to its certificate."
            )
        if isinstance(each, OSError) and (each.filename or each.errno == errno.ENOSPC):
            return (
                f"the cache {constants.HF_HUB_CACHE} cannot be written ({each.strerror}). "
                "Set HF_HOME to another folder."
            )
    if not any(type(each).__module__.startswith("http") for each in chain):
        return f"{str(error).rstrip('.')}."
    if any("Timeout" in type(each).__name__ for each in chain):
        return f"{hub} timed out. Raise HF_HUB_ETAG_TIMEOUT and HF_HUB_DOWNLOAD_TIMEOUT."
    return f"{hub} cannot be reached ({str(chain[-1]).rstrip('.')})."


def titled(name: str, revision: str | None) -> str:
    return f"{name} (revision {revision})" if revision else name


def remedy(name: str, revision: str | None) -> str:
    """The hub's own `hf` may not be on the path, and would fetch every format of the weights."""
    command = [sys.executable, "-m", "isthmus._models.encoders", name, *filter(None, [revision])]
    line = subprocess.list2cmdline(command) if os.name == "nt" else shlex.join(command)
    return (
        f"{_MIRROR} Or copy the model from another machine, and set ISTHMUS_ENCODER to its folder. "
        f"To download it, run: {line}"
    )
