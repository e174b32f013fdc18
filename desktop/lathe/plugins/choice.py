"""How a toolbox and its settings are written: ``Name("arg", key=1)``."""

import ast
import json
import re
from dataclasses import dataclass
from typing import Any

from lathe.core.errors import LatheError
from lathe.plugins.contents import ToolboxType

LONGEST_CHOICE = 10_000
_JSON_WORDS = {"true": True, "false": False, "null": None}
_WINDOWS_PATH = re.compile(r"""(?<=[(,=\s])(["'])([A-Za-z]:\\(?!\\)[^"']*)\1""")


@dataclass(frozen=True, slots=True)
class ToolboxChoice:
    """A toolbox's name with the settings given for it."""

    name: str
    positional: tuple[Any, ...]
    named: dict[str, Any]

    def settings(self, toolbox: ToolboxType) -> dict[str, Any]:
        names = list(toolbox.definition.parameters.get("properties", ()))
        settings = dict(zip(names, self.positional, strict=False))
        if len(self.positional) > len(names) or settings.keys() & self.named.keys():
            raise LatheError(f"{self.name} was given too many settings. It takes: {', '.join(names) or 'none'}.")
        settings |= self.named
        if missing := [name for name in toolbox.required if name not in settings]:
            raise LatheError(f"{self.name} needs its {' and '.join(missing)}. Choose it as {toolbox.usage}.")
        return settings


def toolbox_name(text: str) -> str:
    return text.partition("(")[0].strip()


def parse_choice(text: str) -> ToolboxChoice:
    """Settings are read as Python or JSON literals. Nothing is evaluated."""
    name, bracket, rest = text.strip().partition("(")
    if not bracket:
        return ToolboxChoice(name, (), {})
    if len(text) > LONGEST_CHOICE:
        raise LatheError(f"A toolbox's settings may take at most {LONGEST_CHOICE:,} characters.")
    # As typed, "C:\temp\new.db" would hold a tab and a line end.
    arguments = _WINDOWS_PATH.sub(lambda match: repr(match[2]), f"({rest}")
    try:
        call = ast.parse(f"_{arguments}", mode="eval").body
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and all(k.arg for k in call.keywords)):
            raise ValueError
        named = {str(keyword.arg): _literal(keyword.value) for keyword in call.keywords}
        return ToolboxChoice(name.strip(), tuple(map(_literal, call.args)), named)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise LatheError(
            f'Cannot read {text}. Settings are plain values, with text in straight quotes: {name}("text", size=3).'
        ) from None


def write_choice(name: str, settings: dict[str, Any]) -> str:
    arguments = ", ".join(f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in settings.items())
    return _WINDOWS_PATH.sub(
        lambda match: match[0].replace(":", r"\x3a"), f"{name}({arguments})"
    )  # it only looks like one


class _JsonWords(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(_JSON_WORDS[node.id]) if node.id in _JSON_WORDS else node


def _literal(node: ast.expr) -> Any:
    return json.loads(json.dumps(ast.literal_eval(_JsonWords().visit(node))))
