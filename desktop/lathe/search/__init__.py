"""Passage search over documents: chunking, a full-text index for each folder, and ranking."""

from lathe.search.in_memory import TextPassage, best_passages

__all__ = ["TextPassage", "best_passages"]
