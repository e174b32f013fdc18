"""What one chat is allowed, from the settings and the database as they are at each moment."""

from collections.abc import Sequence
from dataclasses import dataclass

from lathe.agent.permissions.policy import Policy
from lathe.agent.permissions.protected_paths import ProtectedPaths
from lathe.app import App
from lathe.core.context import Workspace
from lathe.core.rules import Grant, Rule
from lathe.core.tools import Tool
from lathe.store.grants import GrantStore
from lathe.system.settings import Limits


@dataclass(frozen=True, slots=True)
class ChatPermissions:
    """Builds a chat's policy from the rules and its grants, and stores new approvals."""

    app: App
    store: GrantStore
    chat_id: str
    workspace: Workspace
    protected: ProtectedPaths

    @property
    def limits(self) -> Limits:
        return self.app.settings.load().limits

    def policy(self, tool: Tool) -> Policy:
        settings = self.app.settings.load()
        return Policy(
            tool,
            self.workspace.root,
            self.protected,
            _sandboxed,
            settings.rules,
            self.store.grants(self.chat_id),
            settings.tools.disabled,
            read_web=self.store.has_read_web(self.chat_id),
            changed=not tool.trusted and self.store.has_changed(tool),
            aliases=self.workspace.aliases,
        )

    def grant(self, grants: Sequence[Grant]) -> None:
        self.store.grant(self.chat_id, grants)

    def save(self, rules: Sequence[Rule]) -> None:
        self.app.control.add_rules(rules)

    def note_web(self) -> None:
        self.store.note_web(self.chat_id)

    def note_definition(self, tool: Tool, call_id: str) -> None:
        self.app.log.note_fingerprint(self.chat_id, call_id, tool.definition.fingerprint)

    def accept_definition(self, tool: Tool) -> None:
        if not tool.trusted:
            self.store.accept(tool)


def _sandboxed() -> bool:
    from lathe.system import sandbox

    return sandbox.state().available
