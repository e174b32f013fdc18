import re
from dataclasses import fields
from pathlib import Path

import pytest

from lathe.core.errors import SettingsError
from lathe.core.rules import Rule
from lathe.system import settings
from tests.agent.permissions.helpers import allow, ask, deny

COMMENTED = """\
# My settings
[[rules]]  # first
action = "allow"  # for now
tool = "write_file"

# Never the diary
[[rules]]
action = "deny"
path = "~/diary/**"

# Patience
[limits]
timeout_seconds = 90  # slow laptop

[[rules]]
action = "ask"
command = [
  "git",
  "push",
]
# The end
"""
RULES = (allow(tool="write_file"), deny(path="~/diary/**"), ask(command=("git", "push")))


@pytest.mark.parametrize(
    ("right", "wrong", "line", "hint"),
    [
        ('action = "deny"', 'acton = "deny"', 8, "Is it action?"),
        ('action = "deny"', 'action = "block"', 8, "'deny'"),
        ('action = "deny"', "action = deny", 8, "Invalid value"),
        ('action = "deny"', "action = “deny”", 8, "straight quotes"),
        ('action = "deny"\n', "", 7, "missing"),
        ("path =", "paths =", 9, "Is it path?"),
        ('path = "~/diary/**"', 'path = "$HOME/diary"', 7, "~/"),
        ('path = "~/diary/**"', 'path = "C:\\temp\\new"', 7, "write \\ as /"),
        ('path = "~/diary/**"', 'host = "https://example.org/"', 7, "not a URL"),
        ('path = "~/diary/**"', 'command = ["git push"]', 7, "list of words"),
        ('path = "~/diary/**"', 'command = "git push"', 9, "should be a list"),
        ('path = "~/diary/**"', 'path = "a"\nhost = "b"', 7, "only one"),
        ("[limits]", "[limit]", 12, "Is it limits?"),
        ("= 90", "= -1", 13, "greater than 0"),
        ("[limits]\n", "", 12, "wrong heading"),
        ('"push",', "5,", 17, "string"),
        ("]\n# The end\n", "", 19, "Invalid value"),
    ],
)
async def test_a_typo_is_reported_with_its_line(app, right, wrong, line, hint):
    app.paths.settings.write_text(COMMENTED.replace(right, wrong), encoding="utf-8")
    with pytest.raises(SettingsError, match=rf"settings.toml, line {line}\b.*{re.escape(hint)}"):
        app.settings.load()


async def test_a_broken_file_is_not_written_over(app):
    app.paths.settings.write_text("[[rules]]\nacton = 'deny'")
    with pytest.raises(SettingsError):
        app.control.add_rules([allow()])
    assert app.paths.settings.read_text() == "[[rules]]\nacton = 'deny'"


async def test_a_file_saved_on_windows_reads_the_same_and_keeps_its_line_ends(app):
    app.paths.settings.write_bytes(COMMENTED.replace("\n", "\r\n").encode("utf-8-sig"))
    assert app.settings.load().rules == RULES
    app.control.add_rules([allow(host="example.org")])
    assert b"\n" not in app.paths.settings.read_bytes().replace(b"\r\n", b"")
    app.paths.settings.write_text(COMMENTED, encoding="utf-16")
    with pytest.raises(SettingsError, match="Save the file as UTF-8"):
        app.settings.load()


@pytest.mark.parametrize("index", range(3))
@pytest.mark.parametrize("replacement", [None, allow(host="example.org")])
async def test_changing_or_revoking_a_rule_keeps_the_comments(app, index, replacement):
    app.paths.settings.write_text(COMMENTED)
    app.control.change_rule(RULES[index], replacement)
    assert app.settings.load().rules == tuple(filter(None, (*RULES[:index], replacement, *RULES[index + 1 :])))
    text = app.paths.settings.read_text()
    assert all(
        comment in text for comment in ("# My settings", "# Never the", "# Patience\n[limits]", "# slow", "# The end")
    )


@pytest.mark.parametrize("text", ["", "# Only a comment", "rules = []", 'rules = [{action = "ask"}]', COMMENTED])
async def test_a_rule_can_be_added_to_any_valid_file_once(app, text):
    app.paths.settings.write_text(text)
    before, rule = app.settings.load().rules, allow(command=('say "hi"/x', "\\", "é\n"))
    app.control.add_rules([rule])
    app.control.add_rules([rule])
    assert app.settings.load().rules == (*before, rule)


async def test_a_preset_replaces_allow_rules_and_other_presets_but_keeps_restrictions(app):
    app.paths.settings.write_text(COMMENTED)
    for name in ("Work in this folder", "Ask for everything", "Read only"):
        app.control.apply_preset(name)
    assert set(app.settings.load().rules) == {*RULES[1:], deny(effect="write")}


def test_the_manual_covers_every_key():
    manual = (Path(__file__).parents[2] / "docs" / "settings.md").read_text(encoding="utf-8")
    keys = {key for name in vars(settings).values() for key in getattr(name, "__pydantic_fields__", ())}
    keys |= {field.name for field in fields(Rule)}
    assert not [key for key in keys if not re.search(rf"`\[*{key}\b", manual)]
