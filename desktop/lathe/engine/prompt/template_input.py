"""Puts a request in the shape that a chat template takes, and makes up for what the template lacks."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from lathe.core.messages import Answer, Call, Message, Picture
from lathe.core.model import Request
from lathe.core.tools import Definition
from lathe.engine.formats.base import Format, to_json
from lathe.engine.prompt.chat_template import ChatTemplate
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
        ask = {"role": "user", "content": "Hello"}
        call = Call("a1b2c3d4e", "probe", {"key": "ARGUMENT"})
        tools = [self._tool(Definition("probe", "DESCRIPTION", {"type": "object", "properties": {}}))]
        step = [ask, {"role": "assistant", "content": "", "tool_calls": [_call(call)]}]
        step.append(_result(Answer(call.id, call.name, "RESULT")))
        self._has_system = template.shows("RULES", messages=[{"role": "system", "content": "RULES"}, ask])
        self._has_tools = native and template.shows("DESCRIPTION", messages=[ask], tools=tools, xml_tools=tools)
        self._has_calls = native and template.shows("ARGUMENT", messages=step, tools=tools)
        self._has_results = native and template.shows("RESULT", messages=step, tools=tools)
        self._has_blocks = "== 'thinking'" in format.template

    def render(self, request: Request, show: Show) -> str:
        """The prompt, with the tracer's signs still in it."""
        variables: dict[str, Any] = {}
        if (thinking := request.options.thinking) is not None:
            variables |= {"enable_thinking": thinking, "reasoning_effort": "medium" if thinking else "low"}
        tools = [self._tool(tool) for tool in request.tools]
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
        return self._template.render(request.date, messages=_alternating(turns), **variables)

    def _turns(self, messages: list[Message], show: Show) -> list[Turn]:
        turns: list[Turn] = []
        waiting: list[Turn] = []
        for message in messages:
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
    return {"id": _id(call.id), "type": "function", "function": {"name": call.name, "arguments": call.arguments}}


def _result(answer: Answer) -> Turn:
    return {"role": "tool", "content": answer.text, "name": answer.name, "tool_call_id": _id(answer.id)}


def _id(written: str) -> str:
    """Mistral's templates refuse any id but nine letters and digits, and an API client sends what it likes."""
    return "".join(filter(lambda letter: letter.isascii() and letter.isalnum(), written))[-9:].rjust(9, "0")


def _alternating(turns: list[Turn]) -> list[Turn]:
    """Joins user turns that follow each other, which many templates refuse."""
    joined: list[Turn] = []
    for turn in turns:
        if joined and turn["role"] == joined[-1]["role"] == "user":
            joined[-1] = {"role": "user", "content": f"{joined[-1]['content']}\n\n{turn['content']}"}
        else:
            joined.append(turn)
    return joined
