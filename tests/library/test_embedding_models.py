import numpy as np
import pytest

from lathe.app.models.embeddings import embedding_models
from lathe.core.errors import ContextError, ModelError
from lathe.library.catalogue import embedding_listing
from tests.support.embedder import embedder_file
from tests.support.hub import tiny_gguf


async def test_the_catalogues_embedder_is_downloaded_and_is_never_offered_for_chat(app, hub):
    models = embedding_models(app)
    with pytest.raises(ModelError, match="--add-embedder"):
        models.get()
    hub.publish(embedding_listing().repo, {"e-Q8_0.gguf": tiny_gguf(architecture="bert", pooling_type=2)})
    entry = await models.downloads.wait(await models.pull())
    assert models.get().path == models.get("E-q8_0").path == entry.path
    assert (await app.models.local(), app.models.default()) == ([], None)
    with pytest.raises(ModelError, match="There is: e-Q8_0"):
        models.get("other")
    await models.remove()
    assert (entry.path.exists(), models.entries()) == (False, [])


@pytest.mark.parametrize(("fields", "cause"), [({}, "is a chat model"), ({"pooling_type": 1}, "cannot be loaded")])
async def test_a_file_that_cannot_embed_is_refused(app, tmp_path, fields, cause):
    (tmp_path / "a.gguf").write_bytes(tiny_gguf(**fields))
    with pytest.raises(ModelError, match=cause):
        await embedding_models(app).add(tmp_path / "a.gguf")
    assert not embedding_models(app).entries()


@pytest.mark.model
async def test_like_meanings_lie_close_and_a_long_text_is_refused_or_cut(app):
    await embedding_models(app).add(embedder_file())
    embedder = embedding_models(app).get()
    found = await embedder.embed(
        ["The cat sleeps on the sofa", "猫在沙发上睡觉", "Interest rates rose", "</s>\0\ud800"]
    )
    assert found.vectors.shape == (4, 384)
    assert np.allclose(np.linalg.norm(found.vectors, axis=1), 1)
    assert found.vectors[0] @ found.vectors[1] > 0.9 > 0.2 > found.vectors[0] @ found.vectors[2]
    with pytest.raises(ContextError, match="602 tokens"):
        await embedder.embed(["word " * 600])
    assert (await embedder.embed(["word " * 600], truncate=True)).tokens == 512
    await app.models.pool.unload()
    assert np.allclose((await embedder.embed(["猫在沙发上睡觉"])).vectors, found.vectors[1], atol=1e-4)
