"""The ``lathe`` program: joins the command line to the window and the server."""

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


def main() -> None:
    if sys.argv[1:2] == [MODULE_FLAG]:
        sys.argv = sys.argv[2:]
        runpy.run_module(sys.argv[0], run_name="__main__")
        return
    from lathe.cli import FrontEnds, cli

    cli(prog_name="lathe", obj=FrontEnds(_open_window, _api_server))


if __name__ == "__main__":
    main()
