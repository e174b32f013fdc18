import asyncio
import json
import os
import platform
import shutil
import subprocess
import sys
import threading
from contextlib import aclosing, closing
from dataclasses import replace

import gguf
import psutil
import pytest

from lathe.core.errors import ModelError
from lathe.core.events import Notice, Status, Step, Trace
from lathe.core.messages import Call, Message, Text
from lathe.core.model import Options, Request
from lathe.core.tools import Definition
from lathe.engine.errors import ComputeError
from lathe.engine.llama.context import LlamaContext, Weights
from lathe.engine.llama.devices import Device
from lathe.engine.loading import loader, probe, startup, tuning
from lathe.engine.loading.profile import Profile
from lathe.engine.local import LocalModel
from lathe.system.settings import ModelSettings
from tests.engine.rig import GPU_LAYERS, Outcome, ask, calling, words
from tests.engine.tiny import WIDTH, write_model
from tests.support.portable import make_link

ONE_THREAD = ModelSettings(threads=1)


@pytest.fixture(scope="module")
def profiles(tmp_path_factory):
    return tmp_path_factory.mktemp("profiles")


@pytest.fixture
async def open_model(tmp_path, profiles, monkeypatch):
    """Models whose trial run is shared by this file's tests."""
    monkeypatch.setattr(probe, "_quiet", lambda: False)
    (tmp_path / "engine").mkdir()
    make_link(tmp_path / "engine" / "profiles", profiles)
    models = []

    def open_model(path, settings=ONE_THREAD):
        models.append(LocalModel(path, "tiny", settings, tmp_path))
        return models[-1]

    yield open_model
    for model in models:
        await model.close()


async def run(model, request):
    return Outcome(request, [event async for event in model.stream(request)])


async def test_a_raw_prompt_has_no_template_and_its_reply_is_verbatim(open_model, tiny):
    model, prompt = open_model(tiny), " <|im_start|>once upon"
    request = Request((Message.of("user", prompt),), options=Options(temperature=0, max_tokens=20), raw=True)
    outcome = await run(model, request)
    (trace,) = outcome.only(Trace)
    assert trace.prompt.endswith(prompt) and outcome.step.prompt_tokens < await model.count(prompt)
    assert trace.output.startswith(said := "".join(it.text for it in outcome.only(Text))) and said
    formed = await run(model, replace(request, response_schema={"enum": ["<think>"]}))
    assert "".join(it.text for it in formed.only(Text)) == '"<think>"'


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="malloc_trim is glibc's")
async def test_memory_that_was_freed_goes_back_to_the_system_after_a_reply(open_model, tiny):
    model, request = open_model(tiny), ask("Hello", max_tokens=2)
    await run(model, request)
    blocks = [b"x" * (100_000 + index) for index in range(2000)]
    del blocks[:-1]  # the last keeps the heap from shrinking by itself
    before = psutil.Process().memory_info().rss
    await run(model, request)
    await asyncio.wrap_future(model._worker.submit(lambda: None))
    assert psutil.Process().memory_info().rss < before - 100 * 10**6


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
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8") == "[]\n"


@pytest.mark.parametrize(("parallel", "order"), [(1, [0, 1, 2]), (None, [2, 1, 0])])
async def test_requests_run_together_or_else_in_the_order_they_came(open_model, tiny, parallel, order):
    model, finished = open_model(tiny, ModelSettings(threads=1, parallel=parallel, speculate=False)), []

    async def serve(index):
        await run(model, ask(words(20, index), chat_id=str(index), max_tokens=700 - 300 * index))
        finished.append(index)

    await asyncio.gather(*map(serve, range(3)))
    assert finished == order


async def test_a_reply_in_progress_holds_up_neither_scoring_nor_another_chat(open_model, tiny):
    model = open_model(tiny, ModelSettings(threads=1, context_size=200_000))
    async with aclosing(model.stream(ask(words(39_000, 1), chat_id=""))) as hours_of_reading:
        while not (await anext(hours_of_reading)).text.startswith("Reading"):
            pass
        assert len(await model.score(ask("Which?"), ["a", "b"])) == 2
        assert (await run(model, ask("Next", max_tokens=5))).step.output_tokens == 5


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


@pytest.mark.skipif(sys.platform != "linux" or bool(GPU_LAYERS), reason="libgomp, with no driver's threads")
async def test_an_idle_model_leaves_no_threads_that_would_slow_another(open_model, tiny):
    def native():
        return {thread.id for thread in psutil.Process().threads()} - {each.native_id for each in threading.enumerate()}

    model, before = open_model(tiny, ModelSettings(threads=4)), native()
    await run(model, ask("Hello"))
    async with asyncio.timeout(20):
        while native() - before:
            await asyncio.sleep(0.01)
    assert model.loaded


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


WRONG_GPU = """
import runpy
from lathe.engine.llama.context import LlamaContext
from lathe.engine.llama.devices import Device
from lathe.engine.loading import loader

def decode(context, *given, right=LlamaContext.decode):
    logits = right(context, *given)
    if context.weights.on_gpu:
        logits[:ROWS] *= FACTOR
    return logits

LlamaContext.decode = decode
loader.gpus = lambda found: [Device("Vulkan", "card", "gpu", 2**33, 2**33)]
runpy.run_module("lathe.engine.loading.probe_process", run_name="__main__")
"""


@pytest.mark.parametrize(
    ("rows", "factor", "refused"), [(4, -1, True), (4, "nan", True), (2, -1, False), (20, 1.1, False)]
)
async def test_a_gpu_that_computes_wrongly_is_not_used(open_model, tmp_path, monkeypatch, rows, factor, refused):
    driver = f"ROWS, FACTOR = {rows}, float('{factor}')\n{WRONG_GPU}"
    monkeypatch.setattr(probe, "module_command", lambda module: [sys.executable, "-c", driver])
    outcome = await run(open_model(write_model(tmp_path / "model.gguf", "full")), ask("Hello"))
    notices = " ".join(notice.text for notice in outcome.only(Notice))
    assert ("runs on the CPU. Its results there differ from the processor's" in notices) == refused
    assert outcome.output


async def test_a_gpu_that_fails_in_mid_reply_hands_over_to_the_cpu(open_model, tiny, monkeypatch):
    request, settings = ask(words(10, 1), max_tokens=60), ModelSettings(threads=1, speculate=False)
    expected = (await run(open_model(tiny, settings), request)).output
    process, passes = LlamaContext.decode, []

    def failing(context, *given):
        passes.append(context.weights.on_gpu)
        if sum(passes) == 20 and context.weights.on_gpu:
            raise ComputeError("The device was lost.")
        return process(context, *given)

    monkeypatch.setattr(LlamaContext, "decode", failing)
    monkeypatch.setattr(loader, "gpus", lambda found: [Device("Vulkan", "card", "gpu", 2**33, 2**33)])
    model = open_model(tiny, settings)
    outcomes = await asyncio.gather(run(model, request), run(model, replace(request, chat_id="other")))
    for outcome in outcomes:
        assert "".join(text.text for text in outcome.only(Text)).startswith(expected)
    assert "runs on the CPU. The device was lost." in outcomes[0].only(Notice)[0].text
    assert (sum(passes), passes[-1]) == (20, False)


@pytest.mark.parametrize(("cpu_seconds", "on_gpu"), [(1, False), (3, True)])
async def test_an_integrated_gpu_is_used_only_if_it_beats_the_cpu(open_model, tiny, monkeypatch, cpu_seconds, on_gpu):
    def timed(path, settings, use_gpu, *rest):
        profile = probe.profile_of(path, settings, True, *rest)
        return replace(profile, integrated_gpu=use_gpu, turn_seconds=2 if use_gpu else cpu_seconds)

    monkeypatch.setattr(startup, "profile_of", timed)
    monkeypatch.setattr(loader, "gpus", lambda found: [Device("Vulkan", "built in", "integrated gpu", 2**33, 2**33)])
    await (model := open_model(tiny)).load()
    assert model._runner.kv_cache.context.weights.on_gpu == on_gpu


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import no_such_module", "no fault of the file: ModuleNotFoundError: No module named 'no_such_module'"),
        ("import os; os.kill(os.getpid(), 9)", "lack of memory"),
        ("import os; os.kill(os.getpid(), 4)", "newer processor"),
    ],
)
async def test_a_failed_trial_run_gives_its_real_cause(open_model, tmp_path, monkeypatch, code, cause):
    monkeypatch.setattr(probe, "module_command", lambda module: [sys.executable, "-c", code])
    with pytest.raises(ModelError, match=cause):
        await open_model(write_model(tmp_path / "model.gguf", "full")).load()


async def test_a_file_that_is_cut_short_while_loaded_is_an_error_not_a_crash(open_model, tmp_path):
    model = open_model(write_model(tmp_path / "model.gguf", "full"), ModelSettings(threads=1, gpu_layers=0))
    await model.load()
    os.truncate(model.path, 20_000)
    with pytest.raises(ModelError, match="damaged or incomplete"):
        await run(model, ask("Hello"))


async def test_an_ollama_build_that_is_refused_is_called_by_its_name(open_model, tiny, tmp_path):
    unknown_architecture(path := shutil.copy(tiny, tmp_path / "sha256-0123"))
    with pytest.raises(ModelError, match=r"^tiny cannot be loaded.*ollama/tiny.*lathe models pull"):
        await open_model(path, ModelSettings(threads=1, gpu_layers=0)).load()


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
