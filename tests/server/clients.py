"""Real clients each finish a tool turn against the server, in a network namespace that has only loopback.

Run ``python -m tests.server.clients [--trained] [CLIENT...]``. It needs Linux and npm, and installs LangChain and Codex
into the test cache, so it is no part of the test suite. The model is scripted, or with ``--trained`` is granite.
"""

import argparse
import asyncio
import fcntl
import os
import socket
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from lathe.app import App
from lathe.server.service import ApiServer
from tests.support.cache import cached, model_file
from tests.support.portable import require
from tests.support.scripted import ScriptedModel, call, say

CODEX = "0.177.3"
LANGCHAIN = ("langchain==1.5.0", "langchain-openai==1.7.4", "langchain-anthropic==1.7.10")
FACT = "Hail in Oslo"

OPENAI = f"""
import openai
client, city = openai.OpenAI(), dict(type="object", properties=dict(city=dict(type="string")), required=["city"])
tools = [dict(type="function", name="weather", description="The weather in a city.", parameters=city)]
asked = [dict(role="user", content="What is the weather in Oslo?")]
first = client.responses.create(model="default", input=asked, tools=tools)
result = dict(type="function_call_output", call_id=first.output[-1].call_id, output="{FACT}")
print(client.responses.create(model="default", input=[*asked, *first.output, result], tools=tools).output_text)
"""
WEATHER = f'''
def weather(city: str) -> str:
    """The weather in a city."""
    return "{FACT}"
asked = [dict(role="user", content="What is the weather in Oslo?")]
'''
ANTHROPIC = f"""
import anthropic
{WEATHER}
runner = anthropic.Anthropic().beta.messages.tool_runner(
    model="default", max_tokens=999, messages=asked, tools=[anthropic.beta_tool(weather)], stream=True
)
print(runner.until_done().content[0].text)
"""
AGENT = f"""
import sys
from langchain.agents import create_agent
{WEATHER}
print(create_agent(sys.argv[1], [weather]).invoke(dict(messages=asked))["messages"][-1].text)
"""
CODEX_CONFIG = """
model = "default"
model_provider = "lathe"
web_search = "disabled"

[model_providers.lathe]
name = "Lathe"
base_url = "{url}"
env_key = "LATHE_API_KEY"
"""


class Relayer(ScriptedModel):
    """Calls the client's tool, and then answers with what that returned."""

    async def stream(self, request):
        if answers := request.messages[-1].answers:
            self.replies = [say(f"The tool said: {answers[0].text}")]
        elif any(tool.name == "exec_command" for tool in request.tools):
            self.replies = [call("exec_command", cmd="cat forecast.txt")]
        else:
            self.replies = [call("weather", city="Oslo")]
        async for event in super().stream(request):
            yield event


def commands():
    npm = [require("npm"), "install", "--silent", "--no-audit", "--no-fund", f"@openai/codex@{CODEX}", "--prefix"]
    pip = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", sys.executable, *LANGCHAIN, "--target"]
    codex = cached(f"codex-{CODEX}", lambda path: subprocess.run([*npm, path], check=True))
    langchain = cached("-".join(LANGCHAIN), lambda path: subprocess.run([*pip, path], check=True))
    agent = ["env", f"PYTHONPATH={langchain}", sys.executable, "-c", AGENT]
    return {
        "openai": [sys.executable, "-c", OPENAI],
        "anthropic": [sys.executable, "-c", ANTHROPIC],
        "langchain-openai": [*agent, "openai:default"],
        "langchain-anthropic": [*agent, "anthropic:default"],
        "codex": [codex / "node_modules" / ".bin" / "codex", "exec", "--skip-git-repo-check", "What is the forecast?"],
    }


def bring_up_loopback():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "this must run in a network namespace of its own"
    with socket.socket() as control:
        fcntl.ioctl(control, 0x8914, struct.pack("16sH22x", b"lo", 1))  # SIOCSIFFLAGS, IFF_UP


async def check(folder, clients, trained):
    async def get(*_):
        return Relayer()

    async with App() as app:
        if trained:
            app.paths.config.mkdir(parents=True, exist_ok=True)
            app.paths.settings.write_text("[engine]\nthreads = 1\ntemperature = 0\n")
        else:
            app.models.get = get
        await (server := ApiServer(app, port=0, model=str(model_file()) if trained else "scripted")).start()
        (folder / "forecast.txt").write_text(FACT)
        (folder / ".codex").mkdir()
        (folder / ".codex" / "config.toml").write_text(CODEX_CONFIG.format(url=server.url))
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "OPENAI_BASE_URL": server.url,
            "ANTHROPIC_BASE_URL": server.url.removesuffix("/v1"),
            **dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "LATHE_API_KEY"), server.token),
        }
        failures = 0
        for name, command in clients.items():
            options = {"cwd": folder, "env": environment, "input": "", "capture_output": True, "text": True}
            done = await asyncio.to_thread(subprocess.run, command, timeout=300, **options)
            finished = done.returncode == 0 and "hail" in done.stdout.lower()  # which only the tool can have said
            print(f"{name}: {'finished' if finished else f'FAILED {done.stderr[-3000:]}'}: {done.stdout.strip()!r}")
            failures += not finished
        return failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trained", action="store_true")
    parser.add_argument("clients", nargs="*")
    arguments, clients = parser.parse_args(), commands()
    clients = {name: clients[name] for name in arguments.clients or clients}
    if arguments.trained:
        model_file()  # while there is still a network
    if "LATHE_IN_NAMESPACE" not in os.environ:
        again = ["unshare", "--map-root-user", "--net", sys.executable, "-m", "tests.server.clients", *sys.argv[1:]]
        return subprocess.run(again, env=os.environ | {"LATHE_IN_NAMESPACE": "1"}).returncode
    bring_up_loopback()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LATHE_HOME"] = str(Path(folder, "lathe"))
        return asyncio.run(check(Path(folder), clients, arguments.trained))


if __name__ == "__main__":
    sys.exit(main())
