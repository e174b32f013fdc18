"""Taking the secrets out of a server's settings, and putting them back when it starts."""

import base64
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from lathe.core.errors import LatheError
from lathe.plugins.config import ServerEntry, unused_name

_PLACEHOLDER = re.compile(r"\$\{(?:(key|env|input):|(?=[A-Z_]|userHome|pathSeparator|/))([^}:]+)(?::-([^}]*))?\}")
_SECRET_NAME = re.compile(
    r"key|token|secret|passw|passphrase|credential|auth(?!or(?!iz))|bearer|cookie|signature|(\b|_)(pat|pwd|pass|dsn|sig)(\b|_)",
    re.IGNORECASE,
)
_RANDOM = re.compile(
    r"(?=[\w+=-]*\d)(?=[\w+=-]*[A-Za-z])[\w+=-]*[A-Za-z0-9]{20}[\w+=.-]*|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
)
_HARMLESS = re.compile(r"true|false|[01]?|(~|\.{1,2}|[A-Za-z]:)[/\\].*|/.*\.\w{2,4}", re.IGNORECASE)
_URL = re.compile(r"(?P<scheme>[a-z][\w+.:-]*://)((?P<user>[^/]*)@)?(?P<host>[^/?#]*)(?P<rest>.*)", re.IGNORECASE)
_PUBLIC_HEADERS = {"accept", "content-type", "user-agent"}
_ENCODED = "base64:"


def key_prefix(server: str) -> str:
    return f"mcp.{server.lower()}."


@dataclass
class _Sorter:
    server: str
    found: dict[str, str] = field(default_factory=dict)

    def hide(self, label: str, secret: str) -> str:
        if not secret.strip() or _PLACEHOLDER.search(secret):
            return secret
        name = unused_name(self._key(label), self.found)
        plain = re.fullmatch("[!-~]([ -~]*[!-~])?", secret) and not secret.startswith(_ENCODED)
        self.found[name] = secret if plain else _ENCODED + base64.b64encode(secret.encode()).decode()
        return f"${{key:{name}}}"

    def value(self, label: str, text: str) -> str:
        """A variable's or an option's value."""
        if _HARMLESS.fullmatch(text):
            return text
        if _URL.fullmatch(text):
            return self.url(label, text)
        # The last case is a setting inside a setting, such as a connection string or headers written as JSON.
        inner = any(_SECRET_NAME.search(name) for name in re.findall(r"""([\w-]+)["']?\s*[=:]""", text))
        return self.hide(label, text) if _SECRET_NAME.search(label) or _RANDOM.fullmatch(text) or inner else text

    def url(self, label: str, text: str) -> str:
        """The host stays readable, so that the user can see where it goes."""
        if not (parts := _URL.fullmatch(text)):
            return text
        user, colon, password = (parts["user"] or "").partition(":")
        login = f"{user}:{self.hide(f'{label}-password', password)}" if colon else self.value(f"{label}-user", user)
        rest = parts["rest"]
        named = any(map(_SECRET_NAME.search, re.findall(r"[?&;]([^=&;]+)=", rest)))
        if named or any(map(_RANDOM.fullmatch, re.split("[/?&=]", rest))):
            rest = rest[0] + self.hide(label, rest[1:])
        return f"{parts['scheme']}{login and f'{login}@'}{parts['host']}{rest}"

    def arguments(self, arguments: list[str]) -> list[str]:
        kept = []
        for before, argument in zip(["", *arguments], arguments, strict=False):
            if not _URL.fullmatch(argument) and (pair := re.fullmatch(r"(-*[\w.-]+)(=|: ?)(.+)", argument, re.DOTALL)):
                kept.append(pair[1] + pair[2] + self.value(pair[1], pair[3]))
            elif argument.startswith("-"):
                kept.append(argument)
            else:
                kept.append(self.value(before if re.fullmatch(r"(?!--no-)-[\w-]+", before) else "argument", argument))
        return kept

    def asked_for(self, text: str) -> str:
        """VS Code asks for an ``${input:…}`` at each start. Here it is a key, set once."""
        return _PLACEHOLDER.sub(lambda it: f"${{key:{self._key(it[2])}}}" if it[1] == "input" else it[0], text)

    def _key(self, label: str) -> str:
        return key_prefix(self.server) + re.sub("[^a-z0-9_-]+", "-", label.lower()).strip("-")[:60]


def take_secrets(server: str, entry: ServerEntry) -> tuple[ServerEntry, dict[str, str]]:
    """The entry with a placeholder for each secret, and the secrets by the names that they have in the keychain."""
    sorter = _Sorter(server)
    entry = changed(entry, sorter.asked_for).model_copy(deep=True)
    entry.command[1:] = sorter.arguments(entry.command[1:])
    entry.env.update({name: sorter.value(name, text) for name, text in entry.env.items()})
    entry.headers.update({n: sorter.hide(n, it) for n, it in entry.headers.items() if n.lower() not in _PUBLIC_HEADERS})
    if entry.url:
        entry.url = sorter.url("url", entry.url)
    return entry, sorter.found


def key_names(entry: ServerEntry) -> list[str]:
    return list(dict.fromkeys(it[2] for it in _PLACEHOLDER.finditer(entry.model_dump_json()) if it[1] == "key"))


def filled(entry: ServerEntry, key: Callable[[str], str | None]) -> ServerEntry:
    """With every placeholder replaced. It may wait on the keychain."""

    def fill(placeholder: re.Match[str]) -> str:
        kind, name, default = placeholder.groups()
        if kind == "key":
            if (secret := key(name)) is None:
                raise LatheError(f"It needs a key that is not set. Set it with: lathe keys set {name}")
            return base64.b64decode(secret[len(_ENCODED) :]).decode() if secret.startswith(_ENCODED) else secret
        known = {"userHome": str(Path.home()), "pathSeparator": os.sep, "/": os.sep}
        if (value := os.environ.get(name, known.get(name, default))) is not None:
            return value
        if kind is None and name in entry.env:  # the server expands this one itself
            return placeholder[0]
        raise LatheError(f"It needs the environment variable {name}, which is not set.")

    return changed(entry, lambda text: _PLACEHOLDER.sub(fill, text))


def changed(entry: ServerEntry, change: Callable[[str], str]) -> ServerEntry:
    """With ``change`` applied to each of its texts."""
    updates = {
        "command": list(map(change, entry.command)),
        "env": {name: change(text) for name, text in entry.env.items()},
        "headers": {name: change(text) for name, text in entry.headers.items()},
        "folder": entry.folder and change(entry.folder),
        "url": entry.url and change(entry.url),
    }
    return entry.model_copy(update={name: value for name, value in updates.items() if value})
