"""Running turns in the terminal. ``ask``, ``chat`` and ``run`` all go through here."""

import json
import sys
from collections.abc import Iterator
from contextlib import aclosing, contextmanager, redirect_stdout
from dataclasses import replace

from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.app.chats.run_spec import RunSpec, TurnOptions
from lathe.app.jobs.schemas import Schema, checked_answer, described
from lathe.cli.approval import approver
from lathe.cli.printer import JsonPrinter, TextPrinter, show_changes
from lathe.cli.support import choose_tools
from lathe.cli.turn_flags import TurnFlags
from lathe.core.errors import LatheError
from lathe.core.events import Done, Error, Event, Prompt, ToolResult
from lathe.core.messages import Text


def latest_chat(app: App) -> Chat:
    rows = app.chats.recent(1)
    if not rows:
        raise LatheError("There is no chat to continue.")
    return app.chats.open(rows[0].id)


class TerminalTurns:
    """Sets a chat up from the flags, runs its turns, and prints them."""

    def __init__(self, app: App, flags: TurnFlags, *, as_json: bool = False) -> None:
        self._app, self._flags, self._as_json = app, flags, as_json
        self._printer = JsonPrinter(sys.stdout) if as_json else TextPrinter(sys.stdout, flags.debug)
        self.failed = False
        """Whether any turn has ended with an error."""

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """A mistake inside is printed as a turn that failed."""
        with redirect_stdout(sys.stderr):  # a tool's own prints must not mix with the answer
            try:
                yield
            except LatheError as error:
                self._show(Error(str(error)))
                self._show(Done("error"))

    async def set_up(self, chat: Chat, folder: str = ".") -> None:
        """The model and its options are checked first, so that a mistake does not spoil a continued chat."""
        app, flags = self._app, self._flags
        options = app.settings.load().engine.checked({**chat.setup.options, **dict(flags.options)})
        name = app.models.portable_name(flags.model) if flags.model else chat.setup.model
        await app.models.get(name, options)
        chat.functions = list(await choose_tools(app, chat, flags.tools, flags.functions, folder))
        chat.configure(model=name, system=chat.setup.system if flags.system is None else flags.system, options=options)

    async def run(self, chat: Chat, prompt: Prompt, schema: Schema | None = None) -> None:
        """With a ``schema``, the text printed is the answer alone, once it is known to fit."""
        if schema is not None:
            prompt = replace(prompt, text=f"{prompt.text}\n\n{described(schema)}".strip())
        if not prompt.text.strip():
            raise LatheError("The prompt is empty.")
        flags, answer = self._flags, ""
        options = TurnOptions(approver(flags.yes), max_steps=flags.max_steps, response_schema=schema, grounded=True)
        async with aclosing(chat.ask(RunSpec(prompt, options=options))) as events:
            async for event in events:
                if isinstance(event, Text | ToolResult):
                    answer = answer + event.text if isinstance(event, Text) else ""
                if schema is not None and isinstance(event, Done) and event.reason != "error":
                    self._show_checked(answer, schema)
                if schema is None or self._as_json or not isinstance(event, Text):
                    self._show(event)
        await show_changes(self._app, prompt.id, chat.workspace)

    def _show_checked(self, answer: str, schema: Schema) -> None:
        try:
            value = checked_answer(answer, schema)
        except LatheError as error:
            self._show(Error(str(error)))
        else:
            if not self._as_json:
                self._show(Text(json_line(value)))

    def _show(self, event: Event) -> None:
        self._printer.show(event)
        self.failed |= isinstance(event, Error)


def json_line(value: object) -> str:
    """JSON that is readable in any script, with nothing in it that a terminal would act on or hide."""
    text = json.dumps(value, ensure_ascii=False)
    return text if text.isprintable() else json.dumps(value)
