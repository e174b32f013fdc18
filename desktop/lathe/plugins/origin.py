"""Parsing where a plugin is installed from."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from lathe.core.errors import LatheError

_GIT_URL = re.compile(r"(git\+)?(?P<url>((https?|ssh|git|file)://|\w[\w.-]*@\w[\w.-]*:)[^\s#]+)(#(?P<ref>\w\S*))?")
_OWNER_REPO = re.compile(r"(?P<repo>[A-Za-z0-9][\w-]*/[\w.-]+)(#(?P<ref>\w\S*))?")
_PACKAGE = re.compile(r"(?P<name>[A-Za-z0-9][\w.-]*)(\[[\w,.-]+\])? *([<>=!~]=?[\w.*+!<>=~, -]+)?")


@dataclass(frozen=True, slots=True)
class Origin:
    """The place that a plugin is installed from."""

    kind: Literal["path", "git", "package"]
    location: str
    name: str
    ref: str | None = None
    """A branch or tag."""

    def __str__(self) -> str:
        return self.location + (f"#{self.ref}" if self.ref else "")

    def is_same_plugin(self, other: "Origin") -> bool:
        """Whatever the version."""
        return self.kind == other.kind and (
            self.name == other.name if self.kind == "package" else self.location == other.location
        )


def read_origin(text: str) -> Origin:
    text = text.strip()
    path = Path(os.path.expanduser(text))  # noqa: PTH111 (Path's own raises on an unknown user)
    if text and len(text) < 1000 and os.path.exists(path):  # noqa: PTH110
        path = path.resolve()
        return Origin("path", str(path), path.name.removesuffix(".py"))
    if found := _GIT_URL.fullmatch(text):
        if re.match(r"https?://[^/]*@", found["url"]):
            raise LatheError("Leave the login out of the address, which Lathe saves. Git's credential helper is used.")
        name = re.split("[/:]", found["url"].rstrip("/"))[-1].removesuffix(".git")
        return Origin("git", found["url"], name, found["ref"])
    if (found := _OWNER_REPO.fullmatch(text)) and not text.endswith(".py"):
        repo = found["repo"].removesuffix(".git")
        return Origin("git", f"https://github.com/{repo}.git", repo.partition("/")[2], found["ref"])
    if (found := _PACKAGE.fullmatch(text)) and not text.endswith(".py"):
        return Origin("package", text, re.sub("[-_.]+", "-", found["name"]).lower())
    raise LatheError(f"{text!r} is not a folder or file that exists, a git URL, owner/repo or a package name.")
