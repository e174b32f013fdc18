import json
from contextlib import aclosing

import jsonschema
import pytest

from lathe.core.messages import Call, Message, Text
from lathe.core.model import Options, Request
from lathe.engine.local import LocalModel
from lathe.system.settings import ModelSettings
from tests.engine.formats.families import WEATHER
from tests.support.cache import SMOLLM2, model_file


@pytest.mark.model
async def test_a_model_that_knows_no_tools_makes_a_valid_call_and_gives_a_json_answer(tmp_path):
    model = LocalModel(model_file(SMOLLM2), "tiny", ModelSettings(threads=1, context_size=1024), tmp_path)
    question = (Message.of("user", "What is the weather in Oslo?"),)
    options = Options(temperature=0, max_tokens=80)
    schema = {"type": "object", "properties": {"cold": {"type": "boolean"}}, "required": ["cold"]}

    async def reply(kind, **fields):
        async with aclosing(model.stream(Request(question, options=options, **fields))) as events:
            return [event async for event in events if isinstance(event, kind)]

    try:
        calls = await reply(Call, tools=(WEATHER,), tool_choice="required")
        answer = await reply(Text, response_schema=schema)
    finally:
        await model.close()
    assert (calls[0].name, calls[0].problem, calls[0].arguments["city"]) == ("weather", None, "Oslo")
    jsonschema.validate(calls[0].arguments, WEATHER.parameters)
    jsonschema.validate(json.loads("".join(part.text for part in answer)), schema)
