"""A Word document as lines of text that can be edited, with the rest of its formatting left as it is."""

import copy
import io
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from lathe import ToolError, extract

_BREAK = "\u2028"


class WordFile:
    """Each paragraph, in the body or in a table, is one line. It has the ``text`` and ``encode`` of a ``TextFile``."""

    def __init__(self, path: Path) -> None:
        extract(path)  # refuses a damaged file or a zip bomb, with the cause
        self._data = path.read_bytes()
        self.text = "".join(f"{_text(paragraph)}\n" for paragraph in self._open()[1])

    def encode(self, text: str) -> bytes:
        document, paragraphs = self._open()
        old, new = self.text.split("\n")[:-1], text.removesuffix("\n").split("\n")
        try:
            for kind, start, stop, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
                if kind != "equal":
                    _replace(document, paragraphs, start, stop, new[first:last])
        except ValueError as error:
            raise ToolError(f"A Word document cannot hold that text: {error}") from None
        document.save(file := io.BytesIO())
        return file.getvalue()

    def _open(self) -> tuple[Any, list[Any]]:
        import docx

        document = docx.Document(io.BytesIO(self._data))
        return document, document.element.body.xpath(".//w:p[not(ancestor::w:p)]")


def _runs(paragraph: Any) -> list[Any]:
    return [run for run in paragraph.xpath("w:r | w:hyperlink/w:r | w:ins/w:r") if run.text]


def _text(paragraph: Any) -> str:
    return "".join(run.text for run in _runs(paragraph)).replace("\n", _BREAK)


def _replace(document: Any, paragraphs: list[Any], start: int, stop: int, lines: list[str]) -> None:
    for paragraph, line in zip(paragraphs[start:stop], lines, strict=False):
        _retype(paragraph, line)
    last = paragraphs[stop - 1] if stop else None
    for line in lines[stop - start :]:
        added = document.add_paragraph(line)._p
        if last is not None:
            if last.pPr is not None and not last.pPr.xpath("w:sectPr"):
                added.insert(0, copy.deepcopy(last.pPr))
            if stop < len(paragraphs):
                last.addnext(added)
        elif paragraphs:
            paragraphs[0].addprevious(added)
        last = added
    for paragraph in paragraphs[start + len(lines) : stop]:
        _retype(paragraph, "")
        if paragraph.getparent() is document.element.body and not paragraph.xpath(".//w:drawing | .//w:sectPr"):
            paragraph.getparent().remove(paragraph)


def _retype(paragraph: Any, line: str) -> None:
    """Only the runs that hold a changed stretch are touched, so bold stays bold."""
    runs, old = _runs(paragraph), _text(paragraph)
    if not runs:
        paragraph.add_r().text = line
        return
    owners = [index for index, run in enumerate(runs) for _ in run.text]
    texts = [""] * len(runs)
    for kind, start, stop, first, last in SequenceMatcher(None, old, line, autojunk=False).get_opcodes():
        if kind == "equal":
            for position in range(start, stop):
                texts[owners[position]] += old[position]
        else:
            texts[owners[start if start < stop else max(start - 1, 0)]] += line[first:last]
    for run, text in zip(runs, texts, strict=True):
        if (text := text.replace(_BREAK, "\n")) != run.text:
            run.text = text
