"""Asking about a call in the terminal."""

import json
import sys

import click

from lathe.core.approval import Approver, Decision, Question, nobody
from lathe.core.escaping import revealed


def approver(yes: bool) -> Approver:
    if yes:
        return _yes
    return _prompt if sys.stdin.isatty() else nobody


async def _yes(question: Question) -> Decision:
    return Decision("once", by="--yes")


async def _prompt(question: Question) -> Decision:
    from lathe.system.threads import in_thread

    text = revealed(f"Run {question.call.name} with {json.dumps(question.call.arguments, ensure_ascii=False)}?")
    return Decision("once" if await in_thread(lambda: click.confirm(text, err=True)) else "deny")
