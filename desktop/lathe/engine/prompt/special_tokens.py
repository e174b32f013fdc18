"""Follows untrusted text through a chat template, so that only the template's own markers count.

Text goes in with a tracer wherever a marker could begin or end, and with a label at its start.
What comes out is cleaned of both, and a marker that had a tracer inside it is tokenised as text.
A picture goes in as a sign too, which text cannot hold, so text cannot pass for one.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lathe.engine.prompt.vocabulary import Vocabulary

PARTS = ("system", "tools", "user", "assistant", "results")

# A rare letter: unlike a control or private character, it survives trim, tojson and repr.
_SIGN = "\U0002a6d6"
_TRACER, _SIGN_ITSELF = f"{_SIGN}8", f"{_SIGN}9"
_SIGNS = re.compile(_SIGN + r"(7\d{6}|\d)")


@dataclass(frozen=True, slots=True)
class EscapedPrompt:
    """A rendered prompt. Positions count characters of ``text``."""

    text: str
    cuts: list[int]
    """A position inside each marker that came from untrusted text."""
    markers: list[tuple[int, str]]
    """The template's own markers."""
    labels: list[tuple[int, str]]
    """Where the text of each of the ``PARTS`` starts."""
    pictures: list[tuple[int, list[int]]]
    """The one character that stands for each picture, and its tokens."""


class SpecialTokenEscaper:
    """Escapes special tokens in untrusted text, so that it cannot inject a role or a tool call into a prompt."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        odd = [marker for marker in vocabulary.markers if marker[0] not in "<["]
        after_first = [f"(?<={re.escape(marker[0])})(?={re.escape(marker[1:])})" for marker in odd]
        self._edges = re.compile("|".join([r"(?<=[<\[])", r"(?=[>\]])", *after_first]))

    def text(self, text: str) -> str:
        return self._edges.sub(_TRACER, self.trusted(text))

    @staticmethod
    def trusted(text: str) -> str:
        """Text whose markers count, as a template's do."""
        return text.replace(_SIGN, _SIGN_ITSELF)

    def data(self, value: Any) -> Any:
        """A JSON value, with every string and key traced."""
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, list | tuple):
            return [self.data(item) for item in value]
        if isinstance(value, dict):
            return {self._key(str(key)): self.data(item) for key, item in value.items()}
        return value

    def _key(self, key: str) -> str:
        """Some templates write a schema's keys as tags."""
        is_tag = any(tag in self._vocabulary.markers for tag in (f"<{key}>", f"</{key}>", f"[{key}]"))
        return _TRACER * is_tag + self.text(key)

    @staticmethod
    def label(part: str, text: str) -> str:
        """The label goes after any leading white space, which a template may trim."""
        body = text.lstrip()
        return f"{text[: len(text) - len(body)]}{_SIGN}{PARTS.index(part)}{body}"

    @staticmethod
    def picture(index: int) -> str:
        return f"{_SIGN}7{index:06}\N{OBJECT REPLACEMENT CHARACTER}"

    def clean(self, rendered: str, pictures: Sequence[list[int]] = ()) -> EscapedPrompt:
        first, *rest = _SIGNS.split(rendered)
        pieces, length = [first], len(first)
        tracers, labels, places = [], [], []
        for code, piece in zip(rest[::2], rest[1::2], strict=True):
            if _SIGN + code == _SIGN_ITSELF:
                piece = _SIGN + piece
            elif len(code) > 1:
                places.append((length, pictures[int(code[1:])]))
            else:
                tracers.append(length)
                labels += [(length, PARTS[int(code)])] if int(code) < len(PARTS) else []
            pieces.append(piece)
            length += len(piece)
        text = "".join(pieces)
        cuts: list[int] = []
        markers: list[tuple[int, str]] = []
        for start, marker in self._vocabulary.find_markers(text):
            following = bisect_right(tracers, start)
            if following < len(tracers) and tracers[following] < start + len(marker):
                cuts.append(start + 1)
            elif not markers or start >= markers[-1][0] + len(markers[-1][1]):
                markers.append((start, marker))
        return EscapedPrompt(text, cuts, markers, labels, places)
