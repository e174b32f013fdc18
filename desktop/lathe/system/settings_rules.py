"""Rules as TOML text."""

import re
import tomllib
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

import tomlkit
from pydantic import ValidationError
from tomlkit.items import InlineTable

from lathe.core.errors import SettingsError
from lathe.core.rules import Rule
from lathe.system.settings import Settings
from lathe.system.settings_errors import explain_syntax, explain_values

_HEADING = r"(?m)^(?=[ \t]*\[)"
_RULE_HEADING = r"""[ \t]*\[\[[ \t]*["']?rules["']?[ \t]*\]\]"""


def rules_text(rules: Sequence[Rule]) -> str:
    return tomlkit.dumps({"rules": [rule.to_json() for rule in rules]}) if rules else ""


def parse_rules(text: str) -> tuple[Rule, ...]:
    try:
        return Settings.model_validate(tomllib.loads(text)).rules
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"In {explain_syntax(text, error)}") from None
    except ValidationError as error:
        raise SettingsError(f"In {explain_values(text, error)}") from None


def with_rules(text: str, old: Sequence[Rule], new: Sequence[Rule]) -> str:
    """Settings whose rules were ``old``, changed as little as can be. New rules follow the last old one.

    It works a section at a time, because tomlkit would move or drop the comments between tables.
    """
    sections = re.split(_HEADING, text if text.endswith("\n") or not text else f"{text}\n")
    places = [index for index, section in enumerate(sections) if re.match(_RULE_HEADING, section)]
    if not places and "rules" in tomllib.loads(text):  # written inline
        document = tomlkit.parse(text)
        listed = tomlkit.array()
        listed.extend(map(_inline, new))
        document["rules"] = listed.multiline(True)
        return tomlkit.dumps(document)
    if len(places) != len(old):
        raise SettingsError("The rules are laid out in a way that Lathe cannot edit. Change them in the file.")
    added: list[Rule] = []
    for action, start, stop, new_start, new_stop in SequenceMatcher(a=old, b=new, autojunk=False).get_opcodes():
        for place, rule in zip_longest(places[start:stop], new[new_start:new_stop]) if action != "equal" else ():
            if place is None:
                added.append(rule)
            else:
                sections[place] = _changed(sections[place], rule) if rule else _split_comments(sections[place])[1]
    if added:
        last = places[-1] if places else -1
        body, comments = _split_comments(sections[last]) if places else (sections[last], "")
        sections[last] = f"{body}\n{rules_text(added)}{comments}"
    return "".join(sections).lstrip("\n")


def _split_comments(section: str) -> tuple[str, str]:
    """The comments at a section's end are about the next one."""
    lines = section.splitlines(keepends=True)
    end = max((index + 1 for index, line in enumerate(lines) if line.strip()[:1] not in ("", "#")), default=0)
    return "".join(lines[:end]), "".join(lines[end:])


def _changed(section: str, rule: Rule) -> str:
    body, comments = _split_comments(section)
    document: Any = tomlkit.parse(body)
    table, values = document["rules"][0], rule.to_json()
    for key in set(table) - set(values):
        del table[key]
    table.update({key: value for key, value in values.items() if table.get(key) != value})
    return tomlkit.dumps(document) + comments


def _inline(rule: Rule) -> InlineTable:
    table = tomlkit.inline_table()
    table.update(rule.to_json())
    return table
