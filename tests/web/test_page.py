"""The page, in Chromium."""

import csv
import re
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

from isthmus import Document, Workspace
from isthmus._web.app import labelling_app

SCRIPT = '<script>window.ran = 1</script><img src=x onerror="window.ran = 1">'


@contextmanager
def app_process(path, port=0):
    """The real command, killed without warning when the block ends."""
    command = [sys.executable, "-m", "isthmus", "aspects", "serve", path, "--port", str(port)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+:(\d+)", process.stderr.readline())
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


def open_topic(page, url):
    page.goto(f"{url}/#topic=flood")
    settle(page)


def test_from_an_empty_workspace_to_an_export_through_a_reload_and_a_restart(page, tmp_path):
    path, own = tmp_path / "new.isthmus", page.locator(".card[data-by=person]")
    with app_process(path) as found:
        page.goto(found[0])
        click(page, "Load the example")
        expect(page.get_by_role("region", name="English").locator("mark").first).to_have_text(
            "flood"
        )
        expect(page.get_by_role("region", name="Chinese").locator("mark").first).to_have_text(
            "洪水"
        )
        click(page, "Save as topic")
        page.get_by_role("dialog").get_by_label("Aspects").fill("rescue, losses")
        click(page, "Save topic")
        card(page, "Rescue crews").get_by_role("button", name="rescue", exact=True).click()
        card(page, "Insurers").get_by_role("button", name="losses", exact=True).click()
        settle(page)

        suggested = card(page, "消防队员连夜")
        expect(suggested.locator(".verdict")).to_have_text(re.compile(r"suggestedrescue\d+%"))
        expect(suggested.locator(".verdict")).to_have_css("border-style", "dashed")
        expect(suggested.locator(".nearest")).to_contain_text("Rescue crews")
        expect(page.locator(".chart tbody", has_text="rescue")).to_contain_text("%")
        suggested.locator(".verdict").click()
        settle(page)
        page.reload()
        expect(own).to_have_count(3)
        settle(page)

    card(page, "museum").get_by_role("button", name="none of these").click()
    expect(page.get_by_role("alert")).to_contain_text("was not saved")
    expect(own).to_have_count(3)

    with app_process(path, found[1]):
        click(page, "Retry")
        settle(page)
        page.reload()
        expect(own).to_have_count(4)
        click(page, "Export")
        page.get_by_label("Format").select_option("csv")
        with page.expect_download() as download:
            click(page, "Download")
        with download.value.path().open(encoding="utf-8-sig") as stream:
            rows = list(csv.DictReader(stream))
    assert {row["document"] + row["aspect"] for row in rows if row["by"] == "person"} == {
        *("en-01rescue", "en-01losses", "zh-01rescue", "en-07none of these")
    }
    assert sum(row["by"] == "model" for row in rows) == len(rows) - 4 > 30


def test_the_keyboard_alone_searches_labels_accepts_and_undoes(page, workspace, serving):
    page.goto(serving(labelling_app(workspace)))
    expect(page.get_by_role("search")).to_be_visible()
    press(page, "/", *"cars", "Enter")
    expect(card(page, "Sales of electric")).to_be_visible()
    press(page, "s", "Tab", *"sales", "Enter")
    expect(page.locator(".choice").first).to_be_visible()
    press(page, "+", *"power", "Enter")
    expect(page.locator(".aspects li")).to_have_count(3)
    first = current(page)
    press(page, "1")
    second = current(page)
    press(page, "0", "u", "2")
    settle(page)
    assert labels(workspace, "cars") == {first: "sales", second: "power"}

    press(page, "l")
    third, aspect = current(page), page.locator("[aria-current] .verdict b").inner_text()
    press(page, "a", "h", "k", "x")
    expect(page.locator("#status")).not_to_have_text("Updating suggestions…")
    assert labels(workspace, "cars") == {first: "sales", third: aspect}


def test_label_next_takes_the_languages_in_turn_and_undo_goes_back(page, workspace, serving):
    open_topic(page, serving(labelling_app(workspace)))
    before, seen = labels(workspace), []
    press(page, "n")
    for key in "3s0":
        seen.append((current(page), page.locator(".queue .text").get_attribute("lang")))
        press(page, key)
        settle(page)
    (first, _), _, (third, _) = seen
    assert [lang for _, lang in seen] == ["en", "zh", "en"]
    assert labels(workspace) == {**before, first: "health", third: "none of these"}
    press(page, "u")
    settle(page)
    assert current(page) == third
    assert labels(workspace) == {**before, first: "health"}


def test_aspects_are_renamed_merged_and_deleted(page, workspace, serving):
    open_topic(page, serving(labelling_app(workspace)))
    click(page, "Edit rescue")
    page.get_by_label("Name").fill("losses")
    click(page, "Rename")
    expect(page.get_by_role("alert")).to_contain_text("already an aspect")
    page.get_by_label("Name").fill("救援")
    click(page, "Rename")
    click(page, "Edit losses")
    click(page, "Merge…")
    page.get_by_label("Into").select_option("health")
    click(page, "Merge")
    expect(page.locator(".aspects .name")).to_have_text(["救援", "health", "none of these"])
    assert sorted(labels(workspace).values()) == ["health", "health", "救援", "救援"]
    click(page, "Edit 救援")
    click(page, "Delete…")
    expect(page.get_by_role("dialog")).to_contain_text("2 labels")
    click(page, "Delete")
    expect(page.locator(".aspects .name")).to_have_text(["health", "none of these"])
    assert list(labels(workspace).values()) == ["health", "health"]


def test_a_passage_opens_in_its_document_with_glosses_for_either_reader(page, workspace, serving):
    open_topic(page, serving(labelling_app(workspace)))
    card(page, "消防队员连夜").get_by_role("button", name="zh-01").click()
    document = page.get_by_role("dialog")
    expect(document.locator(".passage")).to_contain_text("洪水围困了下游的五个村庄，消防队员")
    expect(document.locator(".glossed", has_text="医生").first).to_have_attribute("title", "doctor")
    press(page, "Escape")
    page.get_by_label("I read").select_option("zh")
    expect(page.locator(".glossed", has_text="helicopter").first).to_have_attribute(
        "title", "直升机"
    )


def test_markup_in_files_and_names_stays_text(page, serving, tmp_path):
    page.goto(serving(labelling_app(Workspace(tmp_path / "new"))))
    with (tmp_path / "odd.csv").open("w", encoding="utf-8") as stream:
        csv.writer(stream).writerows([("id", "text"), (SCRIPT, f"😀 The flood came. {SCRIPT}")])
    (tmp_path / "bad.csv").write_text("one,two\n1,2\n")
    click(page, "Add documents")
    page.get_by_label("Files").set_input_files([tmp_path / "bad.csv", tmp_path / "odd.csv"])
    click(page, "Add")
    expect(page.get_by_role("dialog", name="Added 1 new")).to_contain_text("bad.csv was not added")
    click(page, "Done")
    page.get_by_label("Search").fill("flood")
    press(page, "Enter")
    expect(page.locator(".card mark")).to_have_text("flood")
    press(page, "s")
    page.get_by_label("Name").fill(SCRIPT)
    page.get_by_role("dialog").get_by_label("Aspects").fill(SCRIPT)
    press(page, "Enter")
    expect(page.locator(".choice").first).to_have_text(f"1{SCRIPT}")
    press(page, "1", "o")
    expect(page.get_by_role("dialog").locator(".passage")).to_contain_text(SCRIPT)
    expect(page.locator("h1")).to_have_text(SCRIPT)
    assert page.locator("body script, img[src=x]").count() == 0
    assert page.evaluate("window.ran") is None


def test_a_long_list_is_drawn_a_page_at_a_time(page, serving, tmp_path):
    workspace = Workspace(tmp_path / "long")
    workspace.add([Document(f"Flood report {n}.", lang="en") for n in range(45)], segmenter="none")
    workspace.set_topic("flood")
    page.goto(f"{serving(labelling_app(workspace))}/#topic=flood")
    expect(page.locator(".card .text")).to_have_count(20)
    press(page, "]", "]", "k")
    expect(page.locator(".pager")).to_contain_text("21–40 of 45")
    expect(page.locator(".card[aria-current] .text")).to_have_text("Flood report 39.")
    expect(page.locator(".card[aria-current] .text")).to_be_in_viewport()


def test_the_printed_address_carries_the_token(page, workspace, serving):
    url = serving(labelling_app(workspace, "secret"))
    page.goto(url)
    expect(page.get_by_role("alert")).to_contain_text("needs its token")
    page.goto(f"{url}/#token=secret")
    expect(page.get_by_role("link", name="flood")).to_be_visible()
    assert "secret" not in page.url
