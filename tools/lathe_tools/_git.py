"""Git, held to running nothing but itself: a repository's configuration can name programs for many of its steps."""

import os
import re
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Literal

from lathe import Context, Finished, Run, ToolError, in_thread

Command = Literal["status", "log", "diff", "show", "branch", "checkout", "add", "commit"]

_REFUSED = (
    *("--output", "--ext-diff", "--textconv", "--no-index", "--help"),
    *("--submodule", "--ignore-submodules", "--recurse-submodules"),
)
_LISTING = {"-a", "-r", "-v", "-vv", "-av", "-avv", "--all", "--remotes", "--verbose", "--show-current", "--no-color"}
_FILTERING = {"--list", "-l", "--contains", "--no-contains", "--merged", "--no-merged", "--points-at"}
_PLAIN_DIFF = ("--no-ext-diff", "--no-textconv")
_OWN_FILES = ("--ignore-submodules=dirty",)  # looking into a submodule would use its configuration
_ADDED = {"status": _OWN_FILES, "diff": (*_PLAIN_DIFF, *_OWN_FILES), "log": _PLAIN_DIFF, "show": _PLAIN_DIFF}
_OFF = {
    "core.hooksPath": os.devnull,
    "core.fsmonitor": "",
    "core.quotePath": "false",
    "color.ui": "false",
    "commit.gpgSign": "false",
    "log.showSignature": "false",
    "diff.submodule": "short",
    "status.submoduleSummary": "false",
    "submodule.recurse": "false",
    "maintenance.auto": "false",
    "gc.auto": "0",
    **{f"gpg.{kind}program": "false" for kind in ("", "openpgp.", "x509.", "ssh.")},
}
_ENVIRONMENT = {"GIT_EDITOR": ":", "GIT_OPTIONAL_LOCKS": "0", "GIT_ALLOW_PROTOCOL": "none"}


def git_effect(command: Command, arguments: list[str], folder: Path) -> Run:
    for word in arguments:
        name = word.partition("=")[0]
        # Git takes the start of an option for the whole of it.
        if len(name) > 2 and name != "--text" and any(option.startswith(name) for option in _REFUSED):
            raise ToolError(f"The option {name} is not allowed. Leave it out.")
    reads = command in _ADDED or (command == "branch" and _only_lists(arguments))
    return Run(("git", command, *arguments), folder, writes=not reads)


async def run_git(run: Run, context: Context) -> Finished:
    _, command, *arguments = run.command
    identity = [Path.home() / name for name in (".gitconfig", ".config/git/config", ".config/git/ignore")]
    listing = Run(("git", "config", "-z", "--name-only", "--list"), run.folder, writes=False)
    configured = await context.programs.run(listing, readable=identity)
    if configured.exit_code != 0:
        return configured
    if "characters left out]" in configured.output:
        raise ToolError("This repository's configuration is too large to check.")
    settings = _OFF | _drivers_off(configured.output.split("\0"), changing=run.writes)
    environment = {**_ENVIRONMENT, "GIT_CONFIG_COUNT": str(len(settings))}
    for number, (key, value) in enumerate(settings.items()):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    denied = await in_thread(lambda: _denied(context)) if run.writes else []
    if command == "add":
        arguments = _leaving_out(denied, arguments, run.folder)
    finished = await context.programs.run(
        replace(run, command=("git", command, *_ADDED.get(command, ()), *arguments)),
        environment=environment,
        readable=identity,
        changes_repository=run.writes,
        on_output=context.progress,
    )
    if denied and (command == "add" or (finished.exit_code and any(it.name in finished.output for it in denied))):
        note = "The user's rules hide some files from git, so those cannot be added or committed."
        return replace(finished, output=f"{finished.output}[{note}]\n")
    return finished


def _denied(context: Context) -> list[Path]:
    return [path for path in context.scope.hidden() if context.workspace.root in path.parents]


def _leaving_out(denied: list[Path], arguments: list[str], folder: Path) -> list[str]:
    """In the sandbox, git would fail on a hidden file, and would take a hidden folder's files for deleted."""
    options = list(takewhile(lambda word: word.startswith("-") and word != "--", arguments))
    if not denied or any(word.startswith("--pathspec-from-file") for word in options):
        return arguments
    if set(arguments[len(options) :]) <= {"--"}:
        if not any(re.fullmatch(r"--all|--update|-[a-zA-Z]*[Au][a-zA-Z]*", word) for word in options):
            return arguments  # it adds nothing, whereas exclusions alone would add everything
        arguments = [*arguments, ":/"]
    patterns = []
    for path in denied:
        above, name = re.findall(r"^((?:\.\./)*)(.*)", Path(os.path.relpath(path, folder)).as_posix(), re.DOTALL)[0]
        # With each character escaped, git does not take it for an ignored file that was asked for by name.
        literal = above + re.sub("[^/]", r"\\\g<0>", name)
        patterns += [f":(exclude){literal}", f":(exclude){literal}/*"]
    return [*arguments, *patterns]


def _only_lists(arguments: list[str]) -> bool:
    options = {word.partition("=")[0] for word in arguments if word.startswith("-")}
    names = any(not word.startswith("-") for word in arguments)
    return options <= {*_LISTING, *_FILTERING, "--sort", "--format"} and (not names or bool(options & _FILTERING))


def _drivers_off(keys: list[str], *, changing: bool) -> dict[str, str]:
    """A change to a file that needs a filter fails, rather than store the file unfiltered."""
    settings: dict[str, str] = {}
    for key in keys:
        if "\ufffd" in key:
            raise ToolError("This repository's configuration is not valid UTF-8, so it cannot be checked.")
        driver, _, step = key.rpartition(".")
        match key.partition(".")[0], step:
            case "filter", "clean" | "smudge" | "process":
                settings |= {key: "", f"{driver}.required": str(changing).lower()}
            case ("diff", "textconv") | ("interactive", "difffilter"):
                settings[key] = "cat"
            case ("diff", "command" | "external") | ("merge", "driver") | ("trailer", "cmd" | "command"):
                settings[key] = "false"
    return settings
