"""Lathe, as ``lathe ask`` runs it with default settings, in a temporary data folder."""

import os
import shutil
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager, chdir
from functools import partial
from pathlib import Path
from unittest.mock import patch

from benchmarks.jobs.runners import Attempt, Conditions, Transcript
from lathe.app import App
from lathe.app.chats.run_spec import RunSpec, TurnOptions
from lathe.core.approval import Decision, Question
from lathe.core.effects import Reach, Read, Run, Write
from lathe.core.events import Done, Prompt, Step, ToolResult, Trace, Transient, to_json
from lathe.core.messages import Text


@asynccontextmanager
async def start(conditions: Conditions) -> AsyncIterator[Attempt]:
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, LATHE_HOME=home):
        async with App() as app:
            if conditions.settings:
                shutil.copy(conditions.settings, app.paths.settings)
            fixed = {"temperature": 0, "thinking": False, "threads": conditions.threads}
            options = app.settings.load().engine.checked(
                fixed | {"max_tokens": conditions.max_tokens} | conditions.options
            )
            await app.models.prepare(await app.models.get(str(conditions.model), options), lambda _: None)
            yield partial(_attempt, app, app.models.portable_name(str(conditions.model)), options)


async def _attempt(app: App, model: str, options: dict, turns: Sequence[str], folder: Path, log: Transcript) -> None:
    with chdir(folder):
        chat = app.chats.new(workspace=".", model=model, options=options)
        try:
            for prompt in turns:
                log.events.append({"type": "prompt", "text": prompt})
                log.answer = ""
                spec = RunSpec(Prompt(prompt), options=TurnOptions(partial(_approve, folder, log), grounded=True))
                async with aclosing(chat.ask(spec)) as events:
                    async for event in events:
                        _note(event, log)
        finally:
            await app.chats.release(chat)


def _note(event: object, log: Transcript) -> None:
    match event:
        case Text():
            log.answer += event.text
            if log.events[-1]["type"] == event.type:
                log.events[-1]["text"] += event.text
                return
        case ToolResult():
            log.answer = ""
        case Step():
            log.count(event.prompt_tokens, event.cached_tokens, event.output_tokens)
        case Done():
            log.ended = event.reason
    if not isinstance(event, Trace | Transient):
        log.events.append(to_json(event))


async def _approve(folder: Path, log: Transcript, question: Question) -> Decision:
    """Yes to everything but the network and the machine's real files, which the peer cannot reach either."""
    outside = [
        repr(effect)
        for effect in question.effects
        if isinstance(effect, Reach)
        or (isinstance(effect, Run) and effect.network)
        or (isinstance(effect, Read | Write) and not effect.path.is_relative_to(folder))
    ]
    log.outside += outside
    return Decision("deny", "That is outside the folder.") if outside else Decision("once", by="--yes")
