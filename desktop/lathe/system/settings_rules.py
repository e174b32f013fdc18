"""Rules as TOML text."""

import re
import secrets
import tomllib
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

import tomlkit
from pydantic import ValidationError
from tomlkit.items import AoT

from lathe.core.errors import SettingsError
from lathe.core.rules import Rule
from lathe.system.settings import Settings
from lathe.system.settings_errors import explain_syntax, explain_values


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
    """Settings whose rules were ``old``, changed as little as can be. New rules go last."""
    document = tomlkit.parse(text)
    # tomlkit counts the comments after a table as part of it, though they are about the next one.
    # So a table is only emptied and marked, and its heading is cut from the text afterwards.
    mark = f"removed-{secrets.token_hex(8)}"
    listed: Any = document.get("rules")
    if listed is not None and not isinstance(listed, AoT):
        listed.clear()
        listed.extend(_inline(rule) for rule in new)
        return tomlkit.dumps(document)
    tables = _tables(document)
    added: list[Rule] = []
    for action, start, stop, new_start, new_stop in SequenceMatcher(a=old, b=new, autojunk=False).get_opcodes():
        for table, rule in zip_longest(tables[start:stop], new[new_start:new_stop]) if action != "equal" else ():
            if table is None:
                added.append(rule)
                continue
            _fill(table, rule.to_json() if rule else {})
            if rule is None:
                table.comment(mark)
    text = re.sub(rf"(?m)^.*{mark}.*\n?", "", tomlkit.dumps(document))
    return "\n".join(filter(None, [text.rstrip("\n") + "\n" if text.strip() else "", rules_text(added)]))


def _tables(document: tomlkit.TOMLDocument) -> list[Any]:
    """Rules may stand in several runs, with other sections between them."""
    return [
        table for key, item in document.body if key and key.key == "rules" and isinstance(item, AoT) for table in item
    ]


def _fill(table: Any, values: dict[str, Any]) -> None:
    for key in set(table) - set(values):
        del table[key]
    for key, value in values.items():
        if table.get(key) != value:
            table[key] = value


def _inline(rule: Rule) -> Any:
    table = tomlkit.inline_table()
    table.update(rule.to_json())
    return table
