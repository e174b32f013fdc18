import docx
import pytest

import lathe


@pytest.mark.parametrize(
    ("text", "before", "after", "expected"),
    [
        ("if a:\n\tb = 1\n", "if a:\n    b = 1", "if a:\n    b = 2\n    c = 3", "if a:\n\tb = 2\n\tc = 3\n"),
        ("one\n\n\ntwo\n", "one\n\ntwo", "one\n\nthree", "one\n\n\nthree\n"),
        ("milk \neggs\n", "milk\neggs", "milk\nrice", "milk \nrice\n"),
        ("milk\r\neggs\r\n", "milk eggs", "milk rice", "milk\r\nrice\r\n"),
    ],
)
async def test_an_edit_forgives_misquoted_white_space(user, workspace, text, before, after, expected):
    (workspace / "a").write_bytes(text.encode())
    assert (await user.call("edit_file", path="a", before=before, after=after)).ok
    assert (workspace / "a").read_bytes() == expected.encode()


async def test_an_edit_that_misses_is_given_the_nearest_text(user, workspace):
    (workspace / "a").write_text("The gate code is 4410.\nBins on Friday.\n")
    result = await user.call("edit_file", path="a", before="gate code: 4410", after="x")
    assert result.error.endswith("The nearest text is:\nThe gate code is 4410.")


@pytest.mark.parametrize(
    ("name", "text", "added", "expected"),
    [
        ("a.txt", "milk", "rice", "milk\nrice\n"),
        ("a.md", "- [x] Milk\r\n", "Rice", "- [x] Milk\r\n- [ ] Rice\r\n"),
        ("a.csv", "item;price\nmilk;1,20\n", "rice;2,10", "item;price\nmilk;1,20\nrice;2,10\n"),
        ("a.csv", "item,price\nmilk,1\n", "rice", None),
    ],
)
async def test_an_added_line_follows_the_files_pattern(user, workspace, name, text, added, expected):
    (workspace / name).write_bytes(text.encode())
    assert (await user.call("append_file", path=name, text=added)).ok == bool(expected)
    assert (workspace / name).read_bytes() == (expected or text).encode()


async def test_a_line_is_removed_only_if_just_one_fits(user, workspace):
    (workspace / "a").write_text("oat milk\nmilk\nbrown rice\nrice cakes")
    assert "2 lines" in (await user.call("remove_lines", path="a", lines=["milk", "rice"])).error
    assert (await user.call("remove_lines", path="a", lines=["milk", "Cakes"])).text == "Edited a\n-milk\n-rice cakes"
    assert (workspace / "a").read_text() == "oat milk\nbrown rice\n"


async def test_office_files_are_written_as_real_ones_and_other_formats_are_refused(user, workspace):
    assert (await user.call("write_file", path="a.docx", content="# Plan\nRest.")).ok
    assert [it.style.name for it in docx.Document(workspace / "a.docx").paragraphs] == ["Heading 1", "Normal"]
    assert (await user.call("write_file", path="a.xlsx", content="item,n\npears,12\nfigs,3")).ok
    assert lathe.select_rows(workspace / "a.xlsx", "SELECT sum(n) FROM t").table.rows == [[15]]
    assert "Use .docx" in (await user.call("write_file", path="a.pdf", content="x")).error


async def test_a_word_document_is_edited_with_its_formatting_kept(user, workspace):
    document = docx.Document()
    paragraph = document.add_paragraph("The fee is ")
    paragraph.add_run("120").bold = True
    paragraph.add_run(" a year.")
    for item in ("Oars", "Rope"):
        document.add_paragraph(item, "List Bullet")
    document.save(workspace / "a.docx")
    assert (await user.call("edit_file", path="a.docx", before="is 120", after="is 150")).ok
    assert (await user.call("remove_lines", path="a.docx", lines=["Oars"])).ok
    assert (await user.call("append_file", path="a.docx", text="Anchor")).ok
    first, *items = docx.Document(workspace / "a.docx").paragraphs
    assert [(run.text, run.bold) for run in first.runs] == [("The fee is ", None), ("150", True), (" a year.", None)]
    assert [(it.text, it.style.name) for it in items] == [("Rope", "List Bullet"), ("Anchor", "List Bullet")]
