"""The narrow rules that an approval for this chat, or for always, will keep."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from lathe.agent.permissions.command_patterns import narrow_prefix
from lathe.agent.permissions.patterns import has_wildcard, names_address, port_of
from lathe.agent.permissions.policy import KINDS, Policy
from lathe.core.approval import Choice
from lathe.core.effects import Effect, Foreign, Reach, Read, Run, Write
from lathe.core.rules import Grant, Rule

Keep = Callable[[Policy, Rule], Policy]


def propose(policy: Policy, effects: Sequence[Effect]) -> tuple[tuple[Rule, ...], tuple[Choice, ...]]:
    """Rules that would let this call through next time, and the choices for which that is so."""
    ways: list[tuple[Keep, tuple[Choice, ...]]] = [(_saved, ("chat", "always")), (_granted, ("chat",))]
    judged: Sequence[Effect | None] = effects or (None,)
    asking = [effect for effect in judged if policy.judge(effect).action == "ask"]
    for keep, choices in ways:
        with_rule = cache(partial(keep, replace(policy, changed=False)))  # the files of one folder share a rule
        found = [_first_that_works(policy, effect, with_rule) for effect in asking]
        if found and all(found):
            needed = _needed(replace(policy, changed=False), zip(asking, filter(None, found), strict=True), keep)
            return tuple(needed), ("once", *choices, "deny")
    return (), ("once", "deny")


def _needed(policy: Policy, found: Iterable[tuple[Effect | None, Rule]], keep: Keep) -> Iterator[Rule]:
    """Without those that an earlier one covers, as the rule for a folder covers a move into its subfolder."""
    kept: set[Rule] = set()
    for effect, rule in found:
        if rule not in kept and not (kept and policy.judge(effect).action == "allow"):
            kept.add(rule)
            policy = keep(policy, rule)
            yield rule


def _saved(policy: Policy, rule: Rule) -> Policy:
    return replace(policy, rules=(*policy.rules, rule), grants=())


def _granted(policy: Policy, rule: Rule) -> Policy:
    return replace(policy, grants=(*policy.grants, Grant(rule, policy.read_web)))


def _first_that_works(policy: Policy, effect: Effect | None, with_rule: Callable[[Rule], Policy]) -> Rule | None:
    for keys in _candidates(policy, effect):
        with suppress(ValueError):  # a name that no rule can spell
            rule = Rule("allow", **keys)
            if with_rule(rule).judge(effect).action == "allow":
                return rule
    return None


def _candidates(policy: Policy, effect: Effect | None) -> Iterator[dict[str, Any]]:
    """The usual rule first, then narrower ones that can outrank an ask rule."""
    tool = policy.tool.name
    if has_wildcard(tool):
        return
    match effect:
        case Read() | Write():
            for path in _patterns(effect.path):
                yield {"effect": KINDS[type(effect)], "path": path}
                yield {"effect": KINDS[type(effect)], "path": path, "tool": tool}
        case Reach() if not has_wildcard(effect.host):
            host = f"[{effect.host}]" if ":" in effect.host else effect.host
            if (port := port_of(effect)) and (effect.private or port not in (80, 443)):
                host += f":{port}"
            with suppress(ValueError):
                yield {"tool": tool, "host": host, "private": effect.private and not names_address(host)}
        case Run() if policy.tool.group == "code":  # a prefix would not say what runs
            yield {"tool": tool, "effect": "run", "network": effect.network}
        case Run() if effect.command:
            for command in (narrow_prefix(effect.command), effect.command):
                yield {"command": command, "network": effect.network}
                yield {"command": command, "network": effect.network, "tool": tool}
        case Foreign():
            yield {"tool": tool, "effect": "plugin"}
        case None:
            yield {"tool": tool}


def _patterns(path: Path) -> Iterator[str]:
    """This folder, unless that is the whole of home or more; then only this file."""
    home = Path.home().resolve()

    def written(path: Path) -> str:
        return f"~/{path.relative_to(home).as_posix()}" if path.is_relative_to(home) else path.as_posix()

    folder = path if path.is_dir() else path.parent
    if not has_wildcard(str(folder)) and not home.is_relative_to(folder):
        yield f"{written(folder)}/**"
    if not has_wildcard(str(path)) and not home.is_relative_to(path):
        yield written(path)
