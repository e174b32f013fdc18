import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from lathe.ui.providers import ProvidersPage
from lathe.ui.providers.page import ProviderCard
from tests.providers.support import KEY, Server, as_json, error


@pytest.fixture
async def page(app, ui):
    page = ui.show(ProvidersPage(app))
    await ui.until(lambda: "no keychain" in ui.text(page))
    return page


def entry(ui, page, title):
    return next((each for each in ui.find(page, ProviderCard) if each.accessibleName() == title), None)


def submit(ui, dialog, **values):
    fields = {field.accessibleName().lower(): field for field in ui.find(dialog, QLineEdit)}
    for name, value in values.items():
        fields[name].setText(value)
    ui.press(fields["key"], Qt.Key.Key_Return)


async def test_a_provider_is_added_tested_and_removed_with_its_key(app, ui, page):
    with Server() as server:
        ui.click(page, "Add provider")
        dialog = await ui.dialog()
        submit(ui, dialog, name="work", address="localhost:8000", key=KEY)
        await ui.until(lambda: "must be an address like" in ui.text(dialog))
        submit(ui, dialog, address=server.url)
        work = await ui.until(lambda: entry(ui, page, "work"))
        assert "On this machine" in ui.text(work) and "Key kept until Lathe closes" in ui.text(work)
        assert "WORK_API_KEY" in ui.text(page) and not server.lookups

        server.pages["/models"] = error(401, f"<b>{KEY}</b> is wrong")
        ui.click(work, "Test")
        await ui.until(lambda: "</b> is wrong" in ui.text(work))
        assert KEY not in ui.text(page) + app.paths.settings.read_text()
        server.pages["/models"] = as_json({"data": [{"id": "a"}, {"id": "b"}]})
        ui.click(work, "Test")
        await ui.until(lambda: "It has 2 models" in ui.text(work))

    ui.click(work, "Remove work")
    ui.click(await ui.dialog(), "Remove")
    await ui.until(lambda: not entry(ui, page, "work"))
    assert app.keychain.get("work") is None and not app.settings.load().providers


async def test_the_page_says_which_providers_leave_the_machine(ui, page):
    leaving = [each.accessibleName() for each in ui.find(page, ProviderCard) if "Leaves this machine" in ui.text(each)]
    assert leaving == ["openai", "anthropic", "gemini"]


async def test_keys_for_the_hub_and_for_a_host_are_set_and_removed(app, ui, page):
    ui.click(entry(ui, page, "Hugging Face"), "Set key")
    submit(ui, await ui.dialog(), key=f" {KEY} ")
    await ui.until(lambda: "Key kept" in ui.text(page))
    ui.click(page, "Add a key for a host")
    submit(ui, await ui.dialog(), host="API.example.org", key="another-key")
    host = await ui.until(lambda: entry(ui, page, "api.example.org"))
    assert (app.keychain.get("huggingface"), app.keychain.get("host:api.example.org")) == (KEY, "another-key")
    ui.click(host, "Remove key")
    ui.click(await ui.dialog(), "Remove")
    await ui.until(lambda: app.keychain.names() == ["huggingface"])
