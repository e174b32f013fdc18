"""Moving, copying and deleting through the ``Files`` service, and undoing that."""

import os
import sys
import tempfile
from pathlib import Path

import pytest

from lathe import Context, Read, Write, tool
from lathe.core.events import ToolResult
from lathe.store.undo import ChangedSince
from tests.agent.permissions.helpers import Person, allow, deny, new_chat, set_rules, turn
from tests.agent.permissions.test_undo import fill, picture, write
from tests.support.chats import of_type
from tests.support.portable import WINDOWS
from tests.support.scripted import call


@tool(effects=lambda source, target: [Write(Path(source), follow=False), Write(Path(target), follow=False)])
def mv(context: Context, source: str, target: str):
    context.files.move(Path(source), Path(target))


@tool(effects=lambda source, target: [Read(Path(source)), Write(Path(target), follow=False)])
def cp(context: Context, source: str, target: str):
    context.files.copy(Path(source), Path(target))


@tool(effects=lambda source: [Write(Path(source), follow=False)])
def rm(context: Context, source: str):
    context.files.delete(Path(source))


def calls(script):
    commands = (command.split() for command in script.split(";"))
    return [
        write(*paths) if name == "write" else call(name, **dict(zip(("source", "target"), paths, strict=False)))
        for name, *paths in commands
    ]


async def attempt(app, script):
    """The turn's id, and its errors."""
    events = await turn(new_chat(app, mv, cp, rm), *calls(script), person=Person())
    return events[0].id, [it.result.error for it in of_type(events, ToolResult) if it.result.error]


async def done(app, script):
    turn_id, errors = await attempt(app, script)
    assert not errors
    return turn_id


def dates(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def other_disk(workspace):
    if not Path("/dev/shm").is_dir() or Path("/dev/shm").stat().st_dev == workspace.stat().st_dev:
        pytest.skip("needs a second file system")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as name:
        yield Path(name)


@pytest.mark.parametrize(
    ("script", "shown"),
    [
        ("mv docs new/place", ["created new", "moved new/place from docs"]),
        ("mv run.sh a; mv a b", ["moved b from run.sh"]),
        ("mv link docs/link; rm picture", ["moved docs/link from link", "deleted picture"]),
        ("rm link; cp run.sh link", ["changed link"]),
        ("cp docs d", ["created d", "created d/a.txt", "created d/empty"]),
        ("write docs/a.txt; mv docs d; write d/b", ["moved d from docs", "changed d/a.txt", "created d/b"]),
        ("mv run.sh t; mv picture run.sh; mv t picture", ["moved picture from run.sh", "moved run.sh from picture"]),
        ("mv docs d; rm d; write docs/x", ["deleted docs", "created docs", "created docs/x"]),
        ("write a; mv a b", ["created b"]),
        ("rm docs; write docs/x", ["deleted docs", "created docs", "created docs/x"]),
    ],
)
async def test_changes_show_as_what_they_are_and_undo_with_their_dates(app, workspace, script, shown):
    before, dated = fill(workspace), dates(workspace)
    turn_id = await done(app, script)
    said = [f"{it.kind} {it.path}" + f" from {it.source}" * bool(it.source) for it in await app.control.review(turn_id)]
    assert [each.replace(f"{workspace}/", "") for each in said] == shown
    outcome = await app.control.undo(turn_id)
    assert (picture(workspace), dates(workspace)) == (before, dated) and not (outcome.failed or outcome.kept)
    assert not app.control.changed_files(turn_id) and not await app.control.undoable_turns(5)


@pytest.mark.skipif(WINDOWS, reason="needs sparse files, and truncate fills them on Windows")
async def test_a_tidy_up_of_huge_files_copies_nothing(app, workspace):
    for name in ("film", "backup"):
        with (workspace / name).open("wb") as file:
            file.truncate(25 * 10**9)
    inodes = {path: path.stat().st_ino for path in workspace.iterdir()}
    turn_id = await done(app, "mv film Films/film; rm backup")
    assert not list(app.control.journal.copies.all())
    await app.control.undo(turn_id)
    assert {path: path.stat().st_ino for path in workspace.iterdir()} == inodes


async def test_moves_and_deletions_undo_across_file_systems(app, workspace, other_disk):
    before, dated = (fill(workspace), fill(other_disk)), (dates(workspace), dates(other_disk))
    turn_id = await done(app, f"mv docs {other_disk}/moved; rm {other_disk}/docs; mv {other_disk}/picture p")
    (trashed,) = (it.trashed for it in app.control.journal.log.entries(turn_id) if it.trashed)
    assert trashed.stat().st_dev == other_disk.stat().st_dev and (other_disk / "moved" / "a.txt").exists()
    await app.control.undo(turn_id)
    assert (picture(workspace), picture(other_disk)) == before and (dates(workspace), dates(other_disk)) == dated


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("mv run.sh picture", "already exists"),
        ("cp run.sh picture", "already exists"),
        ("mv docs/empty docs/empty/inner", "inside itself"),
        ("rm nothing", "does not exist"),
        ("rm .", "workspace"),
        ("rm docs", "rules protect"),
        ("mv docs d", "rules protect"),
        ("cp docs d", "rules protect"),
        ("mv keys safe", "rules protect"),
        ("mv run.sh a.txt", "denied"),
    ],
)
async def test_a_refusal_names_its_cause_and_changes_nothing(app, workspace, script, cause):
    (workspace / "keys").mkdir()
    (workspace / "keys" / "a.key").touch()
    before = fill(workspace)
    set_rules(app, allow(), deny(path="a.txt"), deny(effect="write", path="safe/*.key"))
    turn_id, (error,) = await attempt(app, script)
    assert cause in error and picture(workspace) == before and not app.control.changed_files(turn_id)


async def test_a_repository_moves_whole(app, workspace):
    (workspace / "project" / ".git").mkdir(parents=True)
    await done(app, "mv project renamed")
    assert (workspace / "renamed" / ".git").is_dir()


async def test_one_file_is_undone_and_the_rest_later(app, workspace):
    before = fill(workspace)
    turn_id = await done(app, "write docs/a.txt; mv docs d; write d/b; mv run.sh s/run.sh; rm picture")
    assert app.control.undone_files([turn_id]) == {}
    await app.control.undo(turn_id, only=[workspace / "d/a.txt", workspace / "run.sh"])
    assert picture(workspace)["d/a.txt"] == before["docs/a.txt"] and (workspace / "run.sh").exists()
    assert len(app.control.undone_files([turn_id, "other"])[turn_id]) == 2 and not (workspace / "picture").exists()
    await app.control.undo(turn_id, keep=[workspace / "d/b"])
    assert set(picture(workspace)) == {*before, "docs/b"}
    await app.control.undo(turn_id)
    assert picture(workspace) == before


async def test_one_half_of_a_swap_is_not_undone_alone(app, workspace):
    fill(workspace)
    turn_id = await done(app, "mv run.sh old; mv picture run.sh")
    after = picture(workspace)
    outcome = await app.control.undo(turn_id, only=[workspace / "old"])
    assert "run.sh too" in outcome.failed[workspace / "old"] and picture(workspace) == after


async def test_a_moved_file_goes_back_with_its_later_edits(app, workspace):
    fill(workspace)
    turn_id = await done(app, "mv run.sh moved")
    (workspace / "moved").write_text("the user's work")
    await app.control.undo(turn_id)
    assert (workspace / "run.sh").read_text() == "the user's work"


@pytest.mark.parametrize("script", ["mv run.sh moved", "rm run.sh"])
async def test_a_new_file_at_the_old_name_is_never_lost(app, workspace, script):
    before = fill(workspace)
    turn_id = await done(app, script)
    (workspace / "run.sh").write_text("the user's work")
    with pytest.raises(ChangedSince) as stopped:
        await app.control.undo(turn_id)
    outcome = await app.control.undo(turn_id, overwrite=stopped.value.paths)
    assert picture(workspace) == before
    await app.control.undo(outcome.rescue)
    assert (workspace / "run.sh").read_text() == "the user's work"


@pytest.mark.skipif(sys.platform != "linux", reason="sets an extended attribute")
@pytest.mark.parametrize("linked", [False, True])
async def test_a_write_and_its_undo_keep_hard_links_and_extended_attributes(app, workspace, linked):
    file, twin = workspace / "a", workspace / ("b" if linked else "a")
    file.write_text("the old text")
    os.setxattr(file, "user.tag", b"red")
    if linked:
        twin.hardlink_to(file)
    turn_id = await done(app, "write a")
    assert (twin.read_text(), os.getxattr(file, "user.tag")) == ("new", b"red")
    await app.control.undo(turn_id)
    assert (twin.read_text(), os.getxattr(file, "user.tag")) == ("the old text", b"red") and twin.samefile(file)
