"""The manual's commands and code run, its links lead somewhere, and its reference is current."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted([*ROOT.glob("C*.md"), *ROOT.glob("docs/*.md")])]
TUTORIALS = ("study", "classify", "python", "aspects")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S)


@pytest.mark.skipif(not shutil.which("bash"), reason="the manual's commands are for a POSIX shell")
@pytest.mark.parametrize("page", ["README.md", *(f"docs/{name}.md" for name in TUTORIALS)])
def test_the_commands_and_code_run(page, tmp_path, examples):
    shutil.copytree(examples, tmp_path / "examples")
    # This environment stands in for the one that the README sets up.
    steps = re.split(r"\n| && ", "".join(blocks(page, "sh")).replace("\\\n", ""))
    commands = [step.strip().removeprefix(".venv/bin/") for step in steps]
    script = "\n".join(x for x in commands if x.startswith("isthmus") and " serve " not in x)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    code = "\n".join(blocks(page, "python"))
    for command in [["bash", "-ec", script]] * bool(script) + [[sys.executable, "-c", code]] * bool(
        code
    ):
        done = subprocess.run(
            command, cwd=tmp_path, env={**os.environ, "PATH": path}, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        assert done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / (file or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", x).replace(" ", "-") for x in headings]


def test_the_examples_are_files_that_any_checkout_has(examples):
    assert not [path for path in examples.iterdir() if path.is_symlink()]
    built_in = ROOT / "src" / "isthmus" / "_web" / "example.jsonl"
    assert (examples / "aspects.jsonl").read_bytes() == built_in.read_bytes()


def reference(context, told):
    """Its --help, in which options that were `told` already are only named."""
    options = [x for x in context.command.get_params(context) if x.param_type_name == "option"]
    records = {x.opts[-1]: record for x in options if (record := x.get_help_record(context))}
    repeated = [name for name, record in records.items() if record in told and name != "--help"]
    new = [record for record in records.values() if record not in told]
    told.update(new)
    page = context.make_formatter()
    context.command.format_usage(context, page)
    context.command.format_help_text(context, page)
    if new:
        with page.section("Options"):
            page.write_dl(new)
    if repeated:
        with page.section("As above"):
            page.write_text(" ".join(repeated))
    return f"## {context.command_path}\n\n```text\n{page.getvalue()}```\n"


def test_the_command_reference_is_what_help_says(commands, snapshot):
    told = set()
    sections = [reference(each, told) for each in commands]
    head = "# Command reference\n\nGenerated from `--help` by `pytest --update-snapshots`.\n"
    snapshot(ROOT / "docs" / "commands.md", "\n".join([head, *sections]))
