import isthmus

from ..samples import NEWS, SCAN, pdf, shown


def test_a_pdfs_pages_are_joined_and_so_are_wrapped_chinese_lines(save, rows):
    data = pdf(shown(f"标题\n{NEWS}今天的股\n市上涨"), shown("Page two"))
    assert rows(save("a.pdf", data))[0][1] == f"标题\n{NEWS}今天的股市上涨\n\nPage two"


def test_a_scan_with_a_text_layer_is_read_and_the_other_scans_are_counted(save):
    text = "\n".join(["Recognised text"] * 9)
    [document] = isthmus.read(save("a.pdf", pdf(SCAN + shown(text), SCAN, b"", SCAN)))
    assert (document.text, document.fields["scanned_pages"]) == (text, 2)


def placed(x, y, text):
    return b"BT /F 10 Tf %d %d Td <%s> Tj ET " % (x, y, text.encode("utf-16-be").hex().encode())


def test_columns_that_are_drawn_across_are_read_downwards(save, rows):
    left, right = ([f"{side}边的第{n}行是这样写的" for n in "一二三"] for side in "左右")
    heading = "标题" * 20
    page = placed(50, 760, heading) + b"".join(
        placed(50, 700 - 14 * n, left[n]) + placed(320, 700 - 14 * n, right[n]) for n in range(3)
    )
    assert rows(save("a.pdf", pdf(page)))[0][1].replace("\n", "") == "".join(
        [heading, *left, *right]
    )


def test_a_pdfs_running_heads_are_read_once(save, rows):
    pages = [shown(f"Annual report\n{word}\nand more\nPage {n}") for n, word in enumerate("abc", 1)]
    text = "Annual report\na\nand more\nPage 1\n\nb\nand more\n\nc\nand more"
    assert rows(save("a.pdf", pdf(*pages)))[0][1] == text
