"""What the timeline says that a turn read and did, and what it offers afterwards."""

import pytest
from fpdf import FPDF
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QMenu, QScrollArea, QTreeWidget

from lathe.core.errors import ContextError
from lathe.core.events import Cut, Done, Lookup, Prompt, Step, ToolResult
from lathe.core.messages import Call, Text
from lathe.core.results import Result, Table
from lathe.ui.chat.card import CallCard
from tests.support.hub import tiny_gguf
from tests.support.scripted import ScriptedModel, call, say


@pytest.fixture
def showing(app, open_window, workspace):
    async def showing(*events):
        window = await open_window()
        setup = app.chats.fresh_setup(workspace=str(workspace))
        window.show_chat(app.chats.add("Saved", setup, [Prompt("Ask"), *events, Text("Answer."), Done("answered")]))
        return window

    return showing


@pytest.fixture
def trusting(app, open_window, workspace):
    with app.settings.edit() as settings:
        settings["rules"] = [{"action": "allow", "effect": "write"}]
    return lambda *replies: open_window(ScriptedModel(*replies), tools=("files",), workspace=str(workspace))


def finished(name, result, seen=None, **arguments):
    (request,) = call(name, **arguments)
    return request, ToolResult(request.id, result, 0.1, seen)


async def test_a_lookup_and_a_summary_open_to_their_exact_text(ui, showing):
    window = await showing(Lookup("l", "Looked at 3 files", "a.txt: **exact**"), Cut(2, 0, summary="So far: pears."))
    assert "exact" not in ui.text(window)
    ui.click(window, "Looked at 3 files")
    ui.click(window, "The context is full. The model now reads a summary in place of the oldest 2 turns.")
    assert "a.txt: **exact**" in ui.text(window) and "So far: pears." in ui.text(window)


async def test_sources_are_listed_once_and_open_at_their_page(ui, showing, workspace):
    pdf = FPDF()
    for _ in range(9):
        pdf.add_page()
    pdf.output(workspace / "lease.pdf")
    passages = Result("…", views=(Table(["path", "page", "text"], [["lease.pdf", 3, "…"], ["gone.md", None, "…"]]),))
    window = await showing(
        Lookup("l", "Looked", "…", [{"path": str(workspace / "lease.pdf"), "page": 7}]),
        *finished("search_documents", passages, query="rent"),
        *finished("read_file", Result(error="No such file."), path="guessed.txt"),
        *finished("query_table", Result("1"), path="sales.csv", sql="SELECT 1"),
    )
    assert ui.button(window, "sales.csv") and not ui.button(window, "guessed.txt")
    ui.click(window, "lease.pdf, pages 3, 7")
    viewer = await ui.dialog()
    await ui.until(lambda: "Page 7 of 9" in ui.text(viewer) and ui.find(viewer, QScrollArea))
    ui.click(viewer, "Close")
    ui.click(window, "gone.md")
    assert "no longer there" in ui.text(await ui.dialog())


async def test_a_run_of_calls_folds_into_one_line(ui, showing):
    reads = [event for number in range(20) for event in finished("read_file", Result("x"), path=f"{number}.txt")]
    window = await showing(*reads, *finished("git", Result("ok"), command="log"), *finished("x", Result(error="No")))
    assert not ui.find(window, CallCard)
    ui.click(window, "Read 20 files, ran git log, 1 failed")
    assert len(ui.find(window, CallCard)) == 22


async def test_a_card_says_how_many_pages_the_model_saw_and_why_code_failed(ui, showing):
    pages = [f"[Page {number}]\nWords.\n\n" for number in range(1, 41)]
    trace = 'Exit code 1\nTraceback (most recent call last):\n  File "x", line 2\n    1 / 0\nZeroDivisionError: by zero'
    window = await showing(
        *finished("read_file", Result("".join(pages)), "".join(pages[:3]), path="a.pdf"),
        *finished("run_python", Result(error=trace), code="x = 1\n1 / 0"),
    )
    read, ran = map(ui.text, ui.find(window, CallCard))
    assert "The model saw 3 of 40 pages" in read and "Done" not in read
    assert ran.endswith("ZeroDivisionError: by zero") and "x = 1" not in ran


async def test_a_claim_of_a_change_that_failed_is_contradicted(ui, trusting):
    window = await trusting(call("edit_file", path="none.txt", before="a", after="b"), say("I have edited it."))
    await ui.ask(window, "Edit")
    await ui.until(lambda: "No files were changed." in ui.text(window))


async def test_a_file_that_went_with_its_folder_is_not_said_to_be_there(ui, trusting, workspace):
    (workspace / "Old").mkdir()
    steps = call("write_file", path="Old/new.txt", content="x"), call("delete_files", paths=["Old"])
    window = await trusting(*steps, say("Done"))
    await ui.ask(window, "Tidy")
    await ui.until(lambda: "Deleted the folder Old." in ui.text(window).splitlines())
    assert not ui.button(window, "new.txt")


async def test_one_file_of_a_turn_is_undone(ui, trusting, workspace):
    window = await trusting([it for name in "abc" for it in call("write_file", path=name, content="x")], say("Done"))
    await ui.ask(window, "Write")
    await ui.until(lambda: "Created 3 files." in ui.text(window))
    ui.click(window, "Review or undo")
    dialog = await ui.dialog()
    files = dialog.findChild(QTreeWidget)
    files.setCurrentItem(files.topLevelItem(1))
    ui.click(dialog, "Undo this file")
    await ui.until(lambda: "Created a and c. 1 change undone." in ui.text(window))
    assert sorted(path.name for path in workspace.iterdir()) == ["a", "c"]


async def test_a_turn_that_hit_its_limit_can_be_continued_once(ui, open_window):
    window = await open_window(model := ScriptedModel([Text("Half"), Step(1, 0, 1, 1, finish="length")], say("Rest")))
    await ui.ask(window, "Go")
    ui.click(window, "Continue")
    await ui.answered(window)
    assert [message.text for message in model.requests[1].messages][:2] == ["Go", "Half"]
    assert not ui.button(window, "Continue")


async def test_a_prompt_that_does_not_fit_has_a_button_to_the_context_size(ui, open_window):
    window = await open_window(ScriptedModel([ContextError("It does not fit.")]))
    await ui.ask(window, "Go")
    ui.click(window, "Change the context size…")
    assert (await ui.dialog()).focusWidget().accessibleName() == "Context size"


async def test_regenerating_with_another_model_adds_a_version(app, ui, open_window, workspace):
    for name in ("first", "second"):
        (workspace / f"{name}.gguf").write_bytes(tiny_gguf())
        await app.models.add(workspace / f"{name}.gguf")
    window = await open_window(ScriptedModel(say("Old"), say("New")))
    await ui.ask(window, "Go")
    ui.click(window, "Regenerate with another model")
    (menu,) = ui.dialogs(QMenu)
    next(action for action in menu.actions() if action.text() == "second").trigger()
    menu.close()
    await ui.until(lambda: "2/2" in ui.text(window).splitlines())
    assert window.view.chat.setup.model == "second"


@pytest.mark.parametrize(
    ("request_", "reply"),
    [("What is 6 times 7?", [Call("a", "run_javascript", {"code": "6*7"})]), ("Run some Python for 6*7", None)],
)
async def test_one_click_switches_on_a_tool_that_a_request_needs(ui, open_window, request_, reply):
    model = ScriptedModel(*[reply] * bool(reply), say("I cannot."), say("42"))
    window = await open_window(model, tools=("core",))
    await ui.ask(window, request_)
    ui.click(await ui.until(lambda: ui.button(window, "Switch on and ask again")))
    await ui.until(lambda: not model.replies)
    assert "run_python" in [tool.name for tool in model.requests[-1].tools]


async def test_one_click_switches_on_tools_that_were_just_added(app, ui, open_window):
    window = await open_window(ScriptedModel(), tools=("core",))
    app.tools.sources.tools_folder.mkdir(parents=True, exist_ok=True)
    (app.tools.sources.tools_folder / "garden.py").write_text("")
    app.tools.sources.all()
    ui.click(window, "Switch on in this chat")
    assert window.view.chat.setup.tools == ("core", "garden")


async def test_a_screen_reader_gets_a_turn_in_reading_order(ui, showing):
    window = await showing(Lookup("l", "Looked", "…"), *finished("read_file", Result("x"), path="a.txt"))

    def names(node):
        yield node.text(QAccessible.Text.Name)
        for index in range(node.childCount()):
            yield from names(node.child(index))

    order = ["Your message", "Looked", "Read a.txt: Done", "Reply", "a.txt", "Copy reply"]
    read = dict.fromkeys(names(QAccessible.queryAccessibleInterface(window.view.timeline)))
    assert [name for name in read if name in order] == order
