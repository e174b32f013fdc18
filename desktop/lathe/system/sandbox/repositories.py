"""Keeping a sandboxed program from leaving something that git would later run outside the sandbox."""

import os
import re
import stat
import subprocess
from collections.abc import Iterator
from pathlib import Path

from lathe.system.listings import Listing, Walk, search
from lathe.system.processes import DETACHED, scrubbed_environment

_POINTERS = r"^(core\.hookspath|include\.path|includeif\..*\.path)$"
_HARMLESS = re.compile(
    r"""\s*( \[ (core|user|extensions|remote|branch) (\ "[\w./-]+")? \]
           | (repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf
              |objectformat|refstorage|name|email|fetch|remote|merge) \s*= [^\\]*
           | url \s*=\s* (https://|ssh://|git@|/) [\w./:@~+-]+
           )?\s*""",
    re.VERBOSE | re.IGNORECASE,
)


class Repositories:
    """The repositories in a workspace, as they are before a program runs."""

    def __init__(self, workspace: Path, git: Path | None) -> None:
        self._workspace = workspace
        self._own = {path: _target(path) for path in _find(workspace, set(), enter=False)}
        """Git's own folders, and the files and links that point to one."""
        named = {path.resolve() for found in self._own for path in _named_by(found, git)}
        named = {path for path in named if workspace in path.parents and not any(map(path.is_relative_to, self._own))}
        self._named = {path for path in named if path.exists()}
        """Hooks and configuration that the repositories keep among the working files."""
        self._missing = named - self._named

    def locked(self, *, own: bool) -> set[Path]:
        """What the program must not change, with or without git's own folders."""
        return {*self._named, *(self._own if own else ())}

    def disarm(self) -> list[Path]:
        """Rename each hook and risky configuration that has appeared since, and say which."""
        known = {path for path, target in self._own.items() if _target(path) == target}  # a link cannot be locked
        risky = [path for found in _find(self._workspace, known, enter=True) for path in _risks(found)]
        risky += [path for path in self._missing if os.path.lexists(path)]
        for path in sorted(risky, reverse=True):
            names = (path.with_name(f"{path.name}.disabled{number or ''}") for number in range(10**6))
            path.parent.chmod(path.parent.stat().st_mode | stat.S_IRWXU)
            path.rename(next(name for name in names if not os.path.lexists(name)))
        return risky


def _find(workspace: Path, known: set[Path], *, enter: bool) -> list[Path]:
    key = ("repositories", frozenset(known), enter)
    return sorted(search(workspace, key, lambda folders: _repositories(folders, known, enter=enter)))


def _repositories(folders: Walk, known: set[Path], *, enter: bool) -> Iterator[Path]:
    for listing, inner in folders:
        is_repository, pointer = listing.noted("repository", _signs)
        if is_repository:
            folder = Path(listing.path)
            if folder not in known:
                yield folder
            if folder in known or not enter:
                inner.clear()
                continue
        if pointer and Path(listing.path, pointer) not in known:
            yield Path(listing.path, pointer)


def _signs(listing: Listing) -> tuple[bool, str | None]:
    """Whether git would take the folder for its own, and the name of a file or link in it that points to one."""
    names = set(map(str.lower, listing.names))
    is_git = Path(listing.path).name.lower() == ".git"
    pointer = next((name for name in (*listing.links, *listing.files) if name.lower() == ".git"), None)
    return is_git or ("head" in names and ("commondir" in names or {"refs", "objects"} <= names)), pointer


def _target(path: Path) -> Path | None:
    return path.readlink() if path.is_symlink() else None


def _named_by(repository: Path, git: Path | None) -> Iterator[Path]:
    yield from (repository / "hooks").glob("*")  # a hook may be a link to a working file
    if git:
        command = [str(git), f"--git-dir={repository}", "config", "-z", "--type=path", "--get-regexp", _POINTERS]
        listed = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, env=scrubbed_environment(), timeout=20, **DETACHED
        )
        for entry in os.fsdecode(listed.stdout).split("\0")[:-1]:
            key, _, value = entry.partition("\n")
            yield (repository.parent if key == "core.hookspath" else repository) / value


def _risks(found: Path) -> Iterator[Path]:
    if found.is_symlink() or not found.is_dir():
        yield found
        return
    yield from filter(os.path.lexists, (found / "commondir", found / "config.worktree"))
    hooks, config = found / "hooks", found / "config"
    if os.path.lexists(hooks) and not _only_samples(hooks):
        yield hooks
    if os.path.lexists(config) and not _harmless(config):
        yield config


def _only_samples(hooks: Path) -> bool:
    listable = not hooks.is_symlink() and hooks.is_dir() and os.access(hooks, os.R_OK)
    return listable and all(hook.suffix == ".sample" for hook in hooks.iterdir())


def _harmless(config: Path) -> bool:
    if config.is_symlink() or not config.is_file() or config.stat().st_size > 10_000 or not os.access(config, os.R_OK):
        return False
    return all(map(_HARMLESS.fullmatch, config.read_text("latin-1").split("\n")))
