"""What must hold for any rules and any call. Bytes choose both, so a fuzzer and a property test can share it."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lathe.agent.permissions.policy import Policy
from lathe.agent.permissions.protected_paths import ProtectedPaths
from lathe.agent.permissions.rule_proposals import propose
from lathe.core.effects import Foreign, Reach, Read, Run, Write
from lathe.core.rules import Grant, Rule
from lathe.system.paths import Paths
from tests.agent.permissions.helpers import fake_tool

ROOT = Path("/lathe-fuzz").resolve()
PROTECTED = ProtectedPaths(Paths.under(ROOT / "own"))
NAMES = ["work", "own", "a", "a-old", ".git", ".env", "[x]", "*", "é", "x y"]
SEGMENTS = [*NAMES, "**", "*.env", "?", "..", ".", "~", "", str(ROOT)]
LABELS = ["example", "org", "evil", "*", "127", "0", "1", "localhost", "0x7f", "ß", "", "org:80", "::1"]
WORDS = ["git", "status", "push", "-c", "--output=x", "sh", "env", "/bin/git", "-rf", "--", "", "a b", "*"]
TOOLS = [None, None, "tool", "group", "t*", "*", "other"]


class Chooser:
    def __init__(self, data):
        self._bytes = iter(data)

    def one(self, options):
        return options[next(self._bytes, 0) % len(options)]

    def words(self, options):
        """Mostly from ``options``, and now and then any text."""
        return [self.text() if self.one(range(8)) == 7 else self.one(options) for _ in range(self.one((1, 2, 3, 4)))]

    def text(self):
        return bytes(self.one(range(256)) for _ in range(self.one(range(8)))).decode(errors="replace")

    def rule(self):
        target = self.one(
            [
                dict,
                lambda: {"path": "/".join(self.words(SEGMENTS))},
                lambda: {"host": ".".join(self.words(LABELS))},
                lambda: {"command": tuple(self.words(WORDS))},
            ]
        )()
        effect = self.one([None, None, None, None, "read", "write", "reach", "run", "plugin"])
        with suppress(ValueError):
            return Rule(self.one(["allow", "allow", "ask", "deny"]), self.one(TOOLS), effect, **target)

    def effect(self):
        path = ROOT.joinpath(*(self.one(NAMES) for _ in range(self.one((1, 2, 3, 4)))))
        host = ".".join(self.one(LABELS[:3] + LABELS[4:9]) for _ in range(self.one((1, 2, 4))))
        flag = self.one((False, True))
        effects = [Read(path), Write(path), Reach(host, f"http://{host}/", private=flag), Foreign("x"), None]
        return self.one([*effects, Run(tuple(self.words(WORDS)), path, network=flag)])


def check_rules(data):
    choose = Chooser(data)
    effect, sandboxed, read_web = choose.effect(), choose.one((True, True, False)), choose.one((False, True))
    rules = tuple(filter(None, (choose.rule() for _ in range(choose.one(range(1, 5))))))
    tool = fake_tool("tool", group="group")
    policy = Policy(tool, ROOT / "work", PROTECTED, lambda: sandboxed, rules, read_web=read_web)

    def action(**changes):
        return replace(policy, **changes).judge(effect).action

    verdict = action()
    assert action(rules=rules[::-1]) == verdict, "the order of rules does not matter"
    if verdict == "deny":
        everything = Rule("allow", "tool")
        assert action(rules=(*rules, everything), grants=(Grant(everything, True),)) == "deny", "a deny wins"
        assert action(tool=replace(tool, trusted=True)) == "deny", "even over the caller's own code"
    if verdict == "allow":
        assert action(read_web=False) == "allow", "web content only ever tightens"
        assert action(rules=tuple(rule for rule in rules if rule.action == "allow")) == "allow", "so do ask and deny"
        assert not (isinstance(effect, Write) and ".git" in effect.path.parts)
        assert sandboxed or not isinstance(effect, Run)
    if isinstance(effect, Read | Write) and effect.path.is_relative_to(ROOT / "own"):
        assert verdict == "deny"
    for rule in rules:
        if rule.action == "allow" and action(rules=(rule,)) == "allow" != action(rules=()):
            assert action(rules=(replace(rule, action="deny"),)) == "deny", "a deny covers all that its allow would"
    proposed, choices = propose(policy, [effect] if effect else [])
    if "always" in choices:
        assert action(rules=rules + proposed) == "allow", "always means always"
