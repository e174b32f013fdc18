"""Asking about a call in the terminal, with the facts and choices of the window's dialog."""

import click

from lathe.cli.terminal import choose, is_interactive, read_line
from lathe.core.approval import Approver, Choice, Decision, Question, nobody, one_line, parse_arguments
from lathe.core.errors import LatheError
from lathe.core.escaping import revealed
from lathe.core.results import Code, Diff
from lathe.core.rules import Rule
from lathe.system.threads import in_thread

_KEYS: dict[str, tuple[Choice, str]] = {
    "y": ("once", "allow once"),
    "c": ("chat", "for this chat"),
    "a": ("always", "always"),
    "n": ("deny", "deny"),
}
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def approver(yes: bool) -> Approver:
    if yes:
        return _yes
    return _prompt if is_interactive() else nobody


def echo_diff(diff: str, *, err: bool = False) -> None:
    for line in revealed(diff).split("\n"):
        click.secho(line, fg=_DIFF_COLOURS.get(line[:1]), err=err)


async def _yes(question: Question) -> Decision:
    return Decision("once", by="--yes")


async def _prompt(question: Question) -> Decision:
    rules = question.rules
    _show(question)
    while True:
        offered = {key: label for key, (choice, label) in _KEYS.items() if choice in question.choices}
        offered |= {"r": "deny with a reason"} | ({"e": "edit arguments"} if question.revise else {})
        key = await choose(offered | ({"m": "modify the rule"} if rules else {})) or "n"
        try:
            if key == "r":
                return Decision("deny", await read_line("Reason: ") or "")
            if key == "e" and question.revise:
                question = await question.revise(parse_arguments(await _edited(question.arguments_text, ".json")))
                rules = question.rules
                _show(question)
            elif key == "m":
                from lathe.system.settings_rules import parse_rules, rules_text

                rules = parse_rules(await _edited(rules_text(rules), ".toml"))
                _show_rules(rules)
            else:
                return Decision(_KEYS[key][0], arguments=question.call.arguments, rules=rules)
        except (LatheError, click.ClickException) as error:
            click.secho(one_line(str(error)), fg="red", err=True)


async def _edited(text: str, extension: str) -> str:
    return await in_thread(lambda: click.edit(text, extension=extension, require_save=False)) or ""


def _show(question: Question) -> None:
    queued = f" ({question.waiting} more waiting)" if question.waiting else ""
    click.secho(f"\nAllow {one_line(question.call.name)}?{queued}", bold=True, err=True)
    preview = question.preview
    # The facts come last, so that no preview can push them off the screen or imitate them.
    if question.shows_arguments:
        click.echo(question.arguments_text, err=True)
    if isinstance(preview, Diff):
        echo_diff(preview.diff or "No change.", err=True)
    elif isinstance(preview, Code):
        click.echo("\n".join(f"│ {line}" for line in revealed(preview.code).split("\n")), err=True)
    for label, value in question.facts:
        click.echo(f"{click.style(label + ':', bold=True)} {value}", err=True)
    for warning in question.warnings:
        click.secho(one_line(warning), fg="yellow", err=True)
    _show_rules(question.rules)


def _show_rules(rules: tuple[Rule, ...]) -> None:
    for rule in rules:
        click.secho(f"If remembered: {one_line(str(rule))}", dim=True, err=True)
