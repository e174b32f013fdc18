"""What a shortlist does to prompt size and accuracy with 200 tools: ``python -m benchmarks.many_tools``."""

import argparse
import asyncio
import json
import statistics
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from benchmarks import bfcl
from benchmarks.accuracy import MAX_TOKENS, add_case_options, wilson
from lathe.agent.context.budget import with_history
from lathe.agent.context.tool_selection import FIND_TOOLS, ToolSelection, select_tools
from lathe.core.events import Event, Prompt, Step, ToolResult
from lathe.core.messages import Call
from lathe.core.model import LanguageModel, Options, Request
from lathe.core.tools import Tool
from lathe.engine.local import LocalModel
from lathe.system.settings import ModelSettings

TOOLS = 200
MOST_SEARCHES = 2
ALL, SHORTLIST = "all listed", "shortlist"


def pool(half: str, size: int) -> tuple[list[Tool], list[bfcl.Case]]:
    """The tools of as many cases as it takes, and those cases. One is passed over if it redefines a name."""
    definitions, cases = {}, []
    for case in bfcl.sample(half, 100):
        merged = {**{tool.name: tool for tool in case.tools}, **definitions}
        if case.expected and len(merged) <= size and all(merged[tool.name] == tool for tool in case.tools):
            definitions = merged
            cases.append(case)
    return [Tool(definitions[name], plan=None) for name in sorted(definitions)], cases


async def attempt(model: LanguageModel, way: str, tools: list[Tool], case: bfcl.Case) -> dict[str, Any]:
    """The model's first calls, after any searches, and the largest prompt that it took."""
    events: list[Event] = [Prompt(case.messages[-1].text)]
    offer = await select_tools(tools, events, model) if way == SHORTLIST else ToolSelection(tuple(tools))
    for _ in range(MOST_SEARCHES + 1):
        base = Request(
            (),
            tuple(tool.definition for tool in offer.listed),
            tuple(tool.definition for tool in offer.made_known(events)),
            options=Options(temperature=0, max_tokens=MAX_TOKENS, thinking=False),
            chat_id=way if way == ALL else "",  # so that the long prompt is saved, and read only once
        )
        reply = [event async for event in model.stream(with_history(base, events))]
        events += reply
        calls = [event for event in reply if isinstance(event, Call)]
        if not calls or any(call.name != FIND_TOOLS.name or call.problem for call in calls):
            break
        for call in calls:
            events.append(ToolResult(call.id, await (await offer.listed[-1].plan(call.arguments, None)).run()))
    return {
        "miss": bfcl.miss(case, calls),
        "tokens": max(event.prompt_tokens for event in events if isinstance(event, Step)),
        "listed": {name for name, _ in case.expected} <= {tool.name for tool in offer.listed},
        "searched": any(isinstance(event, ToolResult) for event in events),
    }


async def measure(arguments: argparse.Namespace, folder: Path) -> None:
    path = arguments.model
    (tools, cases), (baseline, covered) = pool(arguments.half, TOOLS), pool(arguments.half, arguments.baseline)
    cases = [case for case in cases if case in covered][: arguments.cases]
    record = folder / "answers.json"
    answers = json.loads(record.read_text()) if record.exists() else {SHORTLIST: {}, ALL: {}}
    settings = ModelSettings(threads=arguments.threads, context_size=32768, flash_attention=True, batch_size=512)
    model = LocalModel(path, path.stem, settings, folder)
    definitions = tuple(tool.definition for tool in tools)
    with suppress(TimeoutError):
        async with asyncio.timeout(60 * arguments.minutes):
            for way, done in answers.items():
                for case in (case for case in cases if case.id not in done):
                    done[case.id] = await attempt(model, way, baseline if way == ALL else tools, case)
                    record.write_text(json.dumps(answers))
    whole = statistics.mean([await model.count(Request(case.messages, definitions)) for case in cases])
    await model.close()
    if left := sum(case.id not in done for done in answers.values() for case in cases):
        raise SystemExit(f"{left} answers are still to come. Run the same command again.")
    titles = {ALL: f"all of {len(baseline)} tools", SHORTLIST: f"a shortlist from {len(tools)}"}
    report({title: [answers[way][case.id] for case in cases] for way, title in titles.items()}, whole)


def report(results: dict[str, list[dict[str, Any]]], whole: float) -> None:
    print("| The prompt lists | Prompt tokens, mean | Right | Misses |\n|---|---|---|---|")
    for title, rows in results.items():
        tokens = statistics.mean(row["tokens"] for row in rows)
        misses = Counter(row["miss"] for row in rows)
        right = misses.pop(None, 0)
        print(f"| {title} | {tokens:,.0f} | {right} of {len(rows)}: {wilson(right, len(rows))} | {dict(misses)} |")
    print(f"\nAll {TOOLS} tools take {whole:,.0f} tokens, {whole / tokens:.1f} times as many as a shortlist.")
    print(f"The shortlist held every tool needed in {sum(row['listed'] for row in rows)} cases.")
    print(f"The model searched in {sum(row['searched'] for row in rows)} cases.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_case_options(parser)
    parser.add_argument("--cases", type=int, default=40)
    parser.add_argument("--baseline", type=int, default=TOOLS, help="list fewer in full, which is quicker and easier")
    parser.add_argument("--folder", type=Path, help="keep answers and the read prompt here, and go on from them")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        asyncio.run(measure(arguments, folder))


if __name__ == "__main__":
    main()
