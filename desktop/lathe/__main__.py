"""The ``lathe`` program: joins the command line to the window and the server."""

import io
import os
import runpy
import sys
from typing import Any

from lathe.system.relaunch import MODULE_FLAG


def _open_window() -> int:
    from lathe.ui.launch import launch

    return launch(api_server=_api_server)


def _api_server(*args: Any, **kwargs: Any) -> Any:
    from lathe.server.service import ApiServer

    return ApiServer(*args, **kwargs)


def _prepare_windows() -> None:
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"  # or a file in the workspace could stand in for git
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe or a file gets an old code page, too small for most replies
            stream.reconfigure(encoding="utf-8", errors="replace")


def main() -> None:
    if sys.argv[1:2] == [MODULE_FLAG]:
        sys.argv = sys.argv[2:]
        runpy.run_module(sys.argv[0], run_name="__main__")
        return
    from lathe.cli import FrontEnds, cli
    from lathe.system.crash_log import CrashLog
    from lathe.system.paths import Paths

    if sys.platform == "win32":
        _prepare_windows()
    with CrashLog(Paths.find()).recording():
        cli(prog_name="lathe", obj=FrontEnds(_open_window, _api_server))


if __name__ == "__main__":
    main()
