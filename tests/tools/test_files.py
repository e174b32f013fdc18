import codecs
from pathlib import PureWindowsPath

import pytest

import lathe
from lathe.core.windows_paths import is_special
from tests.support.portable import make_link

SAVED_AS = [
    ("utf-8", b""),
    ("utf-8", codecs.BOM_UTF8),
    ("utf-16-le", codecs.BOM_UTF16_LE),
    ("utf-16-be", codecs.BOM_UTF16_BE),
    ("cp1252", b""),
]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("encoding", "mark"), SAVED_AS)
async def test_reading_editing_and_writing_keep_encoding_mark_line_ends_and_mode(user, workspace, encoding, mark, end):
    def saved(text):
        return mark + text.replace("\n", end).encode(encoding)

    path = workspace / "menu.txt"
    path.write_bytes(saved("Café “Noir”\ntea: 3 €\ncake: 4 €\n"))
    path.chmod(0o750)
    mode = path.stat().st_mode
    assert await user.output("read_file", path="menu.txt") == "Café “Noir”\ntea: 3 €\ncake: 4 €\n"
    await user.output("edit_file", path="menu.txt", before="3 €\ncake", after="2 €\nsoup: 5 €\ncrêpe")
    assert path.read_bytes() == saved("Café “Noir”\ntea: 2 €\nsoup: 5 €\ncrêpe: 4 €\n")
    await user.output("write_file", path="menu.txt", content="Fermé\n")
    assert path.read_bytes() == saved("Fermé\n")
    assert path.stat().st_mode == mode


async def test_an_edit_leaves_mixed_line_ends_alone(user, workspace):
    (workspace / "a").write_bytes(b"one\r\ntwo\nthree\r\nfour")
    await user.output("edit_file", path="a", before="two", after=r"2\1")
    assert (workspace / "a").read_bytes() == b"one\r\n2\\1\nthree\r\nfour"


async def test_a_failed_edit_gives_the_count_and_changes_nothing(user, workspace):
    data = "café au lait, café noir\n".encode("cp1252")
    (workspace / "a").write_bytes(data)
    assert "Found 2 matches" in await user.error("edit_file", path="a", before="café", after="thé")
    assert "Found 0 matches" in await user.error("edit_file", path="a", before="tea", after="thé")
    assert "empty" in await user.error("edit_file", path="a", before="", after="x")
    assert "cannot hold" in await user.error("edit_file", path="a", before="noir", after="黒")
    assert (workspace / "a").read_bytes() == data
    await user.output("edit_file", path="a", before="café", after="thé", expected_count=2)
    assert (workspace / "a").read_text("cp1252") == "thé au lait, thé noir\n"


@pytest.mark.parametrize("lines", [3, 20_000])
async def test_the_user_is_shown_a_diff_first(user, workspace, lines):
    (workspace / "a").write_text("same\n" * lines + "old\n" + "same\n")
    await user.output("edit_file", path="a", before="old", after="new")
    assert "\n-old\n+new" in user.questions[0].preview.diff
    await user.output("write_file", path="new/b", content="first\n")
    assert "+first" in user.questions[1].preview.diff
    assert (workspace / "new/b").read_bytes() == b"first\n"


async def test_a_diff_does_not_hide_unusual_characters(user):
    await user.output("write_file", path="a", content="one\x0ctwo\u2028three\n")
    assert "+one\x0ctwo\u2028three" in user.questions[0].preview.diff


async def test_the_current_folder_belongs_to_the_chat(new_user, workspace):
    one, other = new_user(), new_user()
    await one.output("make_dir", path="a/b")
    await one.output("change_dir", path="a")
    assert await one.output("list_dir") == "b/"
    assert await one.output("current_dir") == str(workspace / "a")
    assert await other.output("current_dir") == str(workspace) == str(workspace.cwd())


async def test_leaving_the_workspace_by_any_route_asks(user, workspace, user_home):
    (user_home / "diary").write_text("private")
    make_link(workspace / "link", user_home / "diary")
    await user.output("change_dir", path="~")
    user.refuses = lambda question: True
    for path in ("diary", "~/diary", str(workspace / "link"), f"{workspace}/../{user_home.name}/diary"):
        await user.error("read_file", path=path)
        assert user.questions[-1].effects == (lathe.Read(user_home / "diary"),)


def test_windows_share_device_and_stream_paths_are_told_from_ordinary_ones():
    local, shared = PureWindowsPath("C:/work"), PureWindowsPath("//files/team/work")
    for path in ("//host/share/a", "//?/C:/Users/me/.ssh", "//./pipe/a", ".env:x", ".git::$INDEX_ALLOCATION/a", "nul"):
        assert is_special(local / path, local), path
    assert not any(is_special(local / path, local) for path in ("a.txt", "D:/b", "../console.log"))
    assert not is_special(shared / "a.txt", shared)
