"""Converting what an MCP server sends, as JSON, to tool results, attachments and prompts."""

import base64
import json
import mimetypes
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from lathe.core.errors import LatheError, ToolError
from lathe.core.events import Prompt
from lathe.core.messages import Attachment, Document
from lathe.core.results import Result
from lathe.plugins.blocks import from_blocks
from lathe.plugins.outputs import to_result

LARGEST_RESOURCE = 50_000_000
"""In characters, as it is sent."""


def tool_result(answer: Mapping[str, Any]) -> Result:
    """The content blocks, or ``structuredContent`` where they say nothing else. May block."""
    blocks, structured = answer["content"], answer.get("structuredContent")
    result = from_blocks(map(_readable, blocks))
    if answer.get("isError"):
        reason = result.text or (structured and Result(structured).text)
        return to_result(Result(error=reason or "The server reported an error, and gave no reason."))
    if structured is None:
        return to_result(result)
    # The Python SDK wraps whatever is not an object like this, and sends a list as a block for each item.
    value = structured["result"] if isinstance(structured, dict) and list(structured) == ["result"] else structured
    said = [_parsed(block.get("text")) for block in blocks]
    same = not result.text.strip() or said in ([structured], [value], value)
    return to_result(replace(result, output=value) if same else result)


def attachment(content: Mapping[str, Any]) -> Attachment:
    """A resource's contents, or an image block. May block, and raises ``ToolError`` if it cannot be read."""
    from lathe.documents.kinds import HEAD, looks_like_picture
    from lathe.documents.reader import extract, read_pictures

    name = PurePosixPath(unquote(content.get("uri", ""))).name or "picture"
    media_type = content.get("mimeType", "").partition(";")[0]
    payload = next(content[key] for key in ("text", "blob", "data") if key in content)
    if len(payload) > LARGEST_RESOURCE:
        raise ToolError(f"{name} is too large. The limit is {LARGEST_RESOURCE // 10**6} MB.")
    if "text" in content:
        return Document(name, payload)
    try:
        data = base64.b64decode("".join(payload.split()), validate=True)
    except ValueError:
        raise ToolError(f"{name} is not valid base64.") from None
    if looks_like_picture(data[:HEAD]):
        return read_pictures(data, name)[0]
    suffix = "" if mimetypes.guess_type(name)[0] else mimetypes.guess_extension(media_type) or ""
    return Document(name, extract(data, name + suffix).text)


def as_prompt(messages: list[dict[str, Any]]) -> Prompt:
    """One message for the user to send. If the server also wrote the assistant's part, each part is labelled."""
    dialogue = any(message["role"] != "user" for message in messages)
    texts, files = [], []
    for message in messages:
        block = message["content"]
        if block["type"] in ("resource", "image"):
            files.append(attachment(block.get("resource", block)))
        else:
            texts.append(f"{message['role']}: " * dialogue + from_blocks([block]).text)
    return Prompt("\n\n".join(texts), files=tuple(files))


def _readable(block: Mapping[str, Any]) -> Mapping[str, Any]:
    """An embedded document as its text."""
    resource = block.get("resource", {})
    if "blob" not in resource or resource.get("mimeType", "").startswith("image/"):
        return block
    try:
        read = attachment(resource)
    except LatheError as error:
        return {"type": "text", "text": f"[{resource['uri']} cannot be shown. {error}]"}
    return {"type": "text", "text": read.text} if isinstance(read, Document) else block


def _parsed(text: str | None) -> Any:
    try:
        return json.loads(text or "")
    except (ValueError, RecursionError):
        return text
