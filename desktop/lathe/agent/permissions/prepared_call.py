"""A call that is planned but has not run, and the question that it raises."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from lathe.agent.permissions.gate_services import GateServices
from lathe.agent.permissions.patterns import real
from lathe.agent.permissions.policy import CHANGED, Policy, path_of
from lathe.agent.permissions.rule_proposals import propose
from lathe.agent.permissions.timeout import CallTimeout
from lathe.core.approval import Question
from lathe.core.context import expanded
from lathe.core.effects import Effect, Reach, Read, Run, Write
from lathe.core.errors import LatheError, ToolError
from lathe.core.messages import Call
from lathe.core.results import Result, View
from lathe.core.rules import Rule
from lathe.core.tools import Plan
from lathe.system.masking import Redact, masked, masked_result
from lathe.system.threads import in_thread

LONGEST_ECHO = 2000


@dataclass(frozen=True, slots=True)
class PreparedCall:
    """A validated tool call with its plan and effects, ready to be judged."""

    call: Call
    plan: Plan
    effects: tuple[Effect, ...]
    """The plan's, with their paths made real: these are what is judged and shown."""

    def check_links(self, folder: Path) -> None:
        """Raises if a path has come to mean something else since it was judged."""
        for declared, judged in zip(self.plan.effects, self.effects, strict=True):
            path = path_of(declared)
            if path and path.is_absolute() and made_real(declared, folder) != judged:
                raise ToolError(f"Not run: {path} was replaced by a link while the call waited.")


def stamps_of(effects: Iterable[Effect]) -> dict[Path, tuple[int, int]]:
    """Changes when a file that is to be written does."""
    written = [effect.path for effect in effects if isinstance(effect, Write) and effect.path.is_file()]
    return {path: (path.lstat().st_mtime_ns, path.lstat().st_size) for path in written}


def made_real(effect: Effect, folder: Path) -> Effect:
    if isinstance(effect, Read | Write):
        path = folder / expanded(effect.path)
        itself = isinstance(effect, Write) and not effect.follow and path.name != ".."
        return replace(effect, path=real(path.parent) / path.name if itself else real(path))
    if isinstance(effect, Run):
        return replace(effect, command=tuple(effect.command), folder=real(folder / effect.folder))
    return effect


async def question_for(
    call: Call,
    effects: tuple[Effect, ...],
    make_preview: Callable[[], View | None],
    policy: Policy,
    services: GateServices,
) -> Question:
    warnings = await in_thread(lambda: [policy.judge(effect).why for effect in effects]) + [CHANGED] * policy.changed
    try:
        async with CallTimeout(services.permissions.limits).running():
            preview = await in_thread(make_preview)
    except (LatheError, OSError):
        if all(policy.judge(Read(path)).action == "allow" for path in map(path_of, effects) if path):
            raise  # it would fail, so spare the person the question
        preview = None  # the failure would tell the model of a file that it may not read yet
    for effect in effects:
        if isinstance(effect, Run) and effect.writes:
            warnings += await services.journal.gaps(effect)
    rules, choices = await in_thread(lambda: propose(policy, effects))
    if holds_a_key(rules, redact := services.redact):
        rules, choices = (), ("once", "deny")
    call = replace(call, arguments=masked(call.arguments, redact))
    effects = tuple(_masked_effect(effect, redact) for effect in effects)
    preview = preview and masked_result(Result(views=(preview,)), redact).views[0]
    warned = tuple(dict.fromkeys(filter(None, warnings)))
    return Question(call, policy.tool, effects, preview, warned, rules, choices, services.title)


def holds_a_key(rules: Iterable[Rule], redact: Redact) -> bool:
    """Such a rule would put the key in the settings."""
    text = json.dumps([rule.to_json() for rule in rules])
    return redact(text) != text


def _masked_effect(effect: Effect, redact: Redact) -> Effect:
    if isinstance(effect, Run):
        return replace(effect, command=tuple(map(redact, effect.command)))
    return replace(effect, url=redact(effect.url)) if isinstance(effect, Reach) else effect


def with_changes_told(result: Result, written: Call, ran: Call) -> Result:
    """The model must not go on believing that its own arguments ran."""
    if ran.arguments == written.arguments:
        return result
    changes = {key: value for key, value in ran.arguments.items() if (key, value) not in written.arguments.items()}
    echo = json.dumps(changes | dict.fromkeys(written.arguments.keys() - ran.arguments.keys()), ensure_ascii=False)
    note = f"The user changed these arguments first: {echo[:LONGEST_ECHO]}{'…' * (len(echo) > LONGEST_ECHO)}"
    return with_note(result, note)


def with_note(result: Result, note: str) -> Result:
    if result.error is not None:
        return replace(result, error=f"{result.error}\n{note}")
    return replace(result, output=f"{result.text}\n{note}")
