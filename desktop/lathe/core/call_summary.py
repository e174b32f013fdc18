"""Human-readable summaries of tool calls: "Move 12 photos to Pictures" to ask, and "Moved…" once it is done."""

import json
import mimetypes
import os
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any, Literal

from lathe.core.effects import Effect, Read, Write
from lathe.core.escaping import revealed

CallKind = Literal[
    "read", "list", "search", "query", "write", "folder", "move", "copy", "delete",
    "run", "code", "web", "calculate", "time", "show", "memory", "other",
]  # fmt: skip
CHANGING: tuple[CallKind, ...] = ("write", "folder", "move", "copy", "delete")
LONGEST_VALUE = 80

_TOOLS: dict[str, tuple[CallKind, str, str, str]] = {
    "read_file": ("read", "Read", "Read", "{path:name}[, pages {pages}][, from line {start}][ to line {stop}]"),
    "read_more": ("read", "Read", "Read", "more of a long result"),
    "list_dir": ("list", "List", "Listed", "the files[ in {path:name}]"),
    "look_in_folder": ("list", "Look", "Looked", "in {folder:name}"),
    "find_files": ("list", "Look", "Looked", "for files named {pattern}"),
    "change_dir": ("list", "Go", "Went", "to the folder {path}"),
    "current_dir": ("list", "Check", "Checked", "the current folder"),
    "search_files": ("search", "Search", "Searched", "[{path:name} ]for “{patterns}”"),
    "search_documents": ("search", "Search", "Searched", "[{path:name} ]for “{query}”"),
    "query_table": ("query", "Query", "Queried", "{path:name}"),
    "chart_table": ("show", "Chart", "Charted", "{path:name}"),
    "export_table": ("write", "Export", "Exported", "rows of {path:name} to {save_as}"),
    "write_file": ("write", "Write", "Wrote", "{path:name}"),
    "edit_file": ("write", "Edit", "Edited", "{path:name}"),
    "append_file": ("write", "Add", "Added", "to the end of {path:name}"),
    "remove_lines": ("write", "Remove", "Removed", "lines from {path:name}"),
    "make_dir": ("folder", "Create", "Created", "the folder {path}"),
    "move_files": ("move", "Move", "Moved", "{paths:files} to {folder}"),
    "rename_file": ("move", "Rename", "Renamed", "{path:name} to {name}"),
    "copy_files": ("copy", "Copy", "Copied", "{paths:files} to {to}"),
    "delete_files": ("delete", "Delete", "Deleted", "{paths:files}"),
    "run_command": ("run", "Run", "Ran", "{name}[ {arguments:shell}]"),
    "git": ("run", "Run", "Ran", "git {command}[ {arguments:shell}]"),
    "which": ("list", "Look", "Looked", "for the program {name}"),
    "run_python": ("code", "Run", "Ran", "Python code"),
    "run_javascript": ("code", "Run", "Ran", "JavaScript code"),
    "http_get": ("web", "Fetch", "Fetched", "{url}"),
    "http_post": ("web", "Send", "Sent", "data to {url}"),
    "read_page": ("web", "Read", "Read", "{url}"),
    "web_search": ("web", "Search", "Searched", "the web for “{query}”"),
    "calculate": ("calculate", "Calculate", "Calculated", "{expression}"),
    "current_time": ("time", "Check", "Checked", "the time[ in {timezone}]"),
    "show_html": ("show", "Show", "Showed", "a page"),
    "remember": ("memory", "Remember", "Remembered", "{key}"),
    "recall": ("memory", "Look", "Looked", "in saved notes[ for “{query}”]"),
    "forget": ("memory", "Forget", "Forgot", "{key}"),
    "find_tools": ("list", "Look", "Looked", "for a tool for “{query}”"),
}
"""By a built-in tool's name: its kind, its verb, the verb's past tense, and a template whose [parts] are optional."""

_SEVERAL: dict[CallKind, tuple[str, str]] = {
    "read": ("read {}", "file"),
    "list": ("looked for files {}", "time"),
    "search": ("searched {}", "time"),
    "query": ("ran {}", "table lookup"),
    "write": ("changed {}", "file"),
    "folder": ("created {}", "folder"),
    "move": ("made {}", "move"),
    "copy": ("copied files {}", "time"),
    "delete": ("made {}", "deletion"),
    "run": ("ran {}", "command"),
    "code": ("ran {}", "script"),
    "web": ("made {}", "web request"),
    "calculate": ("did {}", "calculation"),
    "show": ("showed {}", "view"),
}
_NOUNS = {"image": "picture", "audio": "audio file", "video": "video"}
_WILDCARD = re.compile(r"[*?\[]")


@dataclass(frozen=True, slots=True)
class CallSummary:
    """One line on a call, in which nothing is invisible."""

    kind: CallKind
    request: str
    done: str
    subject: str = ""
    """The file that it is about, as the model named it."""


def summarize(
    name: str, arguments: Mapping[str, Any], effects: Sequence[Effect] = (), *, built_in: bool = True
) -> CallSummary:
    """With ``effects``, a wildcard is told as the files that it matches. Arguments of any shape are accepted."""
    if built_in and name in _TOOLS:
        kind, verb, past, template = _TOOLS[name]
        if (rest := _filled(template, arguments, files_acted_on(kind, effects))) is not None:
            return CallSummary(kind, f"{verb} {rest}", f"{past} {rest}", _short(arguments.get("path", "")))
    values = _short([value for value in arguments.values() if value not in ("", None)])
    rest = _short(name.replace("_", " ")) + (f": {values}" if values else "")
    return CallSummary(_TOOLS[name][0] if built_in and name in _TOOLS else "other", f"Use {rest}", f"Used {rest}")


def summarize_run(calls: Iterable[CallSummary]) -> str:
    """Several finished calls in one line, such as "Read 20 files, ran pytest"."""
    kinds: dict[CallKind, dict[object, CallSummary]] = {}
    for place, call in enumerate(calls):
        same_file = call.subject if call.kind in ("read", "write") else None
        kinds.setdefault(call.kind, {}).setdefault(same_file or place, call)
    parts = []
    for kind, alike in kinds.items():
        phrase, noun = _SEVERAL.get(kind, ("made {}", "other call"))
        if len(alike) <= (2 if kind in ("move", "copy", "delete") else 1):
            parts += [call.done[0].lower() + call.done[1:] for call in alike.values()]
        else:
            parts.append(phrase.format(counted(len(alike), noun)))
    return capitalized(", ".join(parts))


def files_acted_on(kind: CallKind, effects: Sequence[Effect]) -> list[Path]:
    """What a move, copy or deletion takes. The rest of its effects are destinations."""
    sort = Read if kind == "copy" else Write
    paths = dict.fromkeys(
        effect.path for effect in effects if isinstance(effect, Read | Write) and isinstance(effect, sort)
    )
    return [path for path in paths if kind in ("copy", "delete") or (kind == "move" and os.path.lexists(path))]


def name_files(paths: Sequence[PurePath], folders: int = 0) -> str:
    """One or two by name, and more by their number and sort: "12 pictures". ``folders`` of them are not files."""
    if len(paths) <= 2:
        names = " and ".join(_short(path.name or str(path)) for path in paths)
        return f"the folder{'s' * (folders > 1)} {names}" if folders and folders == len(paths) else names
    if folders:
        files = [counted(len(paths) - folders, "file")] if folders < len(paths) else []
        return " and ".join([*files, counted(folders, "folder")])
    sorts = {(mimetypes.guess_type(f"a{suffix}")[0] or "").partition("/")[0] for suffix in {it.suffix for it in paths}}
    return counted(len(paths), _NOUNS.get(sorts.pop(), "file") if len(sorts) == 1 else "file")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def _filled(template: str, arguments: Mapping[str, Any], files: list[Path]) -> str | None:
    """``None`` if an argument that the sentence needs is missing."""
    pieces = []
    for index, piece in enumerate(re.split(r"[\[\]]", template)):
        fields = {field: _value(field, arguments, files) for field in re.findall(r"\{(.+?)\}", piece)}
        if all(fields.values()):
            pieces += [fields[part] if odd % 2 else part for odd, part in enumerate(re.split(r"\{(.+?)\}", piece))]
        elif index % 2 == 0:
            return None
    return "".join(pieces)


def _value(field: str, arguments: Mapping[str, Any], files: list[Path]) -> str:
    key, _, form = field.partition(":")
    value = arguments.get(key)
    if value is None or (key, value) in (("start", 0), ("start", 1), ("stop", 0), ("stop", -1)):
        return ""
    if form == "name":
        return _short(PurePath(str(value)).name)
    if form == "shell":
        return _short(shlex.join(_texts(value)))
    if form == "files":
        if files:
            return name_files(files, sum(path.is_dir() for path in files))
        given = _texts(value)
        return (
            name_files(list(map(PurePath, given))) if given and not any(map(_WILDCARD.search, given)) else _short(given)
        )
    return _short(value)


def _texts(value: Any) -> list[str]:
    values = value if isinstance(value, list | tuple) else [value]
    return [each if isinstance(each, str) else json.dumps(each, ensure_ascii=False) for each in values]


def _short(value: Any) -> str:
    text = ", ".join(each[: 2 * LONGEST_VALUE] for each in _texts(value)[:LONGEST_VALUE])
    text = revealed(re.sub(r"[ \t\n]+", " ", text).strip(" "))
    return text if len(text) <= LONGEST_VALUE else f"{text[: LONGEST_VALUE - 1]}…"
