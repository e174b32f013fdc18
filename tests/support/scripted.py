"""A model that replies from a script, so that tests drive the real loop, gate and tools."""

import asyncio
import inspect
import json

from lathe.core.events import Step
from lathe.core.messages import Call, Text, new_id


def say(text):
    return [Text(text)]


def call(tool, /, **arguments):
    return [Call(new_id(), tool, arguments)]


class ScriptedModel:
    """Each reply is a list of events (join them with +). An exception is raised, and a function is awaited."""

    name = "scripted"

    def __init__(self, *replies, context_size=None):
        self.replies = list(replies)
        self.requests = []
        self.warmed = []
        self._context_size = context_size

    @property
    def answers(self):
        """Every result that the model was last shown."""
        return [answer for message in self.requests[-1].messages for answer in message.answers]

    async def stream(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0)
        for item in reply:
            await asyncio.sleep(0)
            if isinstance(item, Exception):
                raise item
            if inspect.isroutine(item):
                await item()
            else:
                yield item
        if not (reply and isinstance(reply[-1], Step)):
            yield Step(await self.count(request), 0, len(reply), 0.1, model=self.name, context_size=self._context_size)

    async def context_size(self):
        return self._context_size

    async def count(self, content):
        """Four characters make a token."""
        if isinstance(content, str):
            return len(content) // 4
        texts = [getattr(part, "text", None) or repr(part) for message in content.messages for part in message.parts]
        texts += [tool.name + tool.description + json.dumps(tool.parameters) for tool in content.tools]
        return len("".join(texts)) // 4

    async def warm(self, request):
        self.warmed.append(request)

    async def close(self):
        pass


class RespondingModel(ScriptedModel):
    """For requests that come in any order: ``respond`` gets the last message's text, and returns the reply."""

    def __init__(self, respond, context_size=None):
        super().__init__(context_size=context_size)
        self._respond = respond

    async def stream(self, request):
        self.replies.append(self._respond(request.messages[-1].text))
        async for event in super().stream(request):
            yield event
