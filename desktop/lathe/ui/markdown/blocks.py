"""Markdown as a flat list of blocks, read again only where a stream has changed it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

from lathe.core.escaping import printable
from lathe.ui.markdown.syntax import extensions

_OPTIONS = {"html": False, "breaks": True}
_BLOCKS = MarkdownIt("commonmark", _OPTIONS).use(extensions).enable("table")
_BLOCKS.disable(["inline", "reference"], ignoreInvalid=True)
_INLINE = MarkdownIt("commonmark", _OPTIONS).use(extensions).enable("strikethrough")
_TASKS = {"[ ] ": "☐", "[x] ": "☑", "[X] ": "☑"}
_ADDRESS = re.compile(r"(https?://[^\s<>]*[^\s<>.,:;!?)\]'\"])")
_LINE_BREAK = "\u2028"


@dataclass(frozen=True, slots=True)
class Span:
    """A run of inline text in one style."""

    text: str
    styles: frozenset[str] = frozenset()
    """Of ``strong``, ``em``, ``s``, ``code`` and ``muted``."""
    link: str = ""
    formula: tuple[str, bool] | None = None
    """Its TeX, and whether it is displayed. ``text`` is then the formula as it was written."""


Runs = tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class Paragraph:
    """A block of inline text."""

    runs: Runs
    heading: int = 0
    depth: int = 0
    """How many lists it is inside."""
    marker: int | str | None = None
    """The number, bullet or tick box, if it opens a list item."""
    quoted: bool = False


@dataclass(frozen=True, slots=True)
class Fence:
    """A code block."""

    code: str
    language: str


@dataclass(frozen=True, slots=True)
class Grid:
    """A Markdown table."""

    rows: tuple[tuple[Runs, ...], ...]
    alignments: tuple[str, ...]
    """For each column: ``left``, ``center``, ``right`` or nothing."""


@dataclass(frozen=True, slots=True)
class ThematicBreak:
    """A horizontal rule."""


Block = Paragraph | Fence | Grid | ThematicBreak


class IncrementalParser:
    """Reads a text that only grows."""

    def __init__(self) -> None:
        self._settled: list[Block] = []
        self._settled_length = 0

    def read(self, text: str) -> list[Block]:
        tail = printable(text)[self._settled_length :]
        tokens = _BLOCKS.parse(tail)
        starts = [(at, token.map[0]) for at, token in enumerate(tokens) if token.level == 0 and token.map]
        if len(starts) > 2:  # the last block may yet turn out to continue the one before it
            at, line = starts[-2]
            self._settled += _blocks(tokens[:at])
            self._settled_length += sum(len(each) + 1 for each in tail.split("\n")[:line])
            tokens = tokens[at:]
        return [*self._settled, *_blocks(tokens)]


def openable(link: str) -> bool:
    return link.lower().startswith(("http://", "https://", "mailto:"))


def _blocks(tokens: Sequence[Token]) -> Iterator[Block]:
    numbers: list[int | None] = []
    marker: int | str | None = None
    rows: list[list[Runs]] = []
    alignments: list[str] = []
    quotes = 0
    for before, token in pairwise([Token("", "", 0), *tokens]):
        match token.type:
            case "bullet_list_open":
                numbers.append(None)
            case "ordered_list_open":
                numbers.append(int(token.attrs.get("start", 1)))
            case "bullet_list_close" | "ordered_list_close":
                numbers.pop()
                marker = None
            case "list_item_open" if (number := numbers[-1]) is not None:
                marker, numbers[-1] = number, number + 1
            case "list_item_open":
                marker = "•"
            case "blockquote_open" | "blockquote_close":
                quotes += token.nesting
            case "tr_open":
                rows.append([])
            case "table_close":
                yield Grid(tuple(map(tuple, rows)), tuple(alignments))
                rows, alignments = [], []
            case "th_open":
                alignments.append(str(token.attrs.get("style", "")).removeprefix("text-align:"))
            case "formula":
                runs = _runs(token.content)
                written = (Span(token.content.replace("\n", _LINE_BREAK)),)
                yield Paragraph(runs if runs and runs[0].formula else written, 0, len(numbers), marker, quotes > 0)
                marker = None
            case "inline" if marker == "•" and token.content[:4] in _TASKS:
                yield Paragraph(_runs(token.content[4:]), 0, len(numbers), _TASKS[token.content[:4]], quotes > 0)
                marker = None
            case "inline" if rows:
                rows[-1].append(_runs(token.content))
            case "inline":
                heading = int(before.tag[1]) if before.type == "heading_open" else 0
                yield Paragraph(_runs(token.content), heading, len(numbers), marker, quotes > 0)
                marker = None
            case "fence" | "code_block":
                yield Fence(token.content.removesuffix("\n"), next(iter(token.info.split()), ""))
            case "hr":
                yield ThematicBreak()


@lru_cache(512)
def _runs(source: str) -> Runs:
    runs: list[Span] = []
    style = Span("")
    opened = 0
    for token in _INLINE.parseInline(source)[0].children or ():
        match token.type:
            case "text" if style.link:
                runs.append(replace(style, text=token.content))
            case "text":
                runs += _with_addresses(token.content, style.styles)
            case "code_inline":
                runs.append(Span(token.content, style.styles | {"code"}, style.link))
            case "formula":
                text = token.markup.replace("\n", _LINE_BREAK)
                runs.append(Span(text, style.styles, formula=(token.content, token.block)))
            case "softbreak" | "hardbreak":
                runs.append(Span(_LINE_BREAK))
            case "link_open":
                style, opened = replace(style, link=str(token.attrs["href"])), len(runs)
            case "link_close":
                runs += _target(style.link, "".join(run.text for run in runs[opened:]))
                style = replace(style, link="")
            case "image":
                address = str(token.attrs["src"])
                runs += [Span(f"Image: {token.content or 'untitled'}", link=address), *_target(address, "")]
            case _:
                style = replace(style, styles=style.styles ^ {token.tag})
    return tuple(run if openable(run.link) else replace(run, link="") for run in runs)


def _with_addresses(text: str, styles: frozenset[str]) -> Iterator[Span]:
    for index, piece in enumerate(_ADDRESS.split(text)):
        if index % 2:
            yield from (Span(piece, styles, piece), *_target(piece, piece))
        elif piece:
            yield Span(piece, styles)


def _target(link: str, words: str) -> list[Span]:
    """Where a link really leads, unless its words are its address."""
    if words in (link, link.removeprefix("mailto:")) and "@" not in link.partition("//")[2]:
        return []
    try:
        host = urlsplit(link).hostname if openable(link) else None
    except ValueError:
        host = None
    return [Span(f" ({host or link[:80]})", frozenset({"muted"}))]
