"""Where things that can be rebuilt are kept."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """The folder may not exist yet, and may be read-only: a cache is never required."""
    return Path(os.environ.get("ISTHMUS_CACHE") or platformdirs.user_cache_dir("isthmus"))
