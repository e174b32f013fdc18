"""Mail (.eml): its headers and its body."""

import email
import email.policy

from lathe.documents.formats.outline import Outline
from lathe.documents.model import Extract


def read(data: bytes, name: str) -> Extract:
    message = email.message_from_bytes(data, policy=email.policy.default)
    outline = Outline()
    for header in ("From", "To", "Cc", "Date", "Subject"):
        outline.paragraph(f"{header}: {message[header]}" if message[header] else "")
    if body := message.get_body(("plain", "html")):
        outline.paragraph("\n" + body.get_content().replace("\r\n", "\n"))
    outline.left_out["attachment"] = len(list(message.iter_attachments()))
    return outline.finish()
