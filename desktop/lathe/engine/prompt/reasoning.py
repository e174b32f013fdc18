"""Thinking and reasoning effort, as the variables that chat templates read."""

from functools import cached_property
from typing import Any

from lathe.core.model import Options
from lathe.engine.prompt.chat_template import ChatTemplate

_EFFORTS = ("minimal", "low", "medium", "high", "xhigh", "max")
_NO_EFFORT = ("no_think", "none")


def wants_thinking(options: Options) -> bool | None:
    """``None`` leaves it to the template."""
    if options.thinking_budget == 0 or options.reasoning_effort == "none":
        return False
    return True if options.thinking is None and options.reasoning_effort else options.thinking


class ReasoningVariables:
    """Templates differ in what they call the switch for thinking, and in which efforts they accept."""

    def __init__(self, template: ChatTemplate, source: str) -> None:
        self._template, self._source = template, source

    def of(self, options: Options) -> dict[str, Any]:
        if (thinking := wants_thinking(options)) is None:
            return {}
        if thinking:
            return self._variables(True, self._nearest(options.reasoning_effort or "medium"))
        named = (effort for effort in _NO_EFFORT if self._names(effort) and self._accepts(effort))
        return self._variables(False, next(named, None) or self._nearest("low")) | {"thinking_budget": 0}

    def _variables(self, thinking: bool, effort: str | None) -> dict[str, Any]:
        variables: dict[str, Any] = {"enable_thinking": thinking, "thinking": thinking}
        if self._names("enabled"):
            variables["thinking_mode"] = "enabled" if thinking else "disabled"
        return variables | ({"reasoning_effort": effort, "thinking_effort": effort} if effort else {})

    def _nearest(self, effort: str) -> str | None:
        """Of two that are as near, the greater."""
        if effort not in _EFFORTS:
            return effort
        wanted = _EFFORTS.index(effort)
        return min(reversed(self._accepted), key=lambda each: abs(_EFFORTS.index(each) - wanted), default=None)

    @cached_property
    def _accepted(self) -> list[str]:
        """A template that prints any effort is given only the usual three, unless it names another."""
        usual = ("low", "medium", "high")
        return [effort for effort in _EFFORTS if (effort in usual or self._names(effort)) and self._accepts(effort)]

    def _names(self, value: str) -> bool:
        return f'"{value}"' in self._source or f"'{value}'" in self._source

    def _accepts(self, effort: str) -> bool:
        return self._template.shows(
            "", messages=[{"role": "user", "content": "Hello"}], **self._variables(True, effort)
        )
