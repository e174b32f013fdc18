"""Starting a Windows batch file, such as ``npx.cmd``, so that cmd.exe takes its arguments as text."""

import os
import re
from collections.abc import Sequence
from pathlib import PureWindowsPath

VARIABLE = "LATHE_BATCH_LINE"
LONGEST_LINE = 8000
"""cmd.exe takes 8,191 characters, and the file adds its own."""


def is_batch_file(program: str) -> bool:
    return program.rstrip(". ").lower().endswith((".bat", ".cmd"))  # Windows drops those two from a name's end


def through_cmd(command: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """The command and the variable that run a batch file. Raises ``ValueError`` for what cannot be passed.

    The line travels in a variable because cmd.exe expands only once, so a ``%`` in it is left alone.
    """
    line = " ".join(map(_quoted, command))
    if "\n" in line or "\r" in line:
        raise ValueError("a batch file cannot take an argument with a line break")
    if len(line) > LONGEST_LINE:
        raise ValueError(f"a batch file takes at most {LONGEST_LINE:,} characters of arguments")
    shell = PureWindowsPath(os.environ.get("SYSTEMROOT", r"C:\Windows"), "System32", "cmd.exe")
    return [str(shell), "/d", "/e:on", "/v:off", "/c", f"%{VARIABLE}%"], {VARIABLE: line}


def _quoted(argument: str) -> str:
    """A quotation mark is doubled, which keeps cmd.exe inside the quotation and which programs read back as one."""
    if re.fullmatch(r"[\w@+\-./:\\]+", argument):
        return argument
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", argument).replace('"', '""') + '"'
