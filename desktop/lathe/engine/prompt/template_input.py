"""Puts a request in the shape that a chat template takes, and makes up for what the template lacks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

from lathe.core.errors import ModelError
from lathe.core.messages import Answer, Call, Message, Picture
from lathe.core.model import Request
from lathe.core.tools import Definition
from lathe.engine.formats import schemas
from lathe.engine.formats.base import Format, to_json
from lathe.engine.prompt.chat_template import ChatTemplate
from lathe.engine.prompt.reasoning import ReasoningVariables
from lathe.engine.prompt.special_tokens import SpecialTokenEscaper

Turn = dict[str, Any]
Show = Callable[[Sequence[Picture]], str]
"""Gives what stands for some pictures in the prompt."""

_INSTRUCTIONS = """You can call these tools:
{tools}

To call a tool, write exactly:
{example}
Its result comes in the next message. If no tool is needed, just answer."""


class TemplateInput:
    """The messages and tools for a chat template.

    ``native`` says that the template's own way of showing tools, if it has one, is that of the format.
    """

    def __init__(self, template: ChatTemplate, format: Format, escaper: SpecialTokenEscaper, *, native: bool) -> None:
        self._template, self._format, self._escaper = template, format, escaper
        self._reasoning = ReasoningVariables(template, format.template)
        ask = {"role": "user", "content": "Hello"}
        call = Call("a1b2c3d4e", "probe", {"key": "ARGUMENT"})
        tools = [self._tool(Definition("probe", "DESCRIPTION", {"type": "object", "properties": {}}))]
        step = [ask, {"role": "assistant", "content": "", "tool_calls": [_call(call)]}]
        step.append(_result(Answer(call.id, call.name, "RESULT")))
        rules = {"role": "system", "content": "RULES"}
        self._has_system = template.shows("RULES", messages=[rules, ask])
        self._has_tools = native and template.shows("DESCRIPTION", messages=[ask], tools=tools, xml_tools=tools)
        self._has_calls = native and template.shows("ARGUMENT", messages=step, tools=tools)
        self._has_results = native and template.shows("RESULT", messages=step, tools=tools)
        if self._has_results:  # Mistral Nemo's drops the system prompt after a result
            self._has_system &= template.shows("RULES", messages=[rules, *step], tools=tools)
        self._has_blocks = "== 'thinking'" in format.template

    def render(self, request: Request, show: Show) -> str:
        """The prompt, with the tracer's signs still in it. A template that refuses a chat gets a plainer form of it."""
        try:
            return self._render(request, show, plain=False)
        except ModelError:
            with suppress(ModelError):
                return self._render(request, show, plain=True)
            raise

    def _render(self, request: Request, show: Show, *, plain: bool) -> str:
        variables = self._reasoning.of(request.options) | self._escaper.data(
            dict(request.options.template_variables or {})
        )
        tools = [
            self._tool(replace(tool, parameters=schemas.flatten(tool.parameters)) if plain else tool)
            for tool in request.tools
        ]
        if tools and self._has_tools:
            variables |= {"tools": tools, "xml_tools": tools}
        system = "\n\n".join(message.text for message in request.messages if message.role == "system" and message.text)
        preamble = [self._text("system", system)]
        if tools and not self._has_tools:
            example = self._format.write([Call("a1b2c3d4e", "tool_name", {"argument": "value"})])
            listing = "\n".join(to_json(tool["function"]) for tool in tools)
            preamble.append(_INSTRUCTIONS.format(tools=listing, example=example))
        turns = self._turns([message for message in request.messages if message.role != "system"], show)
        if opening := "\n\n".join(filter(None, preamble)):
            turns.insert(0, {"role": "system" if self._has_system else "user", "content": opening})
        turns = _joined(turns)
        if plain or all(turn["role"] != "user" for turn in turns):
            turns = _padded(turns)
        return self._template.render(request.date, **variables | {"messages": turns})

    def _turns(self, messages: list[Message], show: Show) -> list[Turn]:
        turns: list[Turn] = []
        waiting: list[Turn] = []
        for message in self._with_shown_ids(messages):
            if message.role == "user":
                content = show(message.pictures) + self._escaper.text(message.text)
                turns.append({"role": "user", "content": self._escaper.label("user", content)})
            elif message.role == "assistant":
                first, *waiting = self._assistant(message)
                turns.append(first)
            else:
                for answer in message.answers:
                    turns.append(self._answer(answer, show))
                    turns += [waiting.pop(0)] if waiting else []
        return turns

    def _with_shown_ids(self, messages: list[Message]) -> Iterator[Message]:
        numbers = {Call: count(), Answer: count()}
        for message in messages:
            parts = (
                replace(part, id=self._format.shown_id(part.id, part.name, next(numbers[type(part)])))
                if isinstance(part, Call | Answer)
                else part
                for part in message.parts
            )
            yield Message(message.role, tuple(parts))

    def _assistant(self, message: Message) -> list[Turn]:
        """More than one turn where the template takes a single call at a time, as after a change of model."""
        trace = self._escaper
        calls = [Call(trace.text(call.id), trace.text(call.name), trace.data(call.arguments)) for call in message.calls]
        text = self._text("assistant", message.text) if self._format.text_beside_calls or not calls else ""
        thinking = self._text("assistant", message.thinking)
        if calls and not text and not thinking:
            calls[0] = replace(calls[0], name=trace.label("assistant", calls[0].name))
        turn: Turn = {"role": "assistant", "content": text}
        if calls and not self._has_calls:
            turn["content"] = "\n".join(filter(None, [text, self._format.write(calls)]))
        elif not calls and not text:
            turn["content"] = trace.label("assistant", "")  # some templates refuse an empty message
        if thinking and self._has_blocks:
            turn["content"] = [{"type": "thinking", "thinking": thinking}, {"type": "text", "text": turn["content"]}]
        elif thinking:
            turn |= {"reasoning_content": thinking, "thinking": thinking}
        if not calls or not self._has_calls:
            return [turn]
        if not self._format.single:
            return [turn | {"tool_calls": [_call(call) for call in calls]}]
        later = [{"role": "assistant", "content": "", "tool_calls": [_call(call)]} for call in calls[1:]]
        return [turn | {"tool_calls": [_call(calls[0])]}, *later]

    def _answer(self, answer: Answer, show: Show) -> Turn:
        trace = self._escaper
        text = trace.label("results", trace.text(answer.text) + show(answer.pictures))
        if self._has_results:
            return _result(Answer(trace.text(answer.id), trace.text(answer.name), text))
        return {"role": "user", "content": f"<tool_response>\n{text}\n</tool_response>"}

    def _tool(self, tool: Definition) -> Turn:
        trace = self._escaper
        tool = self._format.describe(tool)
        function = {
            "name": trace.text(tool.name),
            "description": trace.label("tools", trace.text(tool.description)),
            "parameters": trace.data(tool.parameters),
        }
        return {"type": "function", "function": function}

    def _text(self, part: str, text: str) -> str:
        return self._escaper.label(part, self._escaper.text(text)) if text.strip() else ""


def _call(call: Call) -> Turn:
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}


def _result(answer: Answer) -> Turn:
    return {"role": "tool", "content": answer.text, "name": answer.name, "tool_call_id": answer.id}


def _joined(turns: list[Turn]) -> list[Turn]:
    """Joins turns of one role that follow each other, which many templates refuse."""
    joined: list[Turn] = []
    for turn in turns:
        last = joined[-1] if joined else {}
        texts = [last.get("content"), turn["content"]]
        if (
            turn["role"] == last.get("role") != "tool"
            and "tool_calls" not in last
            and all(isinstance(text, str) for text in texts)
        ):
            joined[-1] = last | turn | {"content": "\n\n".join(filter(None, texts))}
        else:
            joined.append(turn)
    return joined


def _padded(turns: list[Turn]) -> list[Turn]:
    """With the empty turns that make the user speak first, and never straight after a result, and no field missing."""
    padded = [turn for turn in turns if turn["role"] == "system"]
    for turn in [turn for turn in turns if turn["role"] != "system"] or [{"role": "user", "content": " "}]:
        before = padded[-1]["role"] if padded else "system"
        if before == "system" and turn["role"] != "user":
            padded.append({"role": "user", "content": " "})
        elif before == "tool" and turn["role"] == "user":
            padded.append({"role": "assistant", "content": " "})
        padded.append(turn)
    return [{"reasoning_content": "", **turn} if turn["role"] == "assistant" else turn for turn in padded]
