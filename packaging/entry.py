"""Where the frozen program starts. It undoes what freezing would break, and then runs ``lathe``."""

import multiprocessing
import os
import site
import sys

from lathe.__main__ import main

# Other programs, such as git or the browser, must not load the libraries that are bundled for Lathe. This process has
# read its library path already, and without the launcher's variables a Lathe that it starts sets its own.
for name in [name for name in os.environ if name.startswith("_PYI_")]:
    del os.environ[name]
if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
if sys.platform == "darwin":  # an app that the Finder starts does not get the shell's PATH
    os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), "/opt/homebrew/bin", "/usr/local/bin"])

for name in ("stdout", "stderr"):
    if getattr(sys, name) is None:  # the window's program on Windows
        setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115

site.setquit()  # plugins and scripts call exit()
multiprocessing.freeze_support()
main()
