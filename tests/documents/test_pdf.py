import io

import pypdf
import pytest

from lathe import ToolError, extract
from tests.documents.samples import pdf, raw_pdf, saved

ROWS = [
    [(50, "Name"), (200, "Paid out"), (300, "Paid in")],
    [(50, "Rent"), (262, "40.00")],
    [(50, "Refund"), (362, "40.00")],
]
CELLS = [(x, 50 + 16 * row, text) for row, cells in enumerate(ROWS) for x, text in cells]
TABLE = "Name | Paid out | Paid in\nRent | 40.00 |\nRefund | | 40.00"


@pytest.mark.parametrize("cells", [CELLS, sorted(CELLS), CELLS[::-1]], ids=["by row", "by column", "backwards"])
def test_each_value_stays_under_its_column_in_whatever_order_it_was_drawn(cells):
    assert extract(pdf(cells)).text == TABLE


@pytest.mark.parametrize(
    ("matrix", "rotate"), [("0 1 -1 0 400 0", 90), ("-1 0 0 -1 400 400", 180), ("0 -1 1 0 0 400", 270)]
)
def test_a_turned_page_reads_as_an_upright_one(matrix, rotate):
    stream = " ".join(f"BT /F1 10 Tf {x} {400 - y} Td ({text}) Tj ET" for x, y, text in CELLS)
    assert extract(raw_pdf(f"{matrix} cm {stream}", f"/Rotate {rotate}")).text == TABLE


def test_a_wrapped_cell_does_not_move_its_neighbours():
    cells = [(50, 50, "Item"), (200, 50, "Cost"), (50, 66, "Pears, by"), (50, 78, "the box"), (200, 66, "12")]
    assert extract(pdf(cells)).text == "Item | Cost\nPears, by | 12\nthe box"


def test_two_columns_of_prose_are_read_one_after_the_other_and_a_list_is_no_table():
    lines = [(x, 50 + 12 * n, f"line {n} of the text that runs down at {x}") for x in (50, 300) for n in range(8)]
    assert extract(pdf(lines)).text.split("\n") == [text for _, _, text in lines]
    assert extract(pdf([(50, 50, "1."), (75, 50, "Pay"), (50, 64, "2."), (75, 64, "Go")])).text == "1. Pay\n2. Go"


def test_scanned_pages_are_named_and_blank_ones_are_not():
    found = extract(pdf("Cover", None, None, [], None))
    assert found.text == "[Page 1]\nCover\n\n[Scanned pages, with no text to read: 2-3, 5.]"
    assert (found.scanned, found.pages) == ((2, 3, 5), 5)


def test_what_was_typed_into_a_form_is_read():
    field = "<< /Subtype /Widget /FT /Tx /T (name) /V (Ann Lee) /Rect [150 295 300 312] /DA (/F1 10 Tf 0 g) /F 4 >>"
    form = "/AcroForm << /Fields [6 0 R] /DR << /Font << /F1 5 0 R >> >> >>"
    assert (
        extract(raw_pdf("BT /F1 10 Tf 50 300 Td (Name) Tj ET", "/Annots [6 0 R]", form, field)).text == "Name | Ann Lee"
    )


@pytest.mark.parametrize("before", [b"\n", b"\r\n", b"\xef\xbb\xbf"])
def test_a_pdf_may_have_something_before_its_header(before):
    assert extract(before + pdf("Total due: 42")).text == "Total due: 42"


@pytest.mark.parametrize(
    ("pages", "numbers"), [("2", [2]), ("1, 3-4", [1, 3, 4]), ("3-", [3, 4]), ("-1", [4]), ("4-9", [4])]
)
def test_pages_are_chosen_by_number(pages, numbers):
    sections = extract(pdf("1", "2", "3", "4"), pages=pages).sections
    assert [(it.text, it.page, it.place) for it in sections] == [(str(n), n, f"page {n}") for n in numbers]


@pytest.mark.parametrize("pages", ["9", "first", "3-2"])
def test_a_wrong_page_is_told_how_many_there_are(pages):
    with pytest.raises(ToolError, match="pages 1 to 4"):
        extract(pdf("1", "2", "3", "4"), pages=pages)


def test_a_locked_pdf_says_so():
    writer = pypdf.PdfWriter(io.BytesIO(pdf("Secret")))
    writer.encrypt("word")
    with pytest.raises(ToolError, match="locked with a password"):
        extract(saved(writer.write))


def right_to_left_pdf(visual, **glyphs):
    """Draws ``visual`` from left to right. Each of ``glyphs`` is a letter of it that stands for other text."""
    pairs = " ".join(f"<{ord(it):02x}> <{text.encode('utf-16-be').hex()}>" for it, text in glyphs.items())
    cmap = f"begincmap 1 begincodespacerange <00> <ff> endcodespacerange {len(glyphs)} beginbfchar {pairs} endbfchar"
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode 7 0 R >>"
    stream = f"<< /Length {len(cmap)} >>\nstream\n{cmap}\nendstream"
    return raw_pdf(f"BT /F1 10 Tf 50 300 Td ({visual}) Tj ET", "", "", font, stream).replace(b"/F1 5", b"/F1 6")


@pytest.mark.parametrize(
    ("visual", "text"),
    [
        ("MLS", "سلام"),
        ("MUS", "سلام"),
        (".MLS 12.50 MSS MLS", "سلام سسم 12.50 سلام."),
        ("MLS MLS an ox MLS MSS", "سسم سلام an ox سلام سلام"),
        ("the word MSS MLS means peace.", "the word سلام سسم means peace."),
    ],
)
def test_right_to_left_text_is_in_reading_order_with_its_ligatures_numbers_and_english(visual, text):
    assert extract(right_to_left_pdf(visual, S="س", L="لا", U="\ufefb", M="م")).text == text
