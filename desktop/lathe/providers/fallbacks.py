"""What a model turned out to refuse. No API says beforehand, and it differs from one model to the next."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from lathe.core.messages import Answer, Message, Opaque, Text
from lathe.core.model import Named, Request
from lathe.core.tools import Definition
from lathe.providers.pictures import all_pictures, prompt_pictures, without_pictures
from lathe.providers.portable_messages import without_opaque
from lathe.providers.schemas import plain_tool

_OPTIONS = {
    "temperature": "temperature",
    "top_p": "top_?p",
    "top_k": "top_?k",
    "min_p": "min_p",
    "repeat_penalty": "repe(at|tition)_penalty",
    "presence_penalty": "presence_?penalty|penalty is not",
    "frequency_penalty": "frequency_?penalty|penalty is not",
    "seed": "seed",
    "template_variables": "chat_template_kwargs",
    "thinking_budget": "budget|think",
    "reasoning_effort": "effort|think|reasoning",
    "thinking": "think|reasoning|chat_template_kwargs",
}
"""How an error message may name each option that a reply can do without."""
ABOUT_PICTURES = re.compile(r"image|\bvision|multi-?modal|mmproj", re.I)
_STALE_THINKING = re.compile(r"signature|encrypted|thinking.? block|reasoning_(content|details)|type 'reasoning'", re.I)
_NO_TOOLS = re.compile(r"does not support tools", re.I)
_TOOL_POSITION = re.compile(r".*(?:tools|function_?declarations)[.\[](\d+)", re.I | re.S)
ABOUT_SCHEMAS = re.compile(
    r"(input_|json.?)schema|schema for function|function_?declarations|\btools[.\[]\w|grammar", re.I
)


@dataclass
class Fallbacks:
    """The request parameters that a model has refused, which later requests drop or adapt."""

    options: set[tuple[str, str]] = field(default_factory=set)
    stale: set[str] = field(default_factory=set)
    pictures: set[int] = field(default_factory=set)
    """By hash. It may be one picture that is refused, such as for its size, so the next is tried."""
    plain_tools: set[str] = field(default_factory=set)
    dropped_tools: set[str] = field(default_factory=set)
    no_tools: bool = False
    no_forced_call: bool = False
    renames_max_tokens: bool = False
    opens_thinking: bool | None = None
    """Whether its template writes ``<think>`` into the prompt and its server leaves the thinking in the text."""

    def apply(self, request: Request) -> Request:
        unset: dict[str, Any] = {
            name: None for name, value in self.options if repr(getattr(request.options, name)) == value
        }
        tools = (plain_tool(tool) if tool.name in self.plain_tools else tool for tool in request.tools)
        request = replace(
            request,
            options=replace(request.options, **unset),
            tools=tuple(tool for tool in tools if tool.name not in self.dropped_tools),
        )
        if self.no_tools and not _forced(request):
            request = replace(request, tools=())
        if self.no_forced_call and _forced(request):
            request = _asked_to_call(request)
        needed = prompt_pictures(request)
        request = without_pictures(request, lambda picture: hash(picture) in self.pictures and picture not in needed)
        return without_opaque(request, lambda part: repr(part) in self.stale)

    def body(self, body: dict[str, Any]) -> dict[str, Any]:
        renamed = {"max_tokens": "max_completion_tokens"} if self.renames_max_tokens else {}
        return {renamed.get(name, name): value for name, value in body.items()}

    def learn(self, sent: Request, complaint: str) -> str | None:
        """If the complaint is about something that can be left out, leave it out from now on, and say so."""
        opaque = {repr(part) for message in sent.messages for part in message.parts if isinstance(part, Opaque)}
        if sent.tools and ABOUT_SCHEMAS.search(complaint) and (lesson := self._learn_schema(sent, complaint)):
            return lesson
        if opaque and _STALE_THINKING.search(complaint):  # such as after the tools or an earlier result changed
            self.stale |= opaque
            return "no longer accepts its earlier thinking, and goes on without it."
        named = [name for name, pattern in _OPTIONS.items() if re.search(pattern, complaint, re.I)]
        if lesson := self.drop_option(sent, named):
            return lesson
        if "max_completion_tokens" in complaint and not self.renames_max_tokens:
            self.renames_max_tokens = True
            return "takes max_tokens as max_completion_tokens."
        if _forced(sent) and re.search("tool_choice|forced tool", complaint, re.I):
            self.no_forced_call = True
            return "cannot be made to call a tool, so it is asked to."
        if sent.tools and not self.no_tools and _NO_TOOLS.search(complaint):
            self.no_tools = True
            return "cannot call tools, and answers without them."
        return self.drop_pictures(sent)  # whatever the words: a text-only server may only say that a message is wrong

    def drop_option(self, sent: Request, names: Collection[str]) -> str | None:
        for name in names:
            if (value := getattr(sent.options, name)) is not None:
                self.options.add((name, repr(value)))
                return f"does not accept {name} = {str(value).lower()}, which is left out."
        return None

    def drop_pictures(self, sent: Request) -> str | None:
        """Leave out those from tools and from earlier turns."""
        spare = [picture for picture in all_pictures(sent) if picture not in prompt_pictures(sent)]
        self.pictures |= set(map(hash, spare))
        names = ", ".join(dict.fromkeys(picture.name for picture in spare))
        return f"does not accept a picture ({names}), and goes on without it." if spare else None

    def _learn_schema(self, sent: Request, complaint: str) -> str | None:
        """Simplify the tool that is blamed, then drop it. With none blamed, simplify them all."""
        position = _TOOL_POSITION.match(complaint)
        blamed: list[Definition] = [tool for tool in sent.tools if f"function '{tool.name}'" in complaint]
        blamed = blamed or (list(sent.tools[int(position[1]) :][:1]) if position else [])
        if not blamed and sent.response_schema:
            return None  # it may be the answer's schema
        if untried := {tool.name for tool in blamed or sent.tools} - self.plain_tools:
            self.plain_tools |= untried
            return f"does not accept the schema of {blamed[0].name if blamed else 'a tool'}, and gets it as text."
        if blamed and sent.tool_choice != Named(blamed[0].name):
            self.dropped_tools.add(blamed[0].name)
            return f"does not accept the tool {blamed[0].name}, and goes on without it."
        return None


def _forced(request: Request) -> bool:
    return request.tool_choice not in ("auto", "none")


def _asked_to_call(request: Request) -> Request:
    choice, (*earlier, last) = request.tool_choice, request.messages
    words = f"\n\nReply by calling {f'the tool {choice.name}' if isinstance(choice, Named) else 'one of the tools'}."
    *parts, final = last.parts or (Text(""),)
    parts += [replace(final, text=final.text + words)] if isinstance(final, Text | Answer) else [final, Text(words)]
    return replace(request, messages=(*earlier, Message(last.role, tuple(parts))), tool_choice="auto")
