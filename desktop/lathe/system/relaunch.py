"""Running one of Lathe's own modules in a child process, frozen or not."""

import sys

MODULE_FLAG = "--run-module"


def module_command(module: str) -> list[str]:
    """The argument list that runs ``module`` as ``__main__``. Add its arguments after."""
    if getattr(sys, "frozen", False):
        return [sys.executable, MODULE_FLAG, module]
    # -P: a file in the user's current folder must not stand in for one of our imports.
    return [sys.executable, "-P", "-m", module]
