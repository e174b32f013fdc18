"""What a model turned out to refuse. No API says beforehand, and it differs from one model to the next."""

import re
from dataclasses import asdict, replace
from typing import Any

from lathe.core.messages import Opaque
from lathe.core.model import Request
from lathe.providers.portable_messages import without_opaque

_OPTIONS = {
    "temperature": "temperature",
    "top_p": "top_?p",
    "top_k": "top_?k",
    "min_p": "min_p",
    "repeat_penalty": "repe(at|tition)_penalty",
    "seed": "seed",
    "thinking": "think|reasoning|chat_template_kwargs",
}
"""How an error message may name each option that a reply can do without."""
_STALE_THINKING = re.compile(r"signature|encrypted|thinking.? block|reasoning_(content|details)|type 'reasoning'", re.I)
_NO_TOOLS = re.compile(r"does not support tools", re.I)


class Fallbacks:
    """The request parameters that a model has refused, which later requests drop or adapt."""

    def __init__(self) -> None:
        self._options: set[tuple[str, Any]] = set()
        self._stale: set[str] = set()
        self._no_tools = False

    def apply(self, request: Request) -> Request:
        unset: dict[str, Any] = {name: None for name, value in self._options if getattr(request.options, name) == value}
        request = replace(request, options=replace(request.options, **unset))
        if self._no_tools and request.tool_choice in ("auto", "none"):
            request = replace(request, tools=())
        return without_opaque(request, lambda part: repr(part) in self._stale)

    def learn(self, sent: Request, complaint: str) -> str | None:
        """If the complaint is about something that can be left out, leave it out from now on, and say so."""
        opaque = {repr(part) for message in sent.messages for part in message.parts if isinstance(part, Opaque)}
        if opaque and _STALE_THINKING.search(complaint):  # such as after the tools or an earlier result changed
            self._stale |= opaque
            return "no longer accepts its earlier thinking, and goes on without it."
        for name, value in asdict(sent.options).items():
            if value is not None and name in _OPTIONS and re.search(_OPTIONS[name], complaint, re.I):
                self._options.add((name, value))
                return f"does not accept {name} = {str(value).lower()}, which is left out."
        if sent.tools and not self._no_tools and _NO_TOOLS.search(complaint):
            self._no_tools = True
            return "cannot call tools, and answers without them."
        return None
