import email.utils
import itertools
import socket
import time
from dataclasses import replace

import pytest

from lathe.core.errors import ContextError, LatheError, ModelError, SettingsError
from lathe.core.events import Done, Error, Notice, Status
from lathe.core.messages import Call, Text
from lathe.core.model import Options
from lathe.providers import connection
from lathe.providers.address import Endpoint
from lathe.providers.failures import refusal
from lathe.system.settings import Provider
from tests.providers.apis import SIGNATURE
from tests.providers.support import KEY, WEATHER, Response, Server, as_json, error, text_of
from tests.support.chats import of_type
from tests.support.office import Quiet, office_fixture  # noqa: F401
from tests.support.portable import needs_added_authority


@pytest.fixture
def chat(provider):
    return provider("chat")


async def test_passing_failures_are_retried_and_said(work):
    work.server.replies += [error(529, "Overloaded"), Response([], drop=True)]
    work.reply(text="Hello")
    events = await work.ask()
    assert text_of(events, Text) == "Hello"
    assert len(of_type(events, Status)) == 2 and "Overloaded" in events[0].text


async def test_retry_after_is_waited_for(chat):
    chat.server.replies.append(error(429, retry_after="0.3"))
    chat.reply(text="Hello")
    await chat.model.context_size()
    started = time.monotonic()
    await chat.ask()
    assert time.monotonic() - started >= 0.29


def test_a_wait_may_be_a_date_or_be_in_the_body():
    endpoint = Endpoint("work", Provider(kind="gemini"))
    date = email.utils.formatdate(time.time() + 3600, usegmt=True)
    assert 3000 < refusal(endpoint, 429, {"retry-after": date}, "").wait <= 3600
    assert refusal(endpoint, 429, {}, '{"error": {"details": [{"retryDelay": "17s"}]}}').wait == 17
    assert refusal(endpoint, 429, {"retry-after": "soon"}, "").wait == 0


@pytest.mark.parametrize(
    ("response", "attempts", "message"),
    [
        (error(503, "Busy"), 4, "work answered with HTTP 503: Busy."),
        (error(429, retry_after="3600"), 1, "a wait of 3,600 seconds"),
        (as_json({"error": {"message": "Pay up", "code": "insufficient_quota"}}, 429), 1, "Pay up"),
        (error(401), 1, "lathe keys set work.*WORK_API_KEY"),
        (as_json({"error": "model 'm' not found"}, 404), 1, "not found. Check the model's name"),
        (Response([b"<html>Bad gateway</html>"], 502), 4, r"HTTP 502\.$"),
        (Response([b"<html>Sign in</html>"], headers={"content-type": "text/html"}), 1, "not in the openai format"),
        (Response([b'data: {"choices": [{"delta": {"content": 5}}]}\n\n']), 1, "not in the openai format"),
        (Response([b'data: {"error": {"message": "Out of memory"}}\n\n']), 1, "work failed: Out of memory"),
    ],
)
async def test_a_final_failure_names_its_cause(chat, response, attempts, message):
    chat.server.replies += [response] * 5
    with pytest.raises(ModelError, match=message):
        await chat.ask()
    assert len(chat.server.requests) == attempts


@pytest.mark.parametrize("drop", [True, False])
async def test_what_was_shown_is_never_repeated(work, drop):
    whole = work.api.stream(work.api.events(text="Hello there", calls=[("weather", '{"city": "Oslo"}')]))
    opening = list(itertools.takewhile(lambda chunk: b" there" not in chunk, whole.chunks))
    work.server.replies += [replace(whole, chunks=opening, drop=drop), whole]
    events = await work.turn()
    assert text_of(events, Text) == "Hello" and not of_type(events, Call)
    assert "broke" in of_type(events, Error)[0].message and len(work.server.requests) == 1


async def test_a_whole_reply_stands_even_if_the_connection_then_drops(work):
    work.server.replies.append(replace(work.api.stream(work.api.events(text="Hello")), drop=True))
    assert (await work.turn())[-1] == Done("answered")


async def test_an_overload_inside_the_stream_is_retried(provider):
    work = provider("anthropic")
    work.server.replies.append(work.api.stream([{"type": "error", "error": {"type": "overloaded_error"}}]))
    work.reply(text="Hello")
    assert text_of(await work.ask(), Text) == "Hello"


async def test_a_prompt_that_is_too_long_says_what_to_set(chat):
    chat.server.replies.append(error(400, "This model's maximum context length is 8192 tokens"))
    with pytest.raises(ContextError, match=r"context_size under \[providers.work\]"):
        await chat.ask()


async def test_a_refused_option_is_left_out_with_one_notice(work):
    work.server.replies.append(error(400, "`temperature` is deprecated for this model"))
    work.reply(text="One")
    work.reply(text="Two")
    options = Options(temperature=0.25, top_p=0.75)
    events = [*await work.ask(options=options), *await work.ask(options=options)]
    assert of_type(events, Notice) == [Notice("work/m does not accept temperature = 0.25, which is left out.")]
    assert "0.25" not in str(work.sent) and "0.75" in str(work.sent)


async def test_thinking_that_is_no_longer_accepted_does_not_end_the_chat(provider):
    work = provider("anthropic")
    work.reply(thinking="Hm.", calls=[("weather", '{"city": "Oslo"}')])
    work.server.replies.append(error(400, "messages.1.content.0: Invalid `signature` in `thinking` block"))
    work.reply(text="Hail.")
    events = await work.turn()
    assert events[-1] == Done("answered") and of_type(events, Notice) and SIGNATURE not in str(work.sent)


async def test_a_model_without_tools_still_answers(provider):
    work = provider("ollama")
    work.server.replies.append(as_json({"error": "m does not support tools"}, 400))
    work.reply(text="Hello")
    events = await work.ask(tools=(WEATHER,))
    assert "cannot call tools" in events[0].text and "tools" not in work.sent


async def test_a_server_that_is_not_running_is_named_at_once(app, chat):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        app.models.providers.save("work", Provider(kind="openai", base_url=url))
        events = await chat.turn()
    assert [type(event) for event in events] == [Error, Done]
    assert url in events[0].message and "Is it running?" in events[0].message


async def test_a_missing_key_is_named_before_anything_is_sent(chat, monkeypatch):
    monkeypatch.setattr(Endpoint, "needs_key", True)
    with pytest.raises(ModelError, match=r"no key for work.*WORK_API_KEY"):
        await chat.ask()
    assert not chat.server.requests and not chat.server.lookups


async def test_a_redirect_is_reported_and_the_key_does_not_follow_it(chat):
    chat.app.keychain.set("work", KEY)
    with Server() as elsewhere:
        chat.server.replies.append(error(307, location=elsewhere.url))
        with pytest.raises(ModelError, match=f"redirects to {elsewhere.url}"):
            await chat.ask()
        assert not elsewhere.requests


async def test_a_local_chat_goes_through_no_proxy(chat, monkeypatch):
    with Server() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        chat.reply(text="Hello")
        await chat.ask()
        assert chat.server.requests and not proxy.requests and not proxy.lookups


@needs_added_authority
async def test_a_provider_is_reached_through_an_offices_proxy_and_certificate(app, chat, office, monkeypatch):
    class Site(Quiet):
        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            self.answer(200, b"".join(chat.api.stream(chat.api.events(text="Hello")).chunks))

    app.models.providers.save("work", Provider(kind="openai", base_url=office.site("api.test", Site)))
    monkeypatch.setenv("HTTPS_PROXY", office.proxy)
    monkeypatch.setenv("NO_PROXY", "localhost,127.0.0.0/8,::1")
    with pytest.raises(ModelError, match="add its certificate to the system's store"):
        await chat.ask()
    await app.models.providers.close()
    monkeypatch.setenv("SSL_CERT_FILE", str(office.certificate))
    assert text_of(await chat.ask(), Text) == "Hello" and set(office.seen) == {"CONNECT api.test:443"}


async def test_an_endless_reply_is_cut_short(chat, monkeypatch):
    monkeypatch.setattr(connection, "LARGEST_REPLY", 2**20)
    chat.server.replies.append(Response(itertools.repeat(b"x" * 65536)))
    with pytest.raises(ModelError, match="more than 1 MB"):
        await chat.ask()


async def test_a_silent_server_is_given_up_on(chat, monkeypatch):
    monkeypatch.setattr(connection, "SILENCE_SECONDS", 0.1)
    chat.server.replies.append(Response(time.sleep(5) or b"\n" for _ in range(9)))
    with pytest.raises(ModelError, match="sent nothing"):
        await chat.ask()


@pytest.mark.parametrize(
    "address",
    ["localhost:8000", "ftp://a", "http://", "http://a:b", "http://[", f"http://u:{KEY}@a", f"http://a?k={KEY}"],
)
def test_a_bad_address_is_refused_without_being_repeated(address):
    with pytest.raises(SettingsError, match="must be an address like") as raised:
        Endpoint("work", Provider(kind="openai", base_url=address)).check()
    assert KEY not in str(raised.value)


async def test_an_unknown_provider_lists_the_known_ones(app):
    with pytest.raises(LatheError, match="openai, anthropic, gemini, ollama"):
        await app.models.providers.list_models("wrok")
