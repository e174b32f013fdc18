"""E-books (.epub): their chapters, in reading order."""

import posixpath
from urllib.parse import unquote

from lathe.core.errors import ToolError
from lathe.documents.formats.containers import ZipContainer
from lathe.documents.formats.html import add_html
from lathe.documents.formats.outline import Outline
from lathe.documents.model import Extract
from lathe.documents.text import guess_text


def read(data: bytes, name: str) -> Extract:
    outline = Outline()
    with ZipContainer(data) as book:
        path = book.xml("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
        package = book.xml(path)
        files = {item.get("id"): unquote(item.get("href", "")) for item in package.iter("{*}item")}
        locked = {unquote(it.get("URI", "")) for it in book.xml("META-INF/encryption.xml").iter("{*}CipherReference")}
        for field, label in (("title", "Title"), ("creator", "Author")):
            if values := [element.text for element in package.iter(f"{{*}}{field}") if element.text]:
                outline.paragraph(f"{label}: {', '.join(values)}")
        for chapter in package.iter("{*}itemref"):
            member = posixpath.normpath(posixpath.join(posixpath.dirname(path), files.get(chapter.get("idref"), "")))
            if member in locked:
                raise ToolError(f"{name} is locked against copying (DRM).")
            if member in book.NameToInfo:
                add_html(guess_text(book.read(member), member)[0].text, outline)
            else:
                outline.left_out["missing chapter"] += 1
    return outline.finish()
