"""The model pool's leases, budget and eviction, and the score of a model's calls."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

import pytest

from lathe.app.models import pool
from lathe.app.models.model_check import CASES, check_model_on_jobs
from lathe.core.errors import ModelError
from lathe.core.events import Status, Step
from lathe.core.messages import Message
from lathe.core.model import Request
from lathe.library.model_fit import GB, Machine
from tests.support.hub import tiny_gguf
from tests.support.scripted import ScriptedModel, call, say

HELLO = Request((Message.of("user", "Hello"),))


@pytest.fixture
async def engines(app, workspace, monkeypatch):
    """Three models of just over 512 MB, and a log of an engine that takes a moment to unload."""
    log = []

    class Engine(ScriptedModel):
        memory = None

        def __init__(self, path, name, settings, cache, projector):
            super().__init__(call("calculate", expression="6 * 7"), say("42"))
            self.name, self.loaded = name, False

        async def load(self, *, grammars=True):
            if not self.loaded:
                self.loaded = True
                log.append(f"load {self.name}")

        def stream(self, request, name, settings):
            return super().stream(request)

        async def close(self):
            await asyncio.sleep(0.01)
            log.append(f"close {self.name}")

    monkeypatch.setattr("lathe.engine.local.LocalModel", Engine)
    monkeypatch.setattr("lathe.app.models.manager.find_models", lambda *_: [])
    for name in "abc":
        (workspace / f"{name}.gguf").write_bytes(tiny_gguf(400))
        await app.models.add(workspace / f"{name}.gguf")
    set_budget(app, 0)
    return log


@pytest.fixture
def no_linger(monkeypatch):
    monkeypatch.setattr(pool, "LINGER_SECONDS", 0)


def set_budget(app, megabytes):
    with app.settings.edit() as document:
        document["model_memory_mb"] = megabytes


@dataclass(frozen=True)
class Embedder:
    """Its own spec, and no chat model."""

    name = "embedder"
    path = Path("embedder.gguf")
    loaded = True
    memory = None

    async def estimate(self):
        return 2**20

    def create(self):
        return self

    async def close(self):
        pass


async def test_only_another_model_or_other_load_settings_reload(app, engines, no_linger):
    same = [{}, {"temperature": "0"}, {"speculate": False, "steer": False}]
    for name, overrides in [*(("a", each) for each in same), ("a", {"context_size": 512}), ("b", {})]:
        await (await app.models.get(name, overrides)).load()
    assert engines == ["load a", "close a", "load a", "close a", "load b"]
    assert app.models.loaded == ["b"]


async def test_models_stay_while_they_fit_and_the_least_recently_used_goes(app, engines, no_linger):
    set_budget(app, 1400)
    for name in "abac":
        await app.models.load(name)
    assert engines == ["load a", "load b", "close b", "load c"]
    await app.models.unload("a")
    assert app.models.loaded == ["c"]


@pytest.mark.parametrize(
    ("machine", "available", "gigabytes"),
    [
        (Machine(16 * GB), 15, 12.8),
        (Machine(16 * GB), 5, 4.5),
        (Machine(16 * GB, 8 * GB), 5, 7.5),
        (Machine(16 * GB, 11 * GB, shared=True), 5, 4.5),
    ],
)
def test_the_default_budget_follows_the_machine(machine, available, gigabytes):
    assert round(machine.budget(available * GB) / GB, 1) == gigabytes


async def test_a_leased_model_is_not_unloaded_removed_or_replaced(app, engines):
    shown = asyncio.Queue()
    await (model := await app.models.get("a")).load()
    await anext(reply := model.stream(HELLO))
    waiting = asyncio.create_task(app.models.prepare(await app.models.get("b"), shown.put_nowait))
    assert await shown.get() == Status("Waiting for another chat to finish with a")
    for attempt in (app.models.unload("a"), app.models.remove("a")):
        with pytest.raises(ModelError, match="in use"):
            await attempt
    await model.close()
    assert engines == ["load a"]
    await reply.aclose()
    await waiting
    assert engines == ["load a", "close a", "load b"]
    assert shown.get_nowait() == Status("Loading b")


async def test_two_chats_on_two_models_do_not_swap_them_for_each_lease(app, engines, monkeypatch):
    monkeypatch.setattr(pool, "LINGER_SECONDS", 2)
    turns = [app.chats.new(model=name).start("What is 6 * 7?") for name in "ab"]
    assert [done.reason for done in await asyncio.gather(*turns)] == ["answered", "answered"]
    assert engines == ["load a", "close a", "load b"]


async def test_a_model_that_is_always_leased_does_not_starve_another(app, engines, no_linger, monkeypatch):
    monkeypatch.setattr(pool, "TIME_SLICE_SECONDS", 0.05)

    async def keep_busy():
        while "load b" not in engines:
            async with app.models.pool.lease(Embedder()):
                await asyncio.sleep(0.02)

    busy = [asyncio.create_task(keep_busy())]
    await asyncio.sleep(0.01)
    busy.append(asyncio.create_task(keep_busy()))
    await asyncio.wait_for(asyncio.gather(app.models.load("b"), *busy), 30)
    assert engines[0] == "load b"


@pytest.mark.parametrize("megabytes", [0, 1000])
async def test_an_embedder_is_leased_beside_a_chat_model_in_mid_reply(app, engines, megabytes):
    set_budget(app, megabytes)
    await (model := await app.models.get("a")).load()
    async with asyncio.timeout(30):
        async for _ in model.stream(HELLO):
            async with app.models.pool.lease(Embedder()):
                assert app.models.loaded == ["a", "embedder"]


async def test_a_stopped_switch_still_frees_the_old_model_first(app, engines, no_linger):
    await app.models.load("a")
    switch = asyncio.create_task(app.models.load("b"))
    while app.models.loaded:
        await asyncio.sleep(0)
    switch.cancel()
    await app.models.load("b")
    assert engines == ["load a", "close a", "load b"]


async def test_the_score_judges_the_answer_and_the_folder_and_leaves_no_trace(app, workspace):
    model = ScriptedModel(
        say("It is 7351."),
        say("182 litres"),
        *(call("append_file", path="packing.txt", text="matches"), say("Added.")),
        *(call("write_file", path=str(workspace / "choir.txt"), content="15"), say("Updated it.")),
        *(call("rename_file", path="scan0007.txt", name="warranty.txt"), say("Renamed.")),
        *(call("append_file", path="Fahrrad.txt", text="oops"), say("WK48213")),
        say("¡Gracias!"),
    )
    outcomes = [outcome async for outcome in check_model_on_jobs(app, model)]
    assert [outcome.passed for outcome in outcomes] == [True, False, True, False, True, False, True]
    assert outcomes[3].reply == "choir.txt does not hold what it should. Updated it."
    assert "7351" in model.requests[0].messages[-1].text, "the turn is grounded"
    assert list(workspace.iterdir()) == list(app.log.entries()) == []


@pytest.mark.model
async def test_a_real_model_is_loaded_scored_and_unloaded(app, granite):
    outcomes = [each async for each in check_model_on_jobs(app, await app.models.get(str(granite), {"threads": 1}))]
    assert len(outcomes) == len(CASES) and any(outcome.passed for outcome in outcomes[:4])
    plain = await app.models.get(str(granite), {"threads": 1, "speculate": False})
    events = [event async for event in plain.stream(HELLO)]
    assert Status(f"Loading {granite.stem}") not in events and isinstance(events[-1], Step)
    assert app.models.loaded == [granite.stem]
    await app.models.unload(str(granite))
    assert app.models.loaded == []
