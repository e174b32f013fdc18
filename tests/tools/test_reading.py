import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lathe


def pdf(text):
    stream = f"BT /F1 12 Tf 9 9 Td ({text}) Tj ET"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 99 99] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>",
        f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    body, table = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{body}{table}trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n".encode()


@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc"], exclude_characters="\ufeff")))
def test_utf8_is_never_taken_for_something_else(text):
    assert lathe.decode_text(f"a {text}\n".encode(), "file").text == f"a {text}\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("café", "cp1252"),
        ("plain\n" * 100_000 + "café au lait\n", "cp1252"),
        ("plain\n" * 100_000 + "a → b\n", "utf-8"),
        ("\x1b[31mred\x1b[0m\n", "utf-8"),
        ("1+AGE-2 ~{x~}\n", "utf-8"),
        ("GIF89a is a format\n", "utf-8"),
        ("MZ, BM and ID3\n", "utf-8"),
        ("# coding: latin-1\nname = 'é'\n", "utf-8"),
        ('<meta charset="utf-8">café au lait\n', "cp1252"),
        ("", "utf-8"),
    ],
    ids=lambda value: ascii(value[-12:]),
)
def test_awkward_text_is_read_as_it_was_written(text, encoding):
    assert lathe.decode_text(text.encode(encoding), "file").text == text


async def test_read_file_reads_line_ranges(user, workspace):
    (workspace / "a").write_text("1\n2\n3\n4")
    assert await user.output("read_file", path="a", start=2, stop=3) == "2\n3\n"
    assert await user.output("read_file", path="a", start=0, stop=1) == "1\n"
    assert await user.output("read_file", path="a", start=3, stop=99) == "3\n4"
    assert await user.output("read_file", path="a", start=-1) == "4"
    assert "lines 1 to 4" in await user.error("read_file", path="a", start=9)


async def test_read_file_reads_the_text_of_a_pdf(user, workspace):
    (workspace / "a.pdf").write_bytes(pdf("Total due: 42"))
    (workspace / "scan.pdf").write_bytes(pdf(""))
    (workspace / "cut.pdf").write_bytes(pdf("Total")[:100])
    assert await user.output("read_file", path="a.pdf") == "Total due: 42"
    assert "no text" in await user.error("read_file", path="scan.pdf")
    assert "cannot be read as a PDF" in await user.error("read_file", path="cut.pdf")
    assert "PDF" in await user.error("edit_file", path="a.pdf", before="42", after="4200")


async def test_a_device_a_pipe_a_binary_or_a_huge_file_gets_a_short_answer(user, workspace):
    os.mkfifo(workspace / "pipe")
    (workspace / "binary").write_bytes(bytes(range(256)) * 4)
    with (workspace / "huge").open("wb") as file:
        file.truncate(10**9)
    for path, cause in [("/dev/zero", "device"), ("pipe", "pipe"), ("binary", "binary"), ("huge", "too large")]:
        assert cause in await user.error("read_file", path=path)
        assert cause in await user.error("edit_file", path=path, before="a", after="b")
    assert "pipe" in await user.error("write_file", path="pipe", content="x")
    assert "pipe" in await user.error("search_files", patterns=["x"], path="pipe")
    assert "folder" in await user.error("read_file", path=".")
    assert await user.output("search_files", patterns=["x"]) == "No matches."


async def test_a_mistyped_name_gets_a_suggestion(user, workspace):
    (workspace / "notes.txt").touch()
    assert "Did you mean notes.txt?" in await user.error("read_file", path="note.txt")


async def test_search_finds_words_and_expressions_however_the_file_is_saved(user, workspace):
    (workspace / "a.txt").write_bytes(b"one\r\nThe Total(net) is 42\r\n")
    (workspace / "b.txt").write_bytes("total: café".encode("utf-16"))
    (workspace / "c.txt").write_bytes("total: thé".encode("cp1252"))
    (workspace / "d.txt").write_text("x" * 100_000 + " --pre " + "y" * 100_000)
    found = await user.output("search_files", patterns=["total"])
    assert found.splitlines() == ["a.txt:2: The Total(net) is 42", "b.txt:1: total: café", "c.txt:1: total: thé"]
    assert await user.output("search_files", patterns=[r"\d+$", "nowhere"]) == "a.txt:2: The Total(net) is 42"
    assert "a.txt:2" in await user.output("search_files", patterns=["Total("], path="a.txt")
    long = await user.output("search_files", patterns=["--pre"])
    assert "x --pre y" in long and len(long) < 300


async def test_search_refuses_the_root_and_caps_its_matches(user, workspace):
    assert "root" in await user.error("search_files", patterns=["x"], path="/")
    (workspace / "a").write_text("hit\n" * 100_000)
    lines = (await user.output("search_files", patterns=["hit"])).splitlines()
    assert len(lines) == 101 and "more" in lines[-1]


async def test_search_and_listing_do_not_reveal_what_a_read_would_refuse(user, workspace, user_home, settings):
    settings(f'[[rules]]\naction = "deny"\npath = "{workspace}/secret/**"\n')
    (workspace / "secret").mkdir()
    (workspace / "secret/a\nb").write_text("token 1")
    (workspace / "open").write_text("token 2")
    (user_home / ".ssh").mkdir()
    (user_home / ".ssh/id").write_text("token 3")
    (user_home / "plain").write_text("token 4")
    (workspace / "keys").symlink_to(user_home / ".ssh")
    (workspace / "loop").symlink_to("loop")
    assert await user.output("search_files", patterns=["token"]) == "open:1: token 2"
    assert await user.output("list_dir") == "open"
    assert "Did you mean" not in await user.error("read_file", path="secrets")
    assert await user.output("search_files", patterns=["token"], path="~") == f"{user_home}/plain:1: token 4"
    assert await user.output("list_dir", path="~") == "plain"
