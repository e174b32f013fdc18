"""What a program did, from pictures of the workspace before and after it. Renames are found by inode."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from lathe.store.undo.entries import JournalEntry
from lathe.store.undo.file_history import stopover_name
from lathe.store.undo.file_states import FileState, same, unchanged
from lathe.store.undo.tree import Picture, join


@dataclass(eq=False, slots=True)
class _Node:
    """A file or folder in one of the pictures."""

    folder: "_Node | None"
    name: str
    state: FileState
    unwatched: bool = False
    children: dict[str, "_Node"] = field(default_factory=dict)
    twin: "_Node | None" = None
    """The same one in the other picture."""

    @property
    def path(self) -> Path:
        return self.folder.path / self.name if self.folder else Path(self.name)

    def below(self) -> list["_Node"]:
        """The shallowest first."""
        nodes = list(self.children.values())
        for node in nodes:
            nodes += node.children.values()
        return nodes

    def holds(self, node: "_Node | None") -> bool:
        return node is not None and (node is self or self.holds(node.folder))

    def move_to(self, folder: "_Node | None", name: str) -> None:
        if self.folder:
            del self.folder.children[self.name]
        self.folder, self.name = folder, name
        if folder:
            folder.children[name] = self


def entries_between(root: str, before: Picture, after: Picture, pinned: Collection[int]) -> list[JournalEntry]:
    """Entries that, made in order, turn one picture into the other. ``pinned`` inodes cannot have been reused."""
    differing = {path for path in {*before, *after} if before.get(path) is not after.get(path)}
    if not differing or root not in before or root not in after:
        return []
    needed = {str(folder) for path in map(Path, differing) for folder in (path, *path.parents)}
    old, new = (_tree(None, root, root, picture, needed) for picture in (before, after))
    _pair(old, new)
    _pair_by_inode(old, new, pinned)
    for node in new.below():
        assert node.folder
        other = node.folder.twin and node.folder.twin.children.get(node.name)
        if other and not (node.twin or other.twin) and _may_replace(other.state, node.state):
            _pair(other, node)
    return [*_edits(old), *_Rearrangement(old, new).entries()]


def _tree(parent: _Node | None, name: str, path: str, picture: Picture, needed: set[str]) -> _Node:
    folder = picture[path]
    node = _Node(parent, name, folder.state)
    if path in needed:
        node.children = {name: _Node(node, name, it, it.kind == "folder") for name, it in folder.leaves.items()}
        inner = ((name, join(path, name)) for name in folder.folders)
        node.children |= {name: _tree(node, name, path, picture, needed) for name, path in inner if path in picture}
    return node


def _pair(old: _Node, new: _Node) -> None:
    old.twin, new.twin = new, old
    if old.unwatched or new.unwatched:  # only one side, at most, knows what it holds
        old.children, new.children = {}, {}


def _pair_by_inode(old: _Node, new: _Node, pinned: Collection[int]) -> None:
    """First those that have stayed where they were, since hard links share an inode."""
    for node in new.below():
        assert node.folder
        other = node.folder.twin and node.folder.twin.children.get(node.name)
        if other and (other.state.kind, other.state.inode) == (node.state.kind, node.state.inode):
            _pair(other, node)
    by_inode = defaultdict(list)
    for node in old.below():
        if node.state.inode and not node.twin:
            by_inode[node.state.inode].append(node)
    waiting = list(new.children.values())
    for node in waiting:
        if not node.twin:
            found = [it for it in by_inode[node.state.inode] if not it.twin and _is_renamed(it, node, pinned)]
            if found:
                _pair(min(found, key=lambda it: it.name != node.name), node)
        waiting += node.children.values()


def _is_renamed(old: _Node, new: _Node, pinned: Collection[int]) -> bool:
    """A deleted file's inode is soon given to a new one, so that alone does not say."""
    if old.state.kind != new.state.kind:
        return False
    if old.state.inode in pinned or (old.state.mtime_ns == new.state.mtime_ns and same(old.state, new.state)):
        return True
    held = {(name, it.state.inode, it.state.mtime_ns) for name, it in old.children.items()}
    return any((name, it.state.inode, it.state.mtime_ns) in held for name, it in new.children.items())


def _may_replace(old: FileState, new: FileState) -> bool:
    """Whether it is one change. A file with no copy is better seen as deleted, since then it can be kept."""
    return (old.kind == "folder") == (new.kind == "folder") and (old.kind != "file" or bool(old.content))


def _edits(old: _Node) -> Iterator[JournalEntry]:
    for node in old.below():
        if node.twin and not node.unwatched and not unchanged(node.state, node.twin.state):
            yield JournalEntry(node.path, node.state, node.twin.state)


class _Rearrangement:
    """Deletes, creates and moves in the old tree until it has the new one's shape."""

    def __init__(self, old: _Node, new: _Node) -> None:
        self._old, self._new = old, new

    def entries(self) -> Iterator[JournalEntry]:
        yield from self._delete()
        yield from self._arrive()
        waiting = [node.twin for node in self._new.below() if node.twin and not self._has_arrived(node)]
        for node in waiting:  # they are in each other's way, as in a swap
            yield self._move(node, self._old, stopover_name(node.name))
        yield from self._delete()
        yield from self._arrive()

    def _delete(self) -> Iterator[JournalEntry]:
        for node in reversed(self._old.below()):
            if not (node.twin or node.children):
                yield JournalEntry(node.path, FileState("other") if node.unwatched else node.state, None)
                node.move_to(None, "")

    def _arrive(self) -> Iterator[JournalEntry]:
        for node in self._new.below():
            folder = node.folder and node.folder.twin
            if folder and node.name not in folder.children:
                if node.twin:
                    if not node.twin.holds(folder):
                        yield self._move(node.twin, folder, node.name)
                elif not node.unwatched:
                    node.twin = _Node(None, "", node.state, twin=node)
                    node.twin.move_to(folder, node.name)
                    yield JournalEntry(node.twin.path, None, node.state)

    def _has_arrived(self, node: _Node) -> bool:
        assert node.twin and node.folder
        return (node.twin.folder, node.twin.name) == (node.folder.twin, node.name)

    def _move(self, node: _Node, folder: _Node, name: str) -> JournalEntry:
        assert node.twin
        source = node.path
        node.move_to(folder, name)
        return JournalEntry(node.path, node.twin.state, node.twin.state, source=source)
