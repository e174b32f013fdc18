"""The permissions service: rules, presets, approvals, change review and undo."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, cast

from lathe.agent.permissions.gate import Gate
from lathe.agent.permissions.gate_services import GateServices
from lathe.agent.permissions.policy import Verdict
from lathe.agent.permissions.prepared_call import made_real
from lathe.agent.permissions.protected_paths import ProtectedPaths
from lathe.agent.validation import check_arguments
from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.app.permissions.chat_permissions import ChatPermissions
from lathe.app.permissions.turn_journal import TurnJournal, to_the_end
from lathe.core.approval import Approver, nobody
from lathe.core.context import CallScope, Files
from lathe.core.effects import Effect
from lathe.core.errors import Denied, LatheError
from lathe.core.events import Event
from lathe.core.rules import Rule
from lathe.core.signal import Signal
from lathe.core.tools import Tool
from lathe.store.grants import GrantStore
from lathe.store.undo.diffs import diff_of
from lathe.store.undo.entries import Author, PastTurn
from lathe.store.undo.journal import Journal
from lathe.store.undo.review import Change, changes_of, review, settled_entries
from lathe.store.undo.rollback import Undone, undo
from lathe.system.path_locks import PathLocks
from lathe.system.threads import in_thread

MOST_LOCKED = 200
"""An undo of more paths than this locks the folder that holds them all."""


@dataclass(frozen=True, slots=True)
class Preset:
    description: str
    rules: tuple[Rule, ...]


PRESETS = {
    "Ask for everything": Preset("Every call asks, even a read or a sum.", (Rule("ask"),)),
    "Read only": Preset("No file is written, and no program may change one.", (Rule("deny", effect="write"),)),
    "Work in this folder": Preset(
        "A chat may write in its own folder, and run sandboxed programs there, without asking.",
        (Rule("allow", effect="write", path="./**"), Rule("allow", effect="run", path="./**")),
    ),
}


def _refuse(*_: object) -> Any:
    raise Denied("Nothing may run while a call is only being tried.")


class _NoFiles:
    def __getattr__(self, name: str) -> Any:
        return _refuse


class Control:
    """Makes each turn's gate, edits the permission rules, and reviews and undoes file changes."""

    def __init__(self, app: App) -> None:
        self._app = app
        self.journal = Journal(app.database, app.paths.data / "journal")
        self.locks = PathLocks(app.paths.data / "locks")
        self.grants = GrantStore(app.database)
        self.undone: Signal[str] = Signal()
        """Some of the changes of the turn with this id were undone."""
        self.undo_waits: Signal[str] = Signal()
        """A sentence on whom an undo is waiting for."""

    def gate(self, chat: Chat, turn_id: str, approver: Approver, record: Callable[[Event], None]) -> Gate:
        app, root, protected = self._app, chat.workspace.root, ProtectedPaths(self._app.paths)
        services = GateServices(
            title=chat.title,
            workspace=chat.workspace,
            permissions=ChatPermissions(app, self.grants, chat.id, chat.workspace, protected),
            journal=TurnJournal(app, self.journal, Author(turn_id, chat.id), root, protected),
            locks=self.locks,
            approver=approver,
            context=lambda scope, files: app.contexts.make(chat, scope, files),
            record=record,
            flush=chat.flush,
            redact=app.keychain.redact,
        )
        return Gate(services)

    async def try_call(
        self, tool: Tool, arguments: dict[str, Any], folder: Path
    ) -> list[tuple[Effect | None, Verdict]]:
        """What the gate would say of each effect, in a new chat that works in ``folder``. Nothing runs."""

        check_arguments(tool.definition, arguments)
        chat = self._app.chats.new(saved=False, workspace=str(folder))
        try:
            services = self.gate(chat, "", nobody, lambda event: None).services
            scope = CallScope(lambda text: None, lambda effect: False, _refuse)
            plan = await tool.plan(arguments, services.context(scope, cast(Files, _NoFiles())))
        finally:
            await self._app.chats.release(chat)
        policy = services.permissions.policy(tool)
        effects = [made_real(effect, chat.workspace.root) for effect in plan.effects]
        judged: Sequence[Effect | None] = effects or (None,)
        return await in_thread(lambda: [(effect, policy.judge(effect)) for effect in judged])

    def add_rules(self, rules: Sequence[Rule]) -> None:
        self._app.settings.edit_rules(lambda old: [*old, *(rule for rule in rules if rule not in old)])

    def change_rule(self, rule: Rule, replacement: Rule | None) -> None:
        """With no replacement, revoke it."""

        def change(old: Sequence[Rule]) -> list[Rule]:
            if rule not in old:
                raise LatheError("That rule is no longer in the settings.")
            return [kept for each in old if (kept := replacement if each == rule else each)]

        self._app.settings.edit_rules(change)

    def apply_preset(self, name: str) -> None:
        """Replaces what was allowed, and any other preset. The user's own ask and deny rules stay."""
        preset_rules = {rule for preset in PRESETS.values() for rule in preset.rules}

        def change(old: Sequence[Rule]) -> list[Rule]:
            return [*(it for it in old if it.action != "allow" and it not in preset_rules), *PRESETS[name].rules]

        self._app.settings.edit_rules(change)
        self.grants.revoke_all()

    def changed_files(self, turn_id: str) -> list[Path]:
        """What the turn changed and has not had undone. A folder counts only if nothing in it does.

        It reads only the database. If a kill cut the turn short, one path stands for it until ``review`` has looked.
        """
        paths = _innermost(changes_of(self.journal.log.entries(turn_id), undone=False))
        return paths or [path for turn, path in self.journal.unsettled().items() if turn == turn_id]

    def undone_files(self, turn_ids: Iterable[str]) -> dict[str, list[Path]]:
        """For each of these turns that has been undone, wholly or in part, the files that were put back."""
        log = self.journal.log
        undone = {turn: changes_of(log.entries(turn), undone=True) for turn in log.with_undone(turn_ids)}
        return {turn: _innermost(changes) for turn, changes in undone.items() if changes}

    async def undoable_turns(self, limit: int) -> list[PastTurn]:
        """The latest first."""

        def find() -> list[PastTurn]:
            self.journal.recover()
            return list(islice((turn for turn in self.journal.log.open_turns() if self.changed_files(turn.id)), limit))

        return await in_thread(find)

    async def review(self, turn_id: str) -> list[Change]:
        return await in_thread(lambda: review(self.journal, turn_id))

    async def diff(self, change: Change) -> str:
        return await in_thread(lambda: self._app.keychain.redact(diff_of(change, self.journal.copies)))

    async def undo(
        self,
        turn_id: str,
        overwrite: Collection[Path] = (),
        keep: Collection[Path] = (),
        only: Collection[Path] | None = None,
    ) -> Undone:
        """Undo a turn's changes, or ``only`` those to some files and folders. It waits for calls that write them.

        Raises ``ChangedSince`` for files that have changed since, unless told to ``overwrite`` or ``keep`` them.
        """
        with self.locks.request(await in_thread(lambda: self._paths_to_lock(turn_id)), "an undo") as lock:
            await lock.wait(self.undo_waits.emit)
            outcome = await to_the_end(lambda: undo(self.journal, turn_id, overwrite, keep, only))
        self.undone.emit(turn_id)
        return outcome

    async def forget_changes(self) -> None:
        """Erase the journal's copies and deleted files, so that nothing so far can be undone."""
        await in_thread(self.journal.recover)
        await in_thread(self.journal.retention.forget_all)

    def _paths_to_lock(self, turn_id: str) -> set[Path]:
        paths = {path for it in settled_entries(self.journal, turn_id) for path in (it.path, it.source) if path}
        if len(paths) <= MOST_LOCKED:
            return paths
        disks = {path.anchor for path in paths}
        return {Path(os.path.commonpath([path for path in paths if path.anchor == disk])) for disk in disks}


def _innermost(changes: list[Change]) -> list[Path]:
    parents = {change.path.parent for change in changes}
    return list(dict.fromkeys(it.path for it in changes if it.source or it.path not in parents))
