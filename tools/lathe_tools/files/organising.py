"""Moving, renaming, copying, deleting and finding files, many at a time. Every change can be undone."""

import os
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import count, islice
from pathlib import Path
from typing import Annotated, Any, cast

from pydantic import PlainValidator, ValidationInfo, WithJsonSchema

from lathe import Context, Effect, Read, ResolvedPath, ToolError, Write, tool
from lathe_tools.files._paths import HERE, is_visible, must_be_folder, must_exist

MOST_FILES = 5000
MOST_NAMED = 20
MOST_FOUND = 200
Pairs = list[tuple[Path, Path]]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


@dataclass(frozen=True, slots=True)
class _Named:
    """A name or a wildcard. It is expanded once, so that the files that the gate judges are the ones that change."""

    path: Path
    """A link is the link itself, not what it leads to."""
    matches: list[Path] | None = None

    def files(self, context: Context) -> list[Path]:
        """No error may tell the model what a listing would not, so where it may not look, the gate has the word."""
        if self.matches is None or not is_visible(self.path.parent, context):
            return self.matches or [self.path]
        if found := [path for path in self.matches if is_visible(path, context)]:
            return found
        name = context.workspace.name(self.path)
        raise ToolError(f"No file matches {name}. A wildcard stands for part of a file's name, not for a folder.")


def _expanded(name: str, info: ValidationInfo) -> _Named:
    written, workspace = Path(name), cast(Any, info.context)
    if written.name in ("", "..", "~"):
        raise ToolError(f"{written} is not a file or folder that can be changed. Name the files.")
    path: Path = workspace.resolve(written.parent) / written.name
    if os.path.lexists(path) or not {*path.name} & {*"*?"}:
        return _Named(path if os.path.lexists(path) else workspace.resolve(written))
    pattern = _folded(path.name).replace("[", "[[]")
    children = [it for it in path.parent.iterdir() if not it.is_dir()] if path.parent.is_dir() else []
    found = [
        it for it in children if fnmatchcase(_folded(it.name), pattern) and (it.name[0] != "." or pattern[0] == ".")
    ]
    return _Named(path, sorted(found))


OnePath = Annotated[_Named, PlainValidator(_expanded), WithJsonSchema({"type": "string"})]
Paths = Annotated[list[OnePath], "Files, or wildcards such as *.png"]


def _all(names: list[_Named], context: Context) -> list[Path]:
    paths = dict.fromkeys(path for name in names for path in name.files(context))
    if not 0 < len(paths) <= MOST_FILES:
        raise ToolError(f"Name from 1 to {MOST_FILES:,} files.")
    return [path for path in paths if paths.keys().isdisjoint(path.parents)]


def _one(name: _Named, context: Context) -> Path:
    path, *others = name.files(context)
    if others and is_visible(name.path.parent, context):
        raise ToolError(f"{context.workspace.name(name.path)} matches {len(others) + 1} files. Name one.")
    return name.path if others else path


def _into(names: list[_Named], folder: Path, context: Context) -> Pairs:
    paths = _all(names, context)
    return _checked([(path, folder / path.name) for path in paths if folder not in (path.parent, path)], context)


def _renamed(old: _Named, name: str, context: Context) -> Pairs:
    """A bare name stays in the file's folder, and keeps its type."""
    path, written = _one(old, context), Path(name.strip())
    if written.name in ("", ".."):
        raise ToolError("Give the new name.")
    folder = path.parent if written.name == str(written) else context.workspace.resolve(written.parent)
    has_type = path.is_dir() or (written.suffix[1:2].isalpha() and " " not in written.suffix)
    keeps = "" if has_type or written.suffix == path.suffix else path.suffix
    return _checked([(path, context.workspace.resolve(folder) / (written.name + keeps))], context)


def _copies(names: list[_Named], to: Path, context: Context) -> Pairs:
    """``to`` is a folder, or the name of one file's copy. A copy beside its original gets a number."""
    paths = _all(names, context)
    if len(paths) == 1 and not to.is_dir() and (to.suffix or not paths[0].suffix) and to != paths[0]:
        return _checked([(paths[0], to)], context)
    return _checked([(it, _numbered(it) if to in (it, it.parent) else to / it.name) for it in paths], context)


def _numbered(path: Path) -> Path:
    return next(it for number in count(2) if not os.path.lexists(it := path.with_stem(f"{path.stem} ({number})")))


def _checked(pairs: Pairs, context: Context, *, approved: bool = False) -> Pairs:
    """Before anything moves, so that a mistake does not leave the job half done."""
    if not pairs:
        raise ToolError("The files are already there. Give the folder that they should go to.")
    taken: set[Path] = set()
    for source, target in pairs:
        if not (approved or is_visible(source.parent, context)):  # a clash would give away its name
            continue
        _must_be_there(source, context)
        recased = str(source) != str(target) and _folded(str(source)) == _folded(str(target))
        if target in taken or (is_visible(target, context) and os.path.lexists(target) and not recased):
            raise ToolError(f"{context.workspace.name(target)} already exists. Nothing was changed.")
        taken.add(target)
    return pairs


def _must_be_there(path: Path, context: Context) -> None:
    if is_visible(path, context) and not path.is_symlink():
        must_exist(path, context)


def _moves(pairs: Pairs) -> list[Effect]:
    return [Write(path, follow=False) for pair in pairs for path in pair]


def _deletions(paths: list[_Named], context: Context) -> list[Effect]:
    for path in (doomed := _all(paths, context)):
        _must_be_there(path, context)
    return [Write(path, follow=False) for path in doomed]


def _report(verb: str, lines: list[str]) -> str:
    more = f" and {len(lines) - MOST_NAMED:,} more" * (len(lines) > MOST_NAMED)
    return f"{verb} {', '.join(lines[:MOST_NAMED])}{more}"


def _each(verb: str, act: Callable[[Path, Path], None], pairs: Pairs, context: Context) -> str:
    done: list[str] = []
    for source, target in _checked(pairs, context, approved=True):
        try:
            act(source, target)
        except ToolError as error:
            raise ToolError(f"{error} {_report(f'Before that: {verb.lower()}', done)}" if done else error) from None
        done.append(f"{context.workspace.name(source)} to {context.workspace.name(target)}")
    folders = {target.parent for _, target in pairs}
    if len(pairs) > 3 and len(folders) == 1 and all(source.name == target.name for source, target in pairs):
        names = [context.workspace.name(source) for source, _ in pairs]
        return _report(f"{verb} {len(pairs):,} files to {context.workspace.name(folders.pop())}\nThey were", names)
    return _report(verb, done)


@tool(effects=lambda context, paths, folder: _moves(_into(paths, folder, context)))
def move_files(context: Context, paths: Paths, folder: ResolvedPath) -> str:
    """Move files into a folder, which is created if need be."""
    return _each("Moved", context.files.move, _into(paths, folder, context), context)


@tool(effects=lambda context, path, name: _moves(_renamed(path, name, context)))
def rename_file(context: Context, path: OnePath, name: Annotated[str, "The new name"]) -> str:
    """Rename a file or folder."""
    return _each("Renamed", context.files.move, _renamed(path, name, context), context)


@tool(
    effects=lambda context, paths, to: [
        effect for old, new in _copies(paths, to, context) for effect in (Read(old), Write(new, follow=False))
    ]
)
def copy_files(context: Context, paths: Paths, to: Annotated[ResolvedPath, "A folder, or the copy's name"]) -> str:
    """Copy files."""
    return _each("Copied", context.files.copy, _copies(paths, to, context), context)


@tool(effects=_deletions)
def delete_files(context: Context, paths: Paths) -> str:
    """Delete files or folders."""
    for path in (doomed := _all(paths, context)):
        context.files.delete(path)
    return _report("Deleted", list(map(context.workspace.name, doomed)))


@tool(effects=lambda path: [Read(path)])
def find_files(
    context: Context, pattern: Annotated[str, "Part of a name, or a wildcard such as *.pdf"], path: ResolvedPath = HERE
) -> str:
    """Find files by name, in a folder and all under it."""
    must_be_folder(path, context)
    wanted = "*" + _folded(pattern.strip()).replace("**/", "").replace("[", "[[]") + "*" * (not {*pattern} & {*"*?"})

    def walk() -> Iterator[str]:
        for folder, folders, files in os.walk(path):
            folders[:] = sorted(it for it in folders if it != ".git" and is_visible(Path(folder, it), context))
            if context.cancelled:
                return
            for found in (Path(folder, name) for name in (*folders, *sorted(files))):
                name = found.relative_to(path).as_posix() if "/" in wanted else found.name
                if fnmatchcase(_folded(name), wanted) and is_visible(found, context):
                    yield context.workspace.name(found) + "/" * found.is_dir()

    names = list(islice(walk(), MOST_FOUND + 1))
    if len(names) > MOST_FOUND:
        names[MOST_FOUND] = "[There are more. Narrow the pattern.]"
    return "\n".join(names) or "No file has such a name."
