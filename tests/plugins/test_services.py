"""Tools that ask for services by type, in Lathe's process and in a plugin's."""

from pathlib import Path

import pytest

import lathe
from lathe.app.tools import services
from lathe.core.context import CallScope, Workspace
from lathe.core.services import SERVICES
from lathe.plugins.functions import as_tool
from tests.plugins.support import User
from tests.support.portable import ECHO_HI

PROTOCOL = """
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol
from lathe.core.services import service

@dataclass
class Page:
    path: Path
    picture: bytes

@service
class Scanner(Protocol):
    async def scan(self, paths: list[Path], *, on_page: Callable[[int], None] = ...) -> list[Page]: ...
"""


class Flatbed:
    def __init__(self, app):
        self.closed = False

    async def scan(self, paths, *, on_page=lambda number: None):
        for number in range(len(paths)):
            on_page(number)
        return [{"path": path, "picture": b"\xff\x00"} for path in paths]

    def close(self):
        self.closed = True


@pytest.fixture
def scanners(monkeypatch):
    """A new service, and each time that its factory ran."""
    made = []
    monkeypatch.setitem(SERVICES, "Scanner", None)
    exec(PROTOCOL, {"__name__": __name__})
    monkeypatch.setitem(services._FACTORIES, SERVICES["Scanner"], None)

    @services.provides(SERVICES["Scanner"])
    def scanner(call):
        made.append(call.app.contexts.shared(Flatbed))
        return made[-1]

    return made


async def test_a_new_service_is_made_on_demand_and_reaches_a_plugin(app, tools_file, workspace, scanners):
    tools_file("_scanning", PROTOCOL)
    code = """
        import _scanning

        def idle(): return "idle"

        async def scan(scanner: _scanning.Scanner):
            seen = []
            pages = await scanner.scan(["a.png", "sub/../b.png"], on_page=seen.append)
            return [seen, [str(page.path) for page in pages], pages[0].picture.hex()]
        """
    tools_file("mine", code)
    user = User(app, "mine")
    await user.output("idle")
    assert not scanners
    paths = [str(workspace.resolve() / name) for name in ("a.png", "b.png")]
    assert await user.output("scan") == await user.output("scan") == [[0, 1], paths, "ff00"]
    assert scanners[0] is scanners[1]
    await app.contexts.close()
    assert scanners[0].closed


async def test_a_plugin_can_call_only_what_the_protocol_declares(app, tools_file):
    code = """
        import lathe
        from typing import Protocol
        from lathe.core.services import service

        @service
        class Memory(Protocol):
            def clear(self) -> None: ...

        def wipe(context: lathe.Context): context.get(Memory).clear()
        def absent(context: lathe.Context): context.memory.clear()
        def mistyped(context: lathe.Context): context.memory.put("key", ["value"])
        def notes(context: lathe.Context): return context.get(lathe.Memory).all()
        """
    tools_file("mine", code)
    app.contexts.memory.put("bytes", "kept")
    user = User(app, "mine")
    assert "no service Memory with a method clear" in (await user.call("wipe")).error
    assert "Memory has no method clear" in (await user.call("absent")).error
    assert "Memory.put, value" in (await user.call("mistyped")).error
    assert await user.output("notes") == {"bytes": "kept"}


async def test_a_plugin_follows_a_programs_output(app, tools_file):
    code = """
        import lathe

        async def shout(context: lathe.Context, programs: lathe.Programs):
            run, heard = lathe.Run(ECHO_HI, context.workspace.current), []
            await context.scope.require(run)
            finished = await programs.run(run, readable=iter(["."]), on_output=heard.append)
            name = programs.find(run.command[0]).stem
            return ["".join(heard).replace(chr(13), ""), finished.exit_code, name, context.scope.allowed(run)]
        """
    tools_file("mine", code.replace("ECHO_HI", repr(ECHO_HI)))
    assert await User(app, "mine").output("shout") == ["hi\n", 0, ECHO_HI[0], True]


async def test_a_service_is_hidden_from_the_model_and_known_to_effects_and_preview(app, tmp_path):
    @lathe.tool(
        effects=lambda memory, key: [lathe.Read(Path(memory.all()[key]))],
        preview=lambda memory, key: lathe.Code(memory.all()[key]),
    )
    def look(key: str, memory: lathe.Memory | None = None):
        return memory.all()[key]

    app.contexts.memory.put("diary", "diary.txt")
    scope = CallScope(print, bool, None)
    context = lathe.Context(Workspace(tmp_path, tmp_path), scope, None, None, {}, "me", None, None, app.contexts.memory)
    tool = as_tool(look)
    plan = await tool.plan({"key": "diary"}, context)
    assert list(tool.definition.parameters["properties"]) == ["key"]
    assert (plan.effects, plan.preview()) == ((lathe.Read(Path("diary.txt")),), lathe.Code("diary.txt"))
    assert (await plan.run()).output == "diary.txt"
    with pytest.raises(lathe.ToolError, match="no Path service"):
        context.get(Path)
