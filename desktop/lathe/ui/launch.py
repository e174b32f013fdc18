"""Opening the window. Qt is imported only once it is known to be able to start."""

import gc
from collections.abc import Callable
from typing import Any

from lathe.core.errors import LatheError
from lathe.ui import requirements


def launch(api_server: Callable[..., Any]) -> int:
    gc.disable()  # the application collects for itself, and starts sooner if nothing does before it
    requirements.check()
    try:
        from lathe.ui.application import run
    except ImportError as error:
        if not (error.path or "").endswith((".so", ".pyd")):
            raise
        raise LatheError(f"Qt cannot be loaded: {error}. Install the system package that has that library.") from None
    return run(api_server)
