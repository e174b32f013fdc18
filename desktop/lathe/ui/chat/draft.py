"""A message that has not been sent."""

from dataclasses import dataclass, field, replace
from itertools import count

from lathe.core.messages import Attachment


@dataclass(eq=False)
class MessageDraft:
    """What the composer holds for one chat."""

    text: str = ""
    attachments: dict[str, Attachment] = field(default_factory=dict)
    replaces: str | None = None
    """The id of the turn that is being edited."""
    before_editing: "MessageDraft | None" = None

    @property
    def is_empty(self) -> bool:
        return not (self.text.strip() or self.attachments)

    def attach(self, file: Attachment) -> None:
        """Another file of the same name gets a number. The same one again changes nothing."""
        names = (file.name if number == 1 else f"{file.name} ({number})" for number in count(1))
        named = (replace(file, name=name) for name in names)
        file = next(it for it in named if self.attachments.get(it.name, it) == it)
        self.attachments[file.name] = file


def merged(drafts: list[MessageDraft]) -> MessageDraft:
    whole = MessageDraft("\n\n".join(draft.text for draft in drafts if draft.text))
    for draft in drafts:
        for file in draft.attachments.values():
            whole.attach(file)
    return whole
