"""A call's context as a plugin is handed it. Lathe does the work, so the same rules and journal apply."""

import base64
import threading
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lathe.core.context import CallScope, Context, Finished, Response, Workspace
from lathe.core.effects import Effect, Run
from lathe.plugins.host.channel import Channel
from lathe.plugins.host.wire import effect_to_json

current_workspace: ContextVar[Workspace] = ContextVar("current_workspace")


@dataclass(frozen=True, slots=True)
class _Remote:
    channel: Channel
    key: str

    def _wait(self, method: str, /, **arguments: Any) -> Any:
        return self.channel.send(method, key=self.key, **arguments).result()

    async def _ask(self, method: str, /, **arguments: Any) -> Any:
        return await self.channel.ask(method, key=self.key, **arguments)


class _Scope(_Remote):
    def progress(self, text: str) -> None:
        self.channel.send("progress", key=self.key, text=str(text))

    def allowed(self, effect: Effect) -> bool:
        return bool(self._wait("allowed", effect=effect_to_json(effect)))

    async def require(self, effect: Effect) -> None:
        await self._ask("require", effect=effect_to_json(effect))

    def hidden(self) -> list[Path]:
        return list(map(Path, self._wait("hidden")))

    def read_only(self) -> list[Path]:
        return list(map(Path, self._wait("read_only")))

    def extend(self, seconds: float) -> None:
        self._wait("extend", seconds=seconds)


class _Files(_Remote):
    def write(self, path: Path, data: bytes) -> None:
        self._wait("write", path=str(path), data=base64.b64encode(data).decode())

    def make_dir(self, path: Path) -> None:
        self._wait("make_dir", path=str(path))


class _Secrets(_Remote):
    def get(self, name: str) -> str | None:
        secret: str | None = self._wait("secret", name=name)
        return secret


class _Programs(_Remote):
    def find(self, name: str) -> Path | None:
        found = self._wait("find_program", name=name)
        return Path(found) if found else None

    async def run(
        self,
        run: Run,
        *,
        environment: Mapping[str, str] = {},
        readable: Iterable[Path] = (),
        on_output: Callable[[str], None] | None = None,
        **options: Any,
    ) -> Finished:
        """``on_output`` is given the output once, at the end. Without it, the call's card shows it as it comes."""
        options |= {"environment": dict(environment), "readable": list(map(str, readable))}
        finished = Finished(**await self._ask("run_program", run=effect_to_json(run), quiet=bool(on_output), **options))
        if on_output:
            on_output(finished.output)
        return finished


class _Http(_Remote):
    async def request(
        self, url: str, *, method: str = "GET", body: bytes | None = None, headers: Mapping[str, str] = {}
    ) -> Response:
        sent = None if body is None else base64.b64encode(body).decode()
        fields = await self._ask("request", url=url, method=method, body=sent, headers=dict(headers))
        return Response(**{**fields, "content": base64.b64decode(fields["content"])})


class _Memory(_Remote):
    def all(self) -> dict[str, str]:
        return dict(self._wait("recall"))

    def put(self, key: str, value: str) -> None:
        self._wait("remember", name=key, value=value)

    def remove(self, key: str) -> bool:
        return bool(self._wait("forget", name=key))


def remote_context(
    channel: Channel, key: str, workspace: Workspace, state: dict[str, Any], user: str, cancelled: threading.Event
) -> Context:
    scope = _Scope(channel, key)
    return Context(
        workspace=workspace,
        scope=CallScope(
            scope.progress, scope.allowed, scope.require, cancelled, scope.hidden, scope.read_only, scope.extend
        ),
        files=_Files(channel, key),
        secrets=_Secrets(channel, key),
        state=state,
        user=user,
        programs=_Programs(channel, key),
        http=_Http(channel, key),
        memory=_Memory(channel, key),
    )
