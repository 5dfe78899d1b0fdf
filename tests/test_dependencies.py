"""pyproject.toml declares the libraries that the source imports, and no others."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
SOURCES = [path.read_text("utf-8") for path in (ROOT / "src").rglob("*.py")]
EXTRAS = [x for name, x in PROJECT["optional-dependencies"].items() if name not in ("test", "lint")]


def canonical(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


DECLARED = {canonical(x) for group in (PROJECT["dependencies"], *EXTRAS) for x in group}
PROVIDERS = {module: set(map(canonical, x)) for module, x in packages_distributions().items()}


def imported():
    for node in (node for source in SOURCES for node in ast.walk(ast.parse(source))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


IMPORTED = set(imported()) - sys.stdlib_module_names - {"isthmus"}


def test_every_library_that_is_imported_is_declared():
    assert {x for x in IMPORTED if not DECLARED & PROVIDERS.get(x, {canonical(x)})} == set()


def test_every_library_that_is_declared_is_used():
    """An extra, or a package of data, is named in a string: `require("a", extra="b")`."""
    named = {name for source in SOURCES for name in re.findall(r'[(=]\s*"([\w-]+)[".]', source)}
    used = {y for x in IMPORTED | named for y in PROVIDERS.get(x, {canonical(x)})}
    assert DECLARED - used - {"isthmus"} == set()
