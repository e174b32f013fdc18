"""Mail (.eml): its headers, its body and the text of its attachments."""

import codecs
import email
import email.policy
from collections.abc import Iterator
from contextlib import suppress
from email.message import MIMEPart

from lathe.core.errors import ToolError
from lathe.documents.formats.dispatch import parse
from lathe.documents.formats.outline import Outline
from lathe.documents.model import Extract
from lathe.documents.text import guess_text, readable


def read(data: bytes, name: str) -> Extract:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # saved again by an editor
        data = data.decode("utf-16", "replace").encode()
    message = email.message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip(), policy=email.policy.default)
    outline = Outline()
    for header in ("From", "To", "Cc", "Date", "Subject"):
        outline.paragraph(f"{header}: {message[header]}" if message[header] else "")
    attached = []
    for part in _parts(message):
        if part.get_filename() or part.get_content_type() not in ("text/plain", "text/html"):
            attached.append(part)
        elif part.get_content_subtype() == "html":
            from lathe.documents.formats.html import add_html

            add_html(_text(part, name), outline)
        else:
            outline.paragraph("\n" + readable(_text(part, name)))
    for part in attached:
        _add_attachment(part, outline)
    return outline.finish()


def _parts(part: MIMEPart) -> Iterator[MIMEPart]:
    """Of several versions of the body, the plain one unless it is empty."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    children = list(part.iter_parts())
    if part.get_content_subtype() == "alternative":
        plain = [it for it in children if it.get_content_type() == "text/plain" and _bytes(it).strip()]
        rich = [it for it in children if it.is_multipart()] or [
            it for it in children if it.get_content_subtype() == "html"
        ]
        has_files = any(it.is_attachment() for version in rich for it in version.walk())
        children = (rich if has_files else plain or rich or children)[:1]
    for child in children:
        yield from _parts(child)


def _bytes(part: MIMEPart) -> bytes:
    if part.is_multipart():  # a forwarded mail
        return b"".join(inner.as_bytes() for inner in part.get_payload() if isinstance(inner, MIMEPart))
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _text(part: MIMEPart, name: str) -> str:
    with suppress(LookupError, UnicodeError):  # it names no charset, or a wrong one
        return _bytes(part).decode(part.get_content_charset(""))
    return guess_text(_bytes(part), name)[0].text


def _add_attachment(part: MIMEPart, outline: Outline) -> None:
    name = part.get_filename() or ("forwarded.eml" if part.get_content_maintype() == "message" else "unnamed")
    if part.get_content_maintype() == "image" and not part.is_attachment():
        outline.left_out["picture"] += 1
        return
    try:
        outline.include(parse(_bytes(part), name), f"Attachment {name}")
    except ToolError as error:
        outline.omissions.append(f"An attachment was not read: {error}")
