import json
import os
import subprocess
import sys

import openai
import pydantic
import pytest

from tests.support.cache import cached

pytestmark = pytest.mark.model
SUM = [{"role": "user", "content": "What is 1234 * 4346?"}]


@pytest.fixture
def url(granite, workspace, monkeypatch):
    monkeypatch.setenv("LATHE_API_KEY", "a-token-for-tests")
    command = [sys.executable, "-m", "lathe", "serve", "--port", "0", "-m", granite]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


def test_the_openai_client_gets_tool_runs_and_structured_output(url):
    class Capital(pydantic.BaseModel):
        city: str

    client = openai.OpenAI(base_url=url, api_key="a-token-for-tests")
    (model,) = [listed.id for listed in client.models.list()]
    reply = client.chat.completions.create(model=model, messages=SUM, temperature=0, extra_body={"mode": "tools"})
    assert (reply.calls[0]["name"], str(reply.calls[0]["output"])) == ("calculate", "5362964")
    question = [{"role": "user", "content": "What is the capital of France?"}]
    parsed = client.chat.completions.parse(model=model, messages=question, temperature=0, response_format=Capital)
    assert "Paris" in parsed.choices[0].message.parsed.city


def test_the_llm_command_runs_its_own_tool_through_the_server(url, tmp_path):
    install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", sys.executable, "llm==0.36"]
    folder = cached("llm-0.36-command", lambda path: subprocess.run([*install, "--target", path], check=True))
    models = [
        {"model_id": "lathe", "model_name": "default", "api_base": url, "api_key_name": "l", "supports_tools": True}
    ]
    (tmp_path / "extra-openai-models.yaml").write_text(json.dumps(models))
    (tmp_path / "keys.json").write_text(json.dumps({"l": "a-token-for-tests"}))
    code = 'def multiply(a: int, b: int) -> int:\n    "Multiply two numbers."\n    return a * b'
    ask = ["-m", "lathe", "-o", "temperature", "0", "--td", "--functions", code, SUM[0]["content"]]
    environment = os.environ | {"PYTHONPATH": str(folder), "LLM_USER_PATH": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-m", "llm", *ask], env=environment, input="", capture_output=True, encoding="utf-8"
    )
    assert "multiply" in done.stderr
    assert "5362964" in done.stdout.replace(",", "")
