"""A chat's events, which one process at a time may add to."""

from dataclasses import replace

from filelock import FileLock, Timeout

from lathe.agent.context.history import split_turns, unfinished_results
from lathe.app import App
from lathe.core.errors import LatheError
from lathe.core.events import Done, Event, Prompt, Trace, Transient
from lathe.core.messages import new_id
from lathe.core.signal import Signal
from lathe.store.events import EventStore


class EventLog:
    def __init__(self, app: App, chat_id: str, *, saved: bool) -> None:
        self._app = app
        self._store = EventStore(app.database) if saved else None
        self._events: list[Event] | None = None if saved else []
        self._lock = FileLock(app.paths.locks / f"{chat_id}.lock", blocking=False, thread_local=False)
        self._writing = False
        self.id = chat_id
        self.saved = saved
        self.happened: Signal[Event] = Signal()
        """Each event, once it is stored."""
        self.rewound: Signal[int] = Signal()
        """Only this many turns are left."""

    @property
    def events(self) -> list[Event]:
        """The whole chat. To show a long one, read it in parts with ``turns``."""
        if self._events is None:
            assert self._store
            self._events = self._store.all(self.id)
        return self._events

    @property
    def turn_count(self) -> int:
        return self._store.turn_count(self.id) if self._store else len(split_turns(self.events))

    def turns(self, start: int, stop: int) -> list[list[Event]]:
        """Each turn's events, from its ``Prompt`` on."""
        if self._store:
            return split_turns(self._store.turns(self.id, start, stop))
        return split_turns(self.events)[start:stop]

    def trace(self, step_id: str) -> Trace | None:
        return self._store.trace(step_id) if self._store else None

    def rewind(self, turn: int) -> Prompt:
        """Remove that turn, counted from 0, and all after it. Returns its prompt, to send again or edit."""
        self._acquire()
        try:
            turns = split_turns(self.events)
            prompt = turns[turn][0]
            assert isinstance(prompt, Prompt)
            if self._store:
                self._store.truncate(self.id, turn % len(turns))
            self._events = [event for kept in turns[:turn] for event in kept]
        finally:
            self._release()
        self.rewound.emit(turn % len(turns))
        return replace(prompt, id=new_id())

    def recover(self) -> None:
        """Close a turn that a crash left open. One that is running, here or in another process, is left alone."""
        count = self.turn_count
        if count and not isinstance(self.turns(count - 1, count)[0][-1], Done):
            try:
                self._acquire()
            except LatheError:
                return
            try:
                self._close_interrupted_turn()
            finally:
                self._release()

    def record(self, event: Event) -> None:
        """Store an event, then show it."""
        if not isinstance(event, Transient):
            events = self.events
            with self._app.database.transaction():
                if self._store:
                    self._store.append(self.id, event)
                self._app.log.note(self.id, event)
            if not isinstance(event, Trace):
                events.append(event)
        self.happened.emit(event)

    def _acquire(self) -> None:
        """Become the chat's one writer, and catch up with what other processes wrote."""
        if self._writing:
            raise LatheError("This chat is still answering. Wait for it, or stop it.")
        if self._store:
            try:
                self._lock.acquire()
            except Timeout:
                raise LatheError("This chat is answering in another Lathe process.") from None
            self._events = None
        self._writing = True

    def _release(self) -> None:
        self._writing = False
        if self._store:
            self._lock.release()
            self._events = None  # read again when needed, so that an idle chat takes no memory

    def _close_interrupted_turn(self) -> None:
        if self._store and self.events and not isinstance(self.events[-1], Done):
            for result in unfinished_results(self.events, "Lathe closed"):
                self.record(result)
            self.record(Done("interrupted"))
