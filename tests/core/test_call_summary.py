import pytest
from hypothesis import given
from hypothesis import strategies as st

from lathe.core.call_summary import _TOOLS, summarize, summarize_run
from lathe.core.effects import Write
from lathe.core.escaping import revealed


@pytest.mark.parametrize(
    ("name", "arguments", "done"),
    [
        ("read_file", {"path": "docs/handbook.pdf", "pages": "3-5"}, "Read handbook.pdf, pages 3-5"),
        ("read_file", {"path": "a.log", "start": 1, "stop": -1}, "Read a.log"),
        ("list_dir", {"path": "."}, "Listed the files"),
        ("move_files", {"paths": ["*.jpg"], "folder": "Pictures"}, "Moved *.jpg to Pictures"),
        ("delete_files", {"paths": ["a.png", "b.jpg", "c.gif"]}, "Deleted 3 pictures"),
        ("run_command", {"name": "grep", "arguments": ["a b", "c"]}, "Ran grep 'a b' c"),
        ("rename_file", {"path": "{name}", "name": "[x]"}, "Renamed {name} to [x]"),
        ("write_file", {}, "Used write file"),
        ("create_issue", {"title": "It\nbroke", "labels": ["bug"]}, 'Used create issue: It broke, ["bug"]'),
    ],
)
def test_a_call_is_told_in_words(name, arguments, done):
    assert summarize(name, arguments).done == done


def test_a_wildcard_is_told_as_the_files_that_it_matches(tmp_path):
    photos = [tmp_path / f"{number}.jpg" for number in range(12)]
    for photo in photos:
        photo.touch()
    effects = [Write(path) for photo in photos for path in (photo, tmp_path / "Pictures" / photo.name)]
    summary = summarize("move_files", {"paths": ["*"], "folder": "Pictures"}, effects)
    assert summary.request == "Move 12 pictures to Pictures"


def test_a_plugin_cannot_borrow_the_words_of_a_built_in_tool():
    assert summarize("read_file", {"path": "a"}, built_in=False).request == "Use read file: a"


def test_a_file_that_is_read_twice_counts_once():
    assert summarize_run(summarize("read_file", {"path": path}) for path in "aab") == "Read 2 files"


VALUES = st.recursive(st.none() | st.integers() | st.text(), lambda inner: st.lists(inner, max_size=3), max_leaves=4)
KEYS = st.sampled_from(["path", "paths", "name", "folder", "arguments", "start", "url", "query"])


@given(st.sampled_from([*_TOOLS, "other"]), st.dictionaries(KEYS, VALUES))
def test_any_arguments_give_one_short_line_with_nothing_invisible(name, arguments):
    line = summarize(name, arguments).request
    assert revealed(line) == line and "\n" not in line and len(line) < 400
