"""The Hugging Face cache, and the download into it: the only network call that Isthmus makes."""

import errno
import logging
import os
import shlex
import ssl
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import constants

from isthmus._core.errors import Error, log

_RETRY_AFTER = 300  # seconds for which a hub out of reach is not waited for again
_LARGE = 20 << 20  # bytes from which a download is announced
_MIRROR = "Where the hub is blocked, as in mainland China, set HF_ENDPOINT to a mirror of it."

_unreachable: dict[str, tuple[float, str]] = {}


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


def fetch(name: str, revision: str | None, file: str) -> Path | None:
    """Download one file, or give None if the model has no such file."""
    import huggingface_hub as hub
    from huggingface_hub.errors import HfHubHTTPError

    with explained(name, revision):
        try:
            # Asked first, since the download itself retries for minutes and then hides the cause.
            url = hub.hf_hub_url(name, file, revision=revision)
            size = hub.get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT).size or 0
            if size > _LARGE:
                log.info(f"Downloading {name}, once ({size / 1e6:,.0f} MB).")
            return Path(hub.hf_hub_download(name, file, revision=revision))
        except HfHubHTTPError as error:
            if error.response.status_code != 404:  # a mirror does not say which part is missing
                raise
            return None


@contextmanager
def explained(name: str, revision: str | None) -> Iterator[None]:
    """Turn a failure of the hub's client into `Unavailable`, with its cause."""
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    problem = f"Cannot download {titled(name, revision)}"
    until, cause = _unreachable.get(constants.ENDPOINT, (0.0, ""))
    if time.monotonic() < until:
        raise Unavailable(f"{problem}: {cause}")
    try:
        yield
    except Exception as error:  # the HTTP client's errors differ between the hub's releases
        raise Unavailable(f"{problem}: {_cause(error)}") from error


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
        cause = f"{hub} timed out. Raise HF_HUB_ETAG_TIMEOUT and HF_HUB_DOWNLOAD_TIMEOUT."
    else:
        cause = f"{hub} cannot be reached ({str(chain[-1]).rstrip('.')})."
    _unreachable[hub] = (time.monotonic() + _RETRY_AFTER, cause)
    return cause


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
