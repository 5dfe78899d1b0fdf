"""The page never shows a label as saved that is not, nor overwrites one that it has not seen."""

import signal

import pytest
from playwright.sync_api import expect

from .browsing import (
    agree,
    app_process,
    card,
    click,
    current,
    give,
    labels,
    open_topic,
    press,
    settle,
    tab,
)

X, Y, Z = "Forecasters blame", "Rescue crews worked", "museum"


def stored(workspace, words):
    return next(each.aspect for each in workspace.passages("flood") if words in each.text)


def verdict(page, words):
    return card(page, words).locator(".verdict")


def cut_off(page):
    page.route("**/api/**", lambda route: route.abort())


def rename(page, aspect, name):
    click(page, f"Edit {aspect}")
    page.get_by_label("Name").fill(name)
    click(page, "Save")
    expect(page.locator(".aspects")).to_contain_text(name)


def merge(page, aspect, into):
    click(page, f"Edit {aspect}")
    click(page, "Merge…")
    page.get_by_label("Into").select_option(label=into)
    click(page, "Continue")
    agree(page, "Merge")
    expect(page.locator(".aspects")).not_to_contain_text(aspect)


def delete(page, aspect, _):
    click(page, f"Edit {aspect}")
    click(page, "Delete…")
    agree(page, "Delete")
    expect(page.locator(".aspects")).not_to_contain_text(aspect)


@pytest.fixture
def opened(page, workspace, url):
    open_topic(page, url)
    return page


def test_labels_are_pending_while_the_server_is_paused_and_saved_after_a_restart(
    page, workspace, path
):
    with app_process(path) as (process, address):
        open_topic(page, address[0])
        process.send_signal(signal.SIGSTOP)
        give(page, X, "health")
        give(page, X, "losses")
        expect(verdict(page, X)).to_have_text("Saving: losses")
        expect(page.get_by_role("alert")).to_contain_text("1 label not saved yet")
    expect(verdict(page, X)).to_have_text("Not saved: losses")
    expect(page.locator(".card[data-by=person]")).to_have_count(4)
    assert stored(workspace, X) is None
    with app_process(path, address[1]) as (_, address):
        page.context.new_page().goto(address[0])  # which hands its new token to the old tab
        click(page, "Retry")
        expect(verdict(page, X)).to_have_text("✓ losses")
    assert stored(workspace, X) == "losses"


def test_every_unsaved_label_is_named_until_it_is_settled(opened, workspace):
    page, before = opened, labels(workspace)
    cut_off(page)
    for words in (X, Y, Z):
        give(page, words, "health")
    tab(page, "Labelled")
    expect(page.get_by_role("alert").get_by_role("listitem")).to_have_count(3)
    press(page, "Escape")
    click(page, "Retry")
    expect(page.get_by_role("alert")).to_contain_text("3 labels not saved")
    assert labels(workspace) == before
    page.unroute("**/api/**")
    click(page, "Retry")
    settle(page)
    expect(page.get_by_role("alert")).to_have_count(0)
    assert [stored(workspace, words) for words in (X, Y, Z)] == ["health"] * 3


def test_a_discarded_label_gives_way_to_the_stored_one(opened):
    cut_off(opened)
    give(opened, Y, "health")
    click(opened, "Discard")
    expect(verdict(opened, Y)).to_have_text("✓ rescue")


@pytest.mark.parametrize("arrived", [False, True], ids=["lost on the way", "its answer lost"])
def test_a_newer_label_ends_the_error_of_an_older_one(opened, workspace, arrived):
    def lose(route):
        if arrived:
            route.fetch()
        route.abort()

    opened.route("**/api/label", lose, times=1)
    give(opened, X, "health")
    expect(opened.get_by_role("alert")).to_contain_text("not saved")
    give(opened, X, "losses")
    expect(verdict(opened, X)).to_have_text("✓ losses")
    expect(opened.get_by_role("alert")).to_have_count(0)
    assert stored(workspace, X) == "losses"


@pytest.mark.parametrize(
    ("change", "aspect"), [(rename, "救援"), (merge, "losses"), (delete, None)]
)
def test_undo_follows_its_aspect(opened, workspace, change, aspect):
    give(opened, X, "health")
    give(opened, Y, "rescue")
    settle(opened)
    assert stored(workspace, Y) is None
    change(opened, "rescue", aspect)
    expect(card(opened, Y)).to_be_visible()
    click(opened, "Undo")
    expect(verdict(opened, Y) if aspect else opened.get_by_role("alert")).to_contain_text(
        f"✓ {aspect}" if aspect else "aspect has been deleted"
    )
    assert (stored(workspace, X), stored(workspace, Y)) == ("health", aspect)
    assert "rescue" not in workspace.topic("flood").aspects


def test_two_tabs_neither_revive_an_aspect_nor_undo_each_other(opened, workspace, url):
    page, other = opened, opened.context.new_page()
    give(page, X, "health")
    settle(page)
    # The first tab hears of nothing that the other does.
    page.route("**/api/view", lambda route: None)
    open_topic(other, url)
    give(other, X, "losses")
    give(other, Y, "losses")
    rename(other, "health", "disease")
    settle(other)

    click(page, "Undo")
    give(page, Y, "health")
    give(page, Z, "health")
    expect(page.get_by_role("alert").locator("p")).to_contain_text(["stays as 'losses'"] * 2)
    expect(card(page, Z)).to_have_attribute("data-by", "person")
    assert [stored(workspace, words) for words in (X, Y, Z)] == ["losses", "losses", "disease"]
    assert "health" not in workspace.topic("flood").aspects


def test_a_deletion_asks_again_if_labels_have_come_since(opened, workspace):
    click(opened, "Edit rescue")
    click(opened, "Delete…")
    expect(opened.locator(".account")).to_contain_text("2 labels")
    workspace.label("flood", workspace.search(Z)[0], "rescue")
    click(opened, "Delete")
    expect(opened.locator(".account")).to_contain_text("3 labels")
    assert len(labels(workspace)) == 5


@pytest.mark.parametrize("form", ["Edit topic", "Edit rescue"])
def test_a_stale_form_undoes_nothing(opened, workspace, form):
    click(opened, form)
    workspace.set_topic("flood", query="flood rain", codebook={"rescue": "Saving people"})
    before = workspace.topics()
    click(opened, "Save")
    expect(opened.get_by_role("alert")).to_contain_text("changed elsewhere")
    assert workspace.topics() == before


def test_aspects_typed_one_after_another_run_no_shortcut(opened, workspace):
    before = labels(workspace)
    press(opened, "+", *"aid", "Enter", *"tax 1", "Enter")
    expect(opened.locator(".aspects .name")).to_contain_text(["health", "aid", "tax 1"])
    expect(opened.get_by_label("Add an aspect")).to_be_focused()
    assert labels(workspace) == before


def test_a_double_click_on_accept_labels_one_passage(opened, workspace):
    tab(opened, "Label next")
    first = current(opened)
    opened.get_by_role("button", name="Accept suggestion").dblclick(delay=60)
    settle(opened)
    assert current(opened) != first
    assert len(labels(workspace)) == 5


def test_a_key_past_the_end_of_a_list_changes_nothing(opened, workspace):
    tab(opened, "Labelled")
    expect(opened.locator(".card .text")).to_have_count(4)
    press(opened, "3", "3", "2")
    expect(opened.locator(".end[aria-current]")).to_have_text("End of the list")
    expect(opened.get_by_role("status")).to_contain_text("The list has ended")
    settle(opened)
    assert sorted(labels(workspace).values()) == ["health", "health", "losses", "rescue"]
