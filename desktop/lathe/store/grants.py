"""Grants: what is remembered of approvals, other than the rules in the settings."""

import json
from collections.abc import Iterable

from lathe.core.rules import Grant, Rule
from lathe.core.tools import Tool
from lathe.store.database import Database


class GrantStore:
    """Per-chat approvals, which chats have read the web, and the accepted version of each plugin tool."""

    def __init__(self, database: Database) -> None:
        self._query = database.query

    def grants(self, chat_id: str) -> tuple[Grant, ...]:
        rows = self._query("SELECT rule, after_web FROM grants WHERE chat = ? ORDER BY rowid", (chat_id,))
        return tuple(Grant(_rule(row["rule"]), bool(row["after_web"])) for row in rows)

    def saved_chats_grants(self) -> list[tuple[str, str, Rule]]:
        """Each with its chat's id and title, the newest first."""
        sql = (
            "SELECT chat, title, rule FROM grants JOIN chats ON id = chat "
            "WHERE deleted IS NULL ORDER BY grants.rowid DESC"
        )
        return [(row["chat"], row["title"], _rule(row["rule"])) for row in self._query(sql)]

    def grant(self, chat_id: str, grants: Iterable[Grant]) -> None:
        for grant in grants:
            self._query(
                "REPLACE INTO grants VALUES (?, ?, ?)", (chat_id, json.dumps(grant.rule.to_json()), grant.after_web)
            )

    def revoke(self, chat_id: str, rule: Rule) -> None:
        self._query("DELETE FROM grants WHERE chat = ? AND rule = ?", (chat_id, json.dumps(rule.to_json())))

    def revoke_all(self) -> None:
        self._query("DELETE FROM grants")

    def has_read_web(self, chat_id: str) -> bool:
        return bool(self._query("SELECT 1 FROM web_readers WHERE chat = ?", (chat_id,)))

    def note_web(self, chat_id: str) -> None:
        self._query("INSERT OR IGNORE INTO web_readers VALUES (?)", (chat_id,))

    def has_changed(self, tool: Tool) -> bool:
        rows = self._query("SELECT version FROM definitions WHERE tool = ?", (tool.name,))
        return bool(rows) and rows[0]["version"] != _version(tool)

    def accept(self, tool: Tool) -> None:
        self._query("REPLACE INTO definitions VALUES (?, ?)", (tool.name, _version(tool)))


def _version(tool: Tool) -> str:
    """Rules name tools, so another server that takes over a name is a change too."""
    return f"{tool.definition.fingerprint} {tool.source}"


def _rule(text: str) -> Rule:
    keys = json.loads(text)
    return Rule(command=tuple(keys.pop("command", ())) or None, **keys)
