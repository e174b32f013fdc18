"""How to talk to one model: a request as its tokens, and its tokens as a reply."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, pairwise

from lathe.core.errors import ModelError
from lathe.core.messages import Message, Picture
from lathe.core.model import Request
from lathe.engine.decoding.constraints import ConstrainedReply, callable_tools
from lathe.engine.decoding.grammar import Grammars
from lathe.engine.formats import choose_format
from lathe.engine.formats.generic import Generic
from lathe.engine.formats.parser import Parser, RawParser
from lathe.engine.prompt.chat_template import CHATML, PLAIN, ChatTemplate
from lathe.engine.prompt.reasoning import wants_thinking
from lathe.engine.prompt.special_tokens import PARTS, EscapedPrompt, SpecialTokenEscaper
from lathe.engine.prompt.template_input import TemplateInput
from lathe.engine.prompt.vocabulary import Vocabulary


@dataclass(frozen=True, slots=True)
class Rendered:
    """A request after the chat template and tokenisation."""

    tokens: list[int]
    text: str
    tokens_by_part: dict[str, int]
    prefix_end: int
    """How many tokens come before the first words of the user: the same in every chat that is set up alike."""
    turn_start: int
    """How many tokens come before the user's last message."""
    turn_end: int
    """How many tokens there are up to the end of the user's last message."""


class ChatCodec:
    """Encodes a request as prompt tokens, by chat template and call format, and sets up its reply's parsing."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        template: str | None,
        call_format: str | None = None,
        see: Callable[[Picture], list[int]] | None = None,
    ) -> None:
        """``see`` gives a picture's tokens. Where it raises ``ModelError``, the prompt has a note instead."""
        self._see = see
        source = template or (CHATML if "<|im_start|>" in vocabulary.markers else PLAIN)
        self.format = choose_format(source, call_format)
        self._vocabulary = vocabulary
        self._escaper = SpecialTokenEscaper(vocabulary)
        self._grammars = Grammars(vocabulary, self.format)
        recognised = choose_format(source).name
        native = self.format.name != Generic.name and recognised in (self.format.name, Generic.name)
        bos, eos = (vocabulary.decode([token]) if token >= 0 else "" for token in (vocabulary.bos, vocabulary.eos))
        self._template_input = TemplateInput(ChatTemplate(source, bos, eos), self.format, self._escaper, native=native)
        self._ends = {vocabulary.decode([token]) for token in vocabulary.end_tokens}
        self._encode = lru_cache(512)(vocabulary.encode)
        self._latest: tuple[Request, EscapedPrompt] | None = None

    def warm(self) -> None:
        """Does now what would otherwise hold up the first call."""
        self._grammars.tokenizer()

    def prompt(self, request: Request) -> Rendered:
        traced = self._trace(request)
        # Tokens never span a marker, so each stretch between two is tokenised once for the whole chat.
        starts = sorted({0, *(start for start, _ in traced.markers)})
        stretches = [self._tokens(traced, start, stop) for start, stop in pairwise([*starts, len(traced.text)])]
        tokens = [token for stretch in stretches for token in stretch]
        vocabulary = self._vocabulary
        bos = [vocabulary.bos] if vocabulary.wants_bos and tokens[:1] != [vocabulary.bos] else []
        offsets = list(accumulate(map(len, stretches), initial=len(bos)))

        def offset(position: int) -> int:
            index = bisect_right(starts, position) - 1
            before = self._tokens(traced, starts[index], position)
            merged = bool(before) and before != stretches[index][: len(before)]
            return offsets[index] + len(before) - merged

        parts = dict.fromkeys(PARTS, 0)
        changes = [(0, "system"), *((offset(position), part) for position, part in self._part_starts(traced))]
        for (start, part), (stop, _) in pairwise([*changes, (offsets[-1], "")]):
            parts[part] += stop - start
        asked = [position for position, part in traced.labels if part == "user"] or [len(traced.text)]
        closers = (start + len(marker) for start, marker in traced.markers if start >= asked[-1])
        turn_end = next(closers, len(traced.text))
        return Rendered(bos + tokens, traced.text, parts, offset(asked[0]), offset(asked[-1]), offset(turn_end))

    def continuation(self, previous: Request, generated: Sequence[int], request: Request) -> list[int] | None:
        """The tokens to append after a step's own, if the request only adds that step and its results."""
        if (
            [message.role for message in request.messages[len(previous.messages) :]] != ["assistant", "tool"]
            or request.messages[:-2] != previous.messages
            or _setup(request) != _setup(previous)
        ):
            return None
        ended = bool(generated) and generated[-1] in self._vocabulary.end_tokens
        parser = self._parser(previous)
        text = self._vocabulary.decode(generated[:-1] if ended else generated)
        written = Message("assistant", (*parser.feed(text), *parser.finish(cut=not ended)))
        step, results = request.messages[-2:]
        if _said(written) != _said(step) or len(results.answers) != len(written.calls):
            return None
        if self.format.result_opener and text.endswith(self.format.result_opener):
            return None
        # A result has to name the id that the model wrote, where the format has it write one.
        pairs = list(zip(written.calls, results.answers, strict=True))
        calls = tuple(replace(call, id=call.id or answer.id) for call, answer in pairs)
        answers = tuple(replace(answer, id=call.id or answer.id) for call, answer in pairs)
        messages = (*previous.messages, Message("assistant", calls), Message("tool", answers))
        traced = self._trace(replace(request, messages=messages))
        if (start := self._end_of_step(traced, len(answers))) is None:
            return None
        return self._tokens(traced, start, len(traced.text))[ended:]

    def reply(self, request: Request) -> ConstrainedReply:
        opener, closer = self.format.thinking
        parser = self._parser(request)
        may_think = opener in self.format.template and not (parser.answering or self._ends_with(request, closer))
        return ConstrainedReply(self._vocabulary, self.format, self._grammars, request, parser, may_think=may_think)

    def answer_opening(self, request: Request) -> list[int]:
        """The tokens between a prompt and the first word of an answer that has no thinking."""
        opening = "" if _unfinished(request) else self._answer_opening(self._trace(request).text)
        return self._vocabulary.encode(opening, (), joined=True)

    def _answer_opening(self, prompt: str) -> str:
        opener, closer = self.format.thinking
        return (f"{closer}\n\n" if prompt.rstrip().endswith(opener) else "") + self.format.answer_opener

    def _parser(self, request: Request) -> Parser:
        if request.raw:
            return RawParser(self.format, {})
        tools = {name: tool.parameters for name, tool in callable_tools(request).items()}
        thinking = self._ends_with(request, self.format.thinking[0])
        last = _unfinished(request)
        if written := (last.text or last.thinking) if last else "":
            thinking = not request.messages[-1].text
        verbatim = request.response_schema is not None
        return Parser(self.format, tools, thinking=thinking, verbatim=verbatim, written=written)

    def _ends_with(self, request: Request, marker: str) -> bool:
        return self._trace(request).text.rstrip().endswith(marker)

    def _trace(self, request: Request) -> EscapedPrompt:
        latest = self._latest
        if latest is None or latest[0] is not request:
            latest = self._latest = (request, self._render(request))
        return latest[1]

    def _render(self, request: Request) -> EscapedPrompt:
        if request.raw:
            return self._escaper.clean(self._escaper.label("user", self._escaper.trusted(request.messages[-1].text)))
        seen: list[list[int]] = []

        def show(picture: Picture) -> str:
            with suppress(ModelError):
                if self._see:
                    seen.append(self._see(picture))
                    return self._escaper.picture(len(seen) - 1)
            return self._escaper.text(f"\n(A picture, {picture.name}, is left out here: you cannot see it.)\n")

        last = _unfinished(request)
        earlier = replace(request, messages=request.messages[:-1]) if last else request
        rendered = self._template_input.render(earlier, lambda pictures: "".join(map(show, pictures)))
        if last and last.text:
            rendered += self._answer_opening(rendered)
        elif last and last.thinking and not rendered.rstrip().endswith(self.format.thinking[0]):
            rendered += self.format.thinking[0]
        if last and (written := last.text or last.thinking):
            rendered += self._escaper.label("assistant", self._escaper.text(written))
        return self._escaper.clean(rendered, seen)

    def _tokens(self, traced: EscapedPrompt, start: int, stop: int) -> list[int]:
        tokens: list[int] = []
        for at, picture in traced.pictures:
            if start <= at < stop:
                tokens += [*self._text_tokens(traced, start, at), *picture]
                start = at + 1
        return tokens + self._text_tokens(traced, start, stop)

    def _text_tokens(self, traced: EscapedPrompt, start: int, stop: int) -> list[int]:
        cuts = traced.cuts[bisect_right(traced.cuts, start) : bisect_left(traced.cuts, stop)]
        return self._encode(traced.text[start:stop], tuple(cut - start for cut in cuts))

    def _part_starts(self, traced: EscapedPrompt) -> list[tuple[int, str]]:
        """Where each run of one part starts: after the end of the turn before, if there is one."""
        ends = [start + len(marker) for start, marker in traced.markers if marker in self._ends]
        starts = []
        for (before, earlier), (position, part) in pairwise([(0, "system"), *traced.labels]):
            if part != earlier:
                index = bisect_right(ends, position)
                starts.append((ends[index - 1] if index and ends[index - 1] > before else position, part))
        return starts

    def _end_of_step(self, traced: EscapedPrompt, results: int) -> int | None:
        """Where the marker stands that ends the model's last step."""
        labels = traced.labels
        found = [index for index, (_, part) in enumerate(labels) if part == "results"][-results:]
        if not results or len(found) < results:
            return None
        after = max((position for position, part in labels[: found[0]] if part == "user"), default=0)
        ends = [start for start, marker in traced.markers if marker in self._ends]
        return max((start for start in ends if after < start < labels[found[0]][0]), default=None)


def _setup(request: Request) -> object:
    options = request.options
    return request.tools, request.date, wants_thinking(options), options.reasoning_effort, options.template_variables


def _unfinished(request: Request) -> Message | None:
    """A last message of the assistant's, which the reply goes on with."""
    last = request.messages[-1] if request.messages else None
    return last if last and last.role == "assistant" and not last.calls else None


def _said(message: Message) -> object:
    return message.text.strip(), [(call.name, call.arguments) for call in message.calls]
