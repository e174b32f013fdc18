"""An approval that has not been answered yet. No Qt here."""

import asyncio
from dataclasses import dataclass, field

from lathe.core.approval import Decision, Question


@dataclass(eq=False)
class PendingQuestion:
    """A question that waits in a chat. It outlives its widget, which goes when another chat is viewed."""

    question: Question
    """With the user's changes to its arguments, once they have been reviewed."""
    answer: asyncio.Future[Decision] = field(default_factory=asyncio.Future)
    reason: str = ""

    @property
    def call_ids(self) -> list[str]:
        return [self.question.call.id]

    def decide(self, decision: Decision) -> None:
        if not self.answer.done():
            self.answer.set_result(decision)
