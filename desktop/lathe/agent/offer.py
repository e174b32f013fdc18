"""Which of a chat's tools the prompt lists."""

from collections.abc import Sequence
from dataclasses import dataclass

from lathe.core.events import Event
from lathe.core.model import Model
from lathe.core.tools import Tool


@dataclass(frozen=True, slots=True)
class Offer:
    listed: tuple[Tool, ...]
    unlisted: tuple[Tool, ...] = ()
    events: tuple[Event, ...] = ()
    """To record straight after the prompt."""


async def make_offer(tools: Sequence[Tool], events: Sequence[Event], model: Model) -> Offer:
    """The offer for the turn whose ``Prompt`` ends ``events``."""
    return Offer(tuple(tools))
