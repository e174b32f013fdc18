"""Running a program for a tool, inside the sandbox where there is one."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from lathe.core.context import CallScope, Finished, Workspace
from lathe.core.effects import Run
from lathe.core.errors import ToolError
from lathe.system import sandbox
from lathe.system.processes import run_process, scrubbed_environment
from lathe.system.sandbox.policy import Policy, installed_programs, search_path
from lathe.system.sandbox.repositories import Repositories
from lathe.system.threads import in_thread

_PLAIN_OUTPUT = {"TERM": "dumb", "NO_COLOR": "1", "PAGER": "cat", "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}


@dataclass(frozen=True, slots=True)
class SandboxedPrograms:
    workspace: Workspace
    scope: CallScope
    limit: float
    """How many seconds a call may take."""

    def find(self, name: str) -> Path | None:
        if os.sep in name or "/" in name:
            candidates = [self.workspace.current / Path(name).expanduser()]
        else:
            candidates = [folder / name for folder in search_path()]
        return next((Path(found) for found in map(shutil.which, candidates) if found), None)

    async def run(
        self,
        run: Run,
        *,
        script: str | None = None,
        timeout: float | None = None,
        environment: Mapping[str, str] = {},
        readable: Iterable[Path] = (),
        changes_repository: bool = False,
        on_output: Callable[[str], None] = lambda text: None,
    ) -> Finished:
        # A little short of the call's own limit, so that the model still gets the output so far.
        deadline = time.monotonic() + max(self.limit - 1, self.limit * 0.9)
        command = self._command(run)
        repositories = None
        with tempfile.TemporaryDirectory(prefix="lathe-", ignore_cleanup_errors=True) as name:
            scratch = Path(name).resolve()
            if script is not None:
                (scratch / "script").write_bytes(script.encode(errors="replace"))
                command.append(str(scratch / "script"))
            if (await in_thread(sandbox.state)).available:
                repositories = await in_thread(self._repositories) if run.writes else None
                locked = (
                    repositories.named | (set() if changes_repository else repositories.own) if repositories else ()
                )
                command = await in_thread(
                    lambda: sandbox.confined(command, self._policy(run, scratch, readable, locked))
                )
            path = os.pathsep.join(map(str, search_path()))
            try:
                finished = await run_process(
                    command,
                    folder=run.folder,
                    environment=scrubbed_environment(**_PLAIN_OUTPUT, PATH=path, TMPDIR=str(scratch), **environment),
                    timeout=min(timeout or float("inf"), deadline - time.monotonic()),
                    on_output=on_output,
                )
            finally:
                disarmed = await in_thread(repositories.disarm) if repositories else []
        notes = [f"\n[{self.workspace.name(path)} was disabled: git would run it unsandboxed.]" for path in disarmed]
        return replace(finished, output=finished.output + "".join(notes))

    def _command(self, run: Run) -> list[str]:
        if not run.folder.is_relative_to(self.workspace.root):
            raise ToolError(f"Programs run only inside the workspace. First change_dir to {self.workspace.root}.")
        name, *arguments = run.command
        program = self.find(name)
        if program is None:
            advice = " Give only the program as name, and the rest as arguments." if " " in name else ""
            raise ToolError(f"There is no program named {name!r}.{advice}")
        if program.suffix.lower() in (".bat", ".cmd") and any(set(word) & set('&|<>^%!"\r\n') for word in arguments):
            raise ToolError(
                'A batch file reads its arguments as a shell line, so they may not hold & | < > ^ % ! or ".'
            )
        return [str(program), *arguments]

    def _repositories(self) -> Repositories:
        if Path.home().resolve().is_relative_to(self.workspace.root):
            raise ToolError("A program may not change the whole home folder. Ask the user for a smaller workspace.")
        return Repositories(self.workspace.root)

    def _policy(self, run: Run, scratch: Path, readable: Iterable[Path], locked: Iterable[Path]) -> Policy:
        hidden = tuple({path.resolve() for path in self.scope.hidden() if path.exists()})
        shown = {form for path in (*installed_programs(), *readable) for form in (path, path.resolve())}
        return Policy(
            self.workspace.root,
            run.folder,
            scratch,
            run.writes,
            run.network,
            readable=tuple(path for path in shown if not any(map(path.resolve().is_relative_to, hidden))),
            locked=tuple(
                path for path in map(Path.resolve, locked) if path.exists() and path.is_relative_to(self.workspace.root)
            ),
            hidden=hidden,
        )
