"""Pictures in a prompt's list of tokens.

Each of a picture's embeddings takes one cell of the KV cache, and stands in the list as a negative number made from
the picture's content. So prompts are compared, cut and saved alike, whether they have pictures or not.
"""

import hashlib
from collections.abc import Iterable, Sequence

from lathe.core.messages import Picture
from lathe.core.model import Request


def is_picture(token: int) -> bool:
    return token < 0


def tile_tokens(identity: str, cells: int, positions: int) -> list[int]:
    """For one tile, which is encoded whole. With M-RoPE it has fewer positions than cells; the rest are odd."""
    token = -2 * (1 + int.from_bytes(hashlib.sha256(identity.encode()).digest()[:6]))
    return [token] * positions + [token - 1] * (cells - positions)


def without_position(tokens: Iterable[int]) -> int:
    """How many of these take a cell, but do not move the position on."""
    return sum(token % 2 for token in tokens if token < 0)


def next_picture(tokens: Sequence[int], start: int, end: int) -> int:
    return next((at for at in range(start, end) if tokens[at] < 0), end)


def pictures_in(request: Request) -> list[Picture]:
    found: list[Picture] = []
    for message in request.messages:
        found += [*message.pictures, *(picture for answer in message.answers for picture in answer.pictures)]
    return found
