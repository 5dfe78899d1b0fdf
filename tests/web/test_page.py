"""The page, in Chromium."""

import csv
import json
import re

from playwright.sync_api import expect

from isthmus import Document, Workspace
from isthmus._web.app import labelling_app
from isthmus._web.study import Study
from isthmus._workspace.opened import OpenWorkspace

from .browsing import (
    agree,
    bring,
    card,
    choose_file,
    click,
    current,
    downloaded,
    export,
    give,
    labels,
    open_topic,
    press,
    read_sheet,
    settle,
    tab,
)

SCRIPT = '<script>window.ran = 1</script><img src=x onerror="window.ran = 1">'
TEXTS = {"sport": "球队在比赛中进球，赢得冠军", "money": "银行提高贷款利率，股票市场下跌"}
BOOK = """label,description,parent
sport,"Football teams, matches, goals and champions",leisure
money,"Banks, loans, interest rates and the stock market",
"""


def write_sheet(path, rows=40):
    """Outlet A writes on sport, and B on money. Every date could be read in two ways."""
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["outlet", "date", "title", "story"])
        for n in range(rows):
            outlet, text = ("A", TEXTS["sport"]) if n % 4 else ("B", TEXTS["money"])
            writer.writerow([outlet, f"0{n % 2 + 1}/03/2024", "News", f"{text}。第{n}条"])
    return path


def test_from_the_example_to_an_export(page, url):
    page.goto(url)
    click(page, "Load the example")
    for language, word in (("English", "flood"), ("Chinese", "洪水")):
        expect(page.get_by_role("region", name=language).locator("mark").first).to_have_text(word)
    click(page, "Save as topic")
    page.get_by_role("dialog").get_by_role("textbox", name="Aspects").fill("rescue, losses")
    click(page, "Save topic")
    give(page, "Rescue crews", "rescue")
    give(page, "Insurers", "losses")
    settle(page)

    suggested = card(page, "消防队员连夜")
    expect(suggested.locator(".verdict")).to_have_text(re.compile(r"suggestedrescue\d+%"))
    expect(page.locator("button.nearest", has_text="Rescue crews").first).to_be_attached()
    expect(page.locator(".chart tbody", has_text="rescue")).to_contain_text("%")
    suggested.locator(".verdict").click()
    settle(page)
    page.reload()
    expect(page.locator(".card[data-by=person]")).to_have_count(3)
    rows = export(page)
    own = {row["document"] + row["aspect"] for row in rows if row["by"] == "person"}
    assert own == {"en-01rescue", "en-01losses", "zh-01rescue"}
    assert sum(row["by"] == "model" for row in rows) == len(rows) - 3 > 30


def test_from_a_sheet_and_a_codebook_to_checked_shares_and_a_report(page, url, tmp_path):
    page.goto(url)
    click(page, "Add documents")
    choose_file(page, write_sheet(tmp_path / "sheet.csv"))
    page.get_by_label("Text in story").check()
    expect(page.locator("blockquote")).to_contain_text(TEXTS["money"])
    page.get_by_label("Text in title").uncheck()
    expect(page.locator("blockquote")).not_to_contain_text("News")
    page.get_by_label("Keep each document whole").check()
    click(page, "Continue")
    agree(page, "Add", "40 documents")
    click(page, "Sort all documents")
    page.get_by_label("Name").fill("news")
    click(page, "Save topic")
    (tmp_path / "book.csv").write_text(BOOK)
    bring(page, "Bring a codebook", tmp_path / "book.csv", "2 aspects")
    click(page, "Describe money")
    page.get_by_role("combobox", name="Parent").fill("economy")
    click(page, "Save")
    expect(page.locator(".book tr", has_text="money")).to_contain_text("economy")

    tab(page, "Check")
    page.get_by_role("spinbutton").fill("8")
    click(page, "Draw a sample")
    for done in range(8):
        expect(page.locator(".queue")).to_contain_text(f"{done} of 8 checked")
        expect(page.locator(".queue button.verdict")).to_have_count(0)
        is_sport = page.locator(".queue .text", has_text="球队").count()
        press(page, "0" if done < 2 else "1" if is_sport else "2")
    expect(page.locator(".headline")).to_have_text("75%of the suggestions were right")

    tab(page, "Shares")
    page.get_by_label("Group by").select_option(label="date, by month")
    expect(page.locator(".page .problem")).to_contain_text("Choose the order above")
    page.get_by_label("03/04 means").select_option(label="March 4")
    expect(page.get_by_role("row", name="2024-02 sport")).to_contain_text("20")
    expect(page.locator("figure img")).to_be_visible()
    assert downloaded(page, "Download PDF").read_bytes().startswith(b"%PDF")
    table = read_sheet(downloaded(page, "Download CSV"))
    assert {row["label"] for row in table} >= {"sport", "money", "leisure", "economy"}
    assert all(float(row["low"]) <= float(row["share"]) <= float(row["high"]) for row in table)

    rows = export(page)
    given = read_sheet(tmp_path / "sheet.csv")
    assert [{name: row[name] for name in given[0]} for row in rows] == given
    answers = {(x["outlet"], x["aspect"], x["parent"]) for x in rows if x["by"] == "model"}
    assert answers == {("A", "sport", "leisure"), ("B", "money", "economy")}
    click(page, "Export")
    page.get_by_label("The report").check()
    assert "75" in downloaded(page, "Download").read_text("utf-8").rpartition("<h2")[2]


def test_examples_with_several_labels_make_a_topic_of_tags(page, url, path, tmp_path):
    workspace = Workspace(path)
    workspace.add([f"{text}。第{n}条" for n in range(3) for text in TEXTS.values()])
    workspace.set_topic("flood")
    examples = [
        ("The team won the match.", ["sport"]),
        ("The bank lent to a team.", ["sport", "money"]),
    ]
    lines = [json.dumps({"text": text, "labels": tags}) for text, tags in examples]
    (tmp_path / "known.jsonl").write_text("\n".join(lines))
    page.goto(f"{url}/#topic=flood&show=codebook")
    bring(page, "Bring examples", tmp_path / "known.jsonl", "2 examples", "tags")
    expect(page.get_by_role("radio", name="Tags")).to_be_checked()
    settle(page)
    tab(page, "Label next")
    first = current(page)
    press(page, "1", "2", "Enter")
    settle(page)
    assert current(page) != first
    assert {x.id: x.labels for x in workspace.passages("flood") if x.by} == {
        first: ("sport", "money")
    }


def test_a_topic_is_renamed_and_a_full_one_takes_in_the_rest(page, workspace, url):
    workspace.set_topic("flood", top=5)
    open_topic(page, url)
    expect(page.locator(".full")).to_contain_text("best 5 passages in English and Chinese")
    click(page, "Take them all")
    expect(page.locator(".full")).to_be_empty()
    click(page, "Edit topic")
    page.get_by_label("Name").fill("洪水")
    click(page, "Save")
    expect(page.locator("h1")).to_have_text("洪水")
    assert len(labels(workspace, "洪水")) == 4
    click(page, "Export")
    page.go_back()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_long_document_can_be_read_to_its_end(page, url, path):
    Workspace(path).add(
        ["The flood came. " + "Then it rained. " * 3_000 + "Fin."], segmenter="none"
    )
    page.goto(f"{url}/#query=flood")
    page.locator(".card .source").click()
    for left in ("28,020", "8,020"):
        click(page, f"Show more ({left} characters)")
    expect(page.locator(".passage")).to_contain_text("rained. Fin.")


def test_the_keyboard_alone_searches_labels_accepts_and_undoes(page, workspace, url):
    page.goto(url)
    expect(page.get_by_role("search")).to_be_visible()
    press(page, "/", *"cars", "Enter")
    expect(card(page, "Sales of electric")).to_be_visible()
    press(page, "s", "Tab", *"sales", "Enter")
    expect(page.locator(".choice").first).to_be_visible()
    press(page, "+", *"power", "Enter", "Escape")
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
    expect(page.locator("#status")).not_to_have_text("Saving…")
    assert labels(workspace, "cars") == {first: "sales", third: aspect}


def test_label_next_moves_on_and_undo_goes_back(page, workspace, url):
    open_topic(page, url)
    before, seen = labels(workspace), []
    press(page, "n")
    for key in "3s0":
        seen.append(current(page))
        press(page, key)
        settle(page)
    first, _, third = seen
    assert len(set(seen)) == 3
    assert labels(workspace) == {**before, first: "health", third: "none of these"}
    press(page, "u")
    settle(page)
    assert current(page) == third
    assert labels(workspace) == {**before, first: "health"}


def test_aspects_are_renamed_merged_and_deleted(page, workspace, url):
    open_topic(page, url)
    click(page, "Edit rescue")
    page.get_by_label("Name").fill("losses")
    click(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("already an aspect")
    page.get_by_label("Name").fill("救援")
    click(page, "Save")
    click(page, "Edit losses")
    click(page, "Merge…")
    page.get_by_label("Into").select_option(label="health")
    click(page, "Continue")
    agree(page, "Merge")
    expect(page.locator(".aspects .name")).to_have_text(["救援", "health", "none of these"])
    assert sorted(labels(workspace).values()) == ["health", "health", "救援", "救援"]
    click(page, "Edit 救援")
    click(page, "Delete…")
    agree(page, "Delete", "2 labels")
    expect(page.locator(".aspects .name")).to_have_text(["health", "none of these"])
    assert list(labels(workspace).values()) == ["health", "health"]


def test_a_passage_opens_in_its_document_with_glosses_for_either_reader(page, workspace, url):
    open_topic(page, url)
    card(page, "消防队员连夜").get_by_role("button", name="zh-01").click()
    document = page.get_by_role("dialog")
    expect(document.locator(".passage")).to_contain_text("洪水围困了下游的五个村庄，消防队员")
    expect(document.locator(".glossed", has_text="医生").first).to_have_attribute("title", "doctor")
    press(page, "Escape")
    page.get_by_label("I read").select_option("zh")
    expect(page.locator(".glossed", has_text="helicopter").first).to_have_attribute(
        "title", "直升机"
    )


def test_markup_in_files_and_names_stays_text(page, url, path, tmp_path):
    page.goto(url)
    with (tmp_path / "odd.csv").open("w", encoding="utf-8") as stream:
        csv.writer(stream).writerows([("id", "text"), (SCRIPT, "A drought.")])
    (tmp_path / "bad.csv").write_text("one,two\n1,2\n")
    click(page, "Add documents")
    page.get_by_label("Files").set_input_files([tmp_path / "bad.csv", tmp_path / "odd.csv"])
    click(page, "Continue")
    agree(page, "Add", "1 document", "bad.csv is left out")
    text = f"😀 The flood came. {SCRIPT}"
    Workspace(path).add([Document(text, id=SCRIPT, fields={SCRIPT: f"{SCRIPT}!"})], source=SCRIPT)
    page.get_by_role("textbox", name="Search").fill("flood")
    press(page, "Enter")
    expect(page.locator(".card mark")).to_have_text("flood")
    press(page, "s")
    page.get_by_label("Name").fill(SCRIPT)
    page.get_by_role("dialog").get_by_role("textbox", name="Aspects").fill(SCRIPT)
    press(page, "Enter")
    expect(page.locator(".choice").first).to_have_text(f"1{SCRIPT}")
    press(page, "1", "k", "o")
    expect(page.get_by_role("dialog").locator(".passage")).to_contain_text(SCRIPT)
    expect(page.locator("h1")).to_have_text(SCRIPT)
    assert page.locator("body script, img[src=x]").count() == 0
    assert page.evaluate("window.ran") is None


def test_a_long_list_is_drawn_a_page_at_a_time(page, url, path):
    workspace = Workspace(path)
    workspace.add([Document(f"Flood report {n}.", lang="en") for n in range(45)], segmenter="none")
    workspace.set_topic("flood")
    page.goto(f"{url}/#topic=flood")
    expect(page.locator(".card .text")).to_have_count(20)
    press(page, "]", "]", "k")
    expect(page.locator(".pager")).to_contain_text("21–40 of 45")
    expect(page.locator(".card[aria-current] .text")).to_have_text("Flood report 39.")
    expect(page.locator(".card[aria-current] .text")).to_be_in_viewport()


def test_the_printed_address_carries_the_token(page, workspace, path, serving):
    url = serving(labelling_app(Study(OpenWorkspace(path)), "secret"))
    page.goto(url)
    expect(page.get_by_role("alert")).to_contain_text("needs its token")
    page.goto(f"{url}/#token=secret")
    expect(page.get_by_role("link", name="flood")).to_be_visible()
    assert "secret" not in page.url
