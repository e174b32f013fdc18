"""A proposal, which is one call that a request may mean."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lathe.app.grounding.weighing import Action

Features = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Proposal:
    action: Action
    tool: str
    """Empty for a change to a file that Lathe can only read."""
    arguments: dict[str, Any]
    features: tuple[Features, ...]
    """In parts that many proposals share, such as those of a file. None knows a word of any language."""
