"""Parsing a function's docstring into the descriptions of a tool and its parameters."""

import inspect
import re
from collections.abc import Callable
from functools import partial
from typing import Any

_HAS_SECTIONS = re.compile(r"^\s*(\w[\w ]*:$|-{3,}$|:\w)", re.MULTILINE)


def read_docstring(function: Callable[..., Any]) -> tuple[str, dict[str, str]]:
    """The description, and a note for each parameter that a Google, NumPy or Sphinx section covers."""
    text = inspect.getdoc(function.func if isinstance(function, partial) else function) or ""
    if not _HAS_SECTIONS.search(text):
        return text, {}
    import griffe

    for style in (griffe.Parser.google, griffe.Parser.numpy, griffe.Parser.sphinx):
        sections = griffe.Docstring(text).parse(style, warnings=False)
        listed = [section for section in sections if section.kind is griffe.DocstringSectionKind.parameters]
        if listed:
            prose = [section.value for section in sections if section.kind is griffe.DocstringSectionKind.text]
            notes = {item.name: " ".join(item.description.split()) for item in listed[0].value}
            return "\n\n".join(prose).strip(), notes
    return text, {}
