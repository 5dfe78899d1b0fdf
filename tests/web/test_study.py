"""A study on screen: the checked sample, coders, variables, themes and a language model."""

import csv
import re
import sys
import threading
from collections import Counter

import openpyxl
import pytest
from playwright.sync_api import expect

from isthmus import Document, Workspace
from isthmus._core import progress
from isthmus._jobs.topics.live import LiveTopic
from isthmus._models.chat import language_model
from isthmus._web.app import labelling_app
from isthmus._web.study import Study
from isthmus._workspace.opened import OpenWorkspace

from .browsing import (
    agree,
    bring,
    click,
    current,
    dialog,
    downloaded,
    export,
    open_topic,
    press,
    settle,
    tab,
)

TEXTS = {"sport": "球队在比赛中进球，赢得冠军", "money": "银行提高贷款利率，股票市场下跌"}
BOOK = {"sport": "Football teams, matches and goals", "money": "Banks, loans and the stock market"}


def stories(numbers):
    """One in three is on money."""
    return [
        Document(f"{TEXTS['sport' if n % 3 else 'money']}。第{n}条", fields={"outlet": "AB"[n % 2]})
        for n in numbers
    ]


@pytest.fixture
def news(path):
    workspace = Workspace(path)
    workspace.add(stories(range(60)), segmenter="none")
    workspace.set_topic("flood", codebook=BOOK)
    return workspace


def code(page, count, wrong=0):
    """Label the queue's next passages by their text, the first few of them wrongly."""
    for done in range(count):
        id = current(page)
        is_sport = bool(page.locator(".queue .text", has_text="球队").count())
        press(page, "1" if is_sport != (done < wrong) else "2")
        expect(page.locator(f'.queue [id="passage-{id}"]')).to_have_count(0)


def draw(page, size):
    tab(page, "Check")
    page.get_by_role("spinbutton").fill(str(size))
    click(page, "Draw a sample")
    expect(page.locator(".queue")).to_contain_text(f"0 of {size} checked")


def code_as(page, name, blind):
    page.locator(".coder").click()
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Code blind").set_checked(blind)
    click(page, "Save")
    expect(page.locator(".coder")).to_contain_text(name)


def test_the_sample_stays_true_as_the_study_changes(page, news, url):
    open_topic(page, url)
    draw(page, 6)
    press(page, "c")
    code(page, 5, wrong=1)
    expect(page.locator(".headline b")).to_have_text("80%")
    expect(page.locator(".panel")).to_contain_text("could not tell for 1")

    news.add(stories(range(60, 80)), segmenter="none")
    tab(page, "Shares")
    click(page, "Check 2 of them")
    code(page, 2)
    expect(page.locator(".panel")).to_contain_text("sample of 7 passages")

    tab(page, "Shares")
    sheet = Counter(row["aspect"] for row in export(page))
    for name in TEXTS:
        cells = page.locator("#main").get_by_role("row", name=name).locator("td")
        expect(cells).to_contain_text([name, str(sheet[name]), "80"])

    press(page, "+", *"arts", "Enter", "Escape")
    expect(page.locator(".page")).to_contain_text("was not asked about")
    expect(page.locator("#main").get_by_role("row", name="arts")).not_to_contain_text("–")
    page.get_by_role("link", name="Check 7 again").click()
    code(page, 7)
    expect(page.locator(".headline b")).to_have_text("100%")


def test_a_reader_fills_in_the_blind_sheet_and_a_regression_follows(page, news, url, tmp_path):
    open_topic(page, url)
    draw(page, 40)
    with downloaded(page, "Download the blind sheet").open("rb") as stream:
        header, *cells = openpyxl.load_workbook(stream).active.values
    rows = [dict(zip(header, row, strict=True)) for row in cells]
    assert (len(rows), {row["label"] for row in rows} <= {None, ""}) == (40, True)
    with (tmp_path / "read.csv").open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, header)
        writer.writeheader()
        writer.writerows(x | {"label": "sport" if "球队" in x["text"] else "money"} for x in rows)
    bring(page, "Bring it back", tmp_path / "read.csv", "40 labels")
    expect(page.locator(".headline b")).to_have_text("100%")

    tab(page, "Regression")
    page.get_by_role("checkbox", name="outlet").check()
    click(page, "Fit")
    # Two in three are on sport at either outlet: the log of 2, and no slope.
    expect(page.get_by_role("row", name="Intercept")).to_contain_text("0.69")
    expect(page.get_by_role("row", name="outlet")).to_contain_text("0.00")
    expect(page.locator("#main code")).to_have_text("sport ~ outlet")
    expect(page.locator("figure img")).to_be_visible()


def test_two_coders_code_blind_see_alpha_and_settle(page, news, url):
    open_topic(page, url)
    code_as(page, "first", blind=False)
    for name, place in (("sport", "球队"), ("money", "银行")):
        for at in range(2):
            cards = page.locator(".card", has_text=place)
            cards.nth(at).get_by_role("button", name=name, exact=True).click()
    code_as(page, "second", blind=True)
    expect(page.locator(".card .text").first).to_be_visible()
    expect(page.locator(".verdict, .chart, button.nearest")).to_have_count(0)
    tab(page, "Label next")
    code(page, 4, wrong=1)
    tab(page, "Coders")
    expect(page.locator("#main")).to_contain_text("hidden while you code blind")
    code_as(page, "second", blind=False)
    # Of 8 values 5 are one and 3 the other, and one pair differs: 1 - 7 * 2 / (2 * 5 * 3).
    expect(page.locator(".headline b")).to_have_text("0.53")
    click(page, "Settle 1 disagreement")
    expect(page.locator(".coded li")).to_contain_text(["first", "second"])
    code(page, 1)
    page.get_by_role("link", name="Back to the agreement").click()
    expect(page.locator(".headline b")).to_have_text("0.53")
    assert Counter(x["aspect"] for x in export(page) if x["by"] == "person") == dict.fromkeys(
        TEXTS, 2
    )


def test_themes_become_aspects_and_one_variable_is_counted_by_another(page, news, url):
    open_topic(page, url)
    tab(page, "Codebook")
    click(page, "Add a variable")
    dialog(page).get_by_label("Name", exact=True).fill("theme")
    click(page, "Add")
    expect(page.locator(".ways")).to_be_visible()
    click(page, "Find themes")
    page.get_by_label("How many").fill("2")
    click(page, "Find")
    agree(page, "Add", "2 aspects")
    page.locator(".variables").get_by_role("link", name="aspect").click()
    tab(page, "Shares")
    page.get_by_label("Group by").select_option("theme")
    for label, size in (("sport", 40), ("money", 20)):
        row = page.locator("tbody tr", has_text=re.compile(f"{label}{size}{size}100%"))
        expect(row).to_be_visible()
    assert len({(row["aspect"], row["theme"]) for row in export(page)}) == 2


def test_a_language_model_is_sent_nothing_until_the_user_agrees(
    page, news, path, serving, chat_server, caplog
):
    caplog.set_level("INFO", "isthmus")  # as the command does
    open_topic(
        page,
        serving(labelling_app(Study(OpenWorkspace(path), language_model("m", chat_server.url)))),
    )
    tab(page, "Codebook")
    click(page, "Let it code…")
    page.get_by_label("Passages to send").fill("3")
    press(page, "Enter")
    expect(page.locator(".facts")).to_contain_text(f"{chat_server.url}, on this machine")
    expect(page.locator("#main tbody tr")).to_have_count(3)
    shown, instructions = page.locator("tbody span").all_inner_texts(), page.inner_text("pre")
    assert not chat_server.requests
    click(page, "Send 3 passages")
    for told in ("Added 3 labels", "The teacher gave 3 answers"):
        expect(page.get_by_role("dialog", name="m has answered")).to_contain_text(told)
    press(page, "Escape")
    sent = {(x.instructions.strip(), x.text) for x in chat_server.requests}
    assert sent == {(instructions.strip(), text) for text in shown}

    tab(page, "Codebook")
    expect(page.locator(".book")).to_contain_text("The teacher gave 3 answers")
    tab(page, "All")
    click(page, "Translations")
    expect(dialog(page)).to_contain_text(chat_server.url)
    assert len(chat_server.requests) == 3
    chat_server.answer = lambda text, fields: dict.fromkeys(fields, "A <b>translation</b>")
    click(page, "Send and show")
    expect(page.locator(".translation").first).to_have_text("A <b>translation</b>")


def test_a_translator_translates_the_cards_in_other_languages(page, workspace, path, serving):
    command = (
        f"'{sys.executable}' -c 'import sys; [print(\"Put into English\") for x in sys.stdin]'"
    )
    open_topic(page, serving(labelling_app(Study(OpenWorkspace(path), translator=command))))
    chinese, english = (page.get_by_role("region", name=x) for x in ("Chinese", "English"))
    expect(chinese.locator(".translation").first).to_contain_text("Put into English")
    expect(english.locator(".translation")).to_have_count(0)


def test_figures_wait_for_the_final_model(page, news, url, build_encoder, monkeypatch):
    monkeypatch.setenv("ISTHMUS_ENCODER", str(build_encoder(["goals 进球", "banks 银行"])))
    finished, read = threading.Event(), LiveTopic._read

    def slowly(live, found, method):
        if method == "auto":
            with progress.step("Reading", 60), progress.step("Downloading (MB)", 400) as advance:
                advance(100)
                finished.wait()
        return read(live, found, method)

    monkeypatch.setattr(LiveTopic, "_read", slowly)
    try:
        page.goto(f"{url}/#topic=flood&show=shares")
        expect(page.locator("#status")).to_contain_text("Provisional suggestions. Downloading")
        expect(page.locator("#main .empty")).to_contain_text("(MB): 100 of 400")
        click(page, "Export")
        with page.expect_download():
            click(page, "Download")
            expect(page.get_by_role("dialog", name="Waiting for the final model")).to_be_visible()
            finished.set()
    finally:
        finished.set()
    settle(page)
    expect(page.locator("#main").get_by_role("row", name="sport")).to_be_visible()


def test_a_sample_of_single_labels_is_asked_again_as_tags(page, news, url):
    open_topic(page, url)
    draw(page, 9)
    code(page, 3)
    click(page, "Stop here")
    expect(page.locator(".panel")).to_contain_text("sample of 3 passages")
    tab(page, "Codebook")
    page.get_by_role("radio", name="Tags").click()
    expect(page.get_by_role("radio", name="Tags")).to_be_checked()
    tab(page, "Check")
    for done in range(3):
        expect(page.locator(".queue")).to_contain_text(f"{done} of 3 checked")
        expect(page.locator(".queue .note")).to_contain_text("Confirm its label")
        press(page, "Enter")
    expect(page.locator(".headline")).to_contain_text("100%macro-F1")
