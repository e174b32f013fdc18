"""Reading the server lists of Claude Desktop, Cursor, VS Code, LM Studio and the like."""

import json
import re
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lathe.core.errors import LatheError
from lathe.documents.reader import read_document
from lathe.plugins.config import ServerEntry
from lathe.plugins.mcp.secrets import changed

LONGEST_LIST = 250_000
"""In characters."""
LONGEST_VALUE = 6000
"""In bytes, so that it fits in the keychain."""
_ADDRESSES = ("url", "serverUrl", "httpUrl")
_IGNORED = {
    "autoApprove": "Its list of tools to approve automatically is not used. Lathe's own rules decide.",
    "alwaysAllow": "Its list of tools to approve automatically is not used. Lathe's own rules decide.",
    "envFile": "Its envFile is not read. Add those variables under env.",
}


@dataclass(frozen=True, slots=True)
class Listed:
    """One server in a list, secrets and all."""

    name: str
    entry: ServerEntry | None
    """``None`` if it cannot be used, which ``notes`` then explains."""
    notes: list[str] = field(default_factory=list)
    disabled: bool = False
    file: Path | None = None


def read_servers(path: Path) -> list[Listed]:
    return parse_servers(read_document(path), path.resolve())


def parse_servers(text: str, file: Path | None = None) -> list[Listed]:
    """Comments and trailing commas are allowed, as they are in VS Code and Cursor."""
    import json5

    where = file.name if file else "The text"
    if len(text) > LONGEST_LIST:
        raise LatheError(f"{where} is longer than {LONGEST_LIST:,} characters. Copy out its mcpServers part.")
    text = re.sub(r"(?m)^```\w*\s*?$", "", text)  # as copied from a server's README, whole or in part
    try:
        document = json5.loads(f"{{{text}\n}}" if text.lstrip().startswith('"') else text.strip() or "{}")
        document = json.loads(json.dumps(document))  # json5 leaves an escaped surrogate pair as two characters
    except (ValueError, RecursionError) as error:
        raise LatheError(f"{where} is not valid JSON: {str(error).replace('<string>:', 'line ')}") from None
    servers = _find_servers(document)
    if not servers:
        raise LatheError(f'{where} lists no servers. They belong under "mcpServers" or "servers".')
    return [_listed(name, settings, file) for name, settings in servers.items()]


def typed_server(words: Sequence[str], env: dict[str, str], headers: dict[str, str], token: str | None) -> ServerEntry:
    """From a URL, or from a command as one line or as its words."""
    headers = {**headers, "Authorization": f"Bearer {token}"} if token else headers
    remote = len(words) == 1 and re.fullmatch(r"\w+://\S*", words[0])
    if env if remote else headers:
        raise LatheError("Variables are for a command, and a token or header is for a URL.")
    return _entry(
        {"url": words[0], "headers": headers} if remote else {"command": words[0], "args": [*words[1:]], "env": env}
    )


def _entry(settings: dict[str, Any]) -> ServerEntry:
    """From one server's settings, in the form that these lists use."""
    if url := next((settings[key] for key in _ADDRESSES if settings.get(key)), None):
        entry = ServerEntry(url=_checked_url(_text(url).strip()), headers=_texts(settings, "headers"))
        transport = settings.get("type") or settings.get("transport")
        if transport == "sse" or (not transport and re.search(r"/sse/?(\?|$)", str(url))):
            entry.sse = True
        return entry
    command, arguments = settings.get("command"), settings.get("args") or []
    if not (isinstance(command, str) and command.strip()):
        raise LatheError("It has neither a command nor a url.")
    if not isinstance(arguments, list):
        raise LatheError("Its args must be a list.")
    words = [command.strip(), *map(_text, arguments)] if arguments else _split_command(_text(command).strip())
    entry = ServerEntry(command=words, env=_texts(settings, "env"))
    if folder := settings.get("cwd"):
        entry.folder = str(folder)
    return entry


def _split_command(line: str) -> list[str]:
    """Cursor allows a whole line. A backslash is itself, since it is most likely part of a Windows path."""
    if re.match(r"/|[A-Za-z]:\\", line) and not shutil.which(line.split()[0]):  # a path with spaces in it
        return [line]
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    try:
        return list(lexer)
    except ValueError:
        raise LatheError("Its command has a quote that is not closed.") from None


def _find_servers(document: Any) -> dict[str, Any]:
    match document:
        case (
            {"mcpServers": dict(servers)}
            | {"servers": dict(servers)}
            | {"mcp": {"servers": dict(servers)}}
            | {"mcp.servers": dict(servers)}
        ):
            return servers
        case dict():  # only the inner part was copied
            return {
                name: it
                for name, it in document.items()
                if isinstance(it, dict) and it.keys() & {"command", *_ADDRESSES}
            }
    return {}


def _listed(name: str, settings: Any, file: Path | None) -> Listed:
    try:
        if not isinstance(settings, dict):
            raise LatheError("Its settings must be a JSON object.")
        entry = changed(_entry(settings), lambda text: _with_project(text, file))
    except LatheError as error:
        return Listed(name, None, [str(error)])
    notes = list(dict.fromkeys(note for key, note in _IGNORED.items() if settings.get(key)))
    return Listed(name, entry, notes, settings.get("disabled") is True or settings.get("enabled") is False, file)


def _with_project(text: str, file: Path | None) -> str:
    """An editor's list lies in a hidden folder of the project that ``${workspaceFolder}`` means."""
    if "${workspaceFolder" not in text:
        return text
    if file is None:
        raise LatheError("It uses ${workspaceFolder}. Write the folder in its place.")
    project = file.parent.parent if file.parent.name.startswith(".") else file.parent
    return text.replace("${workspaceFolder}", str(project)).replace("${workspaceFolderBasename}", project.name)


def _checked_url(url: str) -> str:
    if not re.match(r"https?://[^/\s\[\]]|https?://\[[0-9a-f:]+\]|\$\{", url, re.IGNORECASE):
        raise LatheError("Its url must start with http:// or https://.")
    return url


def _texts(settings: dict[str, Any], key: str) -> dict[str, str]:
    values = settings.get(key) or {}
    if not isinstance(values, dict):
        raise LatheError(f"Its {key} must be a JSON object.")
    return {name: _text(value) for name, value in values.items() if value is not None}


def _text(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value)
    if len(text.encode(errors="replace")) > LONGEST_VALUE:
        raise LatheError(f"One of its settings is longer than {LONGEST_VALUE:,} bytes.")
    return text
