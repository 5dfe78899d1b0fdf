"""What the tests of the page do in it."""

import csv
import re
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect


@contextmanager
def app_process(path, port=0):
    """The real command, killed without warning when the block ends."""
    command = [sys.executable, "-m", "isthmus", "aspects", "serve", path, "--port", str(port)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, re.search(r"http://\S+:(\d+)\S+", process.stderr.readline())
        finally:
            process.kill()


def card(page, words):
    return page.locator(".card", has=page.locator(".text", has_text=words))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def settle(page):
    expect(page.locator("#status")).to_have_text("Suggestions are up to date")


def labels(workspace, topic="flood"):
    return {each.id: each.aspect for each in workspace.passages(topic) if each.by}


def current(page):
    return page.locator(".card[aria-current]").get_attribute("id").removeprefix("passage-")


def tab(page, name):
    page.locator(".tabs").get_by_role("link", name=name).click()
    expect(page.locator(".tabs [aria-current]")).to_contain_text(name)


def give(page, words, aspect):
    card(page, words).get_by_role("button", name=aspect, exact=True).click()


def downloaded(page, name):
    with page.expect_download() as download:
        click(page, name)
    return download.value.path()


def open_topic(page, url):
    page.goto(f"{url}&topic=flood" if "#" in url else f"{url}/#topic=flood")
    settle(page)


def dialog(page):
    """The one on top."""
    return page.locator("dialog[open]:not(.working)").last


def choose_file(page, *paths):
    dialog(page).locator("[type=file]").set_input_files(paths)


def agree(page, action, *told):
    """Make the proposed change, whose account has to hold each of `told`."""
    for words in told:
        expect(page.locator(".account")).to_contain_text(words)
    page.locator("dialog:has(.account)").get_by_role("button", name=action, exact=True).click()
    expect(page.locator("dialog")).to_have_count(0)


def bring(page, button, path, *told, action="Add"):
    click(page, button)
    choose_file(page, path)
    click(page, "Continue")
    agree(page, action, *told)


def read_sheet(path):
    with path.open(encoding="utf-8-sig") as stream:
        return list(csv.DictReader(stream))


def export(page):
    click(page, "Export")
    page.get_by_label("Format").select_option("csv")
    return read_sheet(downloaded(page, "Download"))
