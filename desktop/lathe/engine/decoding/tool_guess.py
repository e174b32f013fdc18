"""Guessing which tool a call will name, so that speculative decoding can draft a call as far as its first value."""

from collections.abc import Sequence
from functools import cached_property

from lathe.core.model import Request
from lathe.core.ranking import TextRanker
from lathe.engine.decoding.constraints import callable_tools

_CLEAR_LEAD = 2
"""How many times the next tool's score the best one needs, to be a confident guess."""
_PRIORS = {"clear": 0.85, "close": 0.45}


class ToolGuess:
    """The tool whose name and description best match the user's last message (BM25), of those not called since."""

    def __init__(self, request: Request, openers: Sequence[str]) -> None:
        self._request, self._openers = request, [opener.encode() for opener in openers]
        self._tools = callable_tools(request)

    def after(self, tail: bytes) -> tuple[str, str, float] | None:
        """If the text ends in a call that names no tool yet: the rest of the name, the kind of lead, and its prior."""
        opened = max((at + len(opener) for opener in self._openers if (at := tail.rfind(opener)) >= 0), default=None)
        if opened is None:
            return None
        written = tail[opened:].decode(errors="ignore")
        if any(name in written for name in self._tools) or not self._best:
            return None
        name, lead = self._best
        done = max(length for length in range(len(name)) if written.endswith(name[:length]))
        return name[done:], lead, _PRIORS[lead]

    @cached_property
    def _best(self) -> tuple[str, str] | None:
        tools, asked = dict(self._tools), ""
        for message in reversed(self._request.messages):
            if message.role == "user":
                asked = message.text
                break
            for call in message.calls:
                tools.pop(call.name, None)
        ranker = TextRanker(((tool.name, tool.description) for tool in tools.values()), weights=(3, 2))
        if not (matches := ranker.rank(asked)):
            return None
        clear = len(matches) == 1 or matches[0].score >= _CLEAR_LEAD * matches[1].score
        return list(tools)[matches[0].row], "clear" if clear else "close"
