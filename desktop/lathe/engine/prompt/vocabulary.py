"""A model's tokens: text to tokens and back, without letting text turn into markers."""

import ctypes
import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise

from lathe.engine.llama.binding import llama

_CONTROL = llama.LLAMA_TOKEN_ATTR_CONTROL | llama.LLAMA_TOKEN_ATTR_UNKNOWN
_SPECIAL = _CONTROL | llama.LLAMA_TOKEN_ATTR_USER_DEFINED


class Vocabulary:
    """The tokeniser. Valid for as long as the model that it was made from."""

    def __init__(self, model: llama.llama_model_p) -> None:
        vocab = llama.llama_model_get_vocab(model)
        assert vocab is not None
        self._vocab = vocab
        self.piece = lru_cache(4096)(self._piece)
        """The bytes of a token, which may be part of a character. A marker gives its text."""
        self.size: int = llama.llama_vocab_n_tokens(vocab)
        self.bos: int = llama.llama_vocab_bos(vocab)
        self.eos: int = llama.llama_vocab_eos(vocab)
        self.wants_bos: bool = llama.llama_vocab_get_add_bos(vocab) and self.bos >= 0
        self.markers = dict(self._read_markers())
        """The tokens that give a prompt its structure, by their text."""
        self.control_tokens = frozenset(t for t in self.markers.values() if llama.llama_vocab_is_control(vocab, t))
        """The markers that are never words."""
        self.end_tokens = frozenset(
            token for token in {*self.markers.values(), self.eos} - {-1} if llama.llama_vocab_is_eog(vocab, token)
        )
        self._marker_lengths = sorted({len(marker) for marker in self.markers}, reverse=True)
        self._marker_start = re.compile("|".join({re.escape(marker[:2]) for marker in self.markers}) or "(?!)")

    def _read_markers(self) -> Iterator[tuple[str, int]]:
        attributes, vocab = llama.llama_vocab_get_attr, self._vocab
        for token in range(self.size):
            if (attribute := attributes(vocab, token)) & _SPECIAL:
                text = self.decode([token])
                # Some vocabularies also file ordinary words and runs of spaces as user-defined.
                if len(text) > 1 and (attribute & _CONTROL or text[0] in "<[\N{FULLWIDTH VERTICAL LINE}"):
                    yield text, token

    def _piece(self, token: int) -> bytes:
        size = 64
        while True:
            buffer = ctypes.create_string_buffer(size)
            written = llama.llama_token_to_piece(self._vocab, token, buffer, size, 0, True)
            if written >= 0:
                return buffer.raw[:written]
            size = -written

    @cached_property
    def pieces(self) -> list[bytes]:
        """Every token's bytes."""
        write, vocab, buffer = llama.llama_token_to_piece, self._vocab, ctypes.create_string_buffer(64)
        return [
            buffer.raw[:size] if (size := write(vocab, token, buffer, 64, 0, True)) >= 0 else self.piece(token)
            for token in range(self.size)
        ]

    def decode(self, tokens: Iterable[int]) -> str:
        """The text of the tokens. A picture's have none."""
        return b"".join(self.piece(token) for token in tokens if token >= 0).decode(errors="replace")

    def find_markers(self, text: str) -> Iterator[tuple[int, str]]:
        """Every marker in the text with its position, overlapping ones too."""
        at = 0
        while found := self._marker_start.search(text, at):
            start = found.start()
            for length in self._marker_lengths:
                if start + length <= len(text) and (marker := text[start : start + length]) in self.markers:
                    yield start, marker
            at = start + 1

    def tokenize(self, text: str, *, joined: bool = False) -> list[int]:
        """Tokens for plain text. Whatever it holds, none of them is a marker."""
        return self.encode(text, [start + 1 for start, _ in self.find_markers(text)], joined=joined)

    def encode(self, text: str, cuts: Iterable[int], *, joined: bool = False) -> list[int]:
        """Tokens for text in which markers count, except those that have one of the ``cuts`` inside them.

        Cutting is the only sure way: llama.cpp matches user-defined tokens even in plain text.
        ``joined`` text follows other text, so it gets no leading space from the tokenizer.
        """
        tokens: list[int] = []
        for start, stop in pairwise([0, *sorted(set(cuts)), len(text)]):
            if (start or joined) and self._leading_space:
                tokens += self._encode("\x01" + text[start:stop])[self._leading_space :]
            else:
                tokens += self._encode(text[start:stop])
        return tokens

    @cached_property
    def _leading_space(self) -> int:
        """For a tokenizer that starts every text with a space: the tokens of a character that merges with nothing."""
        tokens = self._encode("\x01")
        return len(tokens) if self.decode(tokens).startswith(" ") else 0

    def _encode(self, text: str) -> list[int]:
        data = text.encode(errors="replace")
        size = len(data) + 8
        while True:
            tokens = (llama.llama_token * size)()
            count = llama.llama_tokenize(self._vocab, data, len(data), tokens, size, False, True)
            if count >= 0:
                return tokens[:count]
            size = -count
