import datetime
import json
from email.message import EmailMessage
from pathlib import Path

import openpyxl
import pptx
import pytest

from lathe import ToolError, docx_bytes, extract
from lathe.documents.reader import can_extract
from tests.documents.samples import pdf, picture, saved, workbook, zipped

SAMPLES = Path(__file__).parents[3] / "shared" / "samples"
W = 'xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def word(body, **parts):
    members = {"document": f"<body>{body}</body>", **parts}
    return zipped({f"word/{name}.xml": f"<root {W}>{xml}</root>" for name, xml in members.items()})


def open_document(kind, body):
    media_type = f"application/vnd.oasis.opendocument.{kind}"
    spaces = " ".join(
        f'xmlns:{it}="urn:oasis:names:tc:opendocument:xmlns:{it}:1.0"' for it in ("office", "text", "table")
    )
    content = f"<office:document-content {spaces}><office:body><office:{kind}>{body}</office:{kind}></office:body>"
    manifest = "<manifest:manifest xmlns:manifest='urn:oasis:names:tc:opendocument:xmlns:manifest:1.0'/>"
    return zipped(
        {
            "mimetype": media_type,
            "META-INF/manifest.xml": manifest,
            "content.xml": f"{content}</office:document-content>",
        }
    )


ODF_TABLE = (
    '<table:table table:name="Stock"><table:table-row>'
    '<table:table-cell office:value-type="string"><text:p>Pears</text:p></table:table-cell>'
    '<table:table-cell table:number-columns-repeated="2"/>'
    '<table:table-cell office:value-type="float" office:value="12"><text:p>12</text:p></table:table-cell>'
    "</table:table-row></table:table>"
)


def test_a_word_document_keeps_its_headings_lists_and_rows():
    found = extract(docx_bytes("Hi\n\n## Stock\n\n1. a\n2. b\n\n- c\n\n|Fruit|Count|\n|-|-|\n|Pears|12|\n\n7. d"))
    assert found.text == "Hi\n\n## Stock\n1. a\n2. b\n- c\nFruit | Count\nPears | 12\n\n7. d"
    assert [section.place for section in found.sections] == ["", "Stock"]


def test_a_contract_has_its_clause_numbers_notes_and_tracked_changes():
    def clause(level, runs):
        return f'<p><pPr><numPr><ilvl val="{level}"/><numId val="1"/></numPr></pPr>{runs}</p>'

    levels = [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerRoman", "(%3)")]
    numbering = "".join(f'<lvl><start val="1"/><numFmt val="{a}"/><lvlText val="{b}"/></lvl>' for a, b in levels)
    changed = "<r><t>Pay in </t></r><del><r><delText>30</delText></r></del><ins><r><t>14</t></r></ins>"
    numbering = f'<abstractNum abstractNumId="0">{numbering}</abstractNum><num numId="1"><abstractNumId val="0"/></num>'
    data = word(
        "".join(clause(level, "<r><t>x</t></r>") for level in (0, 1, 2, 2, 0))
        + clause(1, changed + '<r><footnoteReference id="2"/></r><r><rPr><vanish/></rPr><t>unseen</t></r>'),
        numbering=numbering,
        footnotes='<footnote id="2"><p><r><t>Working days.</t></r></p></footnote>',
        header1="<p><r><t>Acme Ltd</t></r></p>",
    )
    assert extract(data).text == (
        "[Header: Acme Ltd]\n1. x\n1.1 x\n(i) x\n(ii) x\n2. x\n2.1 Pay in 14 [Footnote: Working days.]\n\n"
        "[Tracked changes are shown as if accepted.]"
    )


def test_a_workbook_gives_each_sheet_with_its_row_numbers():
    rows = [[], ["Pears", 12, None, datetime.date(2024, 3, 1)], [], ["a|b", 0.1 + 0.2, True, "=1+1", "#DIV/0!"]]
    assert extract(workbook(Stock=rows, Empty=[], More=[["x"]])).text == (
        "[Stock, rows 2-4]\nPears | 12 | | 2024-03-01 |\na\\|b | 0.3 | TRUE | |\n\n[More, rows 1-1]\nx\n\n"
        "[Not shown: 1 error value, 1 uncalculated formula.]"
    )


def test_a_percentage_is_shown_as_one():
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Rates & more")
    cells = [("AA2", 0.15, "0%"), ("AB2", 0.0725, "#,##0.0 %;[Red]-0%"), ("AC2", 3, '0"%"'), ("AB3", 1, "0.00%")]
    for place, value, shown in cells:
        sheet[place] = value
        sheet[place].number_format = shown
    assert extract(saved(book.save)).text == "[Rates & more, rows 2-3]\n15% | 7.25% | 3\n| 100% |"
    cell = '<table:table-cell office:value-type="{}" office:value="0.15" table:number-columns-repeated="2"/>'
    row = f'<table:table-row table:number-rows-repeated="2">{cell.format("float")}{cell.format("percentage")}'
    body = f'<table:table table:name="A">{row}</table:table-row></table:table>'
    assert extract(open_document("spreadsheet", body)).text == "[A, rows 1-2]" + "\n0.15 | 0.15 | 15% | 15%" * 2


def test_opendocument_text_and_sheets_keep_their_columns():
    body = '<text:h text:outline-level="2">Stock</text:h><text:p>a<text:s/>b</text:p>'
    assert extract(open_document("text", body + ODF_TABLE)).text == "## Stock\na b\nPears | | | 12"
    assert extract(open_document("spreadsheet", ODF_TABLE)).text == "[Stock, rows 1-1]\nPears | | | 12"


def test_slides_are_pages_with_their_notes():
    deck = pptx.Presentation()
    for title in ("One", "Two"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, "Point"
    slide.notes_slide.notes_text_frame.text = "Smile"
    assert extract(saved(deck.save)).text == "[Slide 1]\n# One\nPoint\n\n[Slide 2]\n# Two\nPoint\n[Notes: Smile]"
    assert [section.page for section in extract(saved(deck.save), pages="2").sections] == [2]


def test_a_web_page_is_what_a_browser_shows():
    page = """<meta charset="windows-1251"><style>p {}</style><h1>Привет</h1><p>M&uuml;ller <b>pa</b>ys<br>now
        <p hidden>no</p><script>no()</script><ol start=3><li>a<ul><li>b</ul><li><p>c</ol><img src=a>
        <table><tr><th rowspan=2>x<th colspan=2>y<tr><td><td>2</table>"""
    assert extract(page.encode("cp1251"), "a.html").text == (
        "# Привет\nMüller pays\nnow\n3. a\n  - b\n4. c\nx | y |\n| | 2\n\n[Not shown: 1 picture.]"
    )


def test_a_book_is_read_in_the_order_of_its_spine():
    package = """<package><metadata><title>Tales</title></metadata><item id="a" href="a%201.xhtml"/>
        <item id="b" href="b.xhtml"/><itemref idref="b"/><itemref idref="a"/></package>"""
    book = {
        "META-INF/container.xml": '<container><rootfile full-path="o/p.opf"/></container>',
        "o/p.opf": package,
        "o/a 1.xhtml": "<h1>End</h1>",
        "o/b.xhtml": '<?xml version="1.0"?><html><head><title/></head><body><h1>Début</h1></body></html>',
    }
    assert extract(zipped(book)).text == "Title: Tales\n\n# Début\n\n# End"


def test_a_mail_is_read_with_its_attachments():
    mail, earlier = EmailMessage(), EmailMessage()
    mail["From"], mail["Subject"], earlier["Subject"] = "a@example.org", "Grüße", "Before"
    mail.set_content("<p>Привет</p>", subtype="html", charset="koi8-r")
    earlier.set_content("Old")
    mail.add_attachment(pdf("Total: 42"), maintype="application", subtype="pdf", filename="bill.pdf")
    mail.add_attachment(earlier)
    mail.add_attachment(picture(), maintype="image", subtype="png", filename="a.png")
    assert extract(mail.as_bytes(), "a.eml").text == (
        "From: a@example.org\nSubject: Grüße\nПривет\n\n[Attachment bill.pdf, page 1]\nTotal: 42\n\n"
        "[Attachment forwarded.eml]\nSubject: Before\n\nOld\n\n"
        "[An attachment was not read: a.png is binary: a picture, not text.]"
    )


def test_a_notebook_gives_cells_and_what_they_printed():
    outputs = [{"text": ["2\n"]}, {"data": {"image/png": "AAAA", "text/plain": "<Figure>"}}]
    cells = [
        {"cell_type": "markdown", "source": "Sum"},
        {"cell_type": "code", "source": ["1+", "1"], "outputs": outputs},
    ]
    assert extract(json.dumps({"cells": cells}).encode(), "a.ipynb").text == (
        "[Cell 1]\nSum\n\n[Cell 2]\n```\n1+1\n```\nOutput:\n2\n\n[Not shown: 1 picture.]"
    )


def test_content_counts_for_more_than_the_name():
    assert extract(docx_bytes("Hi"), "a.xlsx").text == extract(b"Hi", "a.docx").text == "Hi"
    assert extract(b"<table><tr><td>Pears<td>12</table>", "export.xls").text == "Pears | 12"


OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


@pytest.mark.parametrize(
    ("make", "name", "cause"),
    [
        (lambda: docx_bytes("Hi")[:999], "a.docx", "as a Word document: it is damaged or cut short"),
        (lambda: word("<p>"), "a.docx", "cannot be read as a Word document"),
        (lambda: zipped({"word/document.xml": b" " * 30_000_000}), "a.docx", "unpacks to 30 MB"),
        (lambda: zipped({"a.txt": "a"}), "a.zip", "Unpack it first"),
        (lambda: OLE + "EncryptedPackage\0".encode("utf-16-le"), "a.xlsx", "locked with a password"),
        (lambda: OLE, "a.doc", "Save it as .docx"),
        (lambda: b"{", "a.ipynb", "cannot be read as a notebook"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(make, name, cause):
    with pytest.raises(ToolError, match=cause):
        extract(make(), name)


def test_an_entity_in_a_document_reads_no_file(tmp_path):
    (tmp_path / "private").write_text("secret")
    xml = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]><d><p><t>a&e;</t></p></d>'
    assert extract(zipped({"word/document.xml": xml})).text == "a"


def test_an_indexer_can_guess_by_name():
    assert all(can_extract(Path(name)) for name in ("a.PDF", "a.docx", "a.eml", "Makefile", "a.ts", "a.md"))
    assert not any(can_extract(Path(name)) for name in ("a.jpg", "a.mp4", "a.zip", "a.gguf"))


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the public sample files are not beside the checkout")
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("office/SPARSE-2024-INV-1234_borderless_table.pdf", "\nSKU-9201 | | 780 | 778 | | OK\n"),
        ("office/equations.docx", "(mλ)/(a)"),
        ("office/test_with_comment.docx", "23 [Comment: Yet another comment"),
        ("office/test.xls", "\n89 | 82 | 100 | 12\n"),
        ("office/test.pptx", "Series 1 | 2000 | 2001"),
        ("office/test.epub", "# Chapter 2: More Content"),
        ("office/test_mskanji.csv", "髙橋淳,35,名古屋"),
        ("pdf/multicolumn.pdf", "consectetuer adipiscing\nelit. Ut purus elit, vestibulum ut, placerat\nac,"),
        ("pdf/annotated_pdf.pdf", "[Comment: Highlight comment]"),
    ],
)
def test_files_from_real_programs(name, text):
    assert text in extract(SAMPLES / name).text
