"""One request for each of many files or rows."""

import asyncio
import json
import re

import pytest

from lathe.app import App
from lathe.app.jobs import batches, items
from lathe.app.jobs.schemas import parse_schema
from lathe.core.errors import LatheError, ModelError
from lathe.system.settings import Provider
from tests.support.scripted import RespondingModel, say

COLUMNS = parse_schema("shop, total float")


def reading(text):
    shop, total = re.search(r"Shop: (\w+)", text), re.search(r"Total: ([\d.]+)", text)
    return say(json.dumps({"shop": shop and shop[1], "total": total and float(total[1])}))


@pytest.fixture
def receipts(workspace):
    for name, text in {"a": "Shop: Alba\nTotal: 1.5", "b": "Shop: Bric\nTotal: 20", "c": "Shop: Cora"}.items():
        (workspace / f"{name}.txt").write_text(text)
    return workspace


async def done(app, folder, model, *sources, schema=COLUMNS, **more):
    batch = await app.batches.new("Read it", folder, sources or ["*.txt"], schema, model="scripted", **more)
    await batch.start(model=model)
    return batch


async def test_each_file_gets_its_own_run_with_one_shared_start_and_no_tools(app, receipts):
    batch = await done(app, receipts, model := RespondingModel(reading))
    assert batch.columns == ["file", "shop", "total"]
    assert batch.table().rows == [["a.txt", "Alba", 1.5], ["b.txt", "Bric", 20], ["c.txt", "Cora", None]]
    assert len({request.messages[0].text for request in model.requests}) == 1
    assert all(len(it.messages) == 2 and it.response_schema and not it.tools for it in model.requests)
    assert app.chats.recent() == []


async def test_a_tiny_model_reads_only_the_item_anew_and_cannot_make_a_value_up(app, receipts, monkeypatch):
    async def parameters_of(_):
        return 3e8

    monkeypatch.setattr(batches, "parameters_of", parameters_of)
    model = RespondingModel(lambda text: reading(text if "Total" in text else f"{text}\nTotal: 9"))
    batch = await done(app, receipts, model)
    assert [row.values for row in batch.rows] == [{"shop": "Alba", "total": 1.5}, {"shop": "Bric", "total": 20}, None]
    assert {it.messages[1].text for it in model.requests} == {path.read_text() for path in receipts.iterdir()}
    assert all(it.messages[0].text.startswith("Read it") for it in model.requests)


async def test_several_run_at_once_and_a_stop_keeps_the_finished_rows_for_after_a_restart(app, receipts):
    model = RespondingModel(lambda text: reading(text) if "Bric" in text else [asyncio.Event().wait])
    batch = await app.batches.new("Read it", receipts, ["*.txt"], COLUMNS, model="scripted")
    batch.start(model=model)
    async with asyncio.timeout(30):
        while len(model.requests) < 3 or not batch.done:
            await asyncio.sleep(0.01)
    async with App() as other:
        with pytest.raises(LatheError, match="already running"):
            other.batches.open(batch.spec).start(model=model)
    await batch.stop()
    assert (batch.running, batch.problem, batch.progress) == (False, "", "1 of 3 done")
    async with App() as restarted:
        again = restarted.batches.open(*restarted.batches.recent())
        assert again.table().rows == [["a.txt", None, None], ["b.txt", "Bric", 20], ["c.txt", None, None]]
        await again.start(model=(model := RespondingModel(reading)))
        assert (again.done, len(model.requests)) == (3, 2)


async def test_only_what_failed_changed_or_is_new_is_done_again(app, receipts):
    batch = await done(app, receipts, RespondingModel(lambda it: say("No idea") if "Cora" in it else reading(it)))
    assert batch.progress == "2 of 3 done, 1 failed"
    assert "not whole JSON" in batch.rows[2].problem
    (receipts / "a.txt").write_text("Shop: Aldo\nTotal: 2")
    (receipts / "aa.txt").write_text("Shop: Nova")
    await batch.start(model=(model := RespondingModel(reading)))
    assert [row[1] for row in batch.table().rows] == ["Aldo", "Nova", "Bric", "Cora"]
    assert (len(model.requests), batch.reused, batch.failed) == (3, 1, 0)
    await batch.start(model=model, redo=True)
    assert len(model.requests) == 7


async def test_a_file_that_is_denied_unreadable_or_gone_fails_alone_and_reaches_no_model(app, receipts):
    (receipts / "broken.pdf").write_bytes(b"%PDF-1.4 and nothing more")
    with app.settings.edit() as settings:
        settings["rules"] = [{"action": "deny", "path": str(receipts / "b.txt")}]
    batch = await done(app, receipts, model := RespondingModel(reading), "a.txt", "b.txt", "broken.pdf", "gone.txt")
    assert [bool(row.problem) for row in batch.rows] == [False, True, True, True]
    assert "gone.txt" in batch.rows[3].problem
    assert len(model.requests) == 1


async def test_files_are_read_as_people_save_and_name_them(app, workspace):
    (workspace / "in").mkdir()
    (workspace / "in" / "März [1].txt").write_text("Shop: Bäcker\r\nTotal: 3", encoding="utf-16")
    for unwanted in (".DS_Store", "~$lock.docx"):
        (workspace / "in" / unwanted).write_text("x")
    for source in ("in", "in/März [1].txt", "**/*.txt"):
        batch = await done(app, workspace, RespondingModel(reading), source)
        assert batch.table().rows == [["in/März [1].txt", "Bäcker", 3]]


async def test_a_tables_rows_are_items_and_keep_their_own_columns(app, workspace):
    (workspace / "notes.csv").write_text("shop;remark\nx;Shop: Alba\ny;Total: 4\n", encoding="utf-8-sig")
    batch = await done(app, workspace, RespondingModel(reading), "notes.csv", by_row=True)
    assert batch.columns == ["file", "shop (source)", "remark", "shop", "total"]
    assert [row[1:] for row in batch.table().rows] == [["x", "Shop: Alba", "Alba", None], ["y", "Total: 4", None, 4]]


async def test_a_row_says_when_the_model_read_only_part_of_its_file(app, workspace):
    (workspace / "long.txt").write_text("Shop: Alba\n\n" + "Some words on nothing much.\n\n" * 2000)
    (row,) = (await done(app, workspace, RespondingModel(reading, context_size=2048))).rows
    assert row.values["shop"] == "Alba" and "too long" in row.note


async def test_a_model_that_is_down_ends_the_run_early(app, workspace):
    for number in range(40):
        (workspace / f"{number}.txt").write_text(str(number))
    batch = await done(app, workspace, model := RespondingModel(lambda _: [ModelError("No credit")]))
    assert batch.problem == "No credit"
    assert len(model.requests) <= batches.MOST_SAME_FAILURES + batches.AT_ONCE


async def test_nothing_goes_to_a_provider_that_was_not_agreed_to(app, receipts):
    app.models.providers.save("far", Provider(kind="openai", base_url="https://models.example/v1"))
    batch = await app.batches.new("Read it", receipts, ["*.txt"], model="far/m")
    with pytest.raises(LatheError, match=r"models\.example"):
        batch.start(model=RespondingModel(reading))
    assert not batch.running


async def test_no_match_and_too_many_are_refused_before_any_request(app, receipts, monkeypatch):
    model = RespondingModel(reading)
    assert "No file matches *.pdf" in (await done(app, receipts, model, "*.pdf")).problem
    monkeypatch.setattr(items, "MOST_ITEMS", 2)
    assert "at most 2" in (await done(app, receipts, model)).problem
    assert (model.requests, app.batches.recent()) == ([], [])


async def test_deleting_a_batch_leaves_none_of_its_rows(app, receipts):
    batch = await done(app, receipts, RespondingModel(reading))
    await app.batches.delete(batch.spec)
    assert app.batches.recent() == app.database.query("SELECT * FROM batch_rows") == []


@pytest.mark.model
async def test_a_real_tiny_model_gives_the_sources_values_and_leaves_out_what_is_not_there(app, workspace, granite):
    (workspace / "a.txt").write_text("Fern Street Florist\n14 March 2025\nRoses 9.00\nVase 3.50\nTotal 12.50\n")
    (workspace / "b.txt").write_text("Bäckerei Holm\nBrot 3,20\nKuchen 4,00\nSumme 7,20\n", encoding="utf-8")
    schema, request = parse_schema("shop, date, total float"), "Get the shop, date and total."
    batch = await app.batches.new(request, workspace, ["."], schema, model=str(granite), options={"threads": 1})
    await batch.start()
    assert batch.table().rows == [
        ["a.txt", "Fern Street Florist", "2025-03-14", 12.5],
        ["b.txt", "Bäckerei Holm", None, 7.2],
    ]
