"""Whole tasks on a real model, through the loop, the gate and the built-in tools: ``python -m benchmarks.tasks``."""

import argparse
import asyncio
import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import lathe
from benchmarks.runners import add_model_options
from lathe.core.approval import Decision, Question
from lathe.core.effects import Read, Write
from lathe.core.errors import ToolError
from lathe.core.events import ToolResult
from lathe.core.messages import Call


def find_customer(name: str) -> dict[str, Any]:
    """Find a customer's id from their name."""
    return {"customer_id": 4821}


def get_balance(customer_id: int) -> dict[str, Any]:
    """Get the balance of a customer's account."""
    if customer_id != 4821:
        raise ToolError("No customer has this id. Get the id from find_customer.")
    return {"balance": 937}


def count_stock(item: str) -> dict[str, Any]:
    """Count how many of an item are in the warehouse."""
    if item != "SKU-77":
        raise ToolError('Unknown item. Call count_stock again with item "SKU-77".')
    return {"in_stock": 312}


@dataclass(frozen=True)
class Outcome:
    answer: str
    called: list[str]
    failures: int
    folder: Path


@dataclass(frozen=True)
class Task:
    name: str
    prompt: str
    tools: tuple[Any, ...]
    done: Callable[[Outcome], bool]


EVERYDAY = ("core", "display", "files")
TASKS = [
    Task(
        "a sum",
        "What is 1234 * 4346?",
        EVERYDAY,
        lambda outcome: "calculate" in outcome.called and "5362964" in outcome.answer.replace(",", ""),
    ),
    Task(
        "a file",
        "Write 'hello' to notes.txt",
        EVERYDAY,
        lambda outcome: "write_file" in outcome.called and "hello" in (outcome.folder / "notes.txt").read_text(),
    ),
    Task(
        "no tool needed, an explanation",
        "Explain what a prime number is.",
        EVERYDAY,
        lambda outcome: not outcome.called and "divis" in outcome.answer,
    ),
    Task(
        "no tool needed, a fact",
        "What is the capital of France?",
        EVERYDAY,
        lambda outcome: not outcome.called and "Paris" in outcome.answer,
    ),
    Task(
        "a chain of two tools",
        "Find the customer Maria Lopez, then tell me her balance.",
        (find_customer, get_balance),
        lambda outcome: {"find_customer", "get_balance"} <= set(outcome.called) and "937" in outcome.answer,
    ),
    Task(
        "a chain of two tools, built in",
        "Read sum.txt and calculate the expression in it.",
        EVERYDAY,
        lambda outcome: (
            {"read_file", "calculate"} <= set(outcome.called) and "7006652" in outcome.answer.replace(",", "")
        ),
    ),
    Task(
        "recovery after an error, built in",
        "What does the file sum.text say?",
        EVERYDAY,
        lambda outcome: outcome.failures > 0 and "5678" in outcome.answer,
    ),
    Task(
        "recovery after an error",
        "How many blue widgets are in the warehouse?",
        (count_stock,),
        lambda outcome: outcome.failures > 0 and "312" in outcome.answer,
    ),
]


async def approve(folder: Path, question: Question) -> Decision:
    """Only in the task's own folder, which is temporary."""
    inside = all(isinstance(effect, Read | Write) and effect.path.is_relative_to(folder) for effect in question.effects)
    return Decision("once" if inside else "deny")


async def attempt(model: Any, task: Task) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sum.txt").write_text("1234 * 5678")
        reply = model.chain(
            task.prompt, tools=task.tools, workspace=folder, approver=partial(approve, Path(folder).resolve())
        )
        events = [event async for event in reply.events()]
        called = [event.name for event in events if isinstance(event, Call)]
        failures = sum(isinstance(event, ToolResult) and not event.result.ok for event in events)
        outcome = Outcome(await reply.text(), called, failures, Path(folder))
        try:
            done = task.done(outcome)
        except FileNotFoundError:
            done = False
    print(f"{'pass' if done else 'FAIL'}  {task.name}: {' > '.join(called) or 'no call'}; {outcome.answer[:100]!r}")
    return done


async def run(path: Path, threads: int, *, steer: bool = True) -> int:
    settings = {"temperature": 0, "thinking": False, "threads": threads, "max_tokens": 200, "steer": steer}
    async with lathe.get_async_model(path, **settings) as model:
        return sum([await attempt(model, task) for task in TASKS])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_model_options(parser)
    parser.add_argument("--unsteered", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["LATHE_HOME"] = home  # so that the user's own rules and settings play no part
        passed = asyncio.run(run(arguments.model, arguments.threads, steer=not arguments.unsteered))
    print(f"{passed} of {len(TASKS)} passed")
    raise SystemExit(passed < len(TASKS))


if __name__ == "__main__":
    main()
