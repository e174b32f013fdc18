"""What a GGUF's header says. The ``gguf`` package's reader takes seconds over a large vocabulary; this skips it."""

import os
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

from lathe.core.errors import ModelError
from lathe.library import names

_SCALARS = dict(zip((0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12), "BbHhIif?Qqd", strict=True))
_STRING, _ARRAY = 8, 9
_SIZE_LABEL = re.compile(r"(?:(\d+)x)?(\d+(?:\.\d+)?)([KMBT])", re.IGNORECASE)
_POOLINGS = (1, 2, 3, 4)
"""Those of embedding and ranking models. Some chat models carry 0 or -1."""
_MOST_KEPT = 4096
"""Longer strings and arrays are skipped: no fact needs one."""
_MOST_FIELDS = 100_000
_MOST_STRINGS = 2_000_000


@dataclass(frozen=True, slots=True)
class GgufFacts:
    """A GGUF's metadata: its architecture, size, trained context and KV cache size."""

    architecture: str
    size: int
    """In bytes, all parts together."""
    trained_context: int
    cache_per_token: int
    """Bytes that each token of context takes in an f16 cache. An estimate, on the high side."""
    chats: bool
    """False for an embedding model, an adapter or a vision projector."""
    only_for_ollama: bool = False
    """Converted for Ollama's own engine, which keeps the vision encoder in the same file, or has its own names."""
    shape: str = ""
    """Its layers, width and feed-forward width, which tell a model whatever its file's name and quantisation."""


def read_facts(path: Path) -> GgufFacts:
    """Reads only as far as the vocabulary. Raises ``ModelError``."""
    fields: dict[str, Any] = {}
    with _header(path) as header:
        for key in header.keys():  # noqa: SIM118
            if key.startswith("tokenizer.") and f"{fields.get('general.architecture')}.block_count" in fields:
                break
            fields[key] = header.value()
        size = sum(part.stat().st_size for part in names.parts(path))
    architecture = str(fields.get("general.architecture", ""))
    own = {key.partition(".")[2]: value for key, value in fields.items() if key.startswith(f"{architecture}.")}
    chats = (
        fields.get("general.type", "model") == "model"
        and _largest(own.get("block_count")) > 0
        and own.get("attention.causal", True) is True
        and own.get("pooling_type") not in _POOLINGS
    )
    for_ollama = architecture == "gptoss" or "vision.block_count" in own
    shape = "x".join(str(_largest(own.get(key))) for key in ("block_count", "embedding_length", "feed_forward_length"))
    context = _largest(own.get("context_length"))
    return GgufFacts(architecture, size, context, _cache_per_token(own), chats, for_ollama, shape)


@cache
def count_parameters(path: Path) -> float:
    """From a size label such as ``350M``, ``8x7B`` or ``35B-A3B``. Without one they are counted, which is slower."""
    with _header(path) as header:
        for key in header.keys():  # noqa: SIM118
            if key.startswith("tokenizer."):
                break
            value = header.value()
            if key == "general.size_label" and (label := _SIZE_LABEL.search(str(value))):
                return int(label[1] or 1) * float(label[2]) * 1000.0 ** ("KMBT".index(label[3].upper()) + 1)
    return sum(map(_count_whole_weights, names.parts(path)))


def check_model(path: Path) -> None:
    """Raises a ``ModelError`` unless every part is whole and the model is of a kind that chats."""
    if not sum(_count_whole_weights(part) for part in names.parts(path)):
        raise ModelError(f"{path} holds no weights.")
    if not read_facts(path).chats:
        raise ModelError(f"{path} cannot chat: it is an embedding model, an adapter or a vision projector.")


def _count_whole_weights(path: Path) -> int:
    from gguf.constants import GGML_QUANT_SIZES

    blocks = {int(kind): sizes for kind, sizes in GGML_QUANT_SIZES.items()}
    with _header(path) as header:
        fields = {key: header.value() for key in header.keys()}  # noqa: SIM118
        end = total = 0
        for _ in range(header.tensor_count):
            header.string()
            weights = 1
            for _ in range(header.count("I", 4)):
                weights *= header.number("Q")
            total += weights
            block_weights, block_bytes = blocks.get(header.number("I"), (1, 0))
            end = max(end, header.number("Q") + weights // block_weights * block_bytes)
        if end:
            header.skip(-header.position % (_largest(fields.get("general.alignment")) or 32) + end)
        return total


def _cache_per_token(own: dict[str, Any]) -> int:
    layers = min(_largest(own.get("block_count")), _MOST_KEPT)
    heads = own.get("attention.head_count_kv", own.get("attention.head_count"))
    by_layer = [_largest(each) for each in (heads if isinstance(heads, list) else [heads] * layers)]
    if isinstance(sliding := own.get("attention.sliding_window_pattern"), list):
        by_layer = [count for count, slides in zip(by_layer, sliding, strict=False) if not slides]
    width = _largest(own.get("embedding_length")) // (_largest(own.get("attention.head_count")) or 1)
    key, value = (_largest(own.get(f"attention.{name}_length")) or width for name in ("key", "value"))
    return 2 * sum(by_layer) * (key + value) // (_largest(own.get("full_attention_interval")) or 1)


def _largest(value: Any) -> int:
    """A count, which some models give layer by layer. Anything else is 0."""
    return max([0, *(each for each in (value if isinstance(value, list) else [value]) if isinstance(each, int))])


@contextmanager
def _header(path: Path) -> Iterator["_Header"]:
    try:
        if not path.is_file():
            raise ModelError(f"{path} is not a file." if path.exists() else f"{path} is missing.")
        with path.open("rb") as file:
            yield _Header(path, file)
    except OSError as error:
        raise ModelError(f"{error.filename or path} cannot be read: {error.strerror}.") from None


class _Header:
    """Every length is checked against the file's size before it is believed."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self._path = path
        self._file = file
        self._size = os.fstat(file.fileno()).st_size
        if file.read(4) != b"GGUF":
            raise ModelError(f"{path} is not a GGUF file.")
        self.position = 4
        if (version := self.number("I")) not in (2, 3):
            raise ModelError(f"{path} is GGUF version {version}, and Lathe reads versions 2 and 3.")
        self.tensor_count = self.count("Q", _MOST_FIELDS)

    def keys(self) -> Iterator[str]:
        """Read each key's ``value`` before asking for the next."""
        for _ in range(self.count("Q", _MOST_FIELDS)):
            yield self.string()

    def value(self) -> Any:
        kind = self.number("I")
        if kind != _ARRAY:
            return self.string() if kind == _STRING else self.number(self._code(kind))
        kind = self.number("I")
        if kind == _STRING:
            self._skip_strings(self.count("Q", _MOST_STRINGS))
            return None
        code, length = self._code(kind), self.number("Q")
        if length > _MOST_KEPT:
            self.skip(length * struct.calcsize(code))
            return None
        return [self.number(code) for _ in range(length)]

    def string(self) -> str:
        length = self.number("Q")
        if length > _MOST_KEPT:
            self.skip(length)
            return ""
        return self._read(length).decode(errors="replace")

    def number(self, code: str) -> Any:
        return struct.unpack(f"<{code}", self._read(struct.calcsize(code)))[0]

    def count(self, code: str, most: int) -> int:
        count: int = self.number(code)
        if count > most:
            raise self._damaged()
        return count

    def skip(self, length: int) -> None:
        self._advance(length)
        self._file.seek(self.position)

    def _skip_strings(self, count: int) -> None:
        """A tight loop, since a vocabulary has hundreds of thousands."""
        read, seek, at = self._file.read, self._file.seek, self.position
        for _ in range(count):
            if (at := at + 8 + int.from_bytes(read(8), "little")) > self._size:
                raise self._damaged()
            seek(at)
        self.position = at

    def _read(self, length: int) -> bytes:
        self._advance(length)
        return self._file.read(length)

    def _advance(self, length: int) -> None:
        self.position += length
        if self.position > self._size:
            raise self._damaged()

    def _code(self, kind: int) -> str:
        if kind not in _SCALARS:
            raise self._damaged()
        return _SCALARS[kind]

    def _damaged(self) -> ModelError:
        return ModelError(f"{self._path} is damaged or incomplete. Download it again.")
