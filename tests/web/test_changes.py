"""Every import and removal is shown first, and can be undone."""

from playwright.sync_api import expect

from isthmus import Workspace

from .browsing import agree, bring, choose_file, click, labels, open_topic, tab

ROWS = [f"Day {n} of the winter was cold." for n in range(10)]


def sheet(path, *rows):
    path.write_text("\n".join(rows))
    return path


def texts(path):
    return sorted(hit.text for hit in Workspace(path).search("winter", top=100))


def test_a_wrong_replacement_is_told_first_and_undone(page, url, path, tmp_path):
    page.goto(url)
    bring(page, "Add documents", sheet(tmp_path / "days.csv", "text", *ROWS), "Add 10 documents")
    click(page, "Replace days.csv")
    choose_file(page, sheet(tmp_path / "wrong.csv", "text", "Another winter altogether."))
    click(page, "Continue")
    expect(page.locator(".account")).to_contain_text("Remove 9 documents")
    assert texts(path) == ROWS
    agree(page, "Replace")
    assert texts(path) == ["Another winter altogether."]
    page.reload()
    click(page, "Undo this")
    expect(page.get_by_role("row", name="days.csv")).to_contain_text("10")
    assert texts(path) == ROWS

    click(page, "Remove days.csv")
    agree(page, "Remove", "Remove 10 documents")
    expect(page.locator(".welcome")).to_be_visible()
    click(page, "Undo this")
    expect(page.get_by_role("row", name="days.csv")).to_be_visible()


def test_an_edited_file_replaces_its_source_unless_both_are_kept(page, url, path, tmp_path):
    page.goto(url)
    bring(page, "Add documents", sheet(tmp_path / "days.csv", "text", *ROWS))
    click(page, "Add documents")
    choose_file(page, sheet(tmp_path / "days.csv", "text", *ROWS[1:], "The winter ended."))
    click(page, "Continue")
    expect(page.get_by_role("dialog", name="Replace days.csv?")).to_be_visible()
    click(page, "Keep both instead")
    agree(page, "Add", "Add 1 document")
    assert len(texts(path)) == 11


def test_each_file_keeps_its_own_column_and_the_topic_stays_open(page, workspace, url, tmp_path):
    long = "a" * 200
    open_topic(page, url)
    page.keyboard.press("i")
    choose_file(
        page,
        sheet(tmp_path / f"{long}.csv", "story,note", "The winter came.,x"),
        sheet(tmp_path / "b.csv", "story,remark", "y,The winter went."),
    )
    page.get_by_label("Text in story").check()
    page.get_by_label("Now showing").select_option("b.csv")
    page.get_by_label("Text in remark").check()
    page.get_by_label("Text in story").uncheck()
    click(page, "Continue")
    agree(page, "Add", "Add 2 documents")
    expect(page.locator("h1")).to_have_text("flood")
    assert texts(tmp_path / "news.isthmus")[-2:] == ["The winter came.", "The winter went."]
    page.get_by_role("link", name="Documents").click()
    expect(page.get_by_label(f"Remove {long}")).to_be_in_viewport(ratio=1)


def test_a_wrong_codebook_is_undone_and_the_labels_stay(page, workspace, url, tmp_path):
    workspace.set_topic("flood", codebook={"rescue": "Saving people"})
    before = workspace.topics(), labels(workspace)
    open_topic(page, url)
    tab(page, "Codebook")
    book = sheet(tmp_path / "book.csv", "label,description", "rescue,Ships", "cars,Roads")
    bring(page, "Bring a codebook", book, "Add 1 aspect", "Change 1")
    click(page, "Undo this")
    expect(page.locator(".book")).to_contain_text("Saving people")
    assert (workspace.topics(), labels(workspace)) == before
