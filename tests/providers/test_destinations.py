"""Where a chat would go. Nothing here connects to the addresses that it names."""

import pytest

from lathe.app.models.providers import Destination
from lathe.providers.address import Endpoint
from lathe.system.settings import Provider
from tests.providers.support import KEY, as_json


@pytest.mark.parametrize(
    ("address", "leaves"),
    [
        ("http://127.0.0.1:8000/v1", False),
        ("http://LOCALHOST/v1", False),
        ("http://[::1]:8000", False),
        ("http://192.168.1.9:8000/v1", True),
        ("https://localhost.example.org/v1", True),
        ("https://127.0.0.1.example.org/v1", True),
    ],
)
async def test_only_a_loopback_address_stays_on_the_machine(app, address, leaves):
    app.models.providers.save("work", Provider(kind="openai", base_url=address))
    assert app.models.providers.destination("work/org/m").leaves_machine is leaves


async def test_four_providers_need_no_settings_beyond_a_key(app):
    providers = app.models.providers
    assert [each.api for each in providers.all()] == ["responses", "anthropic", "gemini", "ollama"]
    assert providers.destination("anthropic/m") == Destination("anthropic", "api.anthropic.com", True)
    assert providers.destination("models/granite.gguf") is None
    assert [each.name for each in providers.ready()] == ["ollama"]
    app.keychain.set("gemini", KEY)
    assert [each.name for each in providers.ready()] == ["gemini", "ollama"]


async def test_a_model_that_ollama_passes_on_leaves_the_machine(provider):
    work = provider("ollama")
    providers = work.app.models.providers
    work.server.pages["/api/tags"] = as_json({"models": [{"model": "mine", "remote_host": "https://ollama.com:443"}]})
    await providers.list_models("work")
    leaves = [providers.destination(f"work/{model}").leaves_machine for model in ("m", "mine", "big:120b-cloud")]
    assert leaves == [False, True, True]


@pytest.mark.parametrize(
    ("kind", "given", "meant"),
    [
        ("openai", " http://a/v1/ ", "http://a/v1"),
        ("anthropic", "http://a", "http://a/v1"),
        ("anthropic", "http://a/v1", "http://a/v1"),
        ("gemini", "http://a/", "http://a/v1beta"),
        ("ollama", "http://a/v1", "http://a"),
        ("ollama", "http://api", "http://api"),
    ],
)
def test_an_address_may_be_written_as_people_find_it(kind, given, meant):
    assert Endpoint("work", Provider(kind=kind, base_url=given)).url == meant


async def test_saving_and_removing_a_provider_keeps_the_rest_of_the_settings(app):
    app.paths.settings.write_text("# Mine\n[limits]\nmax_steps = 3\n")
    app.models.providers.save("work", Provider(kind="ollama"))
    assert '[providers.work]\nkind = "ollama"' in app.paths.settings.read_text()
    app.models.providers.remove("work")
    assert "# Mine" in app.paths.settings.read_text() and not app.models.providers.serves("work/m")
