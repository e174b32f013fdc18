"""How the app may guide a turn from outside the loop: which tools are listed, and what each step is held to."""

from collections.abc import Sequence

from lathe.core.messages import Call
from lathe.core.model import Request
from lathe.core.tools import Tool


class Guide:
    """This one leaves everything to the model."""

    def listed(self, tools: Sequence[Tool]) -> Sequence[Tool]:
        """Those of the chat's tools that this turn offers."""
        return tools

    def shape(self, request: Request) -> Request:
        """The next step's request, before the chat is added to it."""
        return request

    def conclusion(self) -> str | None:
        """Words that end the turn in place of the model's next step."""
        return None

    def objection(self, call: Call) -> str | None:
        """Why a call should not run as it is, for the model to read."""
        return None
