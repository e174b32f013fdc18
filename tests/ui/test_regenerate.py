"""Regenerating a turn loses neither its answer nor its undo."""

import pytest

from tests.support.scripted import ScriptedModel, call, say


@pytest.fixture
async def edited(app, ui, open_window, workspace):
    """A window whose turn has changed a.txt, and in which Regenerate has been clicked."""
    (workspace / "a.txt").write_text("old")
    with app.settings.edit() as settings:
        settings["rules"] = [{"action": "allow", "effect": "write"}]
    model = ScriptedModel(call("edit_file", path="a.txt", before="old", after="new"), say("First"), say("Second"))
    window = await open_window(model, tools=("files",), workspace=str(workspace))
    await ui.ask(window, "Edit")
    ui.click(window, "Regenerate")
    return window


async def undo_in_the_review(ui):
    await ui.until(lambda: any("+new" in ui.text(dialog) for dialog in ui.dialogs()))
    ui.click(await ui.dialog(), "Undo these changes")


async def test_regenerating_a_turn_that_changed_a_file_offers_undo_first(ui, edited, workspace):
    ui.click(await ui.dialog(), "Review and undo")
    await undo_in_the_review(ui)
    await ui.until(lambda: "Second" in ui.text(edited))
    assert (workspace / "a.txt").read_text() == "old"


async def test_changes_that_are_kept_can_be_undone_from_the_old_version(ui, edited, workspace):
    ui.click(await ui.dialog(), "Keep the changes")
    await ui.until(lambda: "2/2" in ui.text(edited).splitlines() and not edited.view.chat.running)
    assert (workspace / "a.txt").read_text() == "new"
    ui.click(edited, "Previous version")
    await ui.until(lambda: "Changed a.txt." in ui.text(edited))
    ui.click(edited, "Review or undo")
    await undo_in_the_review(ui)
    await ui.until(lambda: (workspace / "a.txt").read_text() == "old")
