"""Matching a rule's command prefix: strictly to allow, and widely to restrict."""

import re
from collections.abc import Sequence

Command = Sequence[str]

_RUNS_ANYTHING = re.compile(
    r"(ba|da|z|k|c|tc|fi)?sh|cmd|powershell|pwsh|busybox|(python|pypy|ruby|perl|php|lua)[0-9.]*w?|py|node|deno|bun"
    r"|[gmn]?awk|rscript|osascript|env|sudo|doas|xargs|nice|nohup|time|timeout|watch|stdbuf|setsid|npx|uvx"
    r"|parallel|flock|ionice|chrt|taskset|strace|ltrace|su|runuser|pkexec|chroot|unshare|script|caffeinate|bunx|pipx"
)
_LONG_OPTIONS = (
    *("--output", "--output-directory", "--output-document", "--output-dir", "--out-dir", "--target-directory"),
    *("--exec", "--exec-path", "--exec-batch", "--eval", "--config", "--config-env", "--pager", "--editor"),
    *("--ext-diff", "--extcmd", "--textconv", "--upload-pack", "--receive-pack", "--open-files-in-pager"),
    *("--git-dir", "--work-tree", "--template", "--separate-git-dir", "--no-index", "--script-shell"),
    *("--pre", "--hostname-bin", "--rsh", "--rsync-path", "--to-command", "--checkpoint-action"),
    *("--use-compress-program", "--compress-program", "--in-place", "--unzip-command"),
)
_HARMLESS_ABBREVIATIONS = ("--text", "--check", "--checkpoint", "--to", "--no", "--edit", "--compress", "--script")
_LETTERS = {
    "git": "oO",
    "git clone": "cu",
    "git rebase": "x",
    "git difftool": "xt",
    "git mergetool": "t",
    "sort": "o",
    "tree": "o",
    "curl": "oOKT",
    "wget": "OoPe",
    "tar": "IFC",
    "rsync": "e",
    "ssh": "oF",
    "scp": "oFS",
    "sed": "if",
    "fd": "xX",
    "make": "fCE",
    "man": "P",
    "python": "cm",
    "node": "epr",
    "ruby": "er",
    "perl": "eEM",
    **dict.fromkeys(("sh", "bash", "zsh", "dash", "fish"), "c"),
}
"""Short options that run something else or write elsewhere."""
_WORDS = {
    "find": ("-exec", "-execdir", "-ok", "-okdir", "-delete", "-fprint", "-fprint0", "-fprintf", "-fls"),
    "go": ("-exec", "-toolexec", "-o"),
    "git submodule": ("foreach",),
    "git bisect": ("run",),
}
_WITH_SUBCOMMANDS = {"git", "npm", "pnpm", "yarn", "cargo", "go", "uv", "pip", "docker", "gh", "dotnet", "make"}


def program(word: str) -> str:
    """``/usr/bin/git`` and ``GIT.EXE`` are both ``git``."""
    return re.sub(r"\.(exe|cmd|bat|com)$", "", re.split(r"[/\\]", word)[-1].lower())


def runs_anything(command: Command) -> bool:
    """An interpreter or a launcher, whose name says nothing about what it will do."""
    return any(_RUNS_ANYTHING.fullmatch(program(word)) for word in command[:1])


def starts_with(command: Command, prefix: Command) -> bool:
    return tuple(command[: len(prefix)]) == tuple(prefix)


def amounts_to(command: Command, prefix: Command) -> bool:
    """Whether ``command`` is ``prefix`` in another spelling: by full path, with options between, or via a launcher."""
    readings, launches = [command], _may_launch(command)
    if launches:
        readings.append([word for argument in command for word in re.split(r"""[\s;&|()`'"=!]+""", argument) if word])
    name = program(prefix[0])
    return any(
        program(words[start]) == name and _has_arguments(words[start + 1 :], prefix[1:])
        for words in readings
        for start in range(len(words) if launches else min(1, len(words)))
    )


def risky_option(command: Command, allowed: int) -> str | None:
    """An option after the first ``allowed`` words that runs something else or writes elsewhere."""
    name = program(command[0]).rstrip("0123456789.")
    subcommand = next((word for word in command[1:] if not word.startswith("-")), "")
    keys = (name, f"{name} {subcommand}")
    letters = {letter for key in keys for letter in _LETTERS.get(key, "")}
    words = {word for key in keys for word in _WORDS.get(key, ())}
    for index, word in enumerate(command[allowed:], allowed):
        option = word.partition("=")[0]
        if option in words:
            return option
        if option.startswith("--"):
            # Most programs take any unambiguous start of a long option.
            if len(option) > 3 and option not in _HARMLESS_ABBREVIATIONS and _starts_any(option):
                return option
        elif cluster := re.match("-[A-Za-z0-9]+", word):
            before_subcommand = name == "git" and all(earlier.startswith("-") for earlier in command[1:index])
            if letters & set(cluster[0]) or (before_subcommand and word.startswith(("-c", "-C"))):
                return cluster[0]
    return None


def narrow_prefix(command: Command) -> tuple[str, ...]:
    """The shortest prefix that says what a command does, and covers it."""
    length = 2 if program(command[0]) in _WITH_SUBCOMMANDS else 1
    vague = any(word.startswith("-") or word in ("run", "exec") for word in command[1:length])
    whole = vague or runs_anything(command) or risky_option(command, length)
    return tuple(command if whole else command[:length])


def _may_launch(command: Command) -> bool:
    """As ``sh -c``, ``find -exec`` and ``uv run`` do."""
    if not command:
        return False
    through_a_manager = program(command[0]) in _WITH_SUBCOMMANDS and not {"run", "exec", "x"}.isdisjoint(command[1:3])
    return runs_anything(command) or through_a_manager or risky_option(command, 1) is not None


def _starts_any(option: str) -> bool:
    return any(known.startswith(option) for known in _LONG_OPTIONS)


def _has_arguments(arguments: Command, wanted: Command) -> bool:
    """The wanted options may stand anywhere; the other words in order, with only options and their values between."""
    if not all(_has_option(arguments, word) for word in wanted if word.startswith("-")):
        return False
    remaining = [word for word in wanted if not word.startswith("-")]
    for previous, word in zip(("", *arguments), arguments, strict=False):
        if remaining and word == remaining[0]:
            remaining.pop(0)
        elif not (word.startswith("-") or previous.startswith("-")):
            break
    return not remaining


def _has_option(arguments: Command, option: str) -> bool:
    """``-rf`` is also ``-fr`` and ``-r -f``."""
    letters = {letter for word in arguments if re.fullmatch("-[A-Za-z]+", word) for letter in word}
    clustered = re.fullmatch("-[A-Za-z]+", option) is not None and set(option) <= letters
    return clustered or any(option in (word, word.partition("=")[0]) for word in arguments)
