import asyncio
import itertools
import json
import os
import sys
import time
import zlib
from contextlib import closing
from functools import partial

import pytest

from lathe.app import App
from lathe.core.events import Notice
from lathe.store.database import Database
from lathe.store.undo.entries import Author, JournalEntry
from lathe.store.undo.file_history import TurnHistory
from lathe.store.undo.file_states import FileState
from lathe.store.undo.journal import Journal
from lathe.store.undo.retention import DAY
from lathe.store.undo.rollback import ChangedSince, undo
from lathe.store.undo.snapshots import Snapshot
from lathe.store.undo.tree import Tree, TreeScanner
from lathe.system.folder_watch import FolderWatch
from tests.agent.permissions.helpers import Person, allow, new_chat, set_rules, turn
from tests.agent.permissions.undo_model import UndoModel, killed_at
from tests.support.chats import of_type
from tests.support.portable import make_link, needs_modes, require
from tests.support.scripted import ScriptedModel, call


def picture(folder):
    def state(path):
        content = os.readlink(path) if path.is_symlink() else path.read_bytes() if path.is_file() else None  # noqa: PTH115
        return content, path.lstat().st_mode

    return {path.relative_to(folder).as_posix(): state(path) for path in folder.rglob("*")}


def fill(folder):
    (folder / "docs" / "empty").mkdir(parents=True)
    (folder / "docs" / "a.txt").write_bytes("café\r\n".encode("cp1252"))
    (folder / "run.sh").write_text("echo hi\n")
    (folder / "run.sh").chmod(0o751)
    (folder / "picture").write_bytes(bytes(range(256)) * 50)
    make_link(folder / "link", "docs/a.txt")
    return picture(folder)


def shell(script):
    require("sh")
    return call("run_command", name="sh", arguments=["-c", script])


def write(path, content="new"):
    return call("write_file", path=path, content=content)


async def changing(app, *replies):
    """The id of a turn in which everything is approved."""
    return (await turn(new_chat(app), *replies, person=Person()))[0].id


@needs_modes
async def test_undo_restores_every_byte_and_mode_after_a_restart(app, workspace):
    before = fill(workspace)
    edit = call("edit_file", path="link", before="café", after="thé")
    turn_id = await changing(app, edit + write("run.sh") + write("new/deep/b"), write("run.sh", "newer"))
    assert (workspace / "run.sh").stat().st_mode & 0o777 == 0o751
    assert app.control.changed_files(turn_id) == [workspace / it for it in ("docs/a.txt", "new/deep/b", "run.sh")]
    async with App() as restarted:
        assert "-café\n+thé" in await restarted.control.diff((await restarted.control.review(turn_id))[0])
        await restarted.control.undo(turn_id)
    assert picture(workspace) == before
    assert not app.control.changed_files(turn_id) and not await app.control.undoable_turns(5)


@pytest.mark.parametrize(
    "script",
    [
        "rm -r ./*",
        "mv docs moved; chmod 600 run.sh; echo x >> picture; ln -sfn run.sh link",
        "mkfifo pipe; touch \"$(printf 'a\\377')\"",
        "rm -r docs run.sh; echo file > docs; mkdir run.sh; echo x > run.sh/inner",
        "mkdir other; echo x > other/a.txt; rm -r docs; ln -s other docs",
    ],
)
async def test_undo_covers_what_a_command_did(app, workspace, sandboxed, script):
    before = fill(workspace)
    turn_id = await changing(app, write("picture.txt"), shell(script))
    assert picture(workspace) != before
    for change in await app.control.review(turn_id):
        assert await app.control.diff(change)
    assert not (await app.control.undo(turn_id)).failed
    assert picture(workspace) == before


async def test_undo_covers_a_command_that_was_stopped(app, workspace, sandboxed):
    set_rules(app, allow())
    chat = new_chat(app)
    chat.model = ScriptedModel(shell("touch made; sleep 600"))
    chat.start("Go")
    while not (workspace / "made").exists():
        assert chat.running
        await asyncio.sleep(0.01)
    await chat.stop()
    await app.control.undo(chat.events[0].id)
    assert not list(workspace.iterdir())


async def test_above_the_limit_on_files_the_question_or_a_notice_says_so_beforehand(app, workspace, sandboxed):
    for name in "ab":
        (workspace / name).touch()
    app.paths.settings.write_text("[limits]\nundo_files = 1")
    chat, person = new_chat(app), Person("chat")
    events = await turn(chat, call("run_command", name="touch", arguments=["c"]), person=person)
    assert "Undo will not cover this call" in person.questions[0].warnings[0] and not of_type(events, Notice)
    (notice,) = of_type(await turn(chat, call("run_command", name="touch", arguments=["d"])), Notice)
    assert "Undo will not cover this call" in notice.text


async def test_the_question_names_folders_that_undo_leaves_out(app, workspace):
    (workspace / "node_modules").mkdir()
    person = Person("deny")
    await turn(new_chat(app), shell("true"), person=person)
    assert "Undo will not cover changes inside node_modules." in person.questions[0].warnings


async def test_undo_stops_at_a_file_changed_since_and_loses_nothing_either_way(app, workspace):
    (workspace / "a").write_text("old")
    turn_id = await changing(app, write("a") + write("b"))
    (workspace / "a").write_text("the user's work")
    with pytest.raises(ChangedSince) as stopped:
        await app.control.undo(turn_id)
    assert stopped.value.paths == [workspace / "a"] and (workspace / "b").exists()
    await app.control.undo(turn_id, keep=stopped.value.paths)
    assert (workspace / "a").read_text() == "the user's work" and not (workspace / "b").exists()
    outcome = await app.control.undo(turn_id, overwrite=stopped.value.paths)
    assert (workspace / "a").read_text() == "old" and not await app.control.undoable_turns(5)
    await app.control.undo(outcome.rescue)
    assert (workspace / "a").read_text() == "the user's work"


async def test_an_edit_between_two_of_the_turns_writes_counts_as_changed(app, workspace):
    async def meddle():
        (workspace / "a").write_text("new, and the user's line")

    turn_id = await changing(app, write("a"), [meddle, *call("edit_file", path="a", before="new", after="newer")])
    with pytest.raises(ChangedSince):
        await app.control.undo(turn_id)


async def test_undo_leaves_a_new_folder_that_the_user_has_put_files_in(app, workspace):
    turn_id = await changing(app, write("new/a"))
    (workspace / "new" / "mine").touch()
    assert (await app.control.undo(turn_id)).kept == [workspace / "new"]
    assert list(picture(workspace)) == ["new", "new/mine"]


@needs_modes
async def test_undo_never_writes_through_a_link_that_replaced_a_folder(app, workspace, user_home):
    fill(workspace)
    turn_id = await changing(app, write("docs/a.txt"))
    (workspace / "docs").rename(user_home / "docs")
    make_link(workspace / "docs", user_home / "docs")
    outcome = await app.control.undo(turn_id, overwrite=[workspace / "docs/a.txt"])
    assert outcome.failed and (user_home / "docs/a.txt").read_text() == "new"


async def test_a_damaged_copy_is_reported_and_the_file_left_alone(app, workspace):
    (workspace / "a").write_text("old")
    turn_id = await changing(app, write("a"))
    for copy in (app.paths.data / "journal" / "copies").iterdir():
        copy.write_text("bad")
    assert "damaged" in (await app.control.undo(turn_id)).failed[workspace / "a"]
    assert (workspace / "a").read_text() == "new"


async def test_a_write_that_cannot_be_journalled_or_is_read_only_does_not_happen(app, workspace):
    for name in ("a", "locked"):
        (workspace / name).write_text("old")
    (workspace / "locked").chmod(0o444)
    chat = new_chat(app)
    assert "read-only" in (await chat.run_tool("write_file", {"path": "locked", "content": ""}, Person())).error
    (app.paths.data / "journal").touch()
    assert "Cannot write" in (await chat.run_tool("write_file", {"path": "a", "content": ""}, Person())).error
    assert {path.read_text() for path in workspace.iterdir()} == {"old"}


async def test_the_journal_forgets_turns_after_thirty_days(app, workspace, monkeypatch):
    (workspace / "a").write_text("old")
    old = await changing(app, write("a"))
    later = time.time() + 31 * DAY
    monkeypatch.setattr(time, "time", lambda: later)
    recent = await changing(app, write("b", "recent"))
    assert not app.control.changed_files(old) and app.control.changed_files(recent)
    assert [copy.read_text() for copy in (app.paths.data / "journal" / "copies").iterdir()] == ["recent"]


def edit_and_undo(folder, arm):
    journal = Journal(Database(folder.with_name("lathe.db")), folder.with_suffix(".journal"))
    author = Author(folder.name, "chat")
    arm()
    journal.write(author, folder / "picture", b"first")
    journal.write(author, folder / "picture", b"second")
    journal.write(author, folder / "new" / "b", b"first")
    journal.copy(author, folder / "docs", folder / "new" / "copy")
    journal.move(author, folder / "new", folder / "moved")
    journal.delete(author, folder / "docs" / "a.txt")
    journal.snapshots.open(snapshot := Snapshot(author, Tree(folder), budget=10), 100)
    (folder / "docs" / "empty").rmdir()
    (folder / "run.sh").rename(folder / "docs" / "empty")
    (folder / "link").unlink()
    journal.snapshots.close(snapshot)
    undo(journal, folder.name)


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_at_any_moment_of_an_edit_or_an_undo_leaves_whole_files_that_undo_restores(tmp_path):
    for moment in itertools.count():
        folder = tmp_path / f"work{moment}"
        before = fill(folder)
        if not killed_at(moment, partial(edit_and_undo, folder)):
            break
        whole = {content for content, _ in before.values()} | {b"first", b"second"}
        assert {content for name, (content, _) in picture(folder).items() if ".lathe-" not in name} <= whole
        with closing(Database(tmp_path / "lathe.db")) as database:
            journal = Journal(database, folder.with_suffix(".journal"))
            in_a_program = bool(database.query("SELECT 1 FROM snapshots"))
            try:
                undo(journal, folder.name)
            except ChangedSince as stopped:
                assert in_a_program, "only then can nobody know who made a change"
                undo(journal, folder.name, overwrite=stopped.paths)
        assert picture(folder) == before, f"killed at operation {moment}"
    assert moment > 50


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("seed", range(6))
def test_random_changes_kills_and_undos_from_two_chats_lose_nothing(tmp_path, seed):
    counts = UndoModel(tmp_path, seed).run(80)
    assert counts["undos"] and counts["programs"]


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(291050735, id="a deleted folder had taken the old name"),
        pytest.param(11548548, id="writes on both sides of a folder's move"),
        pytest.param(697143447, id="the same, and a kill"),
        pytest.param(224073957, id="another file passed through the old name"),
    ],
)
def test_the_rest_of_a_turn_undoes_after_one_file_has(tmp_path, seed):
    assert UndoModel(tmp_path, seed).run(100)["exact undos"]


@pytest.mark.parametrize("make", ["touch", "mkdir"])
def test_a_new_folder_stays_until_what_was_deleted_in_it_has_gone_back(tmp_path, make):
    folder, author = tmp_path / "work", Author("turn", "chat")
    folder.mkdir()
    getattr(folder / "a", make)()
    with closing(Database(tmp_path / "lathe.db")) as database:
        journal = Journal(database, tmp_path / "journal")
        journal.move(author, folder / "a", folder / "new" / "a")
        journal.delete(author, folder / "new" / "a")
        assert list(undo(journal, "turn", only=[folder / "new"]).failed) == [folder / "new"]
        undo(journal, "turn")
    assert list(folder.iterdir()) == [folder / "a"]


def test_a_deleted_file_waits_for_another_that_took_its_name_and_was_deleted_too(tmp_path):
    folder, author = tmp_path / "work", Author("turn", "chat")
    folder.mkdir()
    for name in "ab":
        (folder / name).write_text(name)
    with closing(Database(tmp_path / "lathe.db")) as database:
        journal = Journal(database, tmp_path / "journal")
        journal.delete(author, folder / "b")
        journal.move(author, folder / "a", folder / "b")
        journal.delete(author, folder / "b")
        assert "Undo the change to" in undo(journal, "turn", only=[folder / "b"]).failed[folder / "b"]
        undo(journal, "turn")
    assert [(folder / name).read_text() for name in "ab"] == ["a", "b"]


def test_a_move_to_below_the_files_own_old_name_makes_no_circle(tmp_path):
    state = FileState("file")
    (file,) = TurnHistory([JournalEntry(tmp_path / "a" / "c", state, state, source=tmp_path / "a")]).files
    assert file.folder is not file
    assert file.path == tmp_path / "a" / "c"


def sparse(path, megabytes):
    with path.open("wb") as file:
        file.truncate(megabytes * 10**6)


async def test_a_renamed_project_comes_back_whole_with_its_dates(app, workspace, sandboxed):
    for name in (".venv/python", "node_modules/left-pad", "main.py"):
        (workspace / "proj" / name).parent.mkdir(parents=True, exist_ok=True)
        (workspace / "proj" / name).write_text(name)
    dated = {path: path.stat().st_mtime_ns for path in workspace.rglob("*")}
    turn_id = await changing(app, shell("mv proj proj2; mv proj2/.venv proj2/env"))
    assert [(it.kind, it.path.name) for it in await app.control.review(turn_id)] == [
        ("moved", "proj2"),
        ("moved", "env"),
    ]
    await app.control.undo(turn_id)
    dated[workspace / "proj"] = (workspace / "proj").stat().st_mtime_ns  # a name in it changed twice
    assert {path: path.stat().st_mtime_ns for path in workspace.rglob("*")} == dated


async def test_a_programs_tidy_up_beside_huge_files_is_wholly_undone_and_copies_none(app, workspace, sandboxed):
    for name in ("film", "backup", "stays"):
        sparse(workspace / name, 300)
    for name in ("note", "junk"):
        (workspace / name).write_text(name)

    def details():
        return {
            path: (path.stat().st_size, path.stat().st_mtime_ns, path.stat().st_nlink) for path in workspace.iterdir()
        }

    before, person = details(), Person()
    events = await turn(new_chat(app), shell("mkdir old; mv film note old; rm backup junk"), person=person)
    assert "Undo will not cover rewriting the largest files: backup, film, stays." in person.questions[0].warnings
    assert not (await app.control.undo(events[0].id)).failed and details() == before
    assert sum(info.st_size for _, info in app.control.journal.copies.all()) == 8


async def test_a_file_too_large_to_copy_is_reported_and_what_was_made_from_it_is_kept(app, workspace, sandboxed):
    sparse(workspace / "log", 2)
    app.paths.settings.write_text("[limits]\nundo_megabytes = 1")
    events = await turn(new_chat(app), shell("gzip log"), person=Person())
    assert "cannot bring back what this call changed in log" in of_type(events, Notice)[0].text
    outcome = await app.control.undo(events[0].id)
    assert "no copy" in outcome.failed[workspace / "log"] and not await app.control.undoable_turns(5)
    await app.control.undo(outcome.rescue)
    assert (workspace / "log.gz").exists()


@pytest.mark.parametrize("in_one_turn", [False, True])
async def test_the_journal_keeps_to_its_cap_and_forgets_the_oldest_first(app, workspace, sandboxed, in_one_turn):
    (workspace / "log").write_bytes(b"x" * 2 * 10**6)
    app.paths.settings.write_text("[limits]\njournal_megabytes = 7")
    appends = [shell(f"echo {number} >> log") for number in range(5)]
    turns = []
    for replies in [appends] if in_one_turn else [[append] for append in appends]:
        turns.append(await changing(app, *replies))
        assert sum(info.st_size for _, info in app.control.journal.copies.all()) <= 7 * 10**6
    assert bool(app.control.changed_files(turns[0])) == in_one_turn
    await app.control.undo(turns[-1])
    assert (workspace / "log").read_bytes().lstrip(b"x") == (b"" if in_one_turn else b"0\n1\n2\n3\n")


async def test_the_trash_keeps_to_its_cap_and_can_be_emptied(app, workspace, sandboxed):
    for name in "abc":
        sparse(workspace / name, 300)
    app.paths.settings.write_text("[limits]\ntrash_megabytes = 700")
    turns = [await changing(app, shell(f"rm {name}")) for name in "abc"]
    assert [bool(app.control.changed_files(turn_id)) for turn_id in turns] == [False, True, True]
    assert len(list(app.control.journal.trash.folder.iterdir())) == 2
    await app.control.forget_changes()
    assert not list(app.control.journal.trash.folder.iterdir()) and not await app.control.undoable_turns(5)


async def test_a_program_that_format_1_left_open_is_undone(app, workspace):
    (workspace / "sub").mkdir()
    (workspace / "made").touch()
    old = ["file", app.control.journal.copies.keep(b"old"), 0o644]
    states = {str(workspace / "sub"): ["folder", "", 0o755], str(workspace / "sub" / "a"): old}
    data = zlib.compress(json.dumps([str(workspace), [], states]).encode())
    app.database.query("INSERT INTO snapshots VALUES ('s', 'turn', 'chat', ?, ?)", (time.time(), data))
    assert app.control.changed_files("turn") == [workspace]
    await app.control.undo("turn", overwrite=[change.path for change in await app.control.review("turn")])
    assert list(picture(workspace)) == ["sub", "sub/a"] and (workspace / "sub" / "a").read_text() == "old"


def test_an_outside_edit_to_a_file_that_a_turn_made_and_deleted_is_not_dropped_in_silence(tmp_path):
    path, author = tmp_path / "work" / "draft.txt", Author("turn", "chat")
    path.parent.mkdir()
    with closing(Database(tmp_path / "lathe.db")) as database:
        journal = Journal(database, tmp_path / "journal")
        journal.write(author, path, b"the model's")
        path.write_text("the user's own")
        journal.delete(author, path)
        with pytest.raises(ChangedSince, match=r"draft\.txt"):
            undo(journal, "turn")
        undo(journal, undo(journal, "turn", overwrite=[path]).rescue)
    assert path.read_text() == "the user's own"


def test_a_tree_that_has_long_been_quiet_still_shows_the_next_change(tmp_path):
    (tmp_path / "a").mkdir()
    scanner, picture = TreeScanner(Tree(tmp_path), FolderWatch()), {}
    for _ in range(3):
        picture = scanner.scan(picture)
    (tmp_path / "a" / "new").touch()
    assert list(scanner.scan(picture)[str(tmp_path / "a")].leaves) == ["new"]
