"""Word documents (.docx): the body with its clause numbers, tables, text boxes, equations, notes and comments."""

import re
from collections.abc import Iterator

from lathe.documents.formats.containers import Element, ZipContainer, attribute, tag
from lathe.documents.formats.outline import Outline, one_line
from lathe.documents.model import Extract

_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "instrText", "tcPr", "rt"}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTES = {"footnoteReference": "footnote", "endnoteReference": "endnote", "commentReference": "comment"}
_MATH = {"den": "/({})", "num": "({})", "sup": "^({})", "sub": "_({})", "rad": "√({})", "d": "({})"}
_ROMAN = (("l", 50), ("xl", 40), ("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))


def read(data: bytes, name: str) -> Extract:
    with ZipContainer(data) as container:
        return WordReader(container).read()


def _value(element: Element, path: str, default: str = "") -> str:
    """The ``val`` of a descendant, such as "pPr/pStyle"."""
    return attribute(element.find("{*}" + path.replace("/", "/{*}")), "val", default)


def _children(parent: Element, *kinds: str) -> Iterator[Element]:
    """Also those inside content controls and tracked insertions."""
    for child in parent:
        if tag(child) in kinds:
            yield child
        elif tag(child) not in _UNSEEN:
            yield from _children(child, *kinds)


class WordReader:
    """Walks WordprocessingML. python-docx gives no list numbers, notes, text boxes or tracked insertions."""

    def __init__(self, container: ZipContainer) -> None:
        self._container = container
        self._outline = Outline()
        self._numbering = ListNumbering(container.xml("word/numbering.xml"))
        self._styles = {attribute(it, "styleId"): it for it in container.xml("word/styles.xml").iterfind("{*}style")}
        self._style_values: dict[tuple[str, str], str] = {}
        self._notes = {
            (kind, attribute(note, "id")): note
            for kind in _NOTES.values()
            for note in container.xml(f"word/{kind}s.xml")
        }

    def read(self) -> Extract:
        outline, (body, *_) = self._outline, self._parts("document")
        self._margin("header")
        for block in _children(body, "p", "tbl"):
            if tag(block) == "tbl":
                outline.table(self._row(row) for row in _children(block, "tr"))
            elif level := self._heading_level(block):
                outline.heading(level, self._text(block))
            else:
                outline.paragraph(self._text(block))
        self._margin("footer")
        if next(body.iter("{*}del", "{*}ins"), None) is not None:
            outline.omissions.append("Tracked changes are shown as if accepted.")
        return outline.finish()

    def _parts(self, kind: str) -> list[Element]:
        names = sorted(self._container.namelist())
        return [self._container.xml(name) for name in names if re.fullmatch(rf"word/{kind}\d*\.xml", name)]

    def _margin(self, kind: str) -> None:
        for text in dict.fromkeys(one_line(self._inner(part)) for part in self._parts(kind)):
            if text and not text.isdigit():
                self._outline.paragraph(f"[{kind.capitalize()}: {text}]")

    def _row(self, row: Element) -> list[str]:
        cells = [""] * min(int(_value(row, "trPr/gridBefore", "0")), 63)
        for cell in _children(row, "tc"):
            cells += [self._inner(cell), *[""] * min(int(_value(cell, "tcPr/gridSpan", "1")) - 1, 63)]
        return cells

    def _text(self, element: Element) -> str:
        kind = tag(element)
        if kind == "t":
            return element.text or ""
        if kind in _UNSEEN or (kind == "r" and self._is_hidden(element)):
            return ""
        if kind == "p":
            return f"{self._label(element)}{self._inner(element)}\n"
        if kind in _NOTES and (note := self._notes.pop((_NOTES[kind], attribute(element, "id")), None)) is not None:
            return f" [{_NOTES[kind].capitalize()}: {one_line(self._inner(note))}]"
        if kind in ("blip", "imagedata", "chart", "relIds"):
            self._outline.left_out[{"chart": "chart", "relIds": "diagram"}.get(kind, "picture")] += 1
        inner = self._inner(element)
        if kind == "nary":
            return _value(element, "naryPr/chr", "∫") + inner
        if kind in _MATH and inner:
            return _MATH[kind].format(inner)
        return f"\n{inner}" if kind == "txbxContent" else _CHARACTERS.get(kind, inner)

    def _inner(self, element: Element) -> str:
        return "".join(map(self._text, element))

    def _is_hidden(self, run: Element) -> bool:
        flag = run.find("{*}rPr/{*}vanish")
        return flag is not None and attribute(flag, "val") not in ("0", "false")

    def _property(self, paragraph: Element, path: str) -> str:
        """The paragraph's own value, or else that of its style or of one that it is based on."""
        if own := _value(paragraph, path):
            return own
        key = (name := _value(paragraph, "pPr/pStyle")), path
        if key not in self._style_values:
            value, seen = "", set()
            while not value and name in self._styles and name not in seen:
                seen.add(name)
                value, name = _value(self._styles[name], path), _value(self._styles[name], "basedOn")
            self._style_values[key] = value
        return self._style_values[key]

    def _heading_level(self, paragraph: Element) -> int:
        """From 1, or 0 for body text. Built-in styles are stored under these names in every language."""
        if named := re.fullmatch(r"(?i)heading (\d)|title", self._property(paragraph, "name")):
            return int(named[1] or 1)
        return (int(self._property(paragraph, "pPr/outlineLvl") or 9) + 1) % 10

    def _label(self, paragraph: Element) -> str:
        level = int(self._property(paragraph, "pPr/numPr/ilvl") or 0)
        return self._numbering.next_label(self._property(paragraph, "pPr/numPr/numId"), level)


class ListNumbering:
    """Counts list items as Word does, since a clause's number, such as "4.2", is not stored with its text."""

    def __init__(self, part: Element) -> None:
        self._lists = {attribute(it, "numId"): it for it in part.iterfind("{*}num")}
        self._levels = {attribute(it, "abstractNumId"): it.findall("{*}lvl") for it in part.iterfind("{*}abstractNum")}
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, list_id: str, level: int) -> str:
        if (own := self._lists.get(list_id)) is None:
            return ""
        shared = _value(own, "abstractNumId")
        if not 0 <= level < len(levels := self._levels.get(shared, [])):
            return ""
        if _value(levels[level], "numFmt") == "bullet":
            return "  " * level + "- "
        counts = self._counts[shared] = {at: n for at, n in self._counts.get(shared, {}).items() if at <= level}
        counts[level] = counts[level] + 1 if level in counts else int(_value(levels[level], "start", "1"))
        if (list_id, level) not in self._begun:
            self._begun.add((list_id, level))
            for override in own.iterfind("{*}lvlOverride"):
                if attribute(override, "ilvl") == str(level):
                    counts[level] = int(_value(override, "startOverride", str(counts[level])))

        def number(found: re.Match[str]) -> str:
            at = min(int(found[1]) - 1, level)
            return _numeral(counts.setdefault(at, int(_value(levels[at], "start", "1"))), _value(levels[at], "numFmt"))

        return (re.sub(r"%([1-9])", number, _value(levels[level], "lvlText")) + " ").lstrip()


def _numeral(number: int, style: str) -> str:
    text = str(number)
    if style.endswith("Letter") and 0 < number < 100:
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif style.endswith("Roman") and 0 < number < 90:
        text = ""
        for letters, value in _ROMAN:
            times, number = divmod(number, value)
            text += letters * times
    return text.upper() if style.startswith("upper") else text
