import asyncio
import os

import pytest

import lathe
from lathe_tools.files import _search
from tests.documents.samples import parsers, pdf, picture, slow_pdf, workbook
from tests.support.portable import WINDOWS, make_link, makes_links, needs_fifo


async def test_read_file_reads_line_ranges(user, workspace):
    (workspace / "a").write_text("1\n2\n3\n4")
    assert await user.output("read_file", path="a", start=2, stop=3) == "2\n3\n"
    assert await user.output("read_file", path="a", start=0, stop=1) == "1\n"
    assert await user.output("read_file", path="a", start=3, stop=99) == "3\n4"
    assert await user.output("read_file", path="a", start=-1) == "4"
    assert "lines 1 to 4" in await user.error("read_file", path="a", start=9)


async def test_read_file_reads_the_text_of_a_pdf(user, workspace):
    (workspace / "a.pdf").write_bytes(pdf("Total due: 42"))
    (workspace / "scan.pdf").write_bytes(pdf([]))
    (workspace / "cut.pdf").write_bytes(pdf("Total")[:100])
    assert await user.output("read_file", path="a.pdf") == "Total due: 42"
    assert "no text" in await user.error("read_file", path="scan.pdf")
    assert "cannot be read as a PDF" in await user.error("read_file", path="cut.pdf")
    assert "PDF" in await user.error("edit_file", path="a.pdf", before="42", after="4200")


@needs_fifo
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
    assert await user.output("search_files", patterns=["x"]) == (
        "No matches.\n[Not searched, as no text could be read: binary, huge]"
    )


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
    settings(f'[[rules]]\naction = "deny"\npath = "{workspace.as_posix()}/secret/**"\n')
    (workspace / "secret").mkdir()
    (workspace / "secret" / ("a" if WINDOWS else "a\nb")).write_text("token 1")
    (workspace / "open").write_text("token 2")
    (user_home / ".ssh").mkdir()
    (user_home / ".ssh/id").write_text("token 3")
    (user_home / "plain").write_text("token 4")
    if makes_links():
        make_link(workspace / "keys", user_home / ".ssh")
        make_link(workspace / "loop", "loop")
    assert await user.output("search_files", patterns=["token"]) == "open:1: token 2"
    assert await user.output("list_dir") == "open"
    assert "Did you mean" not in await user.error("read_file", path="secrets")
    assert await user.output("search_files", patterns=["token"], path="~") == f"{user_home / 'plain'}:1: token 4"
    assert await user.output("list_dir", path="~") == "plain"


async def test_a_document_is_read_by_page_and_by_line(user, workspace):
    (workspace / "a.pdf").write_bytes(pdf("One", "Two", "Three"))
    (workspace / "a.xlsx").write_bytes(workbook(Stock=[["Fruit", "Count"], *[["Pears", n] for n in range(2, 900)]]))
    assert await user.output("read_file", path="a.pdf", pages="2-3") == "[Page 2]\nTwo\n\n[Page 3]\nThree"
    assert await user.output("read_file", path="a.pdf", start=-1) == "[Page 3]\nThree"
    assert "898 rows" in await user.output("read_file", path="a.xlsx")
    assert await user.output("read_file", path="a.xlsx", start=250, stop=251) == "[Stock]\nPears | 250\nPears | 251"


async def test_a_picture_and_a_scan_are_shown_to_the_model(user, workspace):
    (workspace / "a.png").write_bytes(picture())
    (workspace / "scan.pdf").write_bytes(pdf("Cover", None))
    assert (await user.call("read_file", path="a.png")).views == (lathe.Image.from_bytes(picture()),)
    scan = await user.call("read_file", path="scan.pdf")
    assert scan.output.endswith("no text to read: 2.]") and len(scan.views) == 1


async def test_a_web_page_can_be_read_as_source_to_edit_it(user, workspace):
    (workspace / "small.html").write_text("<p>Hi</p>")
    (workspace / "saved.html").write_text(f"<script>{'x' * 30_000}</script>\n<p>M&uuml;ller</p>")
    assert await user.output("read_file", path="small.html") == "<p>Hi</p>"
    assert await user.output("read_file", path="saved.html") == (
        "Müller\n\n[For the source, use read_file with start and stop.]"
    )
    assert await user.output("read_file", path="saved.html", start=2) == "<p>M&uuml;ller</p>"
    assert await user.output("search_files", patterns=["Müller", "Hi"]) == "saved.html: Müller\nsmall.html:1: <p>Hi</p>"


async def test_a_big_log_is_read_by_range_and_searched(user, workspace):
    (workspace / "log").write_bytes(
        b"nothing to report here\r\n" * 500_000 + "Herr Müller\r\nb\r\nc\r\n".encode("cp1252")
    )
    assert await user.output("read_file", path="log", start=-3) == "Herr Müller\nb\nc\n"
    assert await user.output("read_file", path="log", start=500_001, stop=500_002) == "Herr Müller\nb\n"
    assert "12.0 MB. The limit is 10 MB. Give start and stop" in await user.error("read_file", path="log")
    assert await user.output("search_files", patterns=["Müller"]) == "log:500001: Herr Müller"


async def test_a_slow_document_ends_with_its_call(user, workspace, settings):
    settings("[limits]\ntimeout_seconds = 1\n")
    (workspace / "slow.pdf").write_bytes(slow_pdf())
    for tool, arguments in [("read_file", {}), ("search_files", {"patterns": ["a"]})]:
        await user.error(tool, path="slow.pdf", **arguments)
        async with asyncio.timeout(10):
            while parsers():
                await asyncio.sleep(0.05)


async def test_a_name_may_start_with_a_tilde(user, workspace):
    (workspace / "~notes.txt").write_text("mine")
    assert await user.output("read_file", path="~notes.txt") == "mine"


async def test_a_name_that_only_looks_the_same_is_found_and_judged_as_it_is_saved(user, workspace, settings):
    (folder := workspace / "Donne\u0301es").mkdir()
    for name in ("Shot 9.41\u202fAM.txt", "a\u202fb", "a\u00a0b"):
        (folder / name).write_text("seen")
    assert await user.output("read_file", path="Données/Shot 9.41 AM.txt") == "seen"
    assert "does not exist" in await user.error("read_file", path="Données/a b")
    settings(f'[[rules]]\naction = "deny"\npath = "{workspace.as_posix()}/**/*\\u202fAM.txt"\n')
    assert "does not exist" not in await user.error("read_file", path="Données/Shot 9.41 AM.txt")


async def test_search_finds_whatever_can_be_read_and_names_the_rest(user, workspace):
    files = {
        "a.docx": lathe.docx_bytes("# Staff\n\nHerr Müller"),
        "b.pdf": pdf("Cover", "Herr Müller", None),
        "c.txt": "Herr Müller".encode("cp1252"),
        "d.txt": "Hallo\rHerr Müller".encode("utf-16-le"),
        "e.txt": "Herr Mu\u0308ller".encode(),
        "f.xlsx": workbook(Pay=[["Name"], ["Müller", 12]]),
        "g.pdf": pdf("Cut")[:99],
    }
    for name, data in files.items():
        (workspace / name).write_bytes(data)
    assert (await user.output("search_files", patterns=["müller"])).splitlines() == [
        "a.docx:2 (Staff): Herr Müller",
        "b.pdf:2 (page 2): Herr Müller",
        "c.txt:1: Herr Müller",
        "d.txt:2: Herr Müller",
        "e.txt:1: Herr Mu\u0308ller",
        "f.xlsx:2 (Pay): Müller | 12",
        "[Scanned pages were not searched in: b.pdf]",
        "[Not searched, as no text could be read: g.pdf]",
    ]


async def test_search_gives_what_it_has_when_time_runs_short(user, workspace, monkeypatch):
    monkeypatch.setattr(_search, "READING_SECONDS", -1)
    (workspace / "a.pdf").write_bytes(pdf("hit"))
    (workspace / "b.txt").write_text("hit")
    assert (
        await user.output("search_files", patterns=["hit"]) == "b.txt:1: hit\n[Not searched, for lack of time: a.pdf]"
    )


@pytest.mark.parametrize("text", ["foo(bar)", "arr[0]", "$5.00", "C:\\Users\\me", "a+b"])
async def test_search_finds_text_that_looks_like_an_expression(user, workspace, text):
    (workspace / "a").write_text(f"other\nx = {text}\n")
    assert await user.output("search_files", patterns=[text]) == f"a:2: x = {text}"


async def test_plain_matches_come_before_a_flood_of_others(user, workspace):
    (workspace / "a").write_text("T\n" * 500 + "[TODO]\n")
    assert (await user.output("search_files", patterns=["[TODO]"])).startswith("a:501: [TODO]\na:1: T\n")


async def test_no_part_of_a_key_survives_the_cut_of_a_searched_line(app, user, workspace):
    app.keychain.set("openai", key := "sk-QZJXKVWQZJXKVWQZJXKVWQZJXKVW")
    (workspace / "a").write_text(f"hit {'.' * 176}{key} and on\n{'.' * 200}{key}{'.' * 80} hit {'.' * 200}\n")
    found = await user.output("search_files", patterns=["hit"])
    assert found.count("hit") == 2 and "QZJ" not in found and "KVW" not in found
