import json
import os
import shutil

import pytest
from click.testing import CliRunner

from lathe.cli import cli
from tests.support.embedder import embedder_file
from tests.support.portable import set_home


def search(*arguments):
    return CliRunner().invoke(cli, ["search", *map(str, arguments)], catch_exceptions=False)


def paths(*arguments):
    return [row["path"] for row in json.loads(search("--json", *arguments).stdout)]


def test_it_prints_passages_with_their_sources(workspace):
    (workspace / "lease.md").write_text("# Deposit\nIt is 900 euros.\x1b[2J")
    (workspace / "photo.png").write_bytes(b"")
    result = search("the", "deposit", "--json")
    assert json.loads(result.stdout) == [
        {"path": "lease.md", "page": None, "text": "# Deposit\nIt is 900 euros.\x1b[2J"}
    ]
    assert "photo.png" in result.stderr
    assert search("deposit").stdout == "lease.md, Deposit\n# Deposit\nIt is 900 euros.\\x1b[2J\n\n"
    assert paths("zebra") == paths("?!") == []
    assert search(" ").exit_code == 2


def test_home_needs_consent_and_an_index_can_be_listed_and_deleted(workspace, monkeypatch):
    set_home(monkeypatch, workspace)
    (workspace / "a.txt").write_text("apples")
    refused = search("apples")
    assert (refused.exit_code, "--index" in refused.stderr) == (1, True)
    assert search("--index").exit_code == 0
    assert (paths("apples"), paths("--list")) == (["a.txt"], [str(workspace)])
    search("--delete")
    assert (paths("--list"), search("apples").exit_code) == ([], 1)


def test_the_user_approves_the_folder_by_searching_it_but_not_what_has_its_own_rule(workspace, home):
    for name in ("open.txt", "asks.txt", "denied.txt"):
        (workspace / name).write_text("apples")
    rules = ['action = "ask"', 'action = "ask"\npath = "asks.txt"', 'action = "deny"\npath = "denied.txt"']
    (home / "settings.toml").write_text("".join(f"[[rules]]\n{rule}\n" for rule in rules))
    assert paths("apples") == ["open.txt"]


def test_a_new_deny_rule_reaches_the_indexes_of_other_folders(workspace, home, monkeypatch):
    for name in ("private", "open"):
        (workspace / name).mkdir()
        (workspace / name / "a.txt").write_text(f"{name} code {name.encode().hex()}")
        monkeypatch.chdir(workspace / name)
        assert paths("code") == ["a.txt"]
    (home / "settings.toml").write_text('[[rules]]\naction = "deny"\npath = "private/*.txt"')
    assert paths("code") == ["a.txt"]
    stored = b"".join(file.read_bytes() for file in home.glob("cache/search/*/*"))
    assert (b"open".hex().encode() in stored, b"private".hex().encode() in stored) == (True, False)


def test_an_index_that_has_long_been_unused_is_deleted(workspace, home):
    (workspace / "a.txt").write_text("apples")
    search("apples")
    (directory,) = (it.parent for it in home.glob("cache/search/*/*.db"))
    os.utime(directory, (0, 0))
    (workspace / "other").mkdir()
    os.chdir(workspace / "other")
    search("apples")
    assert paths("--list") == [str(workspace / "other")]


@pytest.mark.model
def test_an_embedder_finds_meaning_across_languages_and_search_outlives_it(workspace, tmp_path):
    texts = {
        "pets.txt": "Dogs are not allowed in the flat.",
        "rent.txt": "Pay by the third.",
        "bins.txt": "Bins go out.",
    }
    for name, text in texts.items():
        (workspace / name).write_text(text)
    assert paths("可以养狗吗") == []
    shutil.copy(embedder_file(), tmp_path / "e.gguf")
    search("--embedder", tmp_path / "e.gguf")
    assert paths("可以养狗吗")[0] == "pets.txt"
    (workspace / "pets.txt").rename(workspace / "rules.txt")
    assert paths("可以养狗吗")[0] == "rules.txt"
    (tmp_path / "e.gguf").unlink()
    result = search("bins")
    assert ("Bins go out." in result.stdout, "is missing" in result.stderr) == (True, True)
    search("--remove-embedder")
    assert search("bins").stderr == ""
