from dataclasses import replace

import numpy as np
import pytest

from lathe.core.events import Notice
from lathe.core.messages import Call, Message
from lathe.core.model import Request
from lathe.engine.decoding.steering import Steering
from lathe.engine.prompt.chat_codec import ChatCodec
from tests.engine.formats.families import STRING, WEATHER, ask, call, load_vocabulary, step, template_text, tool


@pytest.fixture
def choice(granite):
    """What a greedy model writes after ``start``, given its logits for a few tokens."""
    vocabulary = load_vocabulary(granite)
    codec = ChatCodec(vocabulary, template_text("ibm-granite-granite-4.0"))

    def choose(request, start, liking):
        reply = codec.reply(request)
        for token in vocabulary.encode(start, ()):
            reply.accept(token)
        logits = np.zeros(vocabulary.size, np.float32)
        for text, logit in liking.items():
            (token,) = vocabulary.encode(text, ())
            logits[token] = logit
        reply.steer(logits)
        return vocabulary.decode([int(logits.argmax())])

    return choose


def test_whether_a_request_needs_a_call_is_left_to_the_model(choice):
    assert choice(ask(WEATHER), "", {"<tool_call>": 20, "I": 19.9}) == "<tool_call>"
    assert choice(ask(WEATHER), "", {"<tool_call>": 19.9, "I": 20}) == "I"


def failed(*, denied=False):
    said, results = step(call("weather", city="Olso"))
    return said, replace(results, parts=tuple(replace(answer, ok=False, denied=denied) for answer in results.answers))


@pytest.mark.parametrize(
    ("steps", "opener", "expected"),
    [
        (failed(), 17, "<tool_call>"),
        (failed(), 15, "I"),
        (failed(denied=True), 19.5, "I"),
        ((*failed(), *failed()), 19.5, "I"),
        (step(call("weather", city="Oslo")), 19.5, "I"),
    ],
    ids=["a near call is taken", "a far one is not", "never after a denial", "only once", "not after a success"],
)
def test_after_an_error_a_call_need_not_lead(choice, steps, opener, expected):
    request = ask(WEATHER)
    request = replace(request, messages=(*request.messages, *steps))
    assert choice(request, "", {"<tool_call>": opener, "I": 20}) == expected
    assert choice(replace(request, tool_choice="none"), "", {"<tool_call>": opener, "I": 20}) == "I"


def asking(text, *tools):
    return Request((Message.of("user", text),), tools)


def steered(family, request, first, second, lead, *, steer=True):
    """The calls of a greedy model that would write ``first``, but for which ``second`` is ``lead`` behind."""
    reply, written = family.codec.reply(request, steer=steer), []
    if family.codec.prompt(request).text.endswith("<think>\n"):
        family.feed(reply, "</think>\n\n")
    plans = [family.tokens(family.format.write([each])) for each in (first, second)]
    calls = []
    while live := [(plan[len(written)], 20 - lead * rank) for rank, plan in enumerate(plans) if goes_on(plan, written)]:
        if not (tokens := reply.forced()):
            logits = np.zeros(family.vocabulary.size, np.float32)
            for token, logit in reversed(live):
                logits[token] = logit
            reply.steer(logits)
            tokens = [int(logits.argmax())]
        for token in tokens:
            written.append(token)
            calls += reply.accept(token)
        if not goes_on(plans[0], written) and written == plans[0][: len(written)]:
            break
    return [each.arguments for each in (*calls, *reply.finish(cut=False)) if isinstance(each, Call)]


def goes_on(plan, written):
    return len(plan) > len(written) and plan[: len(written)] == written


NUMBER, FLAG = {"type": "integer"}, {"anyOf": [{"type": "boolean"}, {"type": "null"}]}
SNOW = tool("snow", ["altitude"], altitude=NUMBER, days=NUMBER, with_depths=FLAG)
SHORT, FLAGGED = call("snow", altitude=9), call("snow", altitude=9, with_depths=True)
NAMED = asking("Is there snow at 9 metres in the next few days? Give its depth.", SNOW)


def test_a_flag_that_the_user_named_is_not_narrowly_passed_over(each):
    assert steered(each, NAMED, SHORT, FLAGGED, 2) == [FLAGGED.arguments]
    assert steered(each, NAMED, SHORT, FLAGGED, 4) == [SHORT.arguments]
    assert steered(each, NAMED, SHORT, FLAGGED, 2, steer=False) == [SHORT.arguments]
    assert steered(each, asking("Is there snow at 9 metres?", SNOW), SHORT, FLAGGED, 0.1) == [SHORT.arguments]


def test_steering_never_lengthens_a_value_or_asks_for_one_to_be_made_up(each):
    assert steered(each, NAMED, SHORT, call("snow", altitude=91), 0.1) == [SHORT.arguments]
    unflagged = asking("Is there snow at 9 metres in the next few days?", SNOW)
    assert steered(each, unflagged, SHORT, call("snow", altitude=9, days=3), 0.1) == [SHORT.arguments]


FIND = tool("find", ["name"], name=STRING)
BALANCE = tool("balance", ["customer"], customer={"type": "integer"}, unit={"type": "string", "enum": ["EUR", "USD"]})


@pytest.mark.parametrize(
    ("second", "kept"),
    [
        (call("balance", customer=12345), False),
        (call("balance", customer=12345, unit="EUR"), False),
        (call("balance", customer=77), True),
        (call("find", name="Someone"), True),
    ],
    ids=["made up", "made up beside a choice", "given by the user", "the same tool"],
)
def test_a_later_call_that_guesses_at_a_result_is_held_back(each, second, kept):
    if each.format.single:
        pytest.skip("a step of this format holds one call")
    reply = each.reply(asking("Find Maria, then her balance in EUR and that of customer 77.", FIND, BALANCE))
    events = []
    for token in each.tokens(each.format.write([call("find", name="Maria"), second])):
        events += [] if reply.finished else reply.accept(token)
    events += reply.finish(cut=False)
    assert [event.name for event in events if isinstance(event, Call)] == ["find", *[second.name] * kept]
    assert any(isinstance(event, Notice) and "held back" in event.text for event in events) != kept


@pytest.mark.parametrize(
    ("said", "value"),
    [
        ("$100,000", 100000),
        ("4m", 4),
        ("5%", 0.05),
        ("2.5%", 0.025),
        ("1.2 million", 1200000),
        ("7, 8", 8),
        ("none", 0),
    ],
)
def test_a_number_that_the_user_gave_in_another_form_is_no_guess(said, value):
    request = asking(f"Find Maria, and use {said}.", FIND, BALANCE)
    steering = Steering(None, None, request, {tool.name: tool for tool in request.tools})
    assert not steering.is_guess(call("find", name="Maria"))
    assert not steering.is_guess(call("balance", customer=value))
