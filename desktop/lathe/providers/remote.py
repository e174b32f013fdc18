"""A model that a provider runs."""

import asyncio
import copy
import json
import re
import time
from collections.abc import AsyncGenerator, Iterable, Iterator
from contextlib import aclosing
from dataclasses import replace
from itertools import chain
from typing import Any

from lathe.core.errors import ContextError, ModelError
from lathe.core.events import ModelEvent, Notice, Status, Step, Trace
from lathe.core.messages import Call, Opaque, Text, Thinking
from lathe.core.model import BlindModelError, Request
from lathe.providers.adapter import ModelInfo, StreamReader, Written, thinks
from lathe.providers.connection import END_OF_STREAM
from lathe.providers.failures import Failure, TransientFailure, failure_in_stream
from lathe.providers.fallbacks import ABOUT_PICTURES, ABOUT_SCHEMAS, Fallbacks
from lathe.providers.pictures import PICTURE_TOKENS, all_pictures, elided, prompt_pictures
from lathe.providers.portable_messages import masked_arguments, portable, wire_name
from lathe.providers.service import ProviderService
from lathe.providers.think_tags import ThinkTagParser, likely_opens_thinking
from lathe.system.retry import Backoff, RetryableError

TRIES = 4
LONGEST_WAIT_SECONDS = 60
BYTES_PER_TOKEN = 3
"""On the low side, so that an estimate errs towards too many tokens."""
_BAD_REQUEST = (400, 413, 415, 422)
_TOO_LONG = re.compile(r"context.(length|size|window)|prompt is too long|input token count", re.I)


class EmptyReply(ModelError):
    """A reply ended of its own accord with neither text nor a call."""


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
        whole = portable(request, self.name, self._service.keychain)
        fallbacks = copy.deepcopy(self._service.fallbacks[self._model])  # what is learnt is kept only if it helps
        backoff, was_empty = Backoff(TRIES, LONGEST_WAIT_SECONDS), False
        while True:
            sent, shown = fallbacks.apply(whole), False
            lesson = self._foreseen(sent, facts, fallbacks)
            try:
                if not lesson:
                    async with aclosing(self._attempt(sent, facts, fallbacks)) as events:
                        async for event in events:
                            shown = True
                            self._service.fallbacks[self._model] = fallbacks
                            yield self._restored(event, request) if isinstance(event, Call) else event
                    return
            except EmptyReply:
                if was_empty:
                    raise
                was_empty = True
                yield Status(f"{self.name} gave no answer. Trying again.")
            except (Failure, RetryableError) as error:
                if shown:
                    raise
                if not (lesson := self._lesson(error, sent, fallbacks)):
                    wait = _wait_after(error, backoff)
                    yield Status(f"{error} Trying again in {wait:.0f} s.")
                    await asyncio.sleep(wait)
            if lesson:
                yield Notice(f"{self.name} {lesson}")

    async def context_size(self) -> int | None:
        return self._context_size or (await self._facts()).context_size

    async def count(self, content: Request | str) -> int:
        """An estimate: an exact count would mean sending the text."""
        if isinstance(content, str):
            return _estimate(content)
        request = elided(portable(content, self.name, self._service.keychain))
        body = json.dumps(self._service.adapter.body(self._model, request, ModelInfo()), ensure_ascii=False)
        return _estimate(body) + PICTURE_TOKENS * len(all_pictures(request))

    async def warm(self, request: Request) -> None:
        """Does nothing: what the user has not sent must not leave Lathe."""

    async def close(self) -> None:
        """The connection is the provider's, and outlives its models."""

    async def _facts(self) -> ModelInfo:
        facts = await self._service.facts(self._model)
        return replace(facts, context_size=self._context_size or facts.context_size)

    def _foreseen(self, sent: Request, facts: ModelInfo, fallbacks: Fallbacks) -> str | None:
        """What to leave out because the API or the model is known to lack it."""
        if facts.vision is False and prompt_pictures(sent):
            raise self._blind(sent, "cannot see pictures.")
        lesson = fallbacks.drop_pictures(sent) if facts.vision is False else None
        return lesson or fallbacks.drop_option(sent, self._service.adapter.lacks)

    def _lesson(self, error: Failure | RetryableError, sent: Request, fallbacks: Fallbacks) -> str | None:
        """What to leave out after this error, if that may cure it."""
        status, complaint = error.status if isinstance(error, Failure | TransientFailure) else None, str(error)
        if status in _BAD_REQUEST and _TOO_LONG.search(complaint):
            advice = f"Set context_size under [providers.{self._service.name}], and Lathe keeps within it."
            raise ContextError(f"{error} {advice}") from None
        # For what they do not take, llama-server and Ollama may answer 500, and OpenRouter 404.
        about_pictures = status in (*_BAD_REQUEST, 404, 500) and all_pictures(sent) and ABOUT_PICTURES.search(complaint)
        learnable = status in _BAD_REQUEST or (status == 500 and ABOUT_SCHEMAS.search(complaint))
        if (about_pictures or learnable) and (lesson := fallbacks.learn(sent, complaint)):
            return lesson
        if about_pictures:
            raise self._blind(sent, f"did not accept a picture. {error}") from None
        return None

    def _blind(self, sent: Request, reason: str) -> BlindModelError:
        names = ", ".join(picture.name for picture in prompt_pictures(sent))
        return BlindModelError(f"{self.name} {reason} Pick a model that can see, or ask again without {names}.")

    async def _attempt(
        self, request: Request, facts: ModelInfo, fallbacks: Fallbacks
    ) -> AsyncGenerator[ModelEvent, None]:
        service = self._service
        reader = service.adapter.reader(self.name, request)
        body = fallbacks.body(service.adapter.body(self._model, request, facts))
        opens = likely_opens_thinking(self._model) if fallbacks.opens_thinking is None else fallbacks.opens_thinking
        tags = ThinkTagParser(opens and thinks(request.options) is not False)
        pieces: list[str] = []
        written: list[Written] = []
        held: list[Written] = []  # signatures and the like, which belong to this attempt only if it gives an answer
        answered = request.messages[-1].role == "assistant"  # which may have been whole already
        started = time.monotonic()
        first_token = 0.0

        def released(parts: Iterable[Written]) -> Iterator[Written]:
            nonlocal answered
            for part in _filled(parts):
                written.append(part)
                answered = answered or isinstance(part, Call) or (isinstance(part, Text) and not part.text.isspace())
                if isinstance(part, Thinking):
                    yield part
                    continue
                held.append(part)
                while answered and held:
                    yield held.pop(0)

        try:
            async with aclosing(service.connection.stream(service.adapter.path(self._model), body)) as stream:
                async for piece in stream:
                    pieces.append(piece)
                    with service.decoding():
                        parts = list(released(tags.split(self._read(reader, piece))))
                    if not first_token and (parts or reader.calling):
                        first_token = time.monotonic() - started
                    for part in parts:
                        yield part
        except (Failure, RetryableError):
            if not reader.ended:  # a whole reply stands, whatever comes after it
                raise
        if not reader.ended:
            raise RetryableError(f"The reply from {service.name} broke off before its end.")
        for part in released(chain(tags.split(reader.rest()), tags.rest(reader.cut_off))):
            yield part
        if thinks(request.options) is not False:
            fallbacks.opens_thinking = tags.opened
        if reader.blocked:
            raise ModelError(f"{service.name} stopped the reply, giving the reason: {reader.blocked}.")
        if not answered and not reader.cut_off:
            raise EmptyReply(f"{self.name} gave no answer, twice. Ask in other words, or pick another model.")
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
        body = fallbacks.body(service.adapter.body(self._model, elided(request), facts))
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


def _wait_after(error: Failure | RetryableError, backoff: Backoff) -> float:
    """The seconds before the next try. Raises the error if there is to be none."""
    if isinstance(error, Failure):
        raise error
    if (wait := backoff.after(error)) is None:
        asked = f" It asks for a wait of {error.wait:,.0f} seconds." if error.wait >= 1 else ""
        raise ModelError(f"{error}{asked}") from None
    return wait


def _filled(parts: Iterable[Written]) -> Iterator[Written]:
    return (part for part in parts if not isinstance(part, Text | Thinking) or len(part.text))


def _words(part: Written) -> str:
    if isinstance(part, Call):
        return part.name + json.dumps(part.arguments)
    return "" if isinstance(part, Opaque) else part.text


def _estimate(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // BYTES_PER_TOKEN)
