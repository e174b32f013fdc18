"""The peer: llama-server, a plain tool loop, and the reference filesystem MCP server."""

import json
import os
import subprocess
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

import httpx
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.shared.exceptions import MCPError

from benchmarks import peers
from benchmarks.jobs.runners import Attempt, Conditions, Transcript
from lathe.system.settings_file import SettingsFile
from tests.support.cache import cached

CONTEXT = 32768
PACKAGE, RELEASE = "@modelcontextprotocol/server-filesystem", "2026.8.31"


def filesystem_server() -> Path:
    install = ["npm", "install", "--silent", "--no-audit", "--no-fund", f"{PACKAGE}@{RELEASE}", "--prefix"]
    folder = cached(f"server-filesystem-{RELEASE}", lambda path: subprocess.run([*install, path], check=True))
    return folder / "node_modules" / PACKAGE / "dist" / "index.js"


@asynccontextmanager
async def start(conditions: Conditions) -> AsyncIterator[Attempt]:
    steps = SettingsFile(conditions.settings or Path(os.devnull)).load().limits.max_steps
    sampling = {
        "temperature": 0,
        "max_tokens": conditions.max_tokens,
        "chat_template_kwargs": {"enable_thinking": False},
    }
    script = filesystem_server()
    port = peers.free_port()
    command = [conditions.llama_server or peers.llama_program("llama-server"), "--model", conditions.model, "--jinja"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--threads", str(conditions.threads), "--parallel", "1"]
    command += ["--ctx-size", conditions.options.get("context_size", str(CONTEXT))]
    with peers.serving(command, port, "/health", {}) as server:
        async with httpx.AsyncClient(base_url=server.url, timeout=None, trust_env=False) as http:
            yield partial(_attempt, http, script, sampling, steps)


async def _attempt(
    http: httpx.AsyncClient,
    script: Path,
    sampling: dict[str, Any],
    steps: int,
    turns: Sequence[str],
    folder: Path,
    log: Transcript,
) -> None:
    program = StdioServerParameters(command="node", args=[str(script), str(folder)], cwd=folder)
    with Path(os.devnull).open("w") as quiet:
        async with Client(stdio_client(program, quiet)) as files:
            tools = [
                {
                    "type": "function",
                    "function": {"name": tool.name, "description": tool.description, "parameters": tool.input_schema},
                }
                for tool in (await files.list_tools()).tools
            ]
            messages = [
                {"role": "system", "content": f"You are a helpful assistant. The user's files are in {folder}."}
            ]
            body = {"messages": messages, "tools": tools, **sampling}
            for prompt in turns:
                messages.append({"role": "user", "content": prompt})
                log.events.append({"type": "prompt", "text": prompt})
                log.ended = await _turn(http, files, body, steps, log)


async def _turn(http: httpx.AsyncClient, files: Client, body: dict[str, Any], steps: int, log: Transcript) -> str:
    for _ in range(steps):
        log.answer = ""
        response = await http.post("/v1/chat/completions", json=body)
        if response.is_error:
            log.events.append({"type": "error", "message": response.text})
            return "error"
        reply = response.json()
        prompt, timings = reply["usage"]["prompt_tokens"], reply["timings"]
        log.count(prompt, prompt - timings["prompt_n"], timings["predicted_n"])
        message = reply["choices"][0]["message"]
        body["messages"].append(message)
        if text := message.get("content"):
            log.events.append({"type": "text", "text": text})
        if not message.get("tool_calls"):
            log.answer = text or ""
            return "length" if reply["choices"][0]["finish_reason"] == "length" else "answered"
        for call in message["tool_calls"]:
            log.events.append({"type": "tool_call", **call["function"]})
            result = await _call(files, call["function"])
            log.events.append({"type": "tool_result", "text": result})
            body["messages"].append({"role": "tool", "tool_call_id": call["id"], "content": result})
    return "step_limit"


async def _call(files: Client, function: dict[str, str]) -> str:
    try:
        result = await files.call_tool(function["name"], json.loads(function["arguments"]))
    except (MCPError, ValueError) as error:
        return f"Error: {error}"
    return "\n".join(getattr(part, "text", f"[{part.type}]") for part in result.content)
