"""The first run, the Models page and the picker, against a loopback hub."""

import json
import os

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QTreeWidget

from lathe.library.model_fit import GB, Machine
from lathe.library.reference import Reference
from lathe.system.settings import Provider
from lathe.ui.models.page import ModelsPage
from lathe.ui.models.picker import ModelPicker
from lathe.ui.models.welcome import Welcome
from tests.library import conftest as library
from tests.support.hub import Fault, tiny_gguf

hub, user_home = library.hub, library.user_home
FIRST = "unsloth/Qwen3.5-4B-GGUF"


@pytest.fixture(autouse=True)
def laptop(monkeypatch):
    monkeypatch.setattr("lathe.app.models.machine.measure_machine", lambda: Machine(16 * GB))


@pytest.fixture
async def mine(app, workspace):
    (workspace / "mine.gguf").write_bytes(tiny_gguf())
    return await app.models.add(workspace / "mine.gguf")


async def press(ui, root, name):
    await ui.until(lambda: ui.button(root, name))
    ui.click(root, name)


async def answer(ui, name):
    dialog = await ui.dialog()
    text = ui.text(dialog)
    ui.click(dialog, name)
    return text


def field(root, name):
    return next(each for each in root.findChildren(QLineEdit) if each.accessibleName() == name)


@pytest.mark.model
async def test_a_first_run_goes_from_one_button_to_an_answer(app, ui, hub, open_window, granite):
    hub.publish(FIRST, {"Qwen3.5-4B-Q4_K_M.gguf": granite})
    with app.settings.edit() as settings:
        settings["engine"] = {"temperature": 0, "threads": 1, "max_tokens": 120, "context_size": 4096}
    window = await open_window()
    await press(ui, window, "Download: Qwen3.5 4B")
    await ui.until(lambda: ui.button(window, "Model: Qwen3.5-4B-Q4_K_M"), timeout=200)
    await ui.ask(window, "What is 1234 * 4346?")
    assert "→ 5362964" in ui.text(window)


async def test_a_first_run_offers_what_another_program_has_downloaded(app, ui, user_home):
    for name in ("one", "two"):
        path = user_home / ".lmstudio/models/acme/a" / f"{name}.gguf"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(tiny_gguf())
    await press(ui, ui.show(Welcome(app)), "Use two")
    await ui.until(lambda: app.models.default() == "two")


async def test_a_first_run_without_a_network_says_so_and_can_try_again(app, ui, hub):
    hub.close()
    welcome = ui.show(Welcome(app))
    await press(ui, welcome, "Download")
    assert "Check the network" in await answer(ui, "Try again")
    assert "usually passes" in await answer(ui, "Cancel")
    await ui.until(lambda: (button := ui.button(welcome, "Download")) and button.isEnabled())


async def test_a_download_is_paused_resumed_and_then_deleted(app, ui, hub):
    hub.publish(FIRST, {"Qwen3.5-4B-Q4_K_M.gguf": tiny_gguf()})
    hub.faults = [Fault(stall_after=100_000)]
    page = ui.show(ModelsPage(app))
    await ui.until(lambda: "Recommended" in ui.text(page) and "Too large" in ui.text(page))
    await press(ui, page, "Download: Qwen3.5 4B")
    await ui.until(lambda: "left" in ui.text(page))
    await press(ui, page, "Pause")
    await press(ui, page, "Resume")
    await ui.until(lambda: ui.button(page, "Downloaded: Qwen3.5 4B"))
    (entry,) = app.models.entries()
    await press(ui, page, f"Delete {entry.name}")
    assert "frees 200 kB" in await answer(ui, "Delete")
    await ui.until(lambda: "None yet" in ui.text(page))
    assert not entry.path.exists()


async def test_tab_goes_down_the_page(app, ui, mine):
    page = ui.show(ModelsPage(app))
    await ui.until(lambda: ui.button(page, "Load"))
    ui.button(page, "Add a file").setFocus()
    ui.press(page.focusWidget(), Qt.Key.Key_Tab)
    assert page.focusWidget().text() == "Load"


async def test_a_limiting_licence_is_shown_before_anything_is_fetched(app, ui, hub):
    await press(ui, ui.show(ModelsPage(app)), "Download: LFM2.5 2.6B")
    assert "limits commercial use" in await answer(ui, "Cancel")
    assert not hub.seen


async def test_search_leads_to_a_quantisation_and_a_gated_one_to_a_token(app, ui, hub):
    hub.publish("acme/Big-GGUF", {"Big-Q4_K_M.gguf": tiny_gguf(), "Big-Q8_0.gguf": tiny_gguf(400_000)})
    hub.gated["acme/Big-GGUF"] = "hf_made_up"
    page = ui.show(ModelsPage(app))
    ui.type(field(page, "Search the hub"), "big")
    ui.press(field(page, "Search the hub"), Qt.Key.Key_Return)
    await press(ui, page, "Choose from acme/Big-GGUF")
    ui.press((await ui.dialog()).findChild(QTreeWidget), Qt.Key.Key_Down)
    assert "apache-2.0" in await answer(ui, "Download")
    await press(ui, page, "Add a token")
    ui.type((await ui.dialog()).findChild(QLineEdit), "hf_made_up")
    await answer(ui, "Save")
    assert "only until Lathe closes" in await answer(ui, "OK")
    await ui.until(lambda: app.models.default() == "Big-Q8_0")


async def test_a_models_settings_are_checked_and_then_saved(app, ui, mine):
    await press(ui, ui.show(ModelsPage(app)), "Settings for mine")
    dialog = await ui.dialog()
    await ui.until(lambda: field(dialog, "Top k").placeholderText() == "40 (auto)")
    ui.type(field(dialog, "Temperature"), "0,2")
    ui.type(field(dialog, "Context size"), "12")
    ui.click(dialog, "Save")
    assert "256" in ui.text(dialog)
    ui.type(field(dialog, "Context size"), "88")
    ui.click(dialog, "Save")
    assert app.settings.load().for_model("mine").context_size == 1288
    assert app.settings.load().for_model("mine").temperature == 0.2


async def test_a_model_that_cannot_load_or_has_gone_says_so(app, ui, mine):
    page = ui.show(ModelsPage(app))
    await press(ui, page, "Test this model")
    dialog = await ui.dialog()
    await ui.until(lambda: "mine.gguf" in ui.text(dialog), timeout=120)
    ui.click(dialog, "Close")
    mine.path.unlink()
    await page.refresh()
    assert "is missing" in ui.text(page) and not ui.button(page, "Load")


@pytest.fixture
def provider(app, hub, monkeypatch):
    """The only provider that is asked for its models is the loopback one."""
    for name in [name for name in os.environ if name.endswith("_API_KEY")]:
        monkeypatch.delenv(name)
    app.models.providers.save("ollama", Provider(kind="openai", base_url=f"{hub.url}/api"))
    hub.api_faults = [Fault(200, body=json.dumps({"data": [{"id": "far & away"}]}).encode())]


async def test_the_picker_switches_a_chat_to_a_providers_model(app, ui, mine, provider):
    chat, picker = app.chats.new(), ui.show(ModelPicker(app), 300, 40)
    picker.set_chat(chat)
    assert picker.text() == "mine"
    picker.menu().popup(picker.pos())
    submenu = await ui.until(lambda: next((each.menu() for each in picker.menu().actions() if each.menu()), None))
    submenu.actions()[0].trigger()
    picker.menu().hide()
    await ui.until(lambda: chat.setup.model == "ollama/far & away")
    assert picker.accessibleName() == "Model: ollama/far & away" and app.models.default() == "mine"


async def test_the_picker_takes_up_a_download_that_the_last_run_left(app, ui, hub):
    hub.publish("acme/tiny", {"tiny.gguf": tiny_gguf()})
    app.models.index.note_download((await app.models.downloads.look_up(Reference("acme/tiny"))).choose(), paused=False)
    picker = ui.show(ModelPicker(app), 300, 40)
    await ui.until(lambda: picker.text() == "tiny")
