"""The XML parts inside a zip container: Word, OpenDocument and EPUB."""

import io
import zipfile
from typing import Any

from lxml import etree

Element = Any
"""An lxml element."""

_PARSER = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)


class ZipContainer(zipfile.ZipFile):
    """A document that is a zip of XML files."""

    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data))

    def xml(self, name: str) -> Element:
        """An empty element for a part that is not there."""
        return etree.fromstring(self.read(name) if name in self.NameToInfo else b"<none/>", _PARSER)


def tag(element: Element) -> str:
    """Without the namespace, which differs between versions of a format."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Element, name: str, default: str = "") -> str:
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), default)
