"""Moving, renaming, copying, deleting and finding files, many at a time. Every change can be undone."""

import os
import unicodedata
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from itertools import count, islice
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, ValidationInfo, WithJsonSchema

from lathe import Context, Effect, Read, ResolvedPath, ToolError, Write, tool
from lathe_tools.files._paths import HERE, is_visible, must_be_folder, must_exist

MOST_FILES = 5000
MOST_NAMED = 20
MOST_FOUND = 200
Pairs = list[tuple[Path, Path]]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _entries(written: Path, workspace: Any) -> list[Path]:
    """What a name or a wildcard stands for. A link is the link itself, not what it leads to."""
    if written.name in ("", "..", "~"):
        raise ToolError(f"{written} is not a file or folder that can be changed. Name the files.")
    path: Path = workspace.resolve(written.parent) / written.name
    if os.path.lexists(path) or not {*path.name} & {*"*?"}:
        return [path if os.path.lexists(path) else workspace.resolve(written)]
    pattern = _folded(path.name).replace("[", "[[]")
    children = [it for it in path.parent.iterdir() if not it.is_dir()] if path.parent.is_dir() else []
    found = [
        it for it in children if fnmatchcase(_folded(it.name), pattern) and (it.name[0] != "." or pattern[0] == ".")
    ]
    if not found:
        raise ToolError(f"No file matches {written}. A wildcard stands for part of a file's name, not for a folder.")
    return sorted(found)


def _expanded(names: list[Path], info: ValidationInfo) -> list[Path]:
    paths = list(dict.fromkeys(path for name in names for path in _entries(name, info.context)))
    if not 0 < len(paths) <= MOST_FILES:
        raise ToolError(f"Name from 1 to {MOST_FILES:,} files, not {len(paths):,}.")
    named = set(paths)
    return [path for path in paths if named.isdisjoint(path.parents)]


def _one(name: Path, info: ValidationInfo) -> Path:
    path, *others = _entries(name, info.context)
    if others:
        raise ToolError(f"{name} matches {len(others) + 1} files. Name one.")
    return path


# Expanded once, so that the files that the gate judges are the ones that change.
Paths = Annotated[
    list[Path],
    "Files, or wildcards such as *.png",
    AfterValidator(_expanded),
    WithJsonSchema({"type": "array", "items": {"type": "string"}}),
]
OnePath = Annotated[Path, AfterValidator(_one), WithJsonSchema({"type": "string"})]


def _into(paths: list[Path], folder: Path, context: Context) -> Pairs:
    return _checked([(path, folder / path.name) for path in paths if folder not in (path.parent, path)], context)


def _renamed(path: Path, name: str, context: Context) -> Pairs:
    """A bare name stays in the file's folder, and keeps its type."""
    written = Path(name.strip())
    if written.name in ("", ".."):
        raise ToolError("Give the new name.")
    folder = path.parent if written.name == str(written) else context.workspace.resolve(written.parent)
    has_type = path.is_dir() or (written.suffix[1:2].isalpha() and " " not in written.suffix)
    keeps = "" if has_type or written.suffix == path.suffix else path.suffix
    return _checked([(path, context.workspace.resolve(folder) / (written.name + keeps))], context)


def _copies(paths: list[Path], to: Path, context: Context) -> Pairs:
    """``to`` is a folder, or the name of one file's copy. A copy beside its original gets a number."""
    if len(paths) == 1 and not to.is_dir() and (to.suffix or not paths[0].suffix) and to != paths[0]:
        return _checked([(paths[0], to)], context)
    return _checked([(it, _numbered(it) if to in (it, it.parent) else to / it.name) for it in paths], context)


def _numbered(path: Path) -> Path:
    return next(it for number in count(2) if not os.path.lexists(it := path.with_stem(f"{path.stem} ({number})")))


def _checked(pairs: Pairs, context: Context) -> Pairs:
    """Before anything moves, so that a mistake does not leave the job half done."""
    if not pairs:
        raise ToolError("The files are already there. Give the folder that they should go to.")
    taken: set[Path] = set()
    for source, target in pairs:
        _must_be_there(source, context)
        recased = source != target and _folded(str(source)) == _folded(str(target))
        if target in taken or (is_visible(target, context) and os.path.lexists(target) and not recased):
            raise ToolError(f"{context.workspace.name(target)} already exists. Nothing was changed.")
        taken.add(target)
    return pairs


def _must_be_there(path: Path, context: Context) -> None:
    if is_visible(path, context) and not path.is_symlink():
        must_exist(path, context)


def _moves(pairs: Pairs) -> list[Effect]:
    return [Write(path, follow=False) for pair in pairs for path in pair]


def _deletions(paths: list[Path], context: Context) -> list[Effect]:
    for path in paths:
        _must_be_there(path, context)
    return [Write(path, follow=False) for path in paths]


def _report(verb: str, lines: list[str]) -> str:
    more = f" and {len(lines) - MOST_NAMED:,} more" * (len(lines) > MOST_NAMED)
    return f"{verb} {', '.join(lines[:MOST_NAMED])}{more}"


def _each(verb: str, act: Callable[[Path, Path], None], pairs: Pairs, context: Context) -> str:
    done: list[str] = []
    for source, target in pairs:
        try:
            act(source, target)
        except ToolError as error:
            raise ToolError(f"{error} {_report(f'Before that: {verb.lower()}', done)}" if done else error) from None
        done.append(f"{context.workspace.name(source)} to {context.workspace.name(target)}")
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
    for path in paths:
        context.files.delete(path)
    return _report("Deleted", list(map(context.workspace.name, paths)))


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
