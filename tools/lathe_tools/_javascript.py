"""A chat's JavaScript, in a child process: an engine that hangs or crashes takes nothing else with it."""

import asyncio
import json
import subprocess
from collections.abc import Callable
from contextlib import suppress

from lathe import Result, ToolError, in_thread, module_command, start_process

SECONDS = 5
"""Of processor time."""


class Interpreter:
    """A chat's JavaScript REPL, which runs in QuickJS."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._turn = asyncio.Lock()

    async def run(self, code: str, show: Callable[[str], None]) -> Result:
        async with self._turn:
            command = module_command("lathe_tools._javascript_engine")
            process = self._process = self._process or start_process(command, stdin=subprocess.PIPE)
            try:
                reply = await in_thread(lambda: _exchange(process, code))
            except BaseException:
                self.close()
                raise
        output = reply["output"].rstrip()
        show(output)
        if reply["error"]:
            return Result(error=f"{reply['error']}\n{output}".rstrip())
        return Result(output or "Done, with no output.")

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.wait()
            for pipe in filter(None, (process.stdin, process.stdout)):
                with suppress(OSError):
                    pipe.close()


def _exchange(process: "subprocess.Popen[bytes]", code: str) -> dict[str, str]:
    assert process.stdin and process.stdout
    try:
        process.stdin.write(json.dumps({"code": code, "seconds": SECONDS}).encode() + b"\n")
        process.stdin.flush()
        return dict(json.loads(process.stdout.readline()))
    except (OSError, ValueError):
        raise ToolError("The JavaScript engine crashed, and its variables are lost.") from None
