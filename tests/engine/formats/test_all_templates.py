"""Every chat template that llama.cpp carries, whether or not its family has a format of its own."""

import datetime
from functools import cache

import pytest

from lathe.core.errors import ModelError
from lathe.core.messages import Message
from lathe.core.model import Options, Request
from lathe.engine.formats.parser import Parser
from lathe.engine.prompt.chat_codec import ChatCodec
from lathe.engine.prompt.chat_template import ChatTemplate
from tests.engine.formats.families import WEATHER, byte_vocabulary, call, step, template_text, tool
from tests.support.cache import llama_source

REFUSED = {
    "MiniMaxAI-MiniMax-Music3-tts": "expects",
    "Zyphra-ZONOS3-Mini-tts": "tts_norm_sub",
    "hexgrad-Kokoro-82M-tts": "tts_dict",
    "n4ze3m-tiny-voca-tts": "tts_norm_sub",
    "google-translategemma-4b-it": "source_lang_code",
    "fireworks-ai-llama-3-firefunction-v2": "functions",
}
"""Those that want something other than a chat, each with a word of the cause that the error gives."""
NOT_FOR_CHAT = {"Qwen3-ASR"}
NULLABLE = tool("note", text={"type": ["string", "null"], "description": "Any."})
SYSTEM, USER, ASSISTANT = (Message.of(role, role.upper() + "_SAID") for role in ("system", "user", "assistant"))
STEP = step(call("weather", city="ARGUMENT_SAID"), thinking="Hm.", result="RESULT_SAID")
CHATS = {
    "a tool chat": (SYSTEM, USER, *STEP, ASSISTANT, USER, *STEP),
    "only a system message": (SYSTEM,),
    "a late system message": (USER, ASSISTANT, SYSTEM, USER),
    "the assistant first": (SYSTEM, ASSISTANT, USER),
    "a role twice": (USER, USER, ASSISTANT, ASSISTANT, USER),
    "the user after a result": (USER, *STEP, USER),
    "a call first": STEP,
    "the assistant last": (USER, ASSISTANT),
}


def names():
    found = [path.stem for path in sorted((llama_source() / "models" / "templates").glob("*.jinja"))]
    assert len(found) > 80
    return [name for name in found if name not in {*REFUSED, *NOT_FOR_CHAT}]


@cache
def codec(name):
    return ChatCodec(byte_vocabulary("plain", (), "</s>"), template_text(name))


def failures(check):
    """What ``check`` finds wrong with each template, all at once."""
    found = {}
    for name in names():
        try:
            found[name] = check(name)
        except ModelError as error:
            found[name] = str(error)
    return {name: problem for name, problem in found.items() if problem}


@pytest.mark.parametrize("chat", CHATS)
def test_any_order_of_roles_renders_with_nothing_lost(chat):
    said = [
        word for word in ("SYSTEM", "USER", "ASSISTANT", "ARGUMENT", "RESULT") if f"{word}_SAID" in repr(CHATS[chat])
    ]

    def lost(name):
        text = codec(name).prompt(Request(CHATS[chat], (WEATHER, NULLABLE))).text
        return [word for word in (*(f"{word}_SAID" for word in said), "Does weather") if word not in text]

    assert failures(lost) == {}


@pytest.mark.parametrize(
    "options",
    [
        Options(thinking=True),
        Options(thinking=False),
        Options(reasoning_effort="minimal"),
        Options(reasoning_effort="max"),
    ],
    ids=["on", "off", "least", "most"],
)
def test_thinking_and_any_effort_render(options):
    assert failures(lambda name: "USER_SAID" not in codec(name).prompt(Request((USER,), options=options)).text) == {}


@pytest.mark.parametrize("name", REFUSED)
def test_a_template_that_is_not_for_chats_is_refused_with_the_cause(name):
    with pytest.raises(ModelError, match=REFUSED[name]):
        codec(name).prompt(Request((USER,)))


def test_a_reply_as_its_template_writes_it_shows_only_the_answer():
    asked = {"role": "user", "content": "ASKED"}
    reply = {
        "role": "assistant",
        "content": "ANSWER",
        **dict.fromkeys(("reasoning_content", "reasoning", "thinking"), "IDEA"),
    }
    checked = []

    def shown(name):
        template, today, format = ChatTemplate(template_text(name), "", ""), datetime.date.today(), codec(name).format
        prompt = template.render(today, messages=[asked], enable_thinking=True).rpartition("ASKED")[2].rstrip()
        whole = template.render(today, messages=[asked, reply], enable_thinking=True, add_generation_prompt=False)
        whole, opened = whole.rpartition("ASKED")[2], prompt.endswith(format.thinking[0])
        if not whole.startswith(prompt) or (opened and "IDEA" not in whole):  # it rewrites a finished turn
            return None
        checked.append(name)
        parser = Parser(format, {}, thinking=opened)
        message = Message(
            "assistant", (*parser.feed(whole[len(prompt) : whole.index("ANSWER")] + "ANSWER"), *parser.finish())
        )
        return message.text != "ANSWER" and message.text

    assert failures(shown) == {"meetkai-functionary-medium-v3.2": "all\nANSWER"}
    assert len(checked) > 55
