"""What a chat runs with, and the presets that save it under a name."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from lathe.store.database import Database


@dataclass(frozen=True, slots=True)
class Setup:
    """A chat's configuration: its model, system prompt, tools and folder."""

    model: str | None = None
    """``None`` follows the default model."""
    system: str = ""
    tools: tuple[str, ...] = ()
    """Names of tools and groups, and toolboxes as ``Name("arg")``."""
    workspace: str = ""
    folder: str = ""
    """The chat's current folder, where that is not the workspace."""
    options: dict[str, Any] = field(default_factory=dict)
    """Overrides of the model's settings."""
    local_tools: tuple[str, ...] = ()
    """Groups that are on by default and not by choice: they are in ``tools`` only while the model is a local one."""

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Setup":
        data = json.loads(text)
        return cls(**{**data, "tools": tuple(data["tools"]), "local_tools": tuple(data.get("local_tools", ()))})


class Presets:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> dict[str, Setup]:
        rows = self._database.query("SELECT name, setup FROM presets ORDER BY name COLLATE NOCASE")
        return {row["name"]: Setup.from_json(row["setup"]) for row in rows}

    def save(self, name: str, setup: Setup) -> None:
        self._database.query("REPLACE INTO presets VALUES (?, ?)", (name, setup.to_json()))

    def delete(self, name: str) -> None:
        self._database.query("DELETE FROM presets WHERE name = ?", (name,))
