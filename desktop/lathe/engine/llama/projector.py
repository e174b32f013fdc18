"""Vision: a model's multimodal projector (``mmproj``), run by llama.cpp's mtmd library."""

import ctypes
import hashlib
import io
import math
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lathe.core.errors import ModelError
from lathe.core.messages import Picture
from lathe.core.model import BlindModelError
from lathe.engine.llama.binding import complaint, llama, mtmd_library
from lathe.engine.llama.context import LlamaContext
from lathe.engine.llama.devices import devices, gpus
from lathe.engine.llama.flash_attention import widened
from lathe.engine.loading.placement import RESERVE
from lathe.engine.prompt.picture_tokens import tile_tokens

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_PIXELS = 1920 * 1080
"""A larger picture is scaled down to as many. The time to read one grows faster than its area."""
_REMEMBERED = 512
_EMBEDDING_BYTES = 64 * 2**20
"""The latest tiles are kept encoded: a template that rewrites the last turn makes the model read its pictures again."""


class Projector:
    """The vision encoder: turns a picture into prompt tokens, and its tiles into embeddings in a context.

    It loads at the first picture. Any thread may ask for ``tokens``; the rest is for the worker.
    """

    def __init__(self, path: Path | None, context: LlamaContext) -> None:
        self._path, self._context = path, context
        self._lock = threading.Lock()
        self._mtmd: Any = None
        self._pointer: Any = None
        self._identity = ""
        self._failure = ""
        self._known: dict[int, list[list[int]]] = {}
        self._encoded: dict[int, NDArray[np.float32]] = {}
        self.memory = 0
        """The bytes of its weights, once they are loaded."""

    def tokens(self, picture: Picture) -> list[int]:
        """The picture's tiles, and the markers that this model wants around them. Raises ``ModelError``."""
        return [token for run in self._runs(picture) for token in run]

    def tile(self, first: int, pictures: Sequence[Picture]) -> tuple[Picture, int, list[int]]:
        """The tile that starts with this token: its picture, its place there, and its tokens."""
        return next(
            (picture, index, run)
            for picture in pictures
            for index, run in enumerate(self._runs(picture))
            if run[:1] == [first]
        )

    def read(self, picture: Picture, index: int, sequence: int, length: int, position: int) -> None:
        """Encode one tile, and add it to a sequence, which holds ``length`` tokens."""
        mtmd, context = self._mtmd, self._context
        with self._chunks(_pixels(picture), measuring=False) as chunks:
            tile = chunks[index]
            cells = mtmd.mtmd_input_chunk_get_n_tokens(tile)
            embeddings = self._encode(picture, index, tile, cells).ctypes.data_as(ctypes.POINTER(ctypes.c_float))
            # In some models each part of a tile attends to all the others, so it must be one pass.
            whole = cells > context.batch_size and mtmd.mtmd_decode_use_non_causal(self._pointer, tile)
            with widened(context, sequence, length + cells, cells) if whole else nullcontext():
                place, after = (position, sequence), ctypes.pointer(ctypes.c_int32())
                unwatched = (mtmd.mtmd_helper_post_decode_callback(), None)
                if mtmd.mtmd_helper_decode_image_chunk(
                    self._pointer, context.pointer, tile, embeddings, *place, context.batch_size, after, *unwatched
                ):
                    raise ModelError(f"The model failed while reading the picture {picture.name}: {complaint()}.")

    def close(self) -> None:
        if self._pointer:
            self._mtmd.mtmd_free(self._pointer)

    def _encode(self, picture: Picture, index: int, tile: Any, cells: int) -> NDArray[np.float32]:
        if (key := self._runs(picture)[index][0]) not in self._encoded:
            if self._mtmd.mtmd_encode_chunk(self._pointer, tile):
                raise ModelError(f"The picture {picture.name} could not be encoded: {complaint()}.")
            while sum(each.nbytes for each in self._encoded.values()) > _EMBEDDING_BYTES:
                del self._encoded[next(iter(self._encoded))]
            shape = (cells, llama.llama_model_n_embd_inp(self._context.weights.pointer))
            self._encoded[key] = np.ctypeslib.as_array(self._mtmd.mtmd_get_output_embd(self._pointer), shape).copy()
        return self._encoded[key]

    def _runs(self, picture: Picture) -> list[list[int]]:
        """The tokens of each tile, and of the text between tiles."""
        with self._lock:
            self._load()
            if (key := hash(picture.base64)) not in self._known:
                if len(self._known) >= _REMEMBERED:
                    del self._known[next(iter(self._known))]
                identity = f"{self._identity} {hashlib.sha256(picture.base64.encode()).hexdigest()}"
                with self._chunks(_pixels(picture), measuring=True) as chunks:
                    self._known[key] = [self._run(chunk, f"{identity} {at}") for at, chunk in enumerate(chunks)]
            return self._known[key]

    def _run(self, chunk: Any, identity: str) -> list[int]:
        mtmd = self._mtmd
        cells = mtmd.mtmd_input_chunk_get_n_tokens(chunk)
        if mtmd.mtmd_input_chunk_get_type(chunk) == mtmd.MTMD_INPUT_CHUNK_TYPE_TEXT:
            return list(mtmd.mtmd_input_chunk_get_tokens_text(chunk, ctypes.pointer(ctypes.c_size_t()))[:cells])
        return tile_tokens(identity, cells, mtmd.mtmd_input_chunk_get_n_pos(chunk))

    @contextmanager
    def _chunks(self, image: "Image", *, measuring: bool) -> Iterator[list[Any]]:
        """mtmd's pieces of a picture. It is given no text but its own marker, so no text can pass for a picture."""
        mtmd = self._mtmd
        data = None if measuring else np.asarray(image).ctypes.data_as(ctypes.POINTER(ctypes.c_uint8))
        bitmap, chunks = mtmd.mtmd_bitmap_init(*image.size, data), mtmd.mtmd_input_chunks_init()
        try:
            marker = mtmd.mtmd_default_marker()
            text = mtmd.mtmd_input_text(marker, len(marker), False, True)
            if mtmd.mtmd_tokenize(self._pointer, chunks, ctypes.pointer(text), (ctypes.c_void_p * 1)(bitmap), 1):
                raise ModelError(f"This model cannot take a picture of {image.width} by {image.height} pixels.")
            yield [mtmd.mtmd_input_chunks_get(chunks, at) for at in range(mtmd.mtmd_input_chunks_size(chunks))]
        finally:
            mtmd.mtmd_input_chunks_free(chunks)
            mtmd.mtmd_bitmap_free(bitmap)

    def _load(self) -> None:
        if self._path is None:
            raise BlindModelError("It has no vision projector (mmproj file).")
        if self._failure:
            raise ModelError(self._failure)
        if self._pointer:
            return
        self._mtmd = mtmd = mtmd_library()
        try:
            file = self._path.stat()
        except OSError as error:
            raise ModelError(f"{self._path} cannot be read: {error.strerror}.") from None
        weights, params = self._context.weights, mtmd.mtmd_context_params_default()
        params.use_gpu = weights.on_gpu and any(gpu.free > file.st_size + RESERVE for gpu in gpus(devices())[:1])
        params.n_threads = self._context.tuning.batch_threads
        params.print_timings = params.warmup = False
        complaint()
        pointer = mtmd.mtmd_init_from_file(os.fsencode(self._path), weights.pointer, params)
        if not (pointer and mtmd.mtmd_support_vision(pointer)):
            reason = "it is not for pictures" if pointer else complaint()
            self._failure = f"The vision projector {self._path.name} cannot be used with this model: {reason}."
            mtmd.mtmd_free(pointer)
            raise ModelError(self._failure)
        self._pointer, self.memory = pointer, file.st_size
        self._identity = f"{self._path.name} {file.st_size} {file.st_mtime_ns}"


def _pixels(picture: Picture) -> "Image":
    """As a person sees it: upright, and on white where it is transparent."""
    from PIL import Image, ImageOps

    try:
        image = ImageOps.exif_transpose(Image.open(io.BytesIO(picture.data)))
        if (scale := math.sqrt(MOST_PIXELS / (image.width * image.height))) < 1:
            image.thumbnail((max(1, image.width * scale), max(1, image.height * scale)))
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    except Image.DecompressionBombError:
        raise ModelError(f"{picture.name} has too many pixels to open. Make it smaller.") from None
    except (OSError, ValueError, SyntaxError):
        raise ModelError(f"{picture.name} is damaged, or is not a picture such as a PNG, JPEG or WebP.") from None
