"""Telling thinking from the answer when a server leaves it in the text, between tags such as ``<think>``."""

import re
from collections.abc import Iterable, Iterator

from lathe.core.messages import Call, Text, Thinking
from lathe.providers.adapter import Written

TAGS = {
    **{f"<{name}>": f"</{name}>" for name in ("think", "thinking", "thought", "reasoning", "seed:think")},
    "[THINK]": "[/THINK]",
    "◁think▷": "◁/think▷",
    "<|START_THINKING|>": "<|END_THINKING|>",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis<|message|>": "<|end|><|start|>assistant<|channel|>final<|message|>",
}
_LONE_END = "\n</think>"
_OPENED_BY_TEMPLATE = re.compile(r"deepseek-r1|qwq|qwen3\.\d|thinking|minimax-m|glm-(4\.7|5)|nemotron", re.I)


def likely_opens_thinking(model: str) -> bool:
    """A first guess, by a model's family. A wrong one only holds back the first reply until it is whole."""
    return bool(_OPENED_BY_TEMPLATE.search(model))


class ThinkTagParser:
    """A streaming parser. Only a tag that opens the reply counts, so that an answer can quote one.

    Some templates write ``<think>`` into the prompt, so that only its end arrives. ``opened`` says that this model's
    does, and is corrected by each reply.
    """

    def __init__(self, opened: bool = False) -> None:
        self.opened = opened
        self._held = ""
        self._closing: str | None = None
        self._answering = False
        self._thought = False

    def split(self, parts: Iterable[Written]) -> Iterator[Written]:
        for part in parts:
            if isinstance(part, Text):
                yield from self._read(part.text)
                continue
            if isinstance(part, Call):
                yield from self.rest()
            elif isinstance(part, Thinking) and part.text:
                self.opened, self._thought = False, True
            yield part

    def rest(self, cut_off: bool = False) -> Iterator[Written]:
        """What was held back in case it was a tag."""
        if not self._answering:
            self.opened = self.opened and (cut_off or self._thought)
            yield Thinking(self._held) if self._closing or (self.opened and not self._thought) else Text(self._held)
        self._held, self._answering = "", True

    def _read(self, text: str) -> Iterator[Written]:
        self._held += text
        if self._answering:
            self.opened = self.opened or (not self._thought and _LONE_END in self._held)
            self._held = self._held[-len(_LONE_END) :]
            yield Text(text)
        elif self._closing:
            thinking, closed, answer = self._held.partition(self._closing)
            safe = len(thinking) if closed else max(0, len(thinking) - len(self._closing))
            yield Thinking(thinking[:safe])
            self._held = thinking[safe:]
            if closed:
                self._closing, self._thought = None, True
                yield from self._read(answer)
        else:
            yield from self._read_opening()

    def _read_opening(self) -> Iterator[Written]:
        start = self._held.lstrip()
        tag = next((tag for tag in TAGS if start.startswith(tag)), None)
        if tag or (self.opened and not self._thought and "</think>" in start):
            self._held, self._closing = "", TAGS[tag or "<think>"]
            self.opened = self.opened and not tag
            yield from self._read(start.removeprefix(tag or ""))
        elif not any(tag.startswith(start) for tag in TAGS) and (self._thought or not self.opened):
            text, self._held, self._answering = start if self._thought else self._held, "", True
            yield from self._read(text)
