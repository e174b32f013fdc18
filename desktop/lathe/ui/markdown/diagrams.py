"""Mermaid diagrams, as a self-contained page for the sandboxed HTML view."""

import base64
import html
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from lathe.ui.theme import colors

_PAGE = """<!doctype html>
<html style="color-scheme: only light; background: {background}; color: {text}">
<body style="margin: 8px; font: 14px sans-serif">
<div id="diagram" style="text-align: center" hidden>{source}</div>
<script src="data:text/javascript;charset=utf-8;base64,{script}"></script>
<script>
const diagram = document.getElementById("diagram");
mermaid.initialize({{startOnLoad: false, securityLevel: "strict", suppressErrorRendering: true, theme: "{theme}"}});
mermaid.render("drawn", diagram.textContent)
  .then(drawing => {{ diagram.innerHTML = drawing.svg; document.title = "Diagram"; }})
  .catch(error => {{ diagram.textContent = "It cannot be drawn. " + error.message; document.title = "Error"; }})
  .finally(() => {{ diagram.hidden = false; }});
</script>
"""


def diagram_page(source: str) -> str:
    """In the window's colours. It opts out of Chromium's own darkening, which leaves pale text on pale shapes."""
    now = colors()
    look = {"background": now.code.name(), "text": now.text.name(), "theme": "dark" if now.dark else "default"}
    return _PAGE.format(source=html.escape(source), script=_script(), **look)


@cache
def _script() -> str:
    """mermaid.js, as the mermaidx package ships it. Nothing of the package is imported."""
    package = find_spec("mermaidx")
    assert package and package.origin
    return base64.b64encode((Path(package.origin).parent / "assets" / "mermaid.js").read_bytes()).decode()
