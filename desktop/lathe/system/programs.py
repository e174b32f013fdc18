"""Running a program for a tool, inside the sandbox where there is one."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from lathe.core.context import CallScope, Finished, Workspace, expanded
from lathe.core.effects import Run
from lathe.core.errors import ToolError
from lathe.system import sandbox
from lathe.system.processes import run_process, scrubbed_environment
from lathe.system.sandbox import bubblewrap
from lathe.system.sandbox.policy import SandboxPolicy, installed, within
from lathe.system.sandbox.repositories import Repositories
from lathe.system.shell_path import shell_folders
from lathe.system.threads import in_thread

_PLAIN_OUTPUT = {"TERM": "dumb", "NO_COLOR": "1", "PAGER": "cat", "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}


@dataclass(frozen=True)
class SandboxedPrograms:
    """The ``Programs`` service: finds programs outside the workspace, and runs them confined."""

    workspace: Workspace
    scope: CallScope
    usual_seconds: float
    """How long a program may run, unless its tool says otherwise."""

    def find(self, name: str) -> Path | None:
        if os.sep in name or "/" in name:
            candidates = [self.workspace.current / expanded(name)]
        else:
            candidates = [folder / name for folder in self._search_path]
        # Before Python 3.12, shutil.which does not add Windows's endings to a name that has a folder.
        bare = sys.platform == "win32" and not Path(name).suffix
        endings = os.environ.get("PATHEXT", ".exe").lower().split(";") if bare else [""]
        names = (f"{path}{ending}" for path in candidates for ending in endings)
        return next((Path(found) for found in map(shutil.which, names) if found), None)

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
        command = self._command(run)
        seconds = timeout or self.usual_seconds
        sandboxed = (await in_thread(sandbox.state)).available
        repositories = await in_thread(self._repositories) if sandboxed and run.writes else None
        locked = repositories.locked(own=not changes_repository) if repositories else set()
        tethered = sandboxed and sys.platform == "linux"
        with (
            tempfile.TemporaryDirectory(prefix="lathe-", ignore_cleanup_errors=True) as name,
            bubblewrap.lifeline() if tethered else nullcontext(subprocess.DEVNULL) as stdin,
        ):
            scratch = Path(name).resolve()
            if script is not None:
                (scratch / "script").write_bytes(script.encode(errors="replace"))
                command.append(str(scratch / "script"))
            if sandboxed:
                policy = await in_thread(lambda: self._policy(run, scratch, readable, locked))
                command = sandbox.confined(bubblewrap.tethered(command) if tethered else command, policy)
            path = os.pathsep.join(map(str, self._search_path))
            temporary = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch))
            if sys.platform == "darwin":  # a cache of its own, since xcrun runs whatever the user's cache names
                temporary["xcrun_db"] = str(scratch / "xcrun_db")
            variables = scrubbed_environment(**{**_PLAIN_OUTPUT, "PATH": path, **temporary, **environment})
            self.scope.extend(seconds)  # so that the program is stopped first, and the model gets its output so far
            try:
                finished = await run_process(
                    command,
                    folder=run.folder,
                    environment=variables,
                    timeout=seconds,
                    on_output=on_output,
                    redact=self.scope.mask,
                    stdin=stdin,
                )
                self.scope.extend(self.usual_seconds)
            finally:
                disarmed = await in_thread(repositories.disarm) if repositories else []
        notes = [f"\n[{self.workspace.name(path)} was disabled: git would run it unsandboxed.]" for path in disarmed]
        return replace(finished, output=finished.output + "".join(notes))

    @cached_property
    def _search_path(self) -> list[Path]:
        """A file that a model can write must not stand in for a program that a rule allows."""
        root = self.workspace.root
        return [
            folder
            for folder in dict.fromkeys([*map(Path, os.get_exec_path()), *filter(os.path.isdir, shell_folders())])
            if folder.is_absolute() and not folder.is_relative_to(root) and not folder.resolve().is_relative_to(root)
        ]

    def _command(self, run: Run) -> list[str]:
        if not run.folder.is_relative_to(self.workspace.root):
            raise ToolError(f"Programs run only inside the workspace. First change_dir to {self.workspace.root}.")
        name, *arguments = run.command
        program = self.find(name)
        if program is None:
            advice = " Give only the program as name, and the rest as arguments." if " " in name else ""
            raise ToolError(f"There is no program named {name!r}.{advice}")
        return [str(program), *arguments]

    def _repositories(self) -> Repositories:
        if Path.home().resolve().is_relative_to(self.workspace.root):
            raise ToolError("A program may not change the whole home folder. Ask the user for a smaller workspace.")
        return Repositories(self.workspace.root, self.find("git"))

    def _policy(self, run: Run, scratch: Path, readable: Iterable[Path], locked: Iterable[Path]) -> SandboxPolicy:
        root = self.workspace.root
        hidden = tuple(_existing(self.scope.hidden()))
        wanted = [path for path in (*installed(self._search_path), *readable) if not within(path, [root])]
        forms = ((path, path.resolve()) for path in wanted)
        return SandboxPolicy(
            root,
            run.folder,
            scratch,
            writes=run.writes,
            network=run.network,
            readable=tuple({path for both in forms if not within(both[1], hidden) for path in both}),
            locked=tuple(path for path in _existing((*locked, *self.scope.read_only())) if path.is_relative_to(root)),
            hidden=hidden,
        )


def _existing(paths: Iterable[Path]) -> set[Path]:
    return {path.resolve() for path in paths if path.exists()}
