"""Fetching a plugin, saying what it would install, and then installing that. None of its code runs before then."""

import os
import re
import shutil
import stat
import sys
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lathe.core.errors import LatheError
from lathe.core.messages import new_id
from lathe.documents.reader import read_document
from lathe.plugins.environment import plugin_environment
from lathe.plugins.layout import entry_files, skill_files
from lathe.plugins.origin import Origin
from lathe.system.processes import run_process
from lathe.system.relaunch import is_frozen
from lathe.system.threads import in_thread

LARGEST_FOLDER = 200_000_000
"""In bytes."""
MOST_FILES = 20_000
INSTALL_SECONDS = 900
_SKIPPED = {".git", ".venv", "venv", "__pycache__", "node_modules", ".pytest_cache", ".mypy_cache", ".ruff_cache"}
_USES_LLMS = re.compile(r"^\s*(from|import) (llms|aiohttp)\b", re.MULTILINE)


@dataclass
class Proposal:
    """A plugin that waits in ``folder`` for the user's word."""

    name: str
    origin: Origin
    folder: Path
    version: str = ""
    files: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)
    complete: bool = True
    """False when some package must be built, so that what it needs cannot be listed without running its code."""
    project: bool = False
    """Its code is a Python project, to be built and installed as a package."""

    def describe(self) -> str:
        lines = [f"{self.name} {self.version}".strip(), f"From: {self.origin}"]
        if self.files:
            more = f" and {len(self.files) - 20} more" if len(self.files) > 20 else ""
            lines.append(f"Files: {', '.join(self.files[:20])}{more}")
        lines.append(f"Packages: {', '.join(self.packages) or 'none'}{'' if self.complete else ', and what they need'}")
        return "\n".join(lines)


class Installer:
    """The plugin installer, which works in two steps so that the user can review the first."""

    def __init__(self, root: Path) -> None:
        self._root = root

    async def propose(self, name: str, origin: Origin) -> Proposal:
        proposal = Proposal(name, origin, self._root / "installed" / f"{name}-{new_id()}")
        proposal.folder.mkdir(parents=True)
        try:
            if origin.kind == "package":
                await self._resolve(proposal, [origin.location])
                versions = dict(line.partition("==")[::2] for line in proposal.packages)
                proposal.version = versions.get(origin.name, "")
            else:
                await self._fetch(origin, proposal)
                await self._resolve(proposal, await in_thread(lambda: _examine(proposal)))
        except BaseException:
            remove_folder(proposal.folder)
            raise
        return proposal

    async def install(self, proposal: Proposal) -> None:
        """Into a folder of packages that only this plugin's process sees."""
        folder = proposal.folder
        if proposal.packages or proposal.project:
            shown = ["--constraints", "pinned.txt"] if (folder / "pinned.txt").exists() else []
            project = [str(folder / "code")] if proposal.project else []
            await self._uv(
                proposal, "install", "--target", str(folder / "packages"), "-r", "wanted.txt", *shown, *project
            )
        remove_folder(folder / "python")
        if proposal.project:
            remove_folder(folder / "code")

    async def _fetch(self, origin: Origin, proposal: Proposal) -> None:
        code = proposal.folder / "code"
        if origin.kind == "path":
            await in_thread(lambda: _copy(Path(origin.location), code))
            return
        if not shutil.which("git"):
            raise LatheError("Installing from a repository needs git, which was not found.")
        branch = ["--branch", origin.ref] if origin.ref else []
        await self._run(
            ["git", "clone", "--quiet", "--depth", "1", *branch, "--", origin.location, str(code)], code.parent
        )
        proposal.version = (await self._run(["git", "rev-parse", "--short", "HEAD"], code)).strip()
        remove_folder(code / ".git")

    async def _resolve(self, proposal: Proposal, wanted: list[str]) -> None:
        folder = proposal.folder
        if not wanted and not proposal.project:
            return
        (folder / "wanted.txt").write_text("\n".join(wanted), encoding="utf-8")
        (folder / "limits.txt").write_text("pydantic>=2.7")  # Lathe's side of the process uses the plugin's copy
        (folder / "provided.txt").write_text("lathe")
        # A frozen Lathe is no interpreter, so uv finds or downloads one that its packages will fit.
        python = "{}.{}".format(*sys.version_info) if is_frozen() else sys.executable
        await self._run([_uv(), "venv", "--quiet", "--no-project", "--python", python, "python"], folder)
        try:
            quiet = ["--quiet", "--no-header", "--no-annotate"]
            await self._uv(proposal, "compile", *quiet, "--no-build", "-o", "pinned.txt", "wanted.txt")
        except LatheError as error:
            if not re.search(r"(?i)building.*disabled|no-build|only-binary", " ".join(str(error).split())):
                raise
            proposal.packages, proposal.complete = wanted, False
        else:
            proposal.packages = _requirement_lines(read_document(folder / "pinned.txt"))
            proposal.packages += [line for line in wanted if line.startswith("-") and "://" in line]  # another index

    async def _uv(self, proposal: Proposal, *arguments: str) -> None:
        folder = proposal.folder
        options = ["--python", str(folder / "python"), "--constraints", "limits.txt", "--excludes", "provided.txt"]
        await self._run([_uv(), "pip", *arguments, *options], folder)

    async def _run(self, command: list[str], folder: Path) -> str:
        own = {name: value for name, value in os.environ.items() if name.startswith(("UV_", "SSH_AUTH_SOCK"))}
        defaults = {"UV_PYTHON_INSTALL_DIR": str(self._root / "python"), "GIT_TERMINAL_PROMPT": "0", "NO_COLOR": "1"}
        environment = plugin_environment(**defaults | own)
        ended = await run_process(command, folder=folder, environment=environment, timeout=INSTALL_SECONDS)
        if ended.exit_code != 0:
            reason = "it took too long." if ended.exit_code is None else ended.output.strip()[-2000:]
            raise LatheError(f"{Path(command[0]).stem} failed: {reason}")
        return ended.output


def remove_folder(folder: Path) -> None:
    for path in folder.rglob("*") if sys.platform == "win32" else ():
        path.chmod(stat.S_IWRITE)  # git's files are read-only, which stops their removal there
    shutil.rmtree(folder, ignore_errors=True)


def _uv() -> str:
    from uv import find_uv_bin

    return find_uv_bin()


def _copy(source: Path, code: Path) -> None:
    if source.is_file():
        if source.suffix != ".py":
            raise LatheError(f"{source.name} is not a folder or a .py file.")
        code.mkdir()
        shutil.copy(source, code / "__init__.py")
        return
    if code.is_relative_to(source):
        raise LatheError(f"{source} holds Lathe's own data. Choose the plugin's own folder.")
    sizes: list[int] = []

    def copy_file(path: str, target: str) -> None:
        sizes.append(Path(path).stat().st_size)
        if len(sizes) > MOST_FILES or sum(sizes) > LARGEST_FOLDER:
            raise LatheError(f"A plugin may hold at most {MOST_FILES:,} files and {LARGEST_FOLDER // 10**6} MB.")
        shutil.copy(path, target)

    try:
        shutil.copytree(
            source, code, ignore=lambda *_: _SKIPPED, copy_function=copy_file, ignore_dangling_symlinks=True
        )
    except OSError as error:
        raise LatheError(f"Cannot copy {source}: {error}") from None


def _examine(proposal: Proposal) -> list[str]:
    """Fills in what the fetched code is, and returns the packages that it asks for."""
    code = proposal.folder / "code"
    proposal.files = sorted(path.relative_to(code).as_posix() for path in code.rglob("*") if path.is_file())
    project = _project(code / "pyproject.toml")
    has_entry_points = {"llm", "lathe"} & project.get("entry-points", {}).keys()
    proposal.project = bool(has_entry_points) or ((code / "setup.py").exists() and not (code / "__init__.py").exists())
    proposal.version = proposal.version or str(project.get("version", ""))
    if not (proposal.project or entry_files(code)):
        if skill_files(code):
            return []
        raise LatheError(f"{proposal.origin} is not a plugin: it has no Python file at its top, and no SKILL.md.")
    wanted = list(project.get("dependencies", ()))
    proposal.complete = not proposal.project or "dependencies" in project
    if (code / "requirements.txt").is_file():
        lines = _requirement_lines(read_document(code / "requirements.txt"))
        wanted += [_anchored(line, code) for line in lines]
    sources = [] if proposal.project else [path.read_text("latin-1") for path in code.rglob("*.py")]
    if any("__install__" in text for text in sources) and any(map(_USES_LLMS.search, sources)):
        wanted.append("llms-py")  # its extensions take it and its web server for granted
    return wanted


def _project(path: Path) -> dict[str, Any]:
    try:
        return dict(tomllib.loads(read_document(path)).get("project", {})) if path.is_file() else {}
    except tomllib.TOMLDecodeError as error:
        raise LatheError(f"Its pyproject.toml is not valid: {error}") from None


def _requirement_lines(text: str) -> list[str]:
    lines = (re.sub(r"(^|\s)#.*", "", line).strip() for line in text.replace("\\\n", " ").splitlines())
    return list(filter(None, lines))


def _anchored(line: str, code: Path) -> str:
    """A line of requirements.txt, with any relative path made to start from the plugin's folder."""
    found = re.fullmatch(r"(-[rcf] +|--(?:requirement|constraint|find-links)[ =]+|(?:-e +)?(?=\.))([^:]+)", line)
    return f"{found[1].replace('-e', '').lstrip()}{code.name}/{found[2]}" if found else line
