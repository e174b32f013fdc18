"""One local model in memory at a time, and the score of a model's calls."""

import asyncio

import pytest

from lathe.app.models.model_check import CASES, check_tool_calling
from lathe.core.errors import ModelError
from lathe.core.events import Status
from tests.support.hub import tiny_gguf
from tests.support.scripted import ScriptedModel, call, say


@pytest.fixture
async def engines(app, workspace, monkeypatch):
    """Two models, and a list of what happens to them in an engine that takes a moment to unload."""
    log = []

    class Engine(ScriptedModel):
        def __init__(self, path, name, settings, cache):
            super().__init__(call("calculate", expression="6 * 7"), say("42"))
            self.name, self.loaded = name, False

        async def load(self):
            if not self.loaded:
                self.loaded = True
                log.append(f"load {self.name}")

        async def context_size(self):
            await self.load()

        async def close(self):
            await asyncio.sleep(0.01)
            log.append(f"close {self.name}")

    monkeypatch.setattr("lathe.engine.local.LocalModel", Engine)
    for name in "ab":
        (workspace / f"{name}.gguf").write_bytes(tiny_gguf(400))
        await app.models.add(workspace / f"{name}.gguf")
    return log


async def test_only_another_model_or_other_load_settings_reload(app, engines):
    for name, overrides in [("a", {}), ("a", {"temperature": "0"}), ("a", {"context_size": 512}), ("b", {})]:
        await (await app.models.get(name, overrides)).load()
    assert engines == ["load a", "close a", "load a", "close a", "load b"]
    assert app.models.loaded == "b"


async def test_a_model_in_use_is_not_unloaded_removed_or_replaced(app, engines, until):
    shown = []

    async def use_b():
        async with app.models.using(model := await app.models.get("b"), shown.append):
            await model.load()

    async with app.models.using(model := await app.models.get("a")):
        await model.load()
        waiting = asyncio.create_task(use_b())
        await until(lambda: shown)
        for attempt in (app.models.unload(), app.models.remove("a")):
            with pytest.raises(ModelError, match="in use"):
                await attempt
        await model.close()
        assert engines == ["load a"]
    await waiting
    assert engines == ["load a", "close a", "load b"]
    assert shown == [Status("Waiting for another chat to finish with a"), Status("Loading b")]


async def test_two_chats_on_two_models_take_whole_turns(app, engines):
    turns = [app.chats.new(model=name).start("What is 6 * 7?") for name in "ab"]
    assert [done.reason for done in await asyncio.gather(*turns)] == ["answered", "answered"]
    assert engines == ["load a", "close a", "load b"]


async def test_a_stopped_switch_still_frees_the_old_model_first(app, engines):
    await app.models.load("a")
    switch = asyncio.create_task(app.models.load("b"))
    await asyncio.sleep(0)
    switch.cancel()
    await app.models.load("b")
    assert engines == ["load a", "close a", "load b"]


async def test_the_score_passes_right_calls_and_no_others(app):
    model = ScriptedModel(
        call("get_weather", city="Lisbon, Portugal"),
        call("get_weather", city="ZX-4471-Q"),
        call("add_task", title="Renew passport", priority="high", due_in_days="14"),
        call("add_numbers", numbers=[1284, 77.5, 9310]),
        call("get_weather", city="Cairo") + call("get_weather", city="Oslo"),
        say("Gracias") + call("get_weather", city="Madrid"),
        say("It is in Utrecht."),
    )
    assert [outcome.passed async for outcome in check_tool_calling(app, model)] == [
        True,
        False,
        False,
        True,
        True,
        False,
        True,
    ]


@pytest.mark.model
async def test_a_real_model_is_loaded_scored_and_unloaded(app, granite):
    outcomes = [each async for each in check_tool_calling(app, await app.models.get(str(granite), {"threads": 1}))]
    assert len(outcomes) == len(CASES) and any(outcome.passed for outcome in outcomes[:4])
    assert app.models.loaded == granite.stem
    await app.models.unload()
    assert app.models.loaded is None
