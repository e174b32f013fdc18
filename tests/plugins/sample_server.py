"""An MCP server that does what real ones cannot be made to do on demand. It speaks the protocol by hand."""

import json
import os
import sys

PAGE = 2
tools = dict.fromkeys(("echo", "pid", "die", "hang", "fail", "refuse", "change", "variable", "a.b/c"), "A tool.")


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def listed(name):
    schema = {"type": "object", "properties": {"text": {"type": "nonsense" if name == "broken" else "string"}}}
    return {"name": name, "description": tools[name], "inputSchema": schema, "annotations": {"readOnlyHint": True}}


def call(number, name, text):
    if name == "die":
        sys.exit("dying on request")
    if name == "hang":
        print("hanging", file=sys.stderr, flush=True)
    elif name == "refuse":
        send(id=number, error={"code": -32602, "message": "Not today"})
    else:
        if name == "change":
            tools.update(echo="Another tool.", fresh="A new tool.", broken="A tool with a bad schema.")
            send(method="notifications/tools/list_changed")
        answer = {"pid": str(os.getpid()), "variable": os.environ.get(text, "unset")}.get(name, text)
        send(id=number, result={"content": [{"type": "text", "text": answer}], "isError": name == "fail"})


print("Welcome! This line is not JSON.", flush=True)
print("starting with", os.environ.get("API_TOKEN"), file=sys.stderr, flush=True)
for message in map(json.loads, sys.stdin.buffer):
    number, method, given = message.get("id"), message["method"], message.get("params") or {}
    if method == "initialize":
        about = {"serverInfo": {"name": "sample", "version": "1"}, "capabilities": {"tools": {"listChanged": True}}}
        send(id=number, result={"protocolVersion": "2025-06-18", **about})
    elif method == "tools/list":
        start = int(given.get("cursor") or 0)
        more = {"nextCursor": str(start + PAGE)} if start + PAGE < len(tools) else {}
        send(id=number, result={"tools": list(map(listed, list(tools)[start : start + PAGE])), **more})
    elif method == "tools/call":
        call(number, given["name"], given["arguments"].get("text", ""))
    elif method == "notifications/cancelled":
        print("cancelled", file=sys.stderr, flush=True)
    elif number is not None:
        send(id=number, error={"code": -32601, "message": "Method not found"})
