"""Reading text that is still arriving.

Readers are generators that yield whenever they need more of it. They are thus written as if the
text were whole, and how the stream was split cannot change what they find.
"""

import re
from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")
Wait = Generator[None, None, T]

_SPACE = re.compile(r"\s*")


class Malformed(Exception):
    """The text is not a call. The message tells the model what was expected."""


class Unfinished(Malformed):
    """The reply ended inside a call."""


class Scanner:
    """An incremental scanner for the streaming parsers, which suspends until more text arrives."""

    def __init__(self) -> None:
        self.text = ""
        self.at = 0
        self.ended = False
        self.cut = False
        """The reply ended because of a limit, not because the model chose to end it."""

    @property
    def exhausted(self) -> bool:
        return self.ended and self.at == len(self.text)

    def more(self) -> Wait[None]:
        if self.ended:
            raise Unfinished("the reply ended inside it")
        yield

    def next(self) -> Wait[str]:
        while self.at == len(self.text):
            yield from self.more()
        self.at += 1
        return self.text[self.at - 1]

    def peek(self, *choices: str) -> Wait[str]:
        """The longest of the choices that comes next, or an empty string."""
        longest = max(map(len, choices), default=0)
        while True:
            ahead = self.text[self.at : self.at + longest]
            if self.ended or not any(len(choice) > len(ahead) and choice.startswith(ahead) for choice in choices):
                return max((choice for choice in choices if ahead.startswith(choice)), key=len, default="")
            yield

    def take(self, *choices: str) -> Wait[str]:
        """Like ``peek``, and moves past it."""
        found = yield from self.peek(*choices)
        self.at += len(found)
        return found

    def expect(self, *choices: str) -> Wait[str]:
        """One of the choices, after any white space."""
        yield from self.space()
        if found := (yield from self.take(*choices)):
            return found
        if self.ended and any(choice.startswith(self.text[self.at :]) for choice in choices):
            yield from self.more()
        raise Malformed(f"expected {' or '.join(choices)}")

    def close(self, marker: str) -> Wait[None]:
        """A call's closing marker. A model may leave it out, but a limit may not."""
        yield from self.space()
        if not (yield from self.take(marker)) and (self.cut or not self.exhausted):
            yield from self.expect(marker)

    def span(self, run: re.Pattern[str]) -> Wait[str]:
        """The longest match of ``run``, which is a character class and a star."""
        start = self.at
        while True:
            if found := run.match(self.text, self.at):
                self.at = found.end()
            if self.ended or self.at < len(self.text):
                return self.text[start : self.at]
            yield

    def name(self, run: re.Pattern[str], then: str) -> Wait[str]:
        """A name, and the mark that follows it."""
        name = (yield from self.span(run)).strip()
        yield from self.expect(then)
        if not name:
            raise Malformed("a name is missing")
        return name

    def space(self) -> Wait[str]:
        return self.span(_SPACE)

    def until(self, marker: str) -> Wait[str]:
        """The text before the marker, and moves past both."""
        start = searched = self.at
        while (stop := self.text.find(marker, searched)) < 0:
            searched = max(start, len(self.text) - len(marker))
            yield from self.more()
        self.at = stop + len(marker)
        return self.text[start:stop]
