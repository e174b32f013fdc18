"""Lathe, llama-server and Ollama behind one interface, for the speed benchmarks."""

import argparse
import asyncio
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

import httpx

from benchmarks import peers
from lathe.core.events import Step
from lathe.core.messages import Call, Message, Text, new_id
from lathe.core.model import Request
from lathe.engine.llama.context import Weights
from lathe.engine.local import LocalModel
from lathe.engine.prompt.chat_codec import ChatCodec
from lathe.engine.prompt.vocabulary import Vocabulary
from lathe.system import hardware
from lathe.system.settings import ModelSettings
from tests.support.cache import CACHE, GRANITE, SMOLLM3, model_file, q4_file

CONTEXT = 8192
LATHE_CACHE = CACHE / "benchmark-cache"
_CALL = re.compile(r"<tool_call>(.*?)</tool_call>", re.DOTALL)


def add_model_options(parser: argparse.ArgumentParser) -> None:
    def find(name: str) -> Path:
        if Path(name).is_file():
            return Path(name).resolve()
        source = name.removesuffix(":Q4_K_M")
        return (model_file if source == name else q4_file)({"granite": GRANITE, "smollm3": SMOLLM3}.get(source, source))

    models = "granite, smollm3 or a checkpoint's name, at Q8_0 unless :Q4_K_M follows; or a GGUF"
    parser.add_argument("--model", type=find, default="granite", help=models)
    parser.add_argument("--threads", type=int, default=hardware.cores())


def spread(values: Sequence[float]) -> str:
    return f"{statistics.median(values):.3g} ({min(values):.3g} to {max(values):.3g})"


@dataclass(frozen=True)
class Reply:
    message: Message
    prompt_tokens: int
    processed: int | None
    """The prompt's tokens that were not cached, where the runner says."""
    output_tokens: int
    passes: int
    prefill_seconds: float
    decode_seconds: float
    seconds: float
    """By our clock. The two above are by the runner's own."""


class Runner:
    remembers = False
    """Whether anything that it has read outlives its process."""

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    async def start(self) -> None:
        """Load the model, with nothing in memory."""
        raise NotImplementedError

    async def stop(self) -> None:
        raise NotImplementedError

    async def reply(self, request: Request) -> Reply:
        raise NotImplementedError

    async def together(self, requests: Sequence[Request]) -> list[Reply]:
        """All at once. Each reply's ``seconds`` is an equal share of the time until the last ended."""
        started = time.perf_counter()
        replies = await asyncio.gather(*map(self.reply, requests))
        share = (time.perf_counter() - started) / len(replies)
        return [replace(reply, seconds=share) for reply in replies]

    def from_cold(self) -> Reply:
        """One token from a new process, timed from its start to its end."""
        raise NotImplementedError


def _timed(command: list[Any], tokens: int, environment: dict[str, str]) -> Reply:
    with tempfile.TemporaryDirectory() as empty:
        started = time.perf_counter()
        subprocess.run(command, cwd=empty, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=True)
        return Reply(Message("assistant", ()), tokens, tokens or None, 1, 0, 0, 0, time.perf_counter() - started)


class LlamaBench(Runner):
    """llama.cpp alone, which only loads the file and reads 16 tokens."""

    def __init__(self, model: Path, threads: int) -> None:
        self._options = ["-m", model, "-t", str(threads), "-p", "16", "-n", "0", "-r", "1", "--no-warmup"]

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        pass

    def from_cold(self) -> Reply:
        return _timed([peers.llama_program("llama-bench"), *self._options], 16, dict(os.environ))


class Lathe(Runner):
    remembers = True

    def __init__(self, model: Path, threads: int, **settings: Any) -> None:
        shutil.rmtree(LATHE_CACHE / "engine" / "states", ignore_errors=True)
        self._arguments = (
            model,
            "local",
            ModelSettings(threads=threads, context_size=CONTEXT, **settings),
            LATHE_CACHE,
        )

    async def start(self) -> None:
        self._model = LocalModel(*self._arguments)
        await self._model.load()

    async def stop(self) -> None:
        await self._model.close()

    async def together(self, requests: Sequence[Request]) -> list[Reply]:
        replies = await super().together(requests)
        await self.stop()  # or it would go back to one sequence in the middle of a peer's turn
        await self.start()
        return replies

    def from_cold(self) -> Reply:
        model, _, settings, cache = self._arguments
        command = [sys.executable, "-m", "lathe", "ask", "Hello", "-m", model, "-o", "max_tokens", "1"]
        command += ["-o", "threads", str(settings.threads)]
        environment = os.environ | {"LATHE_HOME": str(cache / "home"), "PYTHONPYCACHEPREFIX": str(cache / "bytecode")}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed Lathe is compiled already
        _timed(command, 0, environment)
        return _timed(command, 0, environment)

    async def reply(self, request: Request) -> Reply:
        started = time.perf_counter()
        events = [event async for event in self._model.stream(request)]
        seconds = time.perf_counter() - started
        step = next(event for event in events if isinstance(event, Step))
        return Reply(
            Message("assistant", tuple(event for event in events if isinstance(event, Text | Call))),
            step.prompt_tokens,
            step.prompt_tokens - step.cached_tokens,
            step.output_tokens,
            step.passes,
            step.prefill_seconds,
            step.seconds - step.prefill_seconds,
            seconds,
        )


class Peer(Runner):
    def __init__(self, model: Path, threads: int) -> None:
        self._model, self._threads = model, threads
        self._running = ExitStack()

    def _serve(self) -> AbstractContextManager[peers.Server]:
        raise NotImplementedError

    async def start(self) -> None:
        self.server = self._running.enter_context(self._serve())
        self._client = self._running.enter_context(
            httpx.Client(base_url=self.server.url, timeout=None, trust_env=False)
        )

    async def stop(self) -> None:
        self._running.close()

    def _post(self, path: str, body: dict[str, Any]) -> tuple[dict[str, Any], float]:
        started = time.perf_counter()
        answer = self._client.post(path, json=body).raise_for_status().json()
        return answer, time.perf_counter() - started


class LlamaServer(Peer):
    def __init__(self, model: Path, threads: int, options: str = "") -> None:
        super().__init__(model, threads)
        self._options = options.split()

    def _serve(self) -> AbstractContextManager[peers.Server]:
        return peers.llama_server(self._model, threads=self._threads, context=CONTEXT, options=self._options)

    async def reply(self, request: Request) -> Reply:
        answer, seconds = await asyncio.to_thread(self._post, "/v1/chat/completions", openai_body(request))
        message, timings = answer["choices"][0]["message"], answer["timings"]
        functions = [call["function"] for call in message.get("tool_calls") or ()]
        calls = [f'<tool_call>{{"name": "{f["name"]}", "arguments": {f["arguments"]}}}</tool_call>' for f in functions]
        return Reply(
            _parsed((message["content"] or "") + "".join(calls)),
            answer["usage"]["prompt_tokens"],
            timings["prompt_n"],
            timings["predicted_n"],
            timings["predicted_n"] - 1 - timings.get("draft_n_accepted", 0),
            timings["prompt_ms"] / 1000,
            timings["predicted_ms"] / 1000,
            seconds,
        )


class LlamaServerWithSavedSlot(LlamaServer):
    """With a client that asks it to save its slot before it stops, and to restore it before the next request."""

    remembers = True

    def __init__(self, model: Path, threads: int) -> None:
        super().__init__(model, threads, "--parallel 1")
        self._folder = tempfile.TemporaryDirectory()
        self._options += ["--slot-save-path", self._folder.name]
        self._saved = False

    async def stop(self) -> None:
        self._post("/slots/0?action=save", {"filename": "slot"})
        self._saved = True
        await super().stop()

    async def reply(self, request: Request) -> Reply:
        restoring = self._post("/slots/0?action=restore", {"filename": "slot"})[1] if self._saved else 0
        self._saved, reply = False, await super().reply(request)
        return replace(reply, seconds=restoring + reply.seconds)


class Ollama(Peer):
    """Given the rendered prompt, since Ollama cannot use these files' own templates for tools."""

    def __init__(self, model: Path, threads: int) -> None:
        super().__init__(model, threads)
        weights = Weights(model, None)
        self._codec = ChatCodec(Vocabulary(weights.pointer), weights.metadata("tokenizer.chat_template"))

    def _serve(self) -> AbstractContextManager[peers.Server]:
        return peers.ollama(self._model, threads=self._threads, context=CONTEXT)

    async def start(self) -> None:
        await super().start()
        self._post("/api/generate", {"model": "local"})

    async def reply(self, request: Request) -> Reply:
        options = {"temperature": 0, "repeat_penalty": 1, "num_predict": request.options.max_tokens}
        prompt = self._codec.prompt(request).text
        body = {"model": "local", "prompt": prompt, "raw": True, "stream": False, "options": options}
        answer, seconds = self._post("/api/generate", body)
        return Reply(
            _parsed(answer["response"]),
            answer["prompt_eval_count"],
            None,
            answer["eval_count"],
            answer["eval_count"] - 1,
            answer["prompt_eval_duration"] / 1e9,
            answer.get("eval_duration", 0) / 1e9,
            seconds,
        )


def openai_body(request: Request) -> dict[str, Any]:
    messages: list[dict[str, Any]] = []
    for message in request.messages:
        messages += [{"role": "tool", "tool_call_id": answer.id, "content": answer.text} for answer in message.answers]
        calls = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
            }
            for call in message.calls
        ]
        if not message.answers:
            messages.append({"role": message.role, "content": message.text, **({"tool_calls": calls} if calls else {})})
    tools = [{"type": "function", "function": asdict(tool)} for tool in request.tools]
    return {
        "model": "default",
        "messages": messages,
        "temperature": 0,
        "max_tokens": request.options.max_tokens,
        "chat_template_kwargs": {"enable_thinking": False, "xml_tools": tools},  # SmolLM3 reads only xml_tools
        **({"tools": tools} if tools else {}),
    }


def _parsed(text: str) -> Message:
    parts: list[Text | Call] = [Text(_CALL.sub("", text).strip())]
    for body in _CALL.findall(text):
        with suppress(ValueError, KeyError):
            call = json.loads(body)
            parts.append(Call(new_id(), call["name"], call["arguments"]))
    return Message("assistant", tuple(parts))
