"""The text that Lathe makes for Windows, which can be checked anywhere."""

import pytest

from lathe.system.batch_files import VARIABLE, is_batch_file, through_cmd
from lathe.system.user_path import edited

FOLDER = r"C:\Users\Zoë\Lathe"


@pytest.mark.parametrize(
    ("before", "added", "removed"),
    [
        ("", FOLDER, ""),
        (r"%HOME%\bin;", rf"%HOME%\bin;;{FOLDER}", r"%HOME%\bin;"),
        ("c:\\users\\zoë\\lathe\\;D:", f"D:;{FOLDER}", "D:"),
        (f"{FOLDER}2", f"{FOLDER}2;{FOLDER}", f"{FOLDER}2"),
        ("x" * 5000, f"{'x' * 5000};{FOLDER}", "x" * 5000),
    ],
    ids=["empty", "with a variable", "already there", "a longer name", "long"],
)
def test_only_lathes_own_entry_of_path_changes(before, added, removed):
    assert edited(before, FOLDER, wanted=True) == added
    assert edited(added, FOLDER, wanted=False) == removed


def test_no_argument_of_a_batch_file_is_on_the_shells_command_line():
    command, variables = through_cmd([r"C:\my tools\npx.cmd", "-y", "a&b", "%PATH%", 'a"b', "end\\ \\", ""])
    assert command[1:] == ["/d", "/e:on", "/v:off", "/c", f"%{VARIABLE}%"]
    assert variables == {VARIABLE: r'''"C:\my tools\npx.cmd" -y "a&b" "%PATH%" "a""b" "end\ \\" ""'''}


def test_a_batch_file_is_known_however_its_name_ends():
    assert all(map(is_batch_file, ["a.cmd", "A.BAT", "a.bat. ."])) and not is_batch_file("cmd.exe")
