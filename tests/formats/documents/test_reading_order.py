import pytest

import isthmus
from isthmus._formats.documents.reading_order import check_direction, in_order


def drawn(*lines, order=1):
    """Lines as they stand from left to right, drawn in either direction, each letter 5 wide."""
    text, boxes = "", []
    for row, line in enumerate(lines):
        letters = [(x, (5 * n, -12 * row, 5 * n + 5, 10 - 12 * row)) for n, x in enumerate(line)]
        for letter, box in [*letters[::order], ("\n", (0, 0, 0, 0))]:
            text += letter
            boxes.append(box)
    return in_order(text, boxes.__getitem__)


@pytest.mark.parametrize("order", [1, -1])
def test_arabic_is_read_from_the_right_and_its_numbers_and_latin_from_the_left(order):
    shown = "خفض البنك الفائدة 5.2% في sweN CBB اليوم"[::-1]
    assert drawn(shown, order=order) == "خفض البنك الفائدة 2.5% في BBC News اليوم"


def test_the_shapes_of_letters_become_letters():
    assert drawn("\ufee1\ufefc\ufeb3") == "سلام"


def test_hebrew_inside_an_english_line_is_turned_round_by_itself():
    assert (
        drawn("The word " + "שלום רב"[::-1] + " is a greeting") == "The word שלום רב is a greeting"
    )


def test_arabic_columns_are_read_from_the_right():
    first, second = (
        ["خفض البنك الفائدة", "وارتفعت كل الأسهم"],
        ["فاز الفريق بالكأس", "بعد هدف في النهاية"],
    )
    lines = [b[::-1].rjust(20) + " " * 6 + a[::-1] for a, b in zip(first, second, strict=True)]
    assert drawn(*lines).splitlines() == first + second


def test_three_columns_are_read_one_by_one_but_a_table_of_short_cells_by_rows():
    cells = [[f"column {column} has its line {row}" for column in range(3)] for row in range(3)]
    found = drawn(*("    ".join(row) for row in cells)).splitlines()
    assert found == [cells[row][column] for column in range(3) for row in range(3)]
    assert drawn("a    1", "b    2", "c    3").split() == list("a1b2c3")


def test_arabic_that_is_still_backwards_is_refused():
    text = "قالت رئيسة الحكومة إن الخطة الجديدة جاهزة"
    check_direction(text)
    with pytest.raises(isthmus.Error, match="cannot be put in order"):
        check_direction(text[::-1])
