"""What the reader gives for a document: its text in sections, each with its place, and what was left out."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Section:
    """A page, a slide, some rows of a sheet, or the text under a heading."""

    text: str
    page: int | None = None
    """From 1. A slide counts as a page."""
    place: str = ""
    """Where a person would look: "page 3", "Sheet1, rows 2-40" or a heading. Empty if there is nothing to say."""

    @property
    def marked(self) -> str:
        """The text under its place, unless it starts with the heading that is its place."""
        if not self.place or self.text.partition("\n")[0].lstrip("#").strip() == self.place:
            return self.text
        return f"[{self.place.capitalize() if self.page else self.place}]\n{self.text}"


@dataclass(frozen=True, slots=True)
class Extract:
    """The text that a person sees in a document."""

    sections: tuple[Section, ...] = ()
    omissions: tuple[str, ...] = ()
    """Sentences on what was left out."""
    scanned: tuple[int, ...] = ()
    """The pages of a PDF that are pictures with no text."""
    pages: int = 0
    """How many pages or slides the whole document has."""

    @property
    def text(self) -> str:
        """All of it, with markers such as ``[Page 3]``, and then the omissions."""
        parts = [section.text if self.pages == 1 else section.marked for section in self.sections]
        return "\n\n".join([*parts, *(f"[{omission}]" for omission in self.omissions)])


def number_ranges(numbers: Iterable[int]) -> str:
    """Rising numbers as a person lists pages: "2-4, 9"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    return ", ".join("-".join(map(str, run)) for run in runs)
