"""An approval that has not been answered yet. No Qt here."""

import asyncio
from dataclasses import dataclass, field, replace

from lathe.core.approval import Decision, Question
from lathe.core.question_summary import heading


@dataclass(eq=False)
class PendingQuestion:
    """A question that waits in a chat. It outlives its widget, which goes when another chat is viewed."""

    question: Question
    """With the user's changes to its arguments, once they have been reviewed."""
    later: list[Question] = field(default_factory=list)
    """The other changes of its step, while they are offered together."""
    singly: list[str] = field(default_factory=list)
    """The ids of those calls, once the user has chosen to be asked one at a time."""
    unticked: set[str] = field(default_factory=set)
    """By their calls' ids."""
    answer: asyncio.Future[Decision] = field(default_factory=asyncio.Future)
    reason: str = ""

    @property
    def questions(self) -> list[Question]:
        return [self.question, *self.later]

    @property
    def call_ids(self) -> list[str]:
        return [question.call.id for question in self.questions]

    @property
    def title(self) -> str:
        return f"Make these {len(self.questions)} changes?" if self.later else f"{heading(self.question).request}?"

    def ask_singly(self) -> None:
        self.singly, self.later = self.call_ids, []

    def decide_each(self, *, allow: bool) -> None:
        """Allows the changes that are ticked, or none."""
        first, *rest = (
            Decision("once") if allow and call_id not in self.unticked else Decision("deny", self.reason.strip())
            for call_id in self.call_ids
        )
        self.decide(replace(first, later=tuple(zip(self.later, rest, strict=True))))

    def decide(self, decision: Decision) -> None:
        if not self.answer.done():
            self.answer.set_result(decision)
