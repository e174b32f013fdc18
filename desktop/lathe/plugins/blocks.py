"""Converting the content blocks of MCP servers and extensions to a tool result."""

from collections.abc import Iterable, Mapping
from typing import Any

from lathe.core.results import Html, Image, Result, View


def from_blocks(blocks: Iterable[Mapping[str, Any]]) -> Result:
    lines: list[str] = []
    views: list[View] = []
    for block in blocks:
        content = block.get("resource", block)
        media_type = content.get("mimeType") or (f"image/{block.get('format', 'png')}" * (block["type"] == "image"))
        data = content.get("data") or content.get("blob")
        if "text" in content:
            lines.append(content["text"])
            if media_type.startswith("text/html"):
                views.append(Html(content["text"]))
        elif data and media_type.startswith("image/"):
            lines.append("[An image is shown to the user.]")
            views.append(Image(data, media_type))
        elif block["type"] == "resource_link":
            lines.append(f"[Link: {block['name']} at {block['uri']}]")
        else:
            lines.append(f"[{media_type or block['type']} content, which cannot be shown]")
    return Result("\n".join(lines), views=tuple(views))
