import asyncio

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QMenu, QPlainTextEdit

from lathe.core.errors import ModelError
from lathe.core.events import Cut, Done, Notice, Progress, Prompt, Status, Step, ToolResult
from lathe.core.messages import Call, Text, Thinking
from lathe.core.results import Result
from lathe.ui.chat.card import CallCard
from lathe.ui.chat.rows import PromptRow, Row
from lathe.ui.inspector import Inspector
from lathe.ui.views.html import HtmlView
from tests.support.scripted import ScriptedModel, call, say


def long_chat(app, turns):
    events = []
    for number in range(turns):
        events += [Prompt(f"question {number}."), Call(f"c{number}", "calculate", {"expression": f"{number}+0"})]
        events += [Step(1, 0, 1, 1), ToolResult(f"c{number}", Result(number)), Text("words " * (number % 7 * 30 + 1))]
        events += [Step(1, 0, 1, 1), Done("answered")]
    return app.chats.add("Long", app.chats.fresh_setup(), events)


async def test_a_call_is_a_card_with_its_arguments_state_time_and_result(ui, open_window):
    window = await open_window(ScriptedModel(call("calculate", expression="1234 * 4346"), say("It is **big**.")))
    await ui.ask(window, "What is 1234 * 4346?")
    (card,) = ui.find(window, CallCard)
    words, state, time = ui.text(card).splitlines()
    assert (words, state) == ("Calculated 1234 * 4346 → 5362964", "Done")
    assert time.endswith("s")
    ui.click(card, f"{words}: Done")
    assert "calculate" in ui.text(card).splitlines()
    assert [view.toPlainText() for view in ui.find(card, QPlainTextEdit)] == ["1234 * 4346", "5362964"]
    assert "It is big." in ui.text(window)
    ui.click(window, "Copy reply")
    assert QGuiApplication.clipboard().text() == "It is **big**."


async def test_speed_and_context_are_shown(ui, open_window):
    window = await open_window(ScriptedModel([Text("Hi"), Step(900, 0, 100, 3, 1, context_size=4096)]))
    await ui.ask(window, "Hello")
    assert "50.0 tokens/s" in ui.text(window)
    assert "1,000 of 4,096 context" in ui.text(window)


async def test_thinking_is_folded_away_until_it_is_opened(ui, open_window):
    window = await open_window(ScriptedModel([Thinking("Private "), Thinking("musing."), Text("Hi")]))
    await ui.ask(window, "Hello")
    assert "musing" not in ui.text(window)
    ui.click(window, "Thinking")
    assert "Private musing." in ui.text(window)


async def test_cuts_notices_and_errors_are_marked(ui, open_window):
    window = await open_window(
        ScriptedModel([Cut(0, 3), Notice("A schema was loosened."), ModelError("<b>No</b> RAM")])
    )
    await ui.ask(window, "<i>Hello</i>")
    for words in (
        "no longer reads the oldest 3 tool results",
        "A schema was loosened.",
        "<b>No</b> RAM",
        "<i>Hello</i>",
    ):
        assert words in ui.text(window.view.timeline)


async def test_status_and_output_stream_in_and_stop_ends_the_turn(ui, open_window):
    reading = asyncio.Event()
    script = [Status("Reading the prompt", 0.5), reading.wait, Call("a", "run_python", {}, "x"), Progress("a", "one\n")]
    writing = asyncio.Event()
    window = await open_window(ScriptedModel([*script, writing.wait, Progress("a", "two"), asyncio.Event().wait]))
    ui.send(window, "Go")
    await ui.until(lambda: "Reading the prompt… 50%" in ui.text(window))
    reading.set()
    (card,) = await ui.until(lambda: ui.find(window, CallCard))
    await ui.until(lambda: "one" in ui.text(card).splitlines())
    writing.set()
    await ui.until(lambda: "one\ntwo" in ui.text(card))
    ui.click(window, "Stop")
    await ui.answered(window)
    assert "Stopped." in ui.text(window)
    assert "Failed" in ui.text(card)


async def test_a_big_result_is_shown_whole(app, ui, open_window):
    whole = "\n".join(f"line {number}" for number in range(20_000))
    events = [
        Prompt("Read"),
        Call("a", "read_file", {"path": "a.log"}),
        ToolResult("a", Result(whole), 1, "line 0"),
        Done("answered"),
    ]
    window = await open_window()
    window.show_chat(app.chats.add("Big", app.chats.fresh_setup(), events))
    ui.click(await ui.until(lambda: ui.button(window, "Read a.log: The model saw 1%")))
    await ui.until(lambda: whole in ui.text(window))
    assert "The model was given the first part" in ui.text(window)


async def test_each_step_can_be_inspected(ui, open_window):
    window = await open_window(ScriptedModel(call("calculate", expression="1"), [Text("1"), Step(777, 0, 5, 1)]))
    await ui.ask(window, "One")
    ui.click(window, "Inspect what the model saw and wrote")
    (menu,) = ui.dialogs(QMenu)
    _, second = menu.actions()
    second.trigger()
    menu.close()
    assert "777" in ui.text(await ui.dialog(Inspector))


async def test_a_long_chat_opens_at_its_end_with_few_widgets_and_scrolls_to_its_start(app, ui, open_window):
    window = await open_window()
    window.show_chat(long_chat(app, 300))
    timeline = window.view.timeline
    await ui.until(lambda: "question 299." in ui.text(timeline))
    assert len(ui.find(timeline, Row)) < 60
    ui.press(window.view.composer.editor, Qt.Key.Key_PageUp)
    assert ui.button(window, "Go to the latest message")
    ui.press(timeline, Qt.Key.Key_Home)
    assert "question 0." in ui.text(timeline)
    assert "question 299." not in ui.text(timeline)
    ui.click(window, "Go to the latest message")
    assert "question 299." in ui.text(timeline)


async def test_scrolling_up_through_unread_turns_never_jumps(app, ui, open_window):
    window = await open_window()
    window.show_chat(long_chat(app, 40))
    timeline, bar = window.view.timeline, window.view.timeline.verticalScrollBar()
    await ui.until(lambda: ui.find(timeline, Row))
    for _ in range(25):
        watched = min(
            (row for row in ui.find(timeline, Row) if row.parent() is timeline.viewport() and row.y() >= 0), key=Row.y
        )
        before = watched.y()
        bar.setValue(bar.value() - 120)
        await asyncio.sleep(0.005)
        assert watched.y() == before + 120


async def test_streaming_follows_only_from_the_bottom(ui, open_window):
    more, lines = asyncio.Event(), [Text("A line.\n\n")] * 60
    window = await open_window(ScriptedModel([*lines, Text("middle\n\n"), more.wait, *lines]))
    bar = window.view.timeline.verticalScrollBar()
    ui.send(window, "Go")
    await ui.until(lambda: "middle" in ui.text(window) and bar.value() == bar.maximum() > 0)
    bar.setValue(10)
    (prompt,) = ui.find(window, PromptRow)
    place, length = prompt.y(), bar.maximum()
    more.set()
    await ui.answered(window)
    await ui.until(lambda: bar.maximum() > length)
    assert prompt.y() == place


async def test_keys_reach_a_page_in_the_timeline_and_do_not_scroll_it(app, ui, open_window):
    game = "<script>document.title = 'ready'; onkeydown = event => document.title += ' ' + event.keyCode</script>"
    window = await open_window()
    chat = long_chat(app, 9)
    chat.model = ScriptedModel(call("show_html", html=game), say("Play."))
    window.show_chat(chat)
    await ui.ask(window, "A game")
    (view,) = ui.find(window, HtmlView)
    await ui.until(lambda: view.page.title() == "ready")
    view.page.setFocus()
    place = view.mapTo(window, QPoint())
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Space, Qt.Key.Key_Home, Qt.Key.Key_Escape, Qt.Key.Key_Delete):
        ui.press(QApplication.focusWidget(), key)
    await ui.until(lambda: len(view.page.title().split()) == 6)
    await asyncio.sleep(0.2)
    assert view.mapTo(window, QPoint()) == place


async def test_tab_goes_through_a_turn_in_reading_order(ui, open_window):
    window = await open_window(ScriptedModel(call("calculate", expression="1"), say("One.")))
    await ui.ask(window, "One")
    await ui.until(window.isActiveWindow)
    window.view.timeline.setFocus()
    visited = []
    for _ in range(9):
        ui.press(QApplication.focusWidget(), Qt.Key.Key_Tab)
        visited.append(QApplication.focusWidget().accessibleName().split()[0])
    assert visited == ["Copy", "Edit", "Calculated", "Copy", "Regenerate", "Regenerate", "Save", "Inspect", "Message"]
