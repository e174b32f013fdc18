"""A rule: which calls it is about, and what becomes of them."""

import json
import re
import unicodedata
from dataclasses import dataclass, fields
from typing import Any, Literal

Action = Literal["allow", "ask", "deny"]
Kind = Literal["read", "write", "reach", "run", "plugin"]

_KINDS_BY_TARGET = {"path": ("read", "write", "run"), "host": ("reach",), "command": ("run",)}
_HOST = re.compile(r"(?:\[(?P<address>[0-9a-fA-F:.]+)\]|(?P<name>[^\s:/@\[\]\\?#,]+))(?::(?P<port>[0-9]{1,5}))?")


@dataclass(frozen=True, slots=True)
class Rule:
    """Raises ``ValueError`` for a rule that could never match, since a deny that does nothing is worse than none."""

    action: Action
    tool: str | None = None
    effect: Kind | None = None
    path: str | None = None
    host: str | None = None
    command: tuple[str, ...] | None = None
    network: bool = False
    """Also allows a program that asks for the network."""
    private: bool = False
    """Also allows ``host`` when it resolves to a loopback or private address."""

    def __post_init__(self) -> None:
        targets = [name for name in _KINDS_BY_TARGET if getattr(self, name) is not None]
        if len(targets) > 1:
            raise ValueError("a rule takes only one of path, host and command")
        if targets and self.effect not in (None, *_KINDS_BY_TARGET[targets[0]]):
            raise ValueError(f"a rule with a {targets[0]} cannot have the effect {self.effect}")
        if (self.network or self.private) and self.action != "allow":
            raise ValueError("only an allow rule takes network or private")
        if self.private and (self.host is None or "*" in self.host):
            raise ValueError("private needs a host with no wildcard")
        if self.tool is not None and not re.fullmatch(r"[^\s,|](?:[^,|]*[^\s,|])?", self.tool):
            raise ValueError("tool is the name of one tool or group, with * as a wildcard")
        if self.path is not None:
            _check_path(self.path)
        if self.host is not None:
            split_host(self.host)
        if self.command is not None:
            _check_command(self.command, self.action)

    def to_json(self) -> dict[str, Any]:
        """The keys that are set, as ``settings.toml`` has them."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {key: list(value) if key == "command" else value for key, value in values.items() if value}

    @property
    def subject(self) -> str:
        """Such as ``writing ~/notes/** with write_file``."""
        if self.command:
            what = f"running {json.dumps(self.command, ensure_ascii=False)}"
        elif self.host:
            what = f"reaching {self.host}"
        elif self.path:
            verb = {"read": "reading", "write": "writing", "run": "running programs in"}
            what = f"{verb.get(self.effect or '', 'access to')} {self.path}"
        else:
            verb = {"read": "any read", "write": "any write", "reach": "any host", "run": "running anything"}
            what = {**verb, "plugin": "plugin code"}.get(self.effect or "", "any call")
        extras = [", network included"] * self.network + [", even at a private address"] * self.private
        return what + (f" with {self.tool}" if self.tool else "") + "".join(extras)

    def __str__(self) -> str:
        return f"{'ask before' if self.action == 'ask' else self.action} {self.subject}"


@dataclass(frozen=True, slots=True)
class Grant:
    """What a person allowed for one chat."""

    rule: Rule
    after_web: bool = False
    """Given when the chat had already read web content, so that is no reason to ask again."""


def split_host(pattern: str) -> tuple[str, int | None]:
    """A rule's host as a normal name, which may hold ``*``, and its port if it has one."""
    found = _HOST.fullmatch(f"[{pattern}]" if pattern.count(":") > 1 and "[" not in pattern else pattern)
    if not found or pattern.startswith("."):
        raise ValueError("host is a name such as example.org, *.example.org or localhost:8000, not a URL")
    labels = unicodedata.normalize("NFKC", found["address"] or found["name"]).lower().removesuffix(".").split(".")
    name = ".".join(label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels)
    return name, int(found["port"]) if found["port"] else None


def _check_path(path: str) -> None:
    if not path or path != path.strip() or re.search("[\x00-\x1f\ud800-\udfff]", path):
        raise ValueError("path is empty, or holds stray spaces or control characters (write \\ as /)")
    if re.match(r"[$%]|~[^/\\]", path):
        raise ValueError("path takes no variables or user names: write ~/ for your home folder")
    if re.search(r"\{[^{},]*,[^{}]*\}", path):
        raise ValueError("path takes no {a,b} lists: write one rule for each")
    if ".." in re.split(r"[/\\]", re.sub(r"^[^*?]*", "", path)):
        raise ValueError("path cannot have .. after a wildcard")


def _check_command(command: tuple[str, ...], action: Action) -> None:
    if not command or not re.fullmatch(r"\S+|.*[/\\].*", command[0]):
        raise ValueError('command is a list of words, such as ["git", "status"]')
    if "*" in command[0] or ("*" in command and action != "allow"):
        raise ValueError("command is a prefix and takes no wildcard: leave the * out")
