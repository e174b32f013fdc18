from dataclasses import replace

import numpy as np
import pytest

from lathe.engine.dialect import Dialect
from tests.formats.families import WEATHER, ask, call, load_vocabulary, step, template_text


@pytest.fixture
def choice(granite):
    """What a greedy model writes after ``start``, given its logits for a few tokens."""
    vocabulary = load_vocabulary(granite)
    dialect = Dialect(vocabulary, template_text("ibm-granite-granite-4.0"))

    def choose(request, start, liking):
        reply = dialect.reply(request)
        for token in vocabulary.encode(start, ()):
            reply.accept(token)
        logits = np.zeros(vocabulary.size, np.float32)
        for text, logit in liking.items():
            (token,) = vocabulary.encode(text, ())
            logits[token] = logit
        reply.steer(logits)
        return vocabulary.decode([int(logits.argmax())])

    return choose


def test_a_call_that_barely_beats_an_answer_gives_way_unless_it_is_demanded_or_follows_a_result(choice):
    request, close = ask(WEATHER), {"<tool_call>": 20, "I": 19.5}
    assert choice(request, "", close) == "I"
    assert choice(request, "", {"<tool_call>": 20, "I": 18}) == "<tool_call>"
    assert choice(request, "Let me look.", close) == "<tool_call>"
    assert choice(replace(request, tool_choice="required"), "", close) == "<tool_call>"
    later = replace(request, messages=(*request.messages, *step(call("weather", city="Oslo"))))
    assert choice(later, "", close) == "<tool_call>"
