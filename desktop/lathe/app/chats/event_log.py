"""A chat's event log: its tree of turns, and write-behind storage of the turn that is running."""

import asyncio
from contextlib import suppress

from filelock import FileLock, Timeout

from lathe.agent.context.history import split_turns, unfinished_results
from lathe.app import App
from lathe.core.errors import LatheError
from lathe.core.events import Done, Event, Prompt, Trace, Transient, joined
from lathe.core.messages import Text, Thinking
from lathe.core.signal import Signal
from lathe.store.events import EventStore
from lathe.store.log import LOGGED
from lathe.store.turn_tree import TurnTree
from lathe.system.threads import in_thread

BATCH_SECONDS = 0.025
"""Streamed text is stored, and so shown, at most this often."""


class EventLog:
    """One process at a time may add to it. Events are stored in batches off the event loop, and only then shown."""

    def __init__(self, app: App, chat_id: str, *, saved: bool) -> None:
        self._app = app
        self._store = EventStore(app.database) if saved else None
        self._events: list[Event] | None = None if saved else []
        self._lock = FileLock(app.paths.locks / f"{chat_id}.lock", blocking=False, thread_local=False)
        self._writing = False
        self._turn = 0
        self._shown: list[Event] = []
        """The running turn, as far as listeners have been told. The database may be a batch ahead."""
        self._unstored: list[Event] = []
        self._writer: asyncio.Task[None] | None = None
        self._urgent = asyncio.Event()
        self._write_failure: Exception | None = None
        self.id = chat_id
        self.saved = saved
        self.happened: Signal[Event] = Signal()
        """Each event, once it is stored."""
        self.branched: Signal[None] = Signal()
        """Another branch is now the one shown."""

    @property
    def events(self) -> list[Event]:
        """The whole branch, as the loop reads it. To show a long one, read it in parts with ``turns``."""
        if self._events is not None:
            return self._events
        assert self._store
        return self._store.read([node.number for node in self.tree().branch()])

    @property
    def turn_count(self) -> int:
        return len(self.tree().branch() if self._store else split_turns(self.events))

    def tree(self) -> TurnTree:
        """Every turn of a saved chat, on any branch."""
        return self._store.tree(self.id) if self._store else TurnTree({}, None)

    def turns(self, start: int, stop: int) -> list[list[Event]]:
        """Each turn's events, from its ``Prompt`` on, counted along the branch. ``happened`` tells the rest."""
        if not self._store:
            return split_turns(self.events)[start:stop]
        numbers = [node.number for node in self.tree().branch()[start:stop]]
        if self._shown and numbers[-1:] == [self._turn]:
            return [*split_turns(self._store.read(numbers[:-1])), joined(self._shown)]
        return split_turns(self._store.read(numbers))

    def trace(self, step_id: str) -> Trace | None:
        return self._store.trace(step_id) if self._store else None

    def switch_to(self, turn_id: str) -> None:
        """Show the branch that goes through this turn, down to its newest."""
        assert self._store
        self._acquire()
        try:
            self._store.set_head(self.id, self.tree().latest_under(turn_id))
        finally:
            self._release()
        self.branched.emit(None)

    def recover(self) -> None:
        """Close a turn that a crash left open. One that is running, here or in another process, is left alone."""
        if self._store and (head := self.tree().head) and not self._store.is_finished(head):
            with suppress(LatheError):
                self._acquire()
                self._release()

    def record(self, event: Event) -> None:
        """Add an event to the running turn. Raises once an earlier one could not be stored."""
        if self._write_failure:
            raise self._write_failure
        if self._events is not None and not isinstance(event, Transient | Trace):
            self._events.append(event)
        if not self._writer and not self._is_written(event):
            self._show(event)
            return
        self._unstored.append(event)
        if not isinstance(event, Text | Thinking):
            self._urgent.set()
        self._writer = self._writer or asyncio.create_task(self._write_behind())

    async def flush(self) -> None:
        """Wait until all that has been recorded is stored and shown."""
        if self._writer:
            self._urgent.set()
            await asyncio.shield(self._writer)
        if self._write_failure:
            raise self._write_failure

    def _open_turn(self, prompt: Prompt, replaces: str | None) -> None:
        """The prompt is stored at once, so that whoever sent it still has it if that fails."""
        if self._store:
            tree = self.tree()
            parent = tree.find(replaces).parent if replaces else tree.head
            self._turn = self._store.open_turn(self.id, prompt, parent)
            self._events = self.events
        else:
            self.events.append(prompt)

    async def _close_turn(self, cause: str, *last: Event) -> None:
        """If even this cannot be stored, it is still said, and the next turn closes this one."""
        self._write_failure = None
        closing = [*unfinished_results(self._shown, cause), *last]
        for event in closing:
            self.record(event)
        try:
            await self.flush()
        except LatheError:
            self._write_failure = None
            for event in closing:
                self._show(event)

    async def _write_behind(self) -> None:
        try:
            while batch := self._unstored:
                self._unstored = []
                self._urgent.clear()
                if written := list(filter(self._is_written, batch)):
                    await in_thread(lambda: self._write(self._turn, written))
                for event in batch:
                    self._show(event)
                if isinstance(batch[-1], Text | Thinking):
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._urgent.wait(), BATCH_SECONDS)
        except Exception as error:  # such as a full disk. What follows is dropped too, so that no gap is stored.
            self._write_failure, self._unstored = error, []
        finally:
            self._writer = None

    def _is_written(self, event: Event) -> bool:
        return not isinstance(event, Transient) if self._store else isinstance(event, LOGGED)

    def _write(self, turn: int, events: list[Event]) -> None:
        with self._app.database.transaction():
            if self._store:
                self._store.append(self.id, turn, events)
            for event in events:
                self._app.log.note(self.id, event)

    def _show(self, event: Event) -> None:
        if self._writing and not isinstance(event, Transient | Trace):
            self._shown.append(event)
        self.happened.emit(event)

    def _acquire(self) -> None:
        """Become the chat's one writer, and close any turn that a crash left open."""
        if self._writing:
            raise LatheError("This chat is still answering. Wait for it, or stop it.")
        if self._store:
            try:
                self._lock.acquire()
            except Timeout:
                raise LatheError("This chat is answering in another Lathe process.") from None
            try:
                if (head := self.tree().head) and not self._store.is_finished(head):
                    results = unfinished_results(self._store.read([head]), "Lathe closed")
                    closing: list[Event] = [*results, Done("interrupted")]
                    self._write(head, closing)
                    for event in closing:
                        self._show(event)
            except BaseException:
                self._lock.release()
                raise
        self._writing = True

    def _release(self) -> None:
        self._writing, self._shown = False, []
        if self._store:
            self._lock.release()
            self._events = None  # read again when needed, so that an idle chat takes no memory
