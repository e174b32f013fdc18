"""Writing a reply's events as a chat completion, whole or in chunks."""

import json
import time
from typing import Any

from lathe.core.events import Approval, Event, Step, ToolResult
from lathe.core.messages import Call, Text, Thinking, new_id
from lathe.server.request import Completion


class StopSequences:
    """Holds back text that may turn out to be the start of a stop sequence."""

    def __init__(self, stops: list[str]) -> None:
        self._stops = [stop for stop in stops if stop]
        self.held = ""
        self.reached = False

    def release(self, text: str) -> str:
        text = self.held + text
        found = [text.index(stop) for stop in self._stops if stop in text]
        self.reached = bool(found)
        end = min(found, default=max(0, len(text) + 1 - max(map(len, self._stops), default=1)))
        self.held = "" if found else text[end:]
        return text[:end]


class CompletionWriter:
    def __init__(self, completion: Completion, model: str) -> None:
        self._completion = completion
        self._head = {"id": f"chatcmpl-{new_id()}", "created": int(time.time()), "model": model}
        self._stops = StopSequences(completion.stop)
        self._text = ""
        self._thinking = ""
        self._for_client: list[dict[str, Any]] = []
        self._made: dict[str, dict[str, Any]] = {}
        self._steps: list[Step] = []

    @property
    def stopped(self) -> bool:
        return self._stops.reached

    @property
    def written(self) -> str:
        return self._thinking + self._text

    def take(self, event: Event) -> dict[str, Any] | None:
        """Note an event, and give the delta that it makes, if any."""
        if isinstance(event, Text):
            text = self._stops.release(event.text)
            self._text += text
            return {"content": text} if text else None
        if isinstance(event, Thinking):
            self._thinking += event.text
            return {"reasoning_content": event.text}
        if isinstance(event, Step):
            self._steps.append(event)
        elif isinstance(event, Call) and self._completion.mode == "tools":
            self._made[event.id] = {"id": event.id, "name": event.name, "arguments": event.arguments}
        elif isinstance(event, Call):
            return self._hand_over(event)
        elif isinstance(event, Approval):
            self._made[event.id] |= {"decision": event.decision, "by": event.by}
            if event.arguments is not None:
                self._made[event.id]["arguments"] = event.arguments
        elif isinstance(event, ToolResult):
            self._made[event.id] |= event.result.to_json()
        return None

    def chunk(self, delta: dict[str, Any], finish: str | None = None) -> dict[str, Any]:
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        return {**self._head, "object": "chat.completion.chunk", "choices": [choice]}

    def last_chunks(self) -> list[dict[str, Any]]:
        chunks = [self.chunk({"content": self._stops.held})] if self._stops.held else []
        chunks.append(self.chunk({}, self._finish()) | self._calls_made())
        if self._completion.stream_options and self._completion.stream_options.include_usage:
            chunks.append(self.chunk({}) | {"choices": [], "usage": self._usage()})
        return chunks

    def whole(self) -> dict[str, Any]:
        text = self._text + self._stops.held
        message: dict[str, Any] = {"role": "assistant", "content": text}
        if self._thinking:
            message["reasoning_content"] = self._thinking
        if self._for_client:
            message |= {"content": text or None, "tool_calls": self._for_client}
        choice = {"index": 0, "message": message, "finish_reason": self._finish()}
        body = {**self._head, "object": "chat.completion", "choices": [choice], "usage": self._usage()}
        return body | self._calls_made()

    def _hand_over(self, call: Call) -> dict[str, Any] | None:
        if call.problem or (self._for_client and self._completion.parallel_tool_calls is False):
            return None
        function = {"name": call.name, "arguments": json.dumps(call.arguments, ensure_ascii=False)}
        self._for_client.append({"id": call.id, "type": "function", "function": function})
        return {"tool_calls": [{"index": len(self._for_client) - 1, **self._for_client[-1]}]}

    def _calls_made(self) -> dict[str, Any]:
        return {"calls": list(self._made.values())} if self._completion.mode == "tools" else {}

    def _finish(self) -> str:
        if self._steps and self._steps[-1].finish == "length":
            return "length"
        return "tool_calls" if self._for_client else "stop"

    def _usage(self) -> dict[str, Any]:
        prompt = sum(step.prompt_tokens for step in self._steps)
        output = sum(step.output_tokens for step in self._steps)
        return {
            "prompt_tokens": prompt,
            "completion_tokens": output,
            "total_tokens": prompt + output,
            "prompt_tokens_details": {"cached_tokens": sum(step.cached_tokens for step in self._steps)},
        }
