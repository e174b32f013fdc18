import pytest

import lathe
from tests.support.portable import make_link


@pytest.fixture
def files(workspace):
    for name in ("a.txt", "B.TXT", "c [1].jpg", ".hidden.txt", "sub/d.txt"):
        (workspace / name).parent.mkdir(exist_ok=True)
        (workspace / name).write_text(name)
    return lambda: sorted(it.relative_to(workspace).as_posix() for it in workspace.rglob("*") if it.is_file())


@pytest.mark.parametrize(
    ("tool", "arguments", "gone", "new"),
    [
        ("move_files", {"paths": ["*.txt"], "folder": "new"}, ["a.txt", "B.TXT"], ["new/a.txt", "new/B.TXT"]),
        ("move_files", {"paths": ["sub", "sub/d.txt"], "folder": "x"}, ["sub/d.txt"], ["x/sub/d.txt"]),
        ("rename_file", {"path": "sub/d.txt", "name": "plan v1.2"}, ["sub/d.txt"], ["sub/plan v1.2.txt"]),
        ("rename_file", {"path": "a.txt", "name": "a.md"}, ["a.txt"], ["a.md"]),
        ("copy_files", {"paths": ["a.txt"], "to": "e.txt"}, [], ["e.txt"]),
        ("copy_files", {"paths": ["a.txt"], "to": "."}, [], ["a (2).txt"]),
        ("copy_files", {"paths": ["a.txt"], "to": "backup"}, [], ["backup/a.txt"]),
        ("delete_files", {"paths": "* [1].jpg"}, ["c [1].jpg"], []),
    ],
)
async def test_each_change_asks_once_and_can_be_undone(app, user, files, tool, arguments, gone, new):
    before = files()
    assert (await user.call(tool, **arguments)).ok
    assert (files(), len(user.questions)) == (sorted({*before, *new} - {*gone}), 1)
    await app.control.undo((await app.control.undoable_turns(1))[0].id)
    assert files() == before


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("move_files", {"paths": ["a.txt", "e.txt"], "folder": "sub"}, "e.txt does not exist"),
        ("move_files", {"paths": ["a.txt"], "folder": "."}, "already there"),
        ("rename_file", {"path": "a.txt", "name": "B.TXT"}, "already exists"),
        ("rename_file", {"path": "*.txt", "name": "x"}, "matches 2 files"),
        ("delete_files", {"paths": ["*.pdf"]}, "No file matches"),
        ("delete_files", {"paths": ["."]}, "Name the files"),
    ],
)
async def test_a_mistake_is_named_before_anything_is_asked_or_changed(user, files, tool, arguments, cause):
    before = files()
    assert cause in (await user.call(tool, **arguments)).error
    assert (files(), user.questions) == (before, [])


async def test_a_link_is_deleted_and_not_what_it_leads_to(user, files, workspace):
    make_link(workspace / "link", "a.txt")
    assert (await user.call("delete_files", paths=["link"])).ok
    assert "a.txt" in files() and "link" not in files()


async def test_files_are_found_by_name_but_not_those_that_a_rule_denies(app, user, files):
    assert (await user.call("find_files", pattern="*.txt")).text.split() == [
        ".hidden.txt",
        "B.TXT",
        "a.txt",
        "sub/d.txt",
    ]
    app.control.add_rules([lathe.Rule("deny", path="./sub/**")])
    assert (await user.call("find_files", pattern="d.t")).text == "No file has such a name."


async def test_a_wildcard_stands_only_for_what_a_listing_shows(app, user, files):
    app.control.add_rules([lathe.Rule("deny", path="a.txt")])
    assert "No file matches" in await user.error("delete_files", paths=["a*"])
    assert await user.output("delete_files", paths=["*.txt"]) == "Deleted B.TXT"


async def test_no_error_names_a_file_outside_the_workspace_before_the_question(new_user, files, workspace):
    user, before = new_user(folder=workspace / "sub"), files()
    (workspace / "sub" / "a.txt").touch()
    user.refuses = lambda question: True
    for pattern in ("../*.txt", "../*.pdf"):
        assert "denied" in await user.error("move_files", paths=[pattern], folder=".")
        assert "denied" in await user.error("rename_file", path=pattern, name="x")
    user.refuses = lambda question: False
    assert "a.txt already exists" in await user.error("move_files", paths=["../*.txt"], folder=".")
    assert files() == sorted([*before, "sub/a.txt"])
    assert (await user.call("move_files", paths=["../*.jpg"], folder=".")).ok and "sub/c [1].jpg" in files()


async def test_a_move_of_many_files_is_reported_in_one_short_line(user, files, workspace):
    for name in "wxyz":
        (workspace / f"{name}.png").touch()
    result = await user.call("move_files", paths=["*.png"], folder="Pictures")
    assert result.text == "Moved 4 files to Pictures\nThey were w.png, x.png, y.png, z.png"
