"""Splits a reply into text, thinking and calls while it streams."""

import re
from typing import Literal

from lathe.core.messages import Call, Text, Thinking
from lathe.engine.formats.base import Format, Tools
from lathe.engine.formats.scanner import Malformed, Scanner, Unfinished, Wait

Piece = Text | Thinking | Call

_CUT_OFF = "The call was cut off by the length limit, so it did not run. Make it shorter, or split the work up."
_NAMED = re.compile(
    r'"name":\s*"([\w.-]+)"|\[([\w.-]+)\(|'
    r'(?:function=|\bcall:|functions\.|CALLS\]|invoke name="|<tool_call>|▁call▁begin.>)([\w.-]+)'
)
_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})(.*)")
_TICKS = re.compile("`+")


class _Prose:
    """One kind of shown text. Drops the white space around it, and knows when it is inside Markdown code."""

    def __init__(self, kind: type[Text] | type[Thinking], out: list[Piece]) -> None:
        self.started = False
        self._kind, self._out = kind, out
        self._space = self._line = self._fence = ""

    @property
    def in_code(self) -> bool:
        opened = ""
        for ticks in _TICKS.findall(self._line):
            opened = "" if ticks == opened else opened or ticks
        if self._fence:
            return not self._closes_fence(self._line)
        return bool(opened)

    def write(self, text: str) -> None:
        *lines, self._line = (self._line + text).split("\n")
        for line in lines:
            if self._fence:
                self._fence = "" if self._closes_fence(line) else self._fence
            elif fence := _FENCE.match(line):
                self._fence = fence[1]
        text = self._space + text if self.started else text.lstrip()
        shown = text.rstrip()
        self._space = text[len(shown) :]
        if shown:
            self.started = True
            if self._out and isinstance(last := self._out[-1], self._kind):
                shown = last.text + shown
                self._out.pop()
            self._out.append(self._kind(shown))

    def resume(self, text: str) -> None:
        """Go on from text that has been shown already."""
        self.write(text)
        self._space = ""
        self._out.clear()

    def _closes_fence(self, line: str) -> bool:
        return line.strip().startswith(self._fence) and not line.strip().strip(self._fence[0])


class Parser:
    """Calls keep the id that the model wrote, which is mostly none.

    The format's markers are shown only in code, or in an answer that is ``verbatim``.
    """

    def __init__(
        self,
        format: Format,
        tools: Tools,
        *,
        thinking: bool = False,
        verbatim: bool = False,
        written: str = "",
    ) -> None:
        """``written`` is the start of the answer, or of the ``thinking``, which the reply goes on from."""
        self.state: Literal["text", "thinking", "call"] = "thinking" if thinking else "text"
        self.calls = 0
        self.call_start = -1
        """Where in ``text`` the latest call outside the thinking starts."""
        self.answer_start = 0
        """Where in ``text`` the latest thinking ends."""
        self.done = False
        self._format, self._tools, self._verbatim = format, tools, verbatim
        self._scanner = Scanner()
        self._out: list[Piece] = []
        self._text, self._thinking = _Prose(Text, self._out), _Prose(Thinking, self._out)
        (self._thinking if thinking else self._text).resume(written)
        self._scanner.text = written if thinking or not written else format.answer_opener + written
        self._scanner.at = len(self.text)
        self._markers = format.markers
        self._plain = re.compile(f"[^{re.escape(''.join({marker[0] for marker in self._markers}))}]+")
        self._drafts: list[Call] = []
        self._draft_text = ""
        self._reader = self._read()

    @property
    def text(self) -> str:
        """All that has been fed."""
        return self._scanner.text

    @property
    def answering(self) -> bool:
        """Whether any of the answer's text has been shown."""
        return self._text.started

    @property
    def in_code(self) -> bool:
        return self._text.in_code or (self._verbatim and self.answering)

    def feed(self, text: str) -> list[Piece]:
        self._scanner.text += text
        next(self._reader, None)
        pieces = self._out.copy()
        self._out.clear()
        return pieces

    def finish(self, cut: bool = False) -> list[Piece]:
        self._scanner.ended, self._scanner.cut = True, cut
        return self.feed("")

    def _read(self) -> Wait[None]:
        scanner = self._scanner
        while not self.done and not scanner.exhausted:
            if scanner.at == len(scanner.text):
                yield
            elif self.state == "text" and not self.answering and (yield from self._opens_bare()):
                yield from self._call()
            elif self.state == "text" and not self.answering and scanner.text[scanner.at].isspace():
                scanner.at += 1
            elif plain := self._plain.match(scanner.text, scanner.at):
                self._show(plain[0])
            elif marker := (yield from scanner.peek(*self._markers)):
                yield from self._marker(marker)
            elif not self._cut_in_opener():
                self._show(scanner.text[scanner.at])
        if scanner.cut:
            self._drop_drafts()
        self._add(self._drafts)
        self.done = True

    def _marker(self, marker: str) -> Wait[None]:
        scanner, format = self._scanner, self._format
        thinking = self.state == "thinking"
        if thinking and marker == format.thinking[1]:
            scanner.at += len(marker)
            self.state, self.answer_start = "text", scanner.at
            self._thinking.write("\n\n")
        elif self._thinking.in_code if thinking else self.in_code:
            self._show(marker)
        elif marker in format.openers:
            yield from self._draft(marker) if thinking else self._call()
        else:
            scanner.at += len(marker)
            if marker == format.thinking[0]:
                self.state = "thinking"
            elif marker == format.result_opener and (self.calls or self._drafts):
                self.done = True
            elif end := format.silent.get(marker):
                yield from self._skip_past(end)

    def _show(self, text: str) -> None:
        self._scanner.at += len(text)
        if self._drafts and text.isspace():
            self._draft_text += text
            return
        self._drop_drafts()
        (self._thinking if self.state == "thinking" else self._text).write(text)

    def _cut_in_opener(self) -> bool:
        """Drops the start of an opener that the limit cut short."""
        scanner = self._scanner
        rest = scanner.text[scanner.at :] if scanner.cut else ""
        if cut := len(rest) > 2 and any(opener.startswith(rest) for opener in self._format.openers):
            scanner.at += len(rest)
        return cut

    def _opens_bare(self) -> Wait[bool]:
        if not self._tools:
            return False
        start = self._scanner.at
        try:
            opens = yield from self._format.opens_bare(self._scanner, self._tools)
        except Malformed as error:
            named = '"name"' in self.text[start:]
            opens = isinstance(error, Unfinished) and self._scanner.cut and named
        self._scanner.at = start
        return opens

    def _call(self) -> Wait[None]:
        self._drop_drafts()
        scanner, format = self._scanner, self._format
        self.state = "call"
        self.call_start = start = scanner.at
        try:
            for call in format.read(scanner, self._tools):
                if call is None:
                    yield
                else:
                    self._add([call])
                    start = scanner.at
        except Malformed as error:
            unfinished = isinstance(error, Unfinished)
            between_calls = unfinished and start > self.call_start and not self.text[start:].strip(" \n,")
            if not between_calls:
                self._add([self._problem(error, start)])
            yield from self._skip_past(format.closer if format.closer and not unfinished else None)
        self.state = "text"
        self.done = format.single

    def _draft(self, opener: str) -> Wait[None]:
        """A call inside the thinking counts only if nothing but more of them follows it."""
        scanner = self._scanner
        start, calls = scanner.at, []
        try:
            for call in self._format.read(scanner, self._tools):
                if call is None:
                    yield
                else:
                    calls.append(call)
        except Malformed as error:
            if not isinstance(error, Unfinished) or self._format.thinking[1] in self.text[start:]:
                scanner.at = start
                self._show(opener)
                return
            self._drop_drafts()
            self._add([self._problem(error, start)])
            scanner.at = len(self.text)
        else:
            self._drafts += calls
            self._draft_text += self.text[start : scanner.at]

    def _drop_drafts(self) -> None:
        if self._draft_text:
            self._thinking.write(self._draft_text)
            self._drafts, self._draft_text = [], ""

    def _skip_past(self, marker: str | None) -> Wait[None]:
        """Hides everything up to the marker, or else to the end of the reply."""
        scanner = self._scanner
        try:
            while marker is None:
                yield from scanner.more()
            yield from scanner.until(marker)
        except Unfinished:
            scanner.at = len(scanner.text)

    def _add(self, calls: list[Call]) -> None:
        self.calls += len(calls)
        self._out += calls

    def _problem(self, error: Malformed, start: int) -> Call:
        named = _NAMED.search(self.text, start, self._scanner.at)
        name = next(filter(None, named.groups())) if named else "unknown"
        if isinstance(error, Unfinished) and self._scanner.cut:
            return Call("", name, {}, _CUT_OFF)
        example = self._format.write([Call("a1b2c3d4e", name, {"argument": "value"})])
        return Call("", name, {}, f"The call was malformed ({error}), so it did not run. Write it like this: {example}")


class RawParser(Parser):
    """For a text completion: all that the model writes is text, with its markers and white space."""

    answering = in_code = True

    def feed(self, text: str) -> list[Piece]:
        self._scanner.text += text
        return [Text(text)] if text else []
