"""What an MCP server lists: its tools, with what MCP Apps adds to them, its prompts and its resources."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self

from lathe.core.results import Code, View
from lathe.core.tools import Definition

ListKind = Literal["tools", "prompts", "resources", "resource_templates"]
APP_MEDIA_TYPE = "text/html;profile=mcp-app"
_RECORD = "mcp-app"


@dataclass(frozen=True, slots=True)
class McpTool:
    definition: Definition
    view: str = ""
    """The ``ui://`` resource that shows its results."""
    for_model: bool = True
    for_view: bool = True

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        meta = data.get("_meta", {})
        ui = meta["ui"] if isinstance(meta.get("ui"), dict) else {}
        view = str(ui.get("resourceUri") or meta.get("ui/resourceUri"))
        callers = ui["visibility"] if isinstance(ui.get("visibility"), list) else ["model", "app"]
        definition = Definition(data["name"], data.get("description") or data.get("title", ""), data["inputSchema"])
        return cls(definition, view if view.startswith("ui://") else "", "model" in callers, "app" in callers)


@dataclass(frozen=True, slots=True)
class AppCall:
    """What a tool's view is told of a call. It is kept with the result, so that a saved chat can show the view."""

    server: str
    tool: str
    """By the server's own name for it."""
    arguments: dict[str, Any]
    result: dict[str, Any]
    """As the server sent it."""

    def to_view(self) -> Code:
        return Code(json.dumps(asdict(self), ensure_ascii=False), _RECORD)

    @classmethod
    def from_view(cls, view: View) -> Self | None:
        try:
            return cls(**json.loads(view.code)) if isinstance(view, Code) and view.language == _RECORD else None
        except (ValueError, TypeError):  # an imported chat can hold anything
            return None


@dataclass(frozen=True, slots=True)
class McpPrompt:
    server: str
    name: str
    description: str
    schema: dict[str, Any]
    """Its arguments, as a form."""

    @property
    def command(self) -> str:
        return f"/{self.server}:{self.name}"

    @classmethod
    def from_json(cls, server: str, data: Mapping[str, Any]) -> Self:
        arguments = data.get("arguments", ())
        fields = {
            it["name"]: {"type": "string"} | {key: it[key] for key in ("title", "description") if key in it}
            for it in arguments
        }
        schema = {"properties": fields, "required": [it["name"] for it in arguments if it.get("required")]}
        return cls(server, data["name"], data.get("description") or data.get("title", ""), schema)


@dataclass(frozen=True, slots=True)
class McpResource:
    server: str
    name: str
    description: str
    uri: str
    """An RFC 6570 template, if it has ``variables``."""
    variables: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()

    @property
    def schema(self) -> dict[str, Any]:
        """Its variables, as a form."""
        required = [name for name in self.variables if name not in self.optional]
        return {"properties": {name: {"type": "string"} for name in self.variables}, "required": required}

    def expanded(self, values: Mapping[str, str]) -> str:
        from mcp.shared.uri_template import UriTemplate

        return UriTemplate.parse(self.uri).expand(values) if self.variables else self.uri

    @classmethod
    def from_json(cls, server: str, data: Mapping[str, Any]) -> Self:
        """Raises ``ValueError`` for a template that cannot be filled in."""
        from mcp.shared.uri_template import UriTemplate

        about = (server, data.get("title") or data["name"], data.get("description", ""))
        if "uri" in data:
            return cls(*about, data["uri"])
        template = UriTemplate.parse(data["uriTemplate"])
        return cls(*about, data["uriTemplate"], tuple(template.variable_names), tuple(template.query_variable_names))
