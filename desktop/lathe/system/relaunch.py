"""Running one of Lathe's own modules in a child process, frozen or not."""

import sys
from pathlib import Path

MODULE_FLAG = "--run-module"


def is_frozen() -> bool:
    """Whether this Lathe came from an installer, with its own Python inside it."""
    return getattr(sys, "frozen", False)


def module_command(module: str) -> list[str]:
    """The argument list that runs ``module`` as ``__main__``. Add its arguments after."""
    if is_frozen():
        # On Windows the window is a program of its own, which has no standard streams.
        program = Path(sys.executable).with_name("lathe.exe") if sys.platform == "win32" else sys.executable
        return [str(program), MODULE_FLAG, module]
    # -P: a file in the user's current folder must not stand in for one of our imports.
    return [sys.executable, "-P", "-m", module]
