"""Builds an ``Extract`` from headings, paragraphs and tables, written as plain Markdown with few tokens."""

from collections import Counter
from collections.abc import Iterable, Sequence

from lathe.documents.model import Extract, Section


class Outline:
    """A document in the making. Each heading starts a section."""

    def __init__(self) -> None:
        self.omissions: list[str] = []
        self.left_out: Counter[str] = Counter()
        """How many of each thing that has no text, such as "picture"."""
        self._sections: list[Section] = []
        self._lines: list[str] = []
        self._place = ""
        self._page: int | None = None

    def start(self, place: str, page: int | None = None) -> None:
        """End the section in hand, and begin another."""
        if text := "\n".join(self._lines).strip("\n"):
            self._sections.append(Section(text, self._page, self._place))
        self._lines, self._place, self._page = [], place, page

    def heading(self, level: int, text: str) -> None:
        if text := one_line(text):
            if self._page is None:
                self.start(text)
            self._lines.append(f"{'#' * min(level, 6)} {text}")

    def paragraph(self, text: str) -> None:
        if text.strip():
            self._lines.append(text.rstrip())

    def table(self, rows: Iterable[Sequence[str]]) -> None:
        if lines := [table_row(row) for row in rows if any(map(str.strip, row))]:
            self._lines.append("\n".join([*lines, ""]))

    def include(self, other: Extract, label: str) -> None:
        """Add a document inside this one, such as a mail's attachment."""
        self.start("")
        self._sections += [Section(it.text, None, f"{label}, {it.place}".removesuffix(", ")) for it in other.sections]
        self.omissions += [f"{label}: {omission}" for omission in other.omissions]

    def finish(self, pages: int = 0, scanned: Sequence[int] = ()) -> Extract:
        self.start("")
        counts = [f"{count} {thing}{'s' * (count > 1)}" for thing, count in self.left_out.items() if count]
        omissions = [*self.omissions, *[f"Not shown: {', '.join(counts)}."] * bool(counts)]
        return Extract(tuple(self._sections), tuple(omissions), tuple(scanned), pages)


def one_line(text: str) -> str:
    return " ".join(text.split())


def table_row(cells: Sequence[str]) -> str:
    """An empty cell keeps its place, so that each value stays under its column."""
    return one_line(" | ".join(cell.replace("|", "\\|") for cell in cells))
