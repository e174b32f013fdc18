import asyncio
import json
import os
import shutil
import subprocess
import sys
from contextlib import aclosing, closing
from dataclasses import replace

import gguf
import pytest

from lathe.core.errors import ModelError
from lathe.core.events import Notice, Status, Step, Trace
from lathe.core.messages import Call, Message, Text
from lathe.core.model import Options, Request
from lathe.core.tools import Definition
from lathe.engine.llama.context import Weights
from lathe.engine.loading import probe, tuning
from lathe.engine.loading.profile import Profile
from lathe.engine.local import LocalModel
from lathe.system.settings import ModelSettings
from tests.engine.rig import Outcome, ask, calling, words
from tests.engine.tiny import WIDTH, write_model

ONE_THREAD = ModelSettings(threads=1)


@pytest.fixture(scope="module")
def profiles(tmp_path_factory):
    return tmp_path_factory.mktemp("profiles")


@pytest.fixture
async def open_model(tmp_path, profiles, monkeypatch):
    """Models whose trial run is shared by this file's tests."""
    monkeypatch.setattr(probe, "_quiet", lambda: False)
    (tmp_path / "engine").mkdir()
    (tmp_path / "engine" / "profiles").symlink_to(profiles)
    models = []

    def open_model(path, settings=ONE_THREAD):
        models.append(LocalModel(path, "tiny", settings, tmp_path))
        return models[-1]

    yield open_model
    for model in models:
        await model.close()


async def run(model, request):
    return Outcome(request, [event async for event in model.stream(request)])


async def test_a_model_loads_on_first_use_and_again_after_closing(open_model, tiny):
    model = open_model(tiny)
    assert not model.loaded
    request = calling(ask("Paint it"))
    outcome = await run(model, request)
    assert outcome.events[0] == Status("Loading tiny")
    assert [type(event) for event in outcome.events[-3:]] == [Call, Trace, Step]
    assert await model.count(request) == outcome.step.prompt_tokens
    assert (await model.count("four"), await model.context_size()) == (4, 4096)
    await model.close()
    assert not model.loaded
    assert (await run(model, outcome.then("done"))).step.cached_tokens > 300


def test_making_a_model_loads_no_heavy_library():
    code = (
        "import sys, pathlib, lathe.engine.llama.devices, lathe.engine.cache.prompt_cache;"
        "from lathe.engine import local; from lathe.system import settings;"
        "local.LocalModel(pathlib.Path('x'), 'x', settings.ModelSettings(), pathlib.Path('x'));"
        "print([name for name in ('llama_cpp', 'numpy', 'llguidance') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


async def test_requests_are_served_in_the_order_they_came(open_model, tiny):
    model, finished = open_model(tiny), []

    async def serve(index):
        await run(model, ask(words(20, index), chat_id=str(index), max_tokens=200 - 60 * index))
        finished.append(index)

    await asyncio.gather(*map(serve, range(3)))
    assert finished == [0, 1, 2]


async def test_leaving_a_reply_frees_the_model(open_model, tiny):
    model = open_model(tiny, ModelSettings(threads=1, context_size=200_000))
    async with aclosing(model.stream(ask("Go on for hours", max_tokens=None, temperature=3))) as stream:
        async for event in stream:
            if isinstance(event, Text):
                break
    assert (await run(model, ask("Next", max_tokens=5))).step.output_tokens == 5


async def test_closing_ends_a_reply_with_an_error(open_model, tiny):
    model = open_model(tiny, ModelSettings(threads=1, context_size=200_000))
    with pytest.raises(ModelError, match="was unloaded"):
        async for event in model.stream(ask("Go on for hours", max_tokens=None, temperature=3)):
            if isinstance(event, Text):
                await model.close()


async def test_reading_ahead_helps_and_gives_way_to_a_request(open_model, tiny):
    model = open_model(tiny, ModelSettings(threads=1, context_size=200_000))
    request = ask(words(100, 1), max_tokens=5)
    await model.warm(request)
    assert (await run(model, request)).new_tokens < 30
    hours_of_reading = asyncio.create_task(model.warm(ask(words(39_000, 2))))
    await asyncio.sleep(0.3)
    assert (await run(model, request)).step.output_tokens == 5
    await hours_of_reading


def truncated(path):
    path.write_bytes(path.read_bytes()[:-5000])


def unknown_architecture(path):
    path.write_bytes(path.read_bytes().replace(b"llama", b"alpac"))


def not_numbers(path):
    for tensor in gguf.GGUFReader(path, "r+").tensors:
        tensor.data[:] = float("nan")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (os.remove, "no model file"),
        (lambda path: path.write_text("<html>Not found</html>"), "not a GGUF file"),
        (truncated, "not within the file bounds"),
        (unknown_architecture, "unknown model architecture: 'alpac'"),
        (not_numbers, "weights are damaged|crashed"),
    ],
)
async def test_a_bad_file_gets_an_error_that_names_the_cause(open_model, tiny, tmp_path, damage, message):
    path = tmp_path / "bad é.gguf"
    shutil.copy(tiny, path)
    damage(path)
    with pytest.raises(ModelError, match=message):
        await open_model(path, ModelSettings(threads=1, gpu_layers=0)).load()


async def test_a_context_that_cannot_fit_in_memory_is_refused_at_once(open_model, tiny):
    with pytest.raises(ModelError, match="Lower context_size"):
        await open_model(tiny, ModelSettings(threads=1, context_size=10**13)).load()


async def test_a_file_that_aborts_llama_cpp_does_not_end_lathe(open_model, tmp_path):
    path = write_model(tmp_path / "model.gguf", "full")
    gguf.GGUFReader(path, "r+").fields["llama.block_count"].parts[-1][0] = 100_000
    with pytest.raises(ModelError, match=r"crashed llama\.cpp"):
        await open_model(path, ModelSettings(gpu_layers=0)).load()


async def test_a_missing_library_gets_a_message_that_says_what_to_install(open_model, tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("LLAMA_CPP_LIB_PATH", str(tmp_path))
    with pytest.raises(ModelError, match=r"cannot be loaded.*Install this release"):
        await open_model(tiny, ModelSettings(gpu_layers=0)).load()


async def test_a_gpu_that_crashes_leaves_the_cpu_and_a_notice(open_model, tmp_path, monkeypatch):
    driver = (
        "import os, runpy, sys; assert 'OPENAI_API_KEY' not in os.environ; sys.argv[3] == 'gpu' and os.abort();"
        "runpy.run_module('lathe.engine.loading.probe_process', run_name='__main__')"
    )
    monkeypatch.setenv("OPENAI_API_KEY", "must not reach the trial run")
    monkeypatch.setattr(probe, "module_command", lambda module: [sys.executable, "-c", driver])
    outcome = await run(open_model(write_model(tmp_path / "model.gguf", "full")), ask("Hello"))
    assert "failed on the GPU, so it runs on the CPU" in outcome.only(Notice)[0].text


def die_while_computing(model, cache):
    code = (
        "import os, pathlib, sys; from lathe.engine.loading.crash_marker import CrashMarker\n"
        "with CrashMarker(*map(pathlib.Path, sys.argv[1:])).watching(): os._exit(1)"
    )
    subprocess.run([sys.executable, "-c", code, cache, model], check=False)


async def test_safe_settings_are_offered_after_a_crash_and_used_after_two(open_model, tiny, tmp_path):
    async def start():
        model = open_model(tiny, ModelSettings(threads=1, context_size=1024))
        outcome = await run(model, ask("Hello"))
        return " ".join(notice.text for notice in outcome.only(Notice)), outcome.step.context_size

    die_while_computing(tiny, tmp_path)
    notice, context_size = await start()
    assert ("try the safe settings: gpu_layers = 0" in notice, context_size) == (True, 1024)
    die_while_computing(tiny, tmp_path)
    die_while_computing(tiny, tmp_path)
    notice, context_size = await start()
    assert ("uses safe settings" in notice, context_size) == (True, 4096)
    assert await start() == ("", 1024)


async def test_a_model_is_tried_once_and_again_when_its_file_changes(open_model, tmp_path):
    async def start():
        outcome = await run(open_model(tmp_path / "model.gguf"), ask("Hello"))
        return any("Trying" in status.text for status in outcome.only(Status)), outcome.step.cached_tokens > 0

    write_model(tmp_path / "model.gguf", "full")
    assert [await start(), await start()] == [(True, False), (False, True)]
    write_model(tmp_path / "new.gguf", "full", seed=1).replace(tmp_path / "model.gguf")
    assert await start() == (True, False)


def test_tuning_works_for_every_kind_and_keeps_what_the_user_set(any_kind):
    with closing(Weights(any_kind, None)) as weights:
        untuned = Profile(tuning.measure_shape(weights), tuning.first_choice())
        profile = tuning.tuned(weights, untuned, ModelSettings(threads=1, batch_size=96), on_gpu=False)
    assert (profile.tuned, profile.tuning.threads, profile.tuning.batch_size) == (True, 1, 96)
    assert profile.costs.of(8) > profile.costs.of(2) >= 1
    layers_that_grow = {"full": 2, "recurrent": 0}.get(any_kind.stem, 1)
    assert profile.shape.cache_per_token == pytest.approx(layers_that_grow * 2 * 2 * WIDTH, abs=32)


@pytest.mark.model
async def test_a_real_model_calls_a_tool_and_reads_only_its_result(open_model, granite):
    schema = {"type": "object", "properties": {"expression": {"type": "string"}}, "required": ["expression"]}
    tools = (Definition("calculate", "Evaluate an arithmetic expression.", schema),)
    request = Request((Message.of("user", "What is 1234 * 4346?"),), tools, options=Options(temperature=0))
    model = open_model(granite, ModelSettings(threads=1, context_size=1024))
    first = await run(model, replace(request, chat_id="sum"))
    assert json.dumps(first.only(Call)[0].arguments).replace(" ", "") == '{"expression":"1234*4346"}'
    assert first.step.passes < first.step.output_tokens / 2
    second = await run(model, first.then("5362964"))
    assert "5362964" in second.output.replace(",", "")
    assert second.step.cached_tokens == first.step.prompt_tokens + first.step.output_tokens - 1
