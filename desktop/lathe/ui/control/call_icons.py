"""The icon of each kind of tool call."""

from lathe.core.call_summary import CallKind
from lathe.ui.widgets import IconLabel

_ICONS: dict[CallKind, str] = {
    "read": "file",
    "list": "folder",
    "search": "search",
    "query": "table",
    "write": "edit",
    "folder": "folder",
    "move": "move",
    "copy": "copy",
    "delete": "delete",
    "run": "terminal",
    "code": "code",
    "web": "globe",
    "calculate": "calculator",
    "time": "clock",
    "show": "image",
    "memory": "bookmark",
    "other": "tool",
}


def kind_icon(kind: CallKind, size: int = 16) -> IconLabel:
    return IconLabel(_ICONS[kind], "danger" if kind == "delete" else "accent", size)
