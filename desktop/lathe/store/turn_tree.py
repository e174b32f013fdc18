"""A chat's turns as a tree: regenerating or editing one adds a sibling, and so a branch."""

from dataclasses import dataclass

from lathe.core.errors import LatheError


@dataclass(frozen=True, slots=True)
class TurnNode:
    number: int
    """Its key in the database. A later turn has a higher one."""
    id: str
    parent: int | None


@dataclass(frozen=True, slots=True)
class TurnTree:
    nodes: dict[int, TurnNode]
    """By number, the oldest first."""
    head: int | None

    def branch(self) -> list[TurnNode]:
        """From the first turn to the head."""
        path, number = [], self.head
        while number is not None:
            path.append(self.nodes[number])
            number = path[-1].parent
        return path[::-1]

    def find(self, turn_id: str) -> TurnNode:
        for node in self.nodes.values():
            if node.id == turn_id:
                return node
        raise LatheError("That message is not in this chat.")

    def versions(self, turn_id: str) -> list[str]:
        """The ids of a turn and its siblings, the oldest first."""
        parent = self.find(turn_id).parent
        return [node.id for node in self.nodes.values() if node.parent == parent]

    def latest_under(self, turn_id: str) -> int:
        """The newest turn that follows from this one, or itself."""
        subtree = {self.find(turn_id).number}
        for node in self.nodes.values():
            if node.parent in subtree:
                subtree.add(node.number)
        return max(subtree)
