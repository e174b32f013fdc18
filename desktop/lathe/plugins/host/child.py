"""The start of a plugin's process. Its one argument is the folder of the plugin's own packages, or empty."""

import os
import site
import sys


def main() -> None:
    # Keep the pipes for Lathe, so that a plugin's print goes to its log and its input() reads nothing.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr = os.fdopen(2, "w", buffering=1, encoding="utf-8", errors="replace", closefd=False)

    if packages := sys.argv[1]:
        sys.path.insert(0, packages)  # before anything is imported, so that the plugin's versions win
        site.addsitedir(packages)
    sys.dont_write_bytecode = not packages

    import asyncio

    from lathe.plugins.host.service import serve

    asyncio.run(serve(incoming, outgoing))


if __name__ == "__main__":
    main()
