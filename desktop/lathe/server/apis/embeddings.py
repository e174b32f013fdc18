"""OpenAI's Embeddings API: ``/v1/embeddings``."""

import base64
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from lathe.app import App
from lathe.app.models.embeddings import embedding_models
from lathe.core.errors import ModelError
from lathe.server.errors import ApiError
from lathe.server.request import Body, listed

MOST_TEXTS = 2048


def _texts(value: Any) -> Any:
    if isinstance(value, list) and any(isinstance(each, int | list) for each in value):
        raise ValueError("send text, not another model's tokens (in LangChain, check_embedding_ctx_length=False)")
    return listed(value)


class EmbeddingsBody(Body):
    input: Annotated[list[str], BeforeValidator(_texts)] = Field(min_length=1, max_length=MOST_TEXTS)
    encoding_format: Literal["float", "base64"] | None = None
    dimensions: int | None = None


async def embed(app: App, body: EmbeddingsBody) -> dict[str, Any]:
    try:
        embedder = embedding_models(app).get(None if body.model in ("", "default") else body.model)
    except ModelError as error:
        raise ApiError(404, str(error), "model_not_found", "model") from None
    found = await embedder.embed(body.input)
    if body.dimensions not in (None, size := found.vectors.shape[1]):
        raise ApiError(400, f"{embedder.name} gives {size} dimensions, and no other number.", param="dimensions")
    packed = body.encoding_format == "base64"
    rows = [base64.b64encode(row.astype("<f4").tobytes()).decode() if packed else row.tolist() for row in found.vectors]
    return {
        "object": "list",
        "model": embedder.name,
        "data": [{"object": "embedding", "index": index, "embedding": row} for index, row in enumerate(rows)],
        "usage": {"prompt_tokens": found.tokens, "total_tokens": found.tokens},
    }
