"""An MCP server on the official SDK, which speaks the newest protocol: its questions travel inside its results."""

import asyncio
import io

import mcp_types as types
from mcp.server.mcpserver import Context, MCPServer
from mcp.shared.exceptions import UrlElicitationRequiredError

server = MCPServer("modern", instructions="Book a table before you order.")
VIEW = {"ui": {"resourceUri": "ui://modern/menu"}}


@server.tool()
async def book(ctx: Context) -> types.CallToolResult | types.InputRequiredResult:
    if not (answers := ctx.input_responses):
        guests = {"type": "integer", "title": "Guests", "minimum": 1}
        seats = {"type": "string", "oneOf": [{"const": "in", "title": "Inside"}, {"const": "out", "title": "Outside"}]}
        form = {"type": "object", "properties": {"guests": guests, "seats": seats}, "required": ["guests"]}
        asked = types.ElicitRequest(
            params=types.ElicitRequestFormParams(message="For how many?", requested_schema=form)
        )
        return types.InputRequiredResult(input_requests={"form": asked, "roots": types.ListRootsRequest()})
    text = f"{answers['form'].action} {answers['form'].content} {answers['roots'].roots[0].uri}"
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)])


@server.tool()
async def cook(seconds: float, reports: bool, ctx: Context) -> str:
    for step in range(10):
        if reports:
            await ctx.report_progress(step, 10)
        await asyncio.sleep(seconds / 10)
    return "Served"


@server.tool()
def pay(url: str) -> str:
    raise UrlElicitationRequiredError([types.ElicitRequestURLParams(message="Pay first", url=url, elicitation_id="1")])


@server.tool(meta=VIEW)
def menu() -> dict[str, int]:
    return {"soup": 4}


@server.tool(meta={"ui": {"visibility": ["app"]}})
def calculate() -> dict[str, int]:
    """Has the name of a built-in tool."""
    return {"total": 4}


@server.tool(meta={"ui": {"visibility": ["model"]}})
def order() -> str:
    return "Ordered"


@server.resource("ui://modern/menu", mime_type="text/html;profile=mcp-app")
def page() -> str:
    return "<title>ready</title>"


@server.resource("menu://today", mime_type="application/vnd.openxmlformats-officedocument.wordprocessingml.document")
def today() -> bytes:
    import docx

    document = docx.Document()
    document.add_paragraph("Leek soup")
    document.save(file := io.BytesIO())
    return file.getvalue()


@server.resource("menu://dish/{name}")
def dish(name: str) -> str:
    return f"All about {name}"


@server.prompt()
def review(dish: str, tone: str = "kind") -> str:
    """Review a dish."""
    return f"Write a {tone} review of {dish}."


server.run()
