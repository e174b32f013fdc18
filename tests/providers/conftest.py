import pytest

from lathe.system import retry
from tests.providers.apis import APIS
from tests.providers.support import Server, Work


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(retry, "FIRST_WAIT_SECONDS", 0.001)
    with Server() as server:
        yield server


@pytest.fixture
def provider(app, server):
    """Makes the provider ``work``, which speaks the named API."""
    return lambda api: Work(app, server, APIS[api])


@pytest.fixture(params=APIS)
def work(request, provider):
    return provider(request.param)
