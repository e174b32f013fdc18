"""The permission policy: evaluates allow, ask and deny rules against the effects of a call. Judging changes nothing."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from lathe.agent.permissions import command_patterns
from lathe.agent.permissions.path_index import OtherNames, PathIndex, with_hard_links
from lathe.agent.permissions.patterns import (
    Parts,
    PathPattern,
    host_rank,
    inside,
    matches,
    names_address,
    parts_of,
    path_patterns,
)
from lathe.agent.permissions.protected_paths import ProtectedPaths
from lathe.core.context import expanded
from lathe.core.effects import Effect, Foreign, Reach, Read, Run, Write
from lathe.core.rules import Action, Grant, Kind, Rule
from lathe.core.tools import Tool
from lathe.system.file_transfer import TRASH_NAME

KINDS: dict[type, Kind] = {Read: "read", Write: "write", Reach: "reach", Run: "run", Foreign: "plugin"}
CHANGED = "This tool's definition has changed since it was last allowed."
Rank = tuple[int, ...]
"""Greater is more specific."""

UNCONFINED = (
    "There is no sandbox here, so the program can read, change and send any of your files, and reach the network. "
    "Your rules do not bind it, and undo covers only the workspace."
)


@dataclass(frozen=True, slots=True)
class Verdict:
    """What the policy says of an effect."""

    action: Action
    by: str = "default"
    """The rule or default that decided."""
    why: str = ""
    """A sentence for the person or the model, where ``by`` does not say enough."""


@dataclass(frozen=True, eq=False)
class _RuleMatcher:
    rule: Rule
    by: str
    workspace: Path
    grant: Grant | None = None

    @cached_property
    def patterns(self) -> list[PathPattern]:
        path = self.rule.path
        return path_patterns(path, self.workspace, wide=self.rule.action != "allow") if path else []


@dataclass(frozen=True)
class Policy:
    """The rules as they stand for one tool in one chat. The paths in the effects that it judges are real ones."""

    tool: Tool
    workspace: Path
    protected: ProtectedPaths
    sandboxed: Callable[[], bool]
    rules: tuple[Rule, ...] = ()
    grants: tuple[Grant, ...] = ()
    disabled: tuple[str, ...] = ()
    read_web: bool = False
    """The chat has read web content, which may be steering the model."""
    changed: bool = False
    """The tool's definition is not the one that was last allowed."""
    aliases: Mapping[Path, set[Path]] = field(default_factory=dict)
    """How real paths have been written, where that was through a link."""

    def judge_all(self, effects: Iterable[Effect]) -> Verdict:
        """A call passes only if all its effects do."""
        verdicts = [self.judge(effect) for effect in effects] or [self.judge(None)]
        return max(verdicts, key=lambda it: (("allow", "ask", "deny").index(it.action), it.by != "default"))

    def judge(self, effect: Effect | None) -> Verdict:
        """``None`` stands for a call with no effects."""
        if self.tool.name in self.disabled or self.tool.group in self.disabled:
            return Verdict("deny", "switched off", "This tool is switched off in the settings.")
        names = self._names(effect)
        matching = self._matching(effect, names)
        if denial := next((entry for entry in matching if entry.rule.action == "deny"), None):
            return Verdict("deny", denial.by, f"The user's rules forbid it ({denial.rule}).")
        if refusal := self._refusal(names, matching):
            return refusal
        if self.tool.trusted:
            return Verdict("allow", "the caller's own function")
        return self._always_asks(effect) or self._weigh(effect, matching)

    def restricts(self, effect: Read | Write) -> bool:
        """Whether a protected path, or an ask or deny rule that has a path, covers it."""
        names = self._names(effect)
        narrowing = (it.rule.action != "allow" and it.rule.path for it in self._matching(effect, names))
        return any(narrowing) or self._refusal(names, []) is not None

    def hidden(self) -> list[Path]:
        """What a program must not see."""
        own = [path for path in (*self.protected.paths, self.workspace / TRASH_NAME) if os.path.lexists(path)]
        return [*own, *with_hard_links(self._denied(None, "read").named(self.workspace), self.workspace)]

    def read_only(self) -> list[Path]:
        return list(with_hard_links(self._denied("write").named(self.workspace), self.workspace))

    def unwritable(self) -> set[Path]:
        """What is in the workspace now under a name that may not be written."""
        return {path for path in self._denied(None, "write").named(self.workspace) if self.workspace in path.parents}

    @cached_property
    def _workspace_parts(self) -> Parts:
        return parts_of(self.workspace)

    @cached_property
    def _entries(self) -> list[_RuleMatcher]:
        """In the order that breaks a tie: this chat's approvals, then ask, then allow."""
        rules = [
            _RuleMatcher(rule, f"rule {number}: {rule}", self.workspace) for number, rule in enumerate(self.rules, 1)
        ]
        grants = [
            _RuleMatcher(it.rule, f"approved for this chat: {it.rule.subject}", self.workspace, it)
            for it in self.grants
        ]
        entries = [*grants, *sorted(rules, key=lambda entry: entry.rule.action == "allow")]
        return [entry for entry in entries if _tool_rank(entry.rule, self.tool) is not None]

    @cached_property
    def _order(self) -> dict[_RuleMatcher, int]:
        return {entry: number for number, entry in enumerate(self._entries)}

    @cached_property
    def _pathless(self) -> list[_RuleMatcher]:
        return [entry for entry in self._entries if entry.rule.path is None]

    @cached_property
    def _for_any_path(self) -> list[_RuleMatcher]:
        return [entry for entry in self._pathless if entry.rule.host is None and entry.rule.command is None]

    @cached_property
    def _allowing(self) -> PathIndex[_RuleMatcher]:
        return _index(entry for entry in self._entries if entry.rule.action == "allow")

    @cached_property
    def _restricting(self) -> PathIndex[_RuleMatcher]:
        return _index(entry for entry in self._entries if entry.rule.action != "allow")

    @cached_property
    def _other_names(self) -> OtherNames:
        return OtherNames(self._restricting, self.workspace, self.protected.secrets, self.aliases)

    def _denied(self, *kinds: Kind | None) -> PathIndex[_RuleMatcher]:
        return _index(entry for entry in self._entries if entry.rule.action == "deny" and entry.rule.effect in kinds)

    def _names(self, effect: Effect | None) -> list[Parts]:
        """The effect's path, and then the other names by which a rule may restrict it."""
        if (path := path_of(effect)) is None:
            return []
        parts = parts_of(path)
        return [parts, *map(parts_of, self._other_names.of(path, parts))]

    def _matching(self, effect: Effect | None, names: list[Parts]) -> list[_RuleMatcher]:
        """The most specific first."""
        depths = self._allowing.matching(names[0]) if names else {}
        for name in reversed(names):
            depths |= self._restricting.matching(name)
        others = self._for_any_path if isinstance(effect, Read | Write) else self._pathless
        entries = sorted([*depths, *others], key=self._order.__getitem__)
        ranked = [(rank, it) for it in entries if (rank := self._rank(it.rule, effect, depths.get(it))) is not None]
        return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0], reverse=True)]

    def _rank(self, rule: Rule, effect: Effect | None, depth: int | None) -> Rank | None:
        if not _is_about(rule, effect):
            return None
        target: tuple[int, int | None] = (0, 0)
        if rule.path is not None:
            target = (1, depth)
        elif rule.host is not None:
            target = (1, host_rank(rule.host, effect) if isinstance(effect, Reach) else None)
        elif rule.command is not None:
            match = command_patterns.starts_with if rule.action == "allow" else command_patterns.amounts_to
            target = (2, len(rule.command) if isinstance(effect, Run) and match(effect.command, rule.command) else None)
        if target[1] is None:
            return None
        return (target[0], target[1], _tool_rank(rule, self.tool) or 0, rule.effect is not None)

    def _refusal(self, names: list[Parts], matching: list[_RuleMatcher]) -> Verdict | None:
        for name in names:
            if self.protected.is_own(name):
                return Verdict("deny", "default: Lathe's own files", "Lathe's own settings and data are off limits.")
            credentials = self.protected.credentials_at(name)
            if credentials and not any(
                entry.rule.action == "allow"
                and expanded(entry.rule.path or "").is_absolute()
                and inside(parts_of(entry.patterns[0].base), credentials)
                for entry in matching
            ):
                return Verdict("deny", "default: credentials", "Folders that hold credentials are off limits.")
        return None

    def _always_asks(self, effect: Effect | None) -> Verdict | None:
        if isinstance(effect, Write) and ".git" in (part.lower().rstrip(". ") for part in effect.path.parts):
            return Verdict("ask", why="A write inside .git always asks, since git runs what it finds there.")
        if isinstance(effect, Run) and not self.sandboxed():
            return Verdict("ask", why=UNCONFINED)
        return None

    def _weigh(self, effect: Effect | None, matching: list[_RuleMatcher]) -> Verdict:
        """The most specific rule decides. An allow rule that does not go far enough is passed over."""
        why = "This is a loopback or private address." if isinstance(effect, Reach) and effect.private else ""
        for entry in matching:
            if entry.rule.action == "ask":
                return Verdict("ask", entry.by, why)
            if not (shortfall := self._shortfall(entry, effect)):
                return Verdict("allow", entry.by)
            why = why or shortfall
        if effect is None or (isinstance(effect, Read) and inside(parts_of(effect.path), self._workspace_parts)):
            return Verdict("allow")
        return Verdict("ask", why=why)

    def _shortfall(self, entry: _RuleMatcher, effect: Effect | None) -> str:
        """Why an allow rule that matches is not enough."""
        rule, broad = entry.rule, False
        if isinstance(effect, Reach):
            if effect.private and not (rule.private or (rule.host and names_address(rule.host))):
                return "A private address needs a rule that names it."
            broad = rule.host is None or "*" in rule.host
        elif isinstance(effect, Run):
            if effect.network and not rule.network:
                return "The rule that allows this program does not give it the network."
            named = len(rule.command or ()) or int(effect.command[:1] == (rule.tool,))
            if named and (option := command_patterns.risky_option(effect.command, named)):
                return f"The rule does not cover {option[:40]}, which can run something else or write elsewhere."
            broad = rule.command is None or command_patterns.runs_anything(effect.command)
        elif isinstance(effect, Foreign):
            if self.changed:
                return CHANGED
            broad = rule.tool != self.tool.name
        if broad and self.read_web and not (entry.grant and entry.grant.after_web):
            return f"This chat has read web content, which can steer the model, so a broad rule ({rule}) asks again."
        return ""


def _index(entries: Iterable[_RuleMatcher]) -> PathIndex[_RuleMatcher]:
    return PathIndex((pattern, entry) for entry in entries for pattern in entry.patterns)


def path_of(effect: Effect | None) -> Path | None:
    if isinstance(effect, Read | Write):
        return effect.path
    return effect.folder if isinstance(effect, Run) else None


def _tool_rank(rule: Rule, tool: Tool) -> int | None:
    if rule.tool is None or not rule.tool.strip("*"):
        return 0
    if rule.tool in (tool.name, tool.group):
        return 3 if rule.tool == tool.name else 2
    return 1 if matches(rule.tool, tool.name) or matches(rule.tool, tool.group) else None


def _is_about(rule: Rule, effect: Effect | None) -> bool:
    """A program reads and writes its folder, so a rule that restricts those restricts it. One that allows does not."""
    if isinstance(effect, Run) and rule.effect != "run":
        if rule.action == "allow":
            return rule.effect is None and rule.path is None
        also = {"read": rule.path is not None, "write": effect.writes, "reach": effect.network, "plugin": False}
        return rule.effect is None or also[rule.effect]
    return rule.effect in (None, KINDS.get(type(effect)))
