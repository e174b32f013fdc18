"""One step of a model's output: what its tokens say, and which tokens may or must come next."""

import codecs
import math
from collections.abc import Callable, Set
from dataclasses import replace

import numpy as np
from llguidance import LLMatcher
from numpy.typing import NDArray

from lathe.core.errors import ModelError
from lathe.core.events import Notice
from lathe.core.messages import Call, new_id
from lathe.core.model import Named, Request
from lathe.core.tools import Definition
from lathe.engine.decoding.grammar import Compiled, Grammars
from lathe.engine.formats.base import Format
from lathe.engine.formats.parser import Parser, Piece
from lathe.engine.prompt.vocabulary import Vocabulary

_TAIL = 64
"""Bytes of the reply to remember: more than any marker has."""


def callable_tools(request: Request) -> dict[str, Definition]:
    choice = request.tool_choice
    tools = {} if choice == "none" else {tool.name: tool for tool in (*request.unlisted_tools, *request.tools)}
    names = (choice.name,) if isinstance(choice, Named) else request.callable_tools
    return {name: tool for name, tool in tools.items() if names is None or name in names}


class Lookahead:
    """Tries tokens on a copy of a reply's grammar, for drafting. Where it is wrong, that costs only speed."""

    def __init__(
        self,
        matcher: LLMatcher | None,
        opened_by: Callable[[int], LLMatcher | None],
        ends: Set[int],
        tokenize: Callable[[str], list[int]],
        *,
        after_call: bool = False,
    ) -> None:
        self._matcher, self._opened_by, self._ends, self._tokenize = matcher, opened_by, ends, tokenize
        self.after_call = after_call
        """A call has just closed. What follows one in the prompt is no guide to what follows this one."""

    @property
    def in_call(self) -> bool:
        return self._matcher is not None

    def likely(self) -> list[int]:
        """Text that must come next, but that is not forced because its last token might run on into what follows."""
        return self._tokenize(self._matcher.compute_ff_bytes().decode(errors="ignore")) if self._matcher else []

    def step(self, token: int) -> list[int] | None:
        """The tokens that would be forced after this one, or ``None`` if it is refused or ends the reply."""
        if token in self._ends:
            return None
        if (matcher := self._matcher or self._opened_by(token)) is None:
            return []
        if not matcher.try_consume_tokens([token]):
            return None
        forced: list[int] = []
        while (more := matcher.compute_ff_tokens()) and matcher.consume_tokens(more):
            forced += more
        self.after_call = matcher.is_stopped()
        self._matcher = None if self.after_call else matcher
        return forced


class ConstrainedReply:
    """Constrained decoding of one reply.

    Text and thinking are free. A grammar takes over when a call opens, or when the request demands a form.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        format: Format,
        grammars: Grammars,
        request: Request,
        parser: Parser,
        *,
        may_think: bool,
    ) -> None:
        self.finished = False
        self._vocabulary, self._format, self._grammars, self._parser = vocabulary, format, grammars, parser
        self._may_think = may_think
        self._tools = {
            name: replace(tool, parameters=request.argument_schemas.get(name, tool.parameters))
            for name, tool in callable_tools(request).items()
        }
        self._max_calls, self._calls = request.max_calls, 0
        if isinstance(request.tool_choice, Named) and not self._tools:
            raise ModelError(f"tool_choice names {request.tool_choice.name!r}, which is not among the tools.")
        self._must_call = bool(self._tools) and request.tool_choice != "auto"
        self._answer_schema = None if self._must_call else request.response_schema
        # llama.cpp may count a marker such as Harmony's <|end|> as an end, though more messages follow it.
        self._ends = vocabulary.end_tokens - {vocabulary.markers.get(format.thinking[1])}
        self._strays = vocabulary.control_tokens - {vocabulary.markers[marker] for marker in grammars.markers}
        self._triggers = [text.encode() for text in (*format.openers, *(() if self._tools else format.refused))]
        self._first_triggers = [text.encode() for text in format.refused_first if request.tools and not self._tools]
        if self._tools and request.callable_tools is not None:
            barred = (tool.name for tool in request.tools if tool.name not in self._tools)
            self._first_triggers += [format.bare_start(name).encode() for name in barred if format.bare_start(name)]
        self._thinking_left = math.inf if request.options.thinking_budget is None else request.options.thinking_budget
        self._closing: list[int] | None = None
        """The rest of the marker that ends thinking whose budget is spent."""
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._tail = b""
        self._matcher: LLMatcher | None = None
        self._guided: tuple[str, int] | None = None
        self._notices: list[Notice] = []
        if self._answer_schema is not None:
            self._note_loosened("the answer", grammars.answer(self._answer_schema))
        self._follow()

    def accept(self, token: int) -> list[Piece | Notice]:
        if token in self._ends:
            self.finished = True
            return []
        self._thinking_left -= self.thinking
        self._closing = self._closing and self._closing[1:]
        piece = self._vocabulary.piece(token)
        self._tail = (self._tail + piece)[-_TAIL:]
        if self._matcher is not None and not self._matcher.consume_token(token):
            self._matcher = None
            self._notices.append(Notice("The grammar gave up on this reply, so the model finished it unguided."))
        stray = token in self._strays and not self._parser.in_code
        pieces = [] if stray else self._parser.feed(self._decoder.decode(piece))
        self._follow()
        return self._events(pieces)

    def finish(self, cut: bool) -> list[Piece | Notice]:
        self.finished = True
        return self._events(self._parser.finish(cut))

    def allows(self, token: int) -> bool:
        if token in self._ends:
            return self._may_end()
        if self._matcher is not None:
            return self._matcher.validate_tokens([token]) == 1
        return self._allows_freely(self._vocabulary.piece(token))

    def mask(self) -> NDArray[np.bool_]:
        """``allows`` for every token. Needed only when the model's own choice was refused."""
        mask: NDArray[np.bool_]
        if self._matcher is not None:
            mask = np.frombuffer(self._matcher.compute_logit_bias(), np.uint8)[: self._vocabulary.size] != 0
        else:
            mask = np.ones(self._vocabulary.size, np.bool_)
            if self._watching:
                mask[self._refused_freely()] = False
        ends = list(self._ends)
        mask[ends] = False
        mask[ends] = self._may_end() or not mask.any()
        return mask

    def forced(self) -> list[int]:
        if self.finished:
            return []
        return self._closing or ([] if self._matcher is None else self._matcher.compute_ff_tokens())

    @property
    def thinking(self) -> bool:
        return self._parser.state == "thinking"

    def end_thinking(self) -> None:
        """Spends what is left of the thinking budget."""
        self._thinking_left = 0
        self._follow()

    def likely(self) -> list[int]:
        """As a ``Lookahead`` gives it, or after a call, the start of another."""
        if self._matcher is not None:
            return self._grammars.tokenize(self._matcher.compute_ff_bytes().decode(errors="ignore"))
        between_calls = self._parser.calls and self._parser.text.endswith(self._format.closer + "\n")
        return self._grammars.tokenize(self._format.openers[0]) if between_calls else []

    @property
    def in_call(self) -> bool:
        return self._matcher is not None

    def ahead(self) -> Lookahead:
        closed = bool(self._format.closer) and self._watching and self._parser.text.endswith(self._format.closer)
        matcher = self._matcher and self._matcher.deep_copy()
        return Lookahead(matcher, self._opened_by, self._ends, self._grammars.tokenize, after_call=closed)

    @property
    def _owes_form(self) -> bool:
        """The request demands a call or a JSON answer, and the reply has neither yet."""
        return (self._must_call or self._answer_schema is not None) and not self._parser.calls

    @property
    def _watching(self) -> bool:
        return self._parser.state == "text" and not self._parser.in_code

    def _follow(self) -> None:
        """Starts or ends the grammar, to match where the parser now is."""
        parser = self._parser
        enough = self._max_calls is not None and parser.calls >= max(1, self._max_calls) and parser.state != "call"
        self.finished = self.finished or parser.done or enough
        if not self.thinking:
            self._closing = None
        elif self._thinking_left <= 0 and self._closing is None and not self._decoder.getstate()[0]:
            self._closing = self._grammars.tokenize(self._format.thinking[1])
        place = None
        if parser.state != "thinking" and (self._owes_form or (parser.state == "call" and self._in_form)):
            place = ("form", parser.answer_start)
        elif parser.state == "call" and self._tools:
            place = ("call", parser.call_start)
        if place != self._guided:
            self._guided = place
            self._matcher = place and self._start(*place)
        if self._in_form and self._matcher and parser.answering and self._matcher.is_stopped():
            self.finished = True

    @property
    def _in_form(self) -> bool:
        return self._guided is not None and self._guided[0] == "form"

    def _start(self, kind: str, start: int) -> LLMatcher | None:
        if kind == "call":
            matcher = self._call_matcher()
        else:
            think = self._may_think and not start
            matcher = self._grammars.matcher(
                list(self._tools.values()), self._max_calls, answer=self._answer_schema, thought=start > 0, think=think
            )
        if matcher.is_error():
            self._notices.append(
                Notice("The tools' schemas are too complex for the grammar, so the model is unguided.")
            )
        # A call that began in a way that the grammar does not know is left to the parser.
        return matcher if matcher.consume_tokens(self._grammars.tokenize(self._parser.text[start:])) else None

    def _call_matcher(self) -> LLMatcher:
        return self._grammars.matcher(list(self._tools.values()), self._max_calls)

    def _opened_by(self, token: int) -> LLMatcher | None:
        opens = self._tools and self._parser.state != "thinking" and self._vocabulary.piece(token) in self._triggers
        return self._call_matcher() if opens else None

    def _may_end(self) -> bool:
        if self._matcher is None:
            return not (self._owes_form and self._parser.state == "thinking")
        # A model that has closed its call inside a string will not find its way out. Let it end, and tell it.
        closer = self._format.closer.encode()
        return self._matcher.is_accepting() or (bool(closer) and self._tail.endswith(closer))

    def _allows_freely(self, piece: bytes) -> bool:
        """Refuses a token that opens a call when none may open, or that runs on past the opener wrongly."""
        text = self._tail + piece
        if any(len(self._tail) < len(first) and text.startswith(first) for first in self._first_triggers):
            return False
        for trigger in self._triggers:
            at = text.find(trigger, max(0, len(self._tail) - len(trigger) + 1))
            if at >= 0 and self._watching:
                return bool(self._tools) and (text.endswith(trigger) or self._starts_call(text[at:]))
        return True

    def _starts_call(self, text: bytes) -> bool:
        tokens = self._grammars.tokenize(text.decode(errors="replace"))
        return self._call_matcher().validate_tokens(tokens) == len(tokens)

    def _refused_freely(self) -> list[int]:
        suspects = bytes({trigger[-1] for trigger in self._triggers + self._first_triggers})
        return [
            token
            for token, piece in enumerate(self._vocabulary.pieces)
            if piece.translate(None, suspects) != piece and not self._allows_freely(piece)
        ]

    def _events(self, pieces: list[Piece]) -> list[Piece | Notice]:
        kept = [piece for piece in pieces if not isinstance(piece, Call) or self._admit(piece)]
        notices, self._notices = self._notices, []
        return [*notices, *(replace(piece, id=new_id()) if isinstance(piece, Call) else piece for piece in kept)]

    def _admit(self, call: Call) -> bool:
        self._calls += 1
        if call.name in self._tools:
            self._note_loosened(call.name, self._grammars.tool(self._tools[call.name]))
        return self._max_calls is None or self._calls <= self._max_calls

    def _note_loosened(self, subject: str, compiled: Compiled) -> None:
        if compiled.loosened and (subject, compiled.loosened) not in self._grammars.reported:
            self._grammars.reported.add((subject, compiled.loosened))
            what = ", ".join(compiled.loosened)
            self._notices.append(
                Notice(f"The grammar for {subject} is looser than its schema: it cannot enforce {what}.")
            )
