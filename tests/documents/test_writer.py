import io

import docx

from lathe.documents.writer import docx_bytes


def written(markdown):
    return docx.Document(io.BytesIO(docx_bytes(markdown)))


def test_headings_lists_and_quotes_get_words_own_styles():
    document = written("# Plan\n\nDear Ann,\nhello\n\n- one\n  - inner\n\n3. third\n\n> said")
    assert [(it.style.name, it.text) for it in document.paragraphs] == [
        ("Heading 1", "Plan"),
        ("Normal", "Dear Ann,\nhello"),
        ("List Bullet", "one"),
        ("List Bullet 2", "inner"),
        ("List Number", "third"),
        ("Quote", "said"),
    ]


def test_emphasis_and_web_links_are_real():
    (paragraph,) = written("a **b *c*** ~~d~~ [e](https://example.org/) [f](run.exe)").paragraphs
    assert paragraph.text == "a b c d e f (run.exe)"
    assert [run.text for run in paragraph.runs if run.bold] == ["b ", "c"]
    assert [run.text for run in paragraph.runs if run.italic or run.font.strike] == ["c", "d"]
    assert [(link.text, link.url) for link in paragraph.hyperlinks] == [("e", "https://example.org/")]


def test_a_table_keeps_its_cells():
    (table,) = written("| Fruit | Count |\n|---|--:|\n| Pears | 12 |\n| a\\|b<br>c |\n").tables
    assert [[cell.text for cell in row.cells] for row in table.rows] == [
        ["Fruit", "Count"],
        ["Pears", "12"],
        ["a|b\nc", ""],
    ]


def test_markup_and_control_characters_stay_harmless():
    assert written("<w:p>&</w:p> \x00\x1b名称").paragraphs[0].text == "<w:p>&</w:p> 名称"
