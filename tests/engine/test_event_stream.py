import asyncio

from lathe.core.events import Status
from lathe.core.messages import Text
from lathe.engine import event_stream
from lathe.engine.cancellation import Stop


async def test_quick_passes_share_a_wake_up_but_the_first_text_and_a_status_never_wait(monkeypatch):
    async def woken():
        await asyncio.sleep(0)
        was = stream.ready.is_set()
        stream.ready.clear()
        return was

    monkeypatch.setattr(event_stream, "PACE_SECONDS", 3600)
    stream, seen = event_stream.EventStream(Stop()), []
    for event in (Status("Reading"), Text("a"), Text("b"), Status("Waiting")):
        stream.emit(event)
        if isinstance(event, Text):
            stream.after_pass()
        seen.append(await woken())
    assert seen == [True, True, False, True]
    assert len(stream.events) == 4
