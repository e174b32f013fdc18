"""Jupyter notebooks (.ipynb): each cell with the text that it printed."""

import json
import re
from typing import Any

from lathe.documents.formats.outline import Outline
from lathe.documents.model import Extract
from lathe.documents.text import guess_text

_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def read(data: bytes, name: str) -> Extract:
    outline = Outline()
    for number, cell in enumerate(json.loads(guess_text(data, name)[0].text)["cells"], 1):
        outline.start(f"Cell {number}")
        source = "".join(cell.get("source", "")).strip("\n")
        outline.paragraph(f"```\n{source}\n```" if source and cell.get("cell_type") == "code" else source)
        outputs = cell.get("outputs", [])
        if printed := "\n".join(filter(None, (_printed(output, outline).rstrip() for output in outputs))):
            outline.paragraph(f"Output:\n{_COLOUR.sub('', printed)}")
    return outline.finish()


def _printed(output: dict[str, Any], outline: Outline) -> str:
    if "ename" in output:
        return f"{output['ename']}: {output.get('evalue', '')}"
    shown = output.get("data", {})
    if any(media_type.startswith("image/") for media_type in shown):
        outline.left_out["picture"] += 1
        return ""
    return "".join(output.get("text") or shown.get("text/markdown") or shown.get("text/plain", ""))
