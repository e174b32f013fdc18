"""Page ranges as a person writes them."""

import re

from lathe.core.errors import ToolError


def chosen_pages(pages: str, count: int, name: str) -> list[int]:
    """The numbers that "2-4, 9" names, or all for "". "7-" runs to the end, and "-1" is the last page."""
    chosen: set[int] = set()
    for part in re.split(r"[,;]", pages.strip("[] ") or "1-"):
        if not (found := re.fullmatch(r"\s*(-?\d{1,9})\s*(?:([-–:])\s*(\d{0,9})\s*)?", part)):
            raise ToolError(f'Give pages as numbers, such as "3" or "2-4, 9". {name} has pages 1 to {count}.')
        first = int(found[1]) + (count + 1) * found[1].startswith("-")
        chosen.update(range(max(first, 1), min(int(found[3] or count) if found[2] else first, count) + 1))
    if pages and not chosen:
        raise ToolError(f"No page {pages}. {name} has pages 1 to {count}.")
    return sorted(chosen)
