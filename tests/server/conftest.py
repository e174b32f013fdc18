import httpx
import openai
import pytest

from lathe.server.service import ApiServer
from tests.support.scripted import ScriptedModel


@pytest.fixture
def model(app, monkeypatch):
    model = ScriptedModel()

    async def get(name=None, overrides=None):
        return model

    monkeypatch.setattr(app.models, "get", get)
    return model


@pytest.fixture
async def server(app, model, workspace):
    server = ApiServer(app, port=0, model="scripted", tools=["core", "files"], workspace=str(workspace))
    await server.start()
    return server


@pytest.fixture
async def client(server):
    async with openai.AsyncOpenAI(base_url=server.url, api_key=server.token, max_retries=0) as client:
        yield client


@pytest.fixture
async def http(server):
    async with httpx.AsyncClient(base_url=server.url, headers={"Authorization": f"Bearer {server.token}"}) as http:
        yield http
