"""The models on this machine: adding, finding, choosing and removing them."""

import json
import shutil

import pytest

from lathe.app import App
from lathe.core.errors import ModelError
from lathe.library.names import projector_beside
from lathe.system.paths import Paths
from lathe.system.settings import ModelSettings
from tests.support.hub import tiny_gguf
from tests.support.portable import make_link


def write(path, content=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content or tiny_gguf(400))
    return path


async def test_with_no_model_the_error_says_how_to_get_one(app):
    assert not app.models.has_any()
    with pytest.raises(ModelError, match=r"lathe models pull.*lathe models add PATH"):
        await app.models.get()


async def test_an_added_file_is_used_in_place_and_never_deleted(app, workspace):
    path = write(workspace / "my models" / "Naïve [v2].gguf")
    entry = await app.models.add(path.relative_to(workspace))
    assert await app.models.add(path) == entry
    assert ((await app.models.get()).path, app.models.portable_name(str(path))) == (path, "Naïve [v2]")
    await app.models.remove("naïve [v2]")
    assert path.exists() and not await app.models.local()


async def test_a_file_put_in_lathes_own_folder_by_hand_is_not_deleted_either(app):
    path = write(app.paths.models / "mine.gguf")
    await app.models.remove((await app.models.add(path)).name)
    assert path.exists()


async def test_any_part_adds_a_split_model_if_all_are_there(app, workspace):
    second = write(workspace / "big-00002-of-00002.gguf")
    with pytest.raises(ModelError, match=r"big-00001-of-00002\.gguf is missing"):
        await app.models.add(second)
    first = write(workspace / "big-00001-of-00002.gguf")
    assert (await app.models.add(second)).path == first


async def test_the_first_model_is_the_default_until_another_is_chosen_or_it_goes(app, workspace):
    for name in ("one", "two", "three"):
        await app.models.add(write(workspace / f"{name}.gguf"))
    assert app.models.default() == "one"
    await app.models.set_default("THREE")
    assert (await app.models.get()).name == "three"
    await app.models.remove("three")
    await app.models.remove("one")
    assert (await app.models.get()).name == "two"


async def test_a_wrong_name_or_a_missing_file_is_explained(app, workspace):
    entry = await app.models.add(write(workspace / "granite-Q8_0.gguf"))
    with pytest.raises(ModelError, match="Did you mean granite-Q8_0"):
        await app.models.set_default("granit")
    for name in ("x" * 5000, "a\0b", "~nobody-here/x", "."):
        with pytest.raises(ModelError, match="There is no model"):
            await app.models.get(name)
    entry.path.unlink()
    with pytest.raises(ModelError, match="is missing"):
        await app.models.get(entry.name)


async def test_a_path_is_saved_in_full_and_a_remote_name_says_where_it_goes(app, workspace):
    path = write(workspace / "loose.gguf")
    assert await app.models.set_default("loose.gguf") == str(path)
    assert app.models.remote_host(None) is None
    await app.models.set_default("anthropic/some-model")
    assert app.models.remote_host(None) == "api.anthropic.com"


async def test_per_model_settings_are_saved_beside_the_users_comments(app, workspace):
    await app.models.add(write(workspace / "Qwen3.5.gguf"))
    app.paths.settings.write_text("# mine\n[engine]\nthreads = 3\n")
    app.models.configure("Qwen3.5", ModelSettings(context_size=2048, temperature=0))
    assert (await app.models.get()).settings == ModelSettings(threads=3, context_size=2048, temperature=0)
    assert app.settings.load().for_model("Qwen3.5").temperature == 0
    app.models.configure("Qwen3.5", ModelSettings())
    assert app.paths.settings.read_text().strip() == "# mine\n[engine]\nthreads = 3"


async def test_other_programs_models_are_found_used_in_place_and_never_deleted(app, user_home):
    studio = write(user_home / ".lmstudio/models/acme/a-GGUF/studio-Q4_K_M.gguf")
    write(studio.with_name("mmproj-studio.gguf"))
    write(studio.with_name("embed.gguf"), tiny_gguf(pooling_type=1))
    write(studio.with_name("broken.gguf"), b"GGUF")
    blob = write(user_home / ".ollama/models/blobs/sha256-abc")
    manifest = {"layers": [{"mediaType": "application/vnd.ollama.image.model", "digest": "sha256:abc"}]}
    manifests = user_home / ".ollama/models/manifests/registry.ollama.ai/library/qwen3"
    for tag, content in {"4b": json.dumps(manifest), "latest": json.dumps(manifest), "bad": "[1"}.items():
        write(manifests / tag, content.encode())
    cache = user_home / ".cache/huggingface/hub/models--acme--b"
    links = [cache / f"snapshots/1234/cached-0000{number}-of-00002.gguf" for number in (1, 2)]
    links[0].parent.mkdir(parents=True)
    for number, link in enumerate(links):
        make_link(link, write(cache / "blobs" / str(number)))

    assert (await app.models.get("qwen3:4b")).path == blob
    entries = await app.models.local()
    assert [(entry.name, entry.source, entry.path) for entry in entries] == [
        ("studio-Q4_K_M", "LM Studio", studio),
        ("qwen3:4b", "Ollama", blob),
        ("cached", "Hugging Face cache", links[0]),
    ]
    for entry in entries:
        with pytest.raises(ModelError, match="deletes only what it downloaded"):
            await app.models.remove(entry.name)
        assert entry.path.exists()
    with pytest.raises(ModelError, match="No model is the default"):
        await app.models.get()


async def test_the_only_model_is_the_default_even_in_a_moved_lm_studio_folder(app, user_home, workspace):
    path = write(workspace / "acme/a-GGUF/only.gguf")
    settings = json.dumps({"downloadsFolder": str(workspace)})
    write(user_home / ".lmstudio/settings.json", settings.encode("utf-8-sig"))
    assert (await app.models.get()).path == path


async def test_downloads_are_still_there_after_the_data_folder_moves(app, hub, home, tmp_path):
    hub.publish("acme/tiny", {"tiny.gguf": tiny_gguf()})
    await app.models.downloads.wait(await app.models.downloads.pull("acme/tiny"))
    shutil.move(home, tmp_path / "moved")
    async with App(Paths.under(tmp_path / "moved")) as moved:
        assert (await moved.models.get()).path.is_relative_to(tmp_path / "moved")


@pytest.mark.parametrize(("text", "message"), [('{"version": 2, "models": 5}', "newer Lathe"), ("{", "damaged")])
async def test_an_index_that_cannot_be_read_is_left_as_it_is(app, workspace, text, message):
    index = write(app.paths.models / "library.json", text.encode())
    with pytest.raises(ModelError, match=message):
        await app.models.add(write(workspace / "one.gguf"))
    assert index.read_text() == text


@pytest.mark.parametrize(
    ("beside", "expected"),
    [
        (["mmproj-BF16.gguf", "mmproj-F16.gguf", "Eye-4B-UD-Q8_K_XL.gguf"], "mmproj-F16.gguf"),
        (["mmproj-model-f16.gguf"], "mmproj-model-f16.gguf"),
        (["mmproj-F16.gguf", "Other-Q4_K_M.gguf"], None),
        (["mmproj-F16.gguf", "Other-Q4_K_M.gguf", "eye_4b.mmproj-Q8_0.gguf"], "eye_4b.mmproj-Q8_0.gguf"),
        (["mmproj-Eye-9B-F16.gguf", "mmproj-F16.gguf.part"], None),
    ],
)
def test_a_projector_is_found_beside_a_file_unless_it_may_be_another_models(tmp_path, beside, expected):
    for name in ("Eye-4B-Q4_K_M.gguf", *beside):
        write(tmp_path / name)
    assert projector_beside(tmp_path / "Eye-4B-Q4_K_M.gguf") == (expected and tmp_path / expected)


async def test_a_build_for_ollamas_own_engine_is_not_the_default(app, user_home):
    folder = user_home / ".ollama" / "models"
    write(folder / "blobs" / "sha256-ab", tiny_gguf(400, architecture="qwen35", **{"vision.block_count": 24}))
    manifest = {"layers": [{"mediaType": "application/vnd.ollama.image.model", "digest": "sha256:ab"}]}
    write(folder / "manifests" / "registry.ollama.ai" / "library" / "qwen3.5" / "4b", json.dumps(manifest).encode())
    with pytest.raises(ModelError, match=r"ollama/qwen3\.5:4b.*lathe models pull"):
        await app.models.get()
    assert not app.models.has_any()
