"""Adding and removing MCP servers, and who answers their questions."""

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.app.tools.sources import Sources
from lathe.core.errors import LatheError
from lathe.plugins.config import ServerEntry, plain_name
from lathe.plugins.mcp.elicitation import Caller, Elicitor, unattended
from lathe.plugins.mcp.importing import Listed
from lathe.plugins.mcp.secrets import key_prefix, take_secrets
from lathe.plugins.mcp.source import ServerSource, describe_server
from lathe.system.key_names import variable_for
from lathe.system.threads import in_thread


@dataclass(frozen=True, slots=True)
class Addition:
    """A server as it would be saved. Only ``secrets`` must not be shown."""

    name: str
    entry: ServerEntry | None
    """``None`` if it is skipped, which ``notes`` then explains."""
    notes: list[str]
    listed: Listed = field(repr=False)
    secrets: dict[str, str] = field(default_factory=dict, repr=False)

    def describe(self) -> str:
        lines = [f"{self.name}: {describe_server(self.entry) if self.entry else 'skipped'}"]
        if self.entry:
            lines += [f"  in {self.entry.folder}"] if self.entry.folder else []
            lines += [f"  {name}={value}" for name, value in self.entry.env.items()]
            lines += [f"  {name}: {value}" for name, value in self.entry.headers.items()]
        return "\n".join([*lines, *(f"  {note}" for note in self.notes)])


class McpServers:
    """The configured MCP servers."""

    def __init__(self, app: App, sources: Sources) -> None:
        self._keychain = app.keychain
        self._sources = sources
        self._elicitors: WeakKeyDictionary[Chat, Elicitor] = WeakKeyDictionary()

    def attend(self, chat: Chat, elicitor: Elicitor) -> None:
        """Have a front end answer what servers ask in this chat. In any other chat, a question is cancelled."""
        self._elicitors[chat] = elicitor

    def caller(self, chat: Chat) -> Caller:
        return Caller(chat.id, chat.workspace.root, self._elicitors.get(chat, unattended))

    def enabled(self) -> list[ServerSource]:
        return [it for it in self._sources.all() if isinstance(it, ServerSource) and it.state != "disabled"]

    def get(self, name: str) -> ServerSource:
        for source in self._sources.all():
            if source.name == name and isinstance(source, ServerSource):
                return source
        raise LatheError(f"There is no MCP server named {name!r}. See `lathe mcp list`.")

    def propose(self, servers: list[Listed]) -> list[Addition]:
        """What ``add`` would save. A server that is already there is replaced only if it is the same program."""
        existing = self._sources.config.load().servers
        additions: list[Addition] = []
        for listed in servers:
            if listed.entry is None:
                additions.append(Addition(listed.name, None, listed.notes, listed))
                continue
            chosen = {addition.name.lower() for addition in additions}
            name = self._name_for(listed.name, listed.entry, existing, chosen)
            entry, secrets = take_secrets(name, listed.entry)
            notes = ["It is already there, and is updated."] if name in existing else []
            if name != plain_name(listed.name):
                notes.append(f"It is called {name}, because {listed.name} is taken.")
            additions.append(Addition(name, entry, [*notes, *listed.notes], listed, secrets))
        return additions

    async def add(self, additions: list[Addition]) -> list[str]:
        """Returns what the user must know about where the secrets went."""
        notices = []
        for addition in additions:
            if addition.entry is None:
                continue
            entry = addition.entry
            if addition.secrets:
                notice, entry = await self._keep_secrets(addition, entry)
                notices.append(notice)
            with self._sources.config.edit() as config:
                config.servers[addition.name] = entry
                if addition.listed.disabled:
                    config.disabled = sorted({*config.disabled, addition.name})
            if (source := self._sources.get(addition.name)).state != "disabled":
                await source.stop()  # if only a secret changed, it is still running with the old one
        await self._sources.settle()
        return notices

    async def remove(self, name: str) -> None:
        """With its secrets and sign-in."""
        self.get(name)
        await self._sources.forget(name)
        keys = [key for key in self._keychain.names() if key.startswith(key_prefix(name))]
        await in_thread(lambda: list(map(self._keychain.remove, keys)))

    def _name_for(self, wanted: str, entry: ServerEntry, existing: dict[str, ServerEntry], chosen: set[str]) -> str:
        wanted = plain_name(wanted)
        for name, saved in existing.items():
            same = describe_server(take_secrets(name, entry)[0]) == describe_server(saved)
            if same and wanted in (name, name.rpartition("-")[0]) and name.lower() not in chosen:
                return name
        return self._sources.free_name(wanted, chosen)

    async def _keep_secrets(self, addition: Addition, entry: ServerEntry) -> tuple[str, ServerEntry]:
        name, secrets, file = addition.name, addition.secrets, addition.listed.file
        await in_thread(lambda: [self._keychain.set(key, secret) for key, secret in secrets.items()])
        if all(self._keychain.source(key) != "memory" for key in secrets):
            left = f" {file} still holds its own copy." if file else ""
            return f"{name}: its secrets are in the keychain.{left}", entry
        variables = ", ".join(map(variable_for, secrets))
        if file:
            notice = f"Lathe will read them from {file} at each start, so keep that file, or else set {variables}."
            entry = entry.model_copy(update={"keys_from": (str(file), addition.listed.name)})
        else:
            notice = f"They last only until Lathe closes. To keep them, set {variables} in the environment."
        return f"{name}: there is no keychain to save its secrets in. {notice}", entry
