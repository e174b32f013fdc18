import asyncio
import sqlite3
import subprocess
import sys
import threading

import pytest
from fpdf import FPDF

from lathe.app.search import document_search
from lathe.core.errors import ToolError
from lathe.search import indexer
from lathe.search.index import FILE_NAME
from tests.support.portable import make_link


@pytest.fixture
def user(new_user):
    return new_user("search")


@pytest.fixture
def found(user):
    async def paths(query, **arguments):
        result = await user.call("search_documents", query=query, **arguments)
        assert result.ok, result.error
        return [row[0] for view in result.views for row in view.rows]

    return paths


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def on_disk(home):
    return b"".join(file.read_bytes() for file in (home / "cache" / "search").glob("*/*"))


async def test_a_passage_comes_with_its_file_and_page(user, workspace):
    pdf = FPDF()
    pdf.set_font("Helvetica")
    for text in ("Welcome to the firm.", "Parental leave lasts sixteen weeks.", "Parking is free."):
        pdf.add_page()
        pdf.cell(text=text)
    pdf.output(workspace / "handbook.pdf")
    result = await user.call("search_documents", query="How long is parental leave?")
    assert result.output.startswith("[handbook.pdf, page 2]\nParental leave lasts sixteen weeks.")
    assert result.views[0].rows[0] == ["handbook.pdf", 2, "Parental leave lasts sixteen weeks."]
    assert not user.questions


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("押金是多少", "zh.txt"),
        ("ค่าเช่าเท่าไร", "th.txt"),
        ("Kündigung", "de.txt"),
        ("договором", "ru.txt"),
        ("boiler warranty", "house/boiler-warranty.txt"),
        ('"Kündigung" NEAR( * -x OR', "de.txt"),
    ],
)
async def test_words_are_found_in_any_script_and_form_and_in_paths(found, workspace, query, name):
    files = {
        "zh.txt": "租房的押金是三千元。",
        "th.txt": "ค่าเช่าเดือนละห้าพันบาท",
        "de.txt": "Die Kündigungsfrist ist kurz.",
    }
    write(workspace, {**files, "ru.txt": "Срок договора истёк.", "house/boiler-warranty.txt": "Five years."})
    assert await found(query) == [name]


async def test_it_follows_changes(found, workspace):
    write(workspace, {"a.txt": "apples", "b.txt": "apples too"})
    assert await found("apples") == ["a.txt", "b.txt"]
    (workspace / "b.txt").rename(workspace / "c.txt")
    write(workspace, {"a.txt": "grapes"})
    assert (await found("apples"), await found("grapes")) == (["c.txt"], ["a.txt"])
    assert await found("apples grapes", path="a.txt") == ["a.txt"]


async def test_a_table_is_found_by_its_values_and_swamps_nothing(user, found, workspace):
    rows = "".join(f"{n};Customer {n % 900};Refund;{n},50\n" for n in range(3000))
    write(workspace, {"sales.csv": f"id;customer;kind;total\n{rows}1;Zoltan;Sale;2\n", "policy.txt": "Customer refund"})
    assert sorted(await found("customer refund")) == ["policy.txt", "sales.csv"]
    assert await found("Zoltan") == ["sales.csv"]


async def test_what_is_skipped_is_said(user, workspace, tmp_path):
    write(tmp_path, {"outside.txt": "apples"})
    write(workspace, {".env": "apples", "broken.pdf": "%PDF-1.4 apples"})
    make_link(workspace / "link.txt", tmp_path / "outside.txt")
    output = await user.output("search_documents", query="apples")
    assert output.startswith("No passage matches.")
    assert all(name in output for name in (".env", "link.txt", "broken.pdf"))
    assert "no folder or file" in await user.error("search_documents", query="apples", path="missing")


@pytest.mark.parametrize("action", ["deny", "ask"])
async def test_a_new_rule_takes_a_file_out_of_the_answers_and_off_the_disk(user, workspace, home, settings, action):
    write(workspace, {"private/pay.txt": "salary 7788123", "private/x.pdf": "%PDF-", "open.txt": "salary bands"})
    assert "7788123" in await user.output("search_documents", query="salary")
    assert b"7788123" in on_disk(home)
    settings(f'[[rules]]\naction = "{action}"\npath = "private"')
    assert await user.output("search_documents", query="salary") == "[open.txt]\nsalary bands"
    assert b"7788123" not in on_disk(home)


async def test_a_key_is_masked_in_the_index_even_if_it_is_learnt_later(user, workspace, home, monkeypatch):
    write(workspace, {"notes.txt": "first sk-111222333444 and second sk-555666777888"})
    monkeypatch.setenv("OPENAI_API_KEY", "sk-111222333444")
    await user.output("search_documents", query="first")
    assert b"111222333444" not in on_disk(home)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-555666777888")
    assert "555666777888" not in await user.output("search_documents", query="first")
    assert b"555666777888" not in on_disk(home)


async def test_home_is_indexed_only_once_the_user_agrees(app, new_user, user_home, home):
    write(user_home, {"notes/a.txt": "apples"})
    user, indexes = new_user("search", folder=user_home), document_search(app).indexes
    assert "lathe search --index" in await user.output("search_documents", query="apples")
    assert b"apples" not in on_disk(home)
    indexes.consent(user_home)
    assert await user.output("search_documents", query="apples") == "[notes/a.txt]\napples"
    indexes.delete(user_home)
    assert not on_disk(home)
    assert "without asking" in await user.output("search_documents", query="apples")
    assert "apples" in await user.output("search_documents", query="apples", path="notes")


async def test_a_huge_folder_is_not_indexed_without_asking(user, workspace, home, monkeypatch):
    monkeypatch.setattr(indexer, "MOST_FILES", 3)
    write(workspace, {f"{n}.txt": "apples" for n in range(4)})
    assert "is very large" in await user.output("search_documents", query="apples")
    assert b"apples" not in on_disk(home)


async def test_a_large_folder_answers_early_and_goes_on(user, found, workspace, monkeypatch):
    write(workspace, {**{f"{n}.txt": "apples" for n in range(120)}, "slow.txt": "grapes in a slow file"})
    release, extract = threading.Event(), indexer.extract

    def slow(path, **options):
        assert path.name != "slow.txt" or release.wait(30)
        return extract(path, **options)

    monkeypatch.setattr(indexer, "extract", slow)
    monkeypatch.setattr(indexer, "BATCH_SECONDS", 0)
    monkeypatch.setattr(indexer, "QUICK_SECONDS", 0.2)
    async with asyncio.timeout(20):
        while "apples" not in (output := await user.output("search_documents", query="apples")):
            await asyncio.sleep(0.05)
        assert "not indexed yet" in output
        release.set()
        while await found("grapes") != ["slow.txt"]:
            await asyncio.sleep(0.05)


@pytest.mark.parametrize("damage", ["overwritten", "cut short", "table dropped"])
async def test_a_damaged_index_is_rebuilt(found, workspace, home, damage):
    write(workspace, {"a.txt": "apples"})
    await found("apples")
    (file,) = home.rglob(FILE_NAME)
    if damage == "table dropped":
        sqlite3.connect(file, isolation_level=None).execute("DROP TABLE passages").connection.close()
    else:
        file.write_bytes(b"x" * 9000 if damage == "overwritten" else file.read_bytes()[:9000])
    assert await found("apples") == ["a.txt"]


KILLED = """
import os, pathlib, sys
from lathe.search import folder_search, index, indexer
terms = index.term_string
index.term_string = lambda text: os._exit(9) if text == sys.argv[2] else terms(text)
search = folder_search.FolderSearch(pathlib.Path(sys.argv[1]))
assert len(search.search("apples", pathlib.Path.cwd(), indexer.ReadAccess(bool), 100).passages) == 60
"""


async def test_processes_share_an_index_and_one_may_die_in_a_write(found, workspace, home):
    write(workspace, {f"{n}.txt": f"apples {n}" for n in range(60)})

    def start(fatal):
        return subprocess.Popen([sys.executable, "-c", KILLED, home / "cache" / "search", fatal])

    assert start("apples 30").wait() == 9
    assert [process.wait() for process in [start("never"), start("never")]] == [0, 0]
    assert await found("30") == ["30.txt"]


async def test_a_read_that_was_stopped_is_not_remembered_as_a_failure(app, found, workspace, monkeypatch):
    write(workspace, {"a.txt": "apples", "b.txt": "a longer text"})
    reading, indexes = threading.Event(), document_search(app).indexes

    def until_stopped(path, cancelled):
        reading.set()
        assert cancelled.wait(30)
        raise ToolError("Stopped.")

    with monkeypatch.context() as patch:
        patch.setattr(indexer, "extract", until_stopped)
        patch.setattr(indexer, "BATCH_SECONDS", 0)
        search = asyncio.ensure_future(found("apples"))
        await asyncio.to_thread(reading.wait, 30)
        await asyncio.to_thread(indexes.close)
        assert await search == []
    assert await found("apples") == ["a.txt"]
