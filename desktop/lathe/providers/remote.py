"""A model that a provider runs."""

import asyncio
import json
import re
import time
from collections.abc import AsyncGenerator, Iterable, Iterator
from contextlib import aclosing
from dataclasses import replace
from typing import Any

from lathe.core.errors import ContextError, ModelError
from lathe.core.events import ModelEvent, Notice, Status, Step, Trace
from lathe.core.messages import Call, Opaque, Text, Thinking
from lathe.core.model import Request
from lathe.providers.adapter import ModelInfo, StreamReader, Written
from lathe.providers.connection import END_OF_STREAM
from lathe.providers.failures import Failure, failure_in_stream
from lathe.providers.portable_messages import masked_arguments, portable, wire_name
from lathe.providers.service import ProviderService
from lathe.system.retry import Backoff, RetryableError

TRIES = 4
LONGEST_WAIT_SECONDS = 60
BYTES_PER_TOKEN = 3
"""On the low side, so that an estimate errs towards too many tokens."""
_TOO_LONG = re.compile(r"context.(length|size|window)|prompt is too long|input token count", re.I)


class RemoteModel:
    """A ``Model`` behind a provider's HTTP API, with streaming, retries and estimated token counts."""

    def __init__(self, service: ProviderService, model: str, context_size: int | None = None) -> None:
        self.name = f"{service.name}/{model}"
        self._service = service
        self._model = model
        self._context_size = context_size or service.connection.endpoint.settings.context_size

    async def stream(self, request: Request) -> AsyncGenerator[ModelEvent, None]:
        """Tries again only while nothing has been shown, so that no text or call ever comes twice."""
        facts = await self._facts()
        fallbacks = self._service.fallbacks[self._model]
        backoff = Backoff(TRIES, LONGEST_WAIT_SECONDS)
        while True:
            sent = fallbacks.apply(portable(request, self.name, self._service.keychain))
            shown = False
            try:
                async with aclosing(self._attempt(sent, facts)) as events:
                    async for event in events:
                        shown = True
                        yield self._restored(event, request) if isinstance(event, Call) else event
                return
            except Failure as failure:
                if not shown and failure.status in (400, 413, 422):
                    if _TOO_LONG.search(str(failure)):
                        advice = f"Set context_size under [providers.{self._service.name}], and Lathe keeps within it."
                        raise ContextError(f"{failure} {advice}") from None
                    if lesson := fallbacks.learn(sent, str(failure)):
                        yield Notice(f"{self.name} {lesson}")
                        continue
                raise
            except RetryableError as error:
                if shown:
                    raise
                if (wait := backoff.after(error)) is None:
                    asked = f" It asks for a wait of {error.wait:,.0f} seconds." if error.wait >= 1 else ""
                    raise ModelError(f"{error}{asked}") from None
                yield Status(f"{error} Trying again in {wait:.0f} s.")
            await asyncio.sleep(wait)

    async def context_size(self) -> int | None:
        return self._context_size or (await self._facts()).context_size

    async def count(self, content: Request | str) -> int:
        """An estimate: an exact count would mean sending the text."""
        if isinstance(content, Request):
            request = portable(content, self.name, self._service.keychain)
            content = json.dumps(self._service.adapter.body(self._model, request, ModelInfo()), ensure_ascii=False)
        return _estimate(content)

    async def warm(self, request: Request) -> None:
        """Does nothing: what the user has not sent must not leave Lathe."""

    async def close(self) -> None:
        """The connection is the provider's, and outlives its models."""

    async def _facts(self) -> ModelInfo:
        facts = await self._service.facts(self._model)
        return replace(facts, context_size=self._context_size or facts.context_size)

    async def _attempt(self, request: Request, facts: ModelInfo) -> AsyncGenerator[ModelEvent, None]:
        service = self._service
        body = service.adapter.body(self._model, request, facts)
        reader = service.adapter.reader(self.name, request)
        pieces: list[str] = []
        written: list[Written] = []
        started = time.monotonic()
        first_token = 0.0
        try:
            async with aclosing(service.connection.stream(service.adapter.path(self._model), body)) as stream:
                async for piece in stream:
                    pieces.append(piece)
                    with service.decoding():
                        parts = list(_filled(self._read(reader, piece)))
                    if not first_token and (parts or reader.calling):
                        first_token = time.monotonic() - started
                    written += parts
                    for part in parts:
                        yield part
        except (Failure, RetryableError):
            if not reader.ended:  # a whole reply stands, whatever comes after it
                raise
        if not reader.ended:
            raise RetryableError(f"The reply from {service.name} broke off before its end.")
        for part in _filled(reader.rest()):
            written.append(part)
            yield part
        if reader.blocked:
            raise ModelError(f"{service.name} stopped the reply, giving the reason: {reader.blocked}.")
        seconds = time.monotonic() - started
        step = Step(
            reader.prompt_tokens or await self.count(request),
            reader.cached_tokens,
            reader.output_tokens or _estimate("".join(map(_words, written))),
            seconds,
            prefill_seconds=first_token or seconds,
            finish="length" if reader.cut_off else "stop",
            model=self.name,
            context_size=facts.context_size,
        )
        prompt = service.keychain.redact_json(json.dumps(body, indent=2, ensure_ascii=False))
        yield Trace(step.id, prompt, "\n".join(pieces), seconds_by_part=reader.seconds_by_part)
        yield step

    def _restored(self, call: Call, request: Request) -> Call:
        """Under its tool's real name. Masked again, since a key may have been split between pieces."""
        names = (tool.name for tool in (*request.tools, *request.unlisted_tools) if wire_name(tool.name) == call.name)
        return replace(call, name=next(names, call.name), arguments=masked_arguments(call, self._service.keychain))

    def _read(self, reader: StreamReader, piece: str) -> Iterable[Written]:
        if piece == END_OF_STREAM:
            reader.ended = True
            return ()
        data: dict[str, Any] = json.loads(piece)
        error = data.get("error") or (data.get("response") or {}).get("error") or (data.get("type") == "error" and data)
        if error:
            raise failure_in_stream(self._service.name, error)
        return reader.read(data)


def _filled(parts: Iterable[Written]) -> Iterator[Written]:
    return (part for part in parts if not isinstance(part, Text | Thinking) or len(part.text))


def _words(part: Written) -> str:
    if isinstance(part, Call):
        return part.name + json.dumps(part.arguments)
    return "" if isinstance(part, Opaque) else part.text


def _estimate(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // BYTES_PER_TOKEN)
