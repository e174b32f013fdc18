"""What the speed benchmarks ask. Each round has its own data, so that no cache holds the answer."""

import asyncio
import json
import random
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from lathe.core.messages import Answer, Message, new_id
from lathe.core.model import Options, Request
from lathe.core.tools import Definition

if TYPE_CHECKING:
    from benchmarks.runners import Reply, Runner

Workload = Callable[["Runner", int], Awaitable[list["Reply"]]]
"""Given a runner and the round, gives the replies that count."""


def tool(name: str, description: str, **parameters: str | type | list[str]) -> Definition:
    """A parameter is a string's description, a type, or the values allowed. One that ends in ``_`` is optional."""

    def schema(kind: str | type | list[str]) -> dict[str, object]:
        if isinstance(kind, type):
            return {"type": {int: "integer", float: "number", bool: "boolean", str: "string"}[kind]}
        return {"type": "string", "enum" if isinstance(kind, list) else "description": kind}

    properties = {key.rstrip("_"): schema(kind) for key, kind in parameters.items()}
    required = [key for key in parameters if not key.endswith("_")]
    return Definition(name, description, {"type": "object", "properties": properties, "required": required})


EVERYDAY = (
    tool("get_weather", "Get the current weather in a city.", city=str, unit_=["celsius", "fahrenheit"]),
    tool("calculate", "Evaluate an arithmetic expression.", expression=str),
    tool("convert_currency", "Convert money.", amount=float, source="ISO code", target="ISO code"),
    tool("web_search", "Search the web.", query=str, max_results_=int),
    tool("create_event", "Add an event to the calendar.", title=str, date="YYYY-MM-DD", time_="HH:MM"),
    tool("set_timer", "Start a timer.", minutes=int, label_=str),
)
SHOP = (
    tool("find_customer", "Find a customer by email address.", email=str),
    tool("list_orders", "List a customer's orders.", customer_id=str),
    tool("get_order", "Get the details of an order.", order_id=str),
    tool("track_parcel", "Find where a parcel is.", tracking_number=str),
    tool("create_ticket", "Open a support ticket.", order_id=str, summary=str, priority=["low", "normal", "high"]),
)
FILES = (
    tool("read_file", "Read a text file.", path=str, start_=int, stop_=int),
    tool("write_file", "Write a text file, replacing it.", path=str, content="The whole file"),
)
OTHERS = (
    tool("list_dir", "List the files in a folder.", path=str),
    tool("search_files", "Search files for a pattern.", pattern="A regular expression", path_=str),
    tool("run_command", "Run a program and return its output.", command=str, timeout_=int),
    tool("send_email", "Send an email.", to="The recipient's address", subject=str, body=str),
    tool("translate", "Translate text into another language.", text=str, language=str),
    tool("remember", "Store a fact for later chats.", key=str, value=str),
    tool("sql_query", "Run a read-only SQL query on the sales database.", sql=str),
)
CITIES = ["Lisbon", "Nairobi", "Osaka", "Buenos Aires", "Oslo", "Vancouver", "Hanoi"]
TOPICS = ["how vaccines work", "why the seasons change", "what causes inflation", "how bread rises", "how tides work"]
NAMES = ["maria.silva", "t.okafor", "jun.watanabe", "priya.nair", "lars.berg"]
FILE_EDITS = [
    (
        "stock.py",
        "change the default of `threshold` from 5 to 12",
        """import csv
from pathlib import Path


def load_stock(path):
    # One row for each item, with its name and count.
    with Path(path).open(newline="") as file:
        return {row["name"]: int(row["count"]) for row in csv.DictReader(file)}


def running_low(stock, threshold=5):
    # The items that should be ordered again.
    return sorted(name for name, count in stock.items() if count < threshold)


def report(path):
    stock = load_stock(path)
    for name in running_low(stock):
        print(f"{name}: only {stock[name]} left")
""",
    ),
    (
        "notes.md",
        "change the launch date from 14 March to 2 April",
        """# Planning meeting

The launch is set for 14 March, provided that the payment tests pass by the end of the month.

## Decisions
- The free plan keeps its limit of three projects, and gains exports.
- Support moves to the new help desk before the launch, with the old address forwarded for a year.
- We will not translate the manual until the menus have stopped changing.

## Open questions
- Who answers the phone on the first weekend?
- Does the discount for schools also cover libraries and museums?
- Can the old servers be switched off before the contract renews in June?
""",
    ),
    (
        "compose.yaml",
        "change the web service's port from 8000 to 9100",
        """services:
  web:
    build: ./web
    ports:
      - "8000:80"
    environment:
      DATABASE_URL: postgres://shop@db/shop
      LOG_LEVEL: warning
    depends_on:
      - db
  db:
    image: postgres:16
    volumes:
      - data:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready -U shop
      interval: 10s
      retries: 5
  worker:
    build: ./worker
    command: python -m jobs --queue invoices
    restart: unless-stopped
volumes:
  data:
""",
    ),
]


def prose(seed: int, words: int) -> str:
    """Field notes that read as English, of about this many words."""
    pick = random.Random(seed).choice
    who = ["The survey team", "A local farmer", "The harbour master", "Our guide", "The night shift", "An engineer"]
    did = ["measured", "repaired", "photographed", "asked about", "walked along", "reported damage to", "mapped"]
    what = ["the old bridge", "the northern canal", "a flooded orchard", "the pump house", "the coast road"]
    when = ["before dawn", "after the storm", "on market day", "during the long drought", "late in the season"]
    why = ["because the water kept rising", "although funds were short", "while the village slept", "as agreed"]
    text = ""
    while len(text.split()) < words:
        text += f"{pick(who)} {pick(did)} {pick(what)} {pick(when)} {pick(why)}. "
    return text.strip()


def request(text: str, tools: tuple[Definition, ...] = (), max_tokens: int = 120) -> Request:
    options = Options(temperature=0, max_tokens=max_tokens, thinking=False)
    return Request((Message.of("user", text),), tools, options=options, chat_id=new_id())


def followed_by(before: Request, *messages: Message) -> Request:
    return Request((*before.messages, *messages), before.tools, options=before.options, chat_id=before.chat_id)


async def warm(runner: "Runner", tools: tuple[Definition, ...]) -> None:
    await runner.reply(request("Hello", tools, max_tokens=1))


async def read(runner: "Runner", index: int) -> list["Reply"]:
    return [await runner.reply(request(f"{index}. {prose(index, 450)}\n\nSummarise these notes.", max_tokens=1))]


def explanation(index: int) -> str:
    return f"Explain in detail {TOPICS[index % len(TOPICS)]}."


async def chat(runner: "Runner", index: int) -> list["Reply"]:
    return [await runner.reply(request(explanation(index), max_tokens=100))]


async def later_in_chat(runner: "Runner", index: int) -> list["Reply"]:
    """The same, after about 1,000 tokens."""
    notes = request(f"Keep these notes for later. {prose(0, 880)}", max_tokens=100)
    later = followed_by(notes, Message.of("assistant", "Noted."), Message.of("user", explanation(index)))
    return [await runner.reply(later)]


def errands(index: int) -> list[str]:
    number = random.Random(index).randint
    return [
        f"What is the weather in {CITIES[index % len(CITIES)]}?",
        f"What is {number(1000, 9999)} * {number(100, 999)}?",
        f"Convert {number(20, 900)} US dollars to euros.",
        f"Search the web for the best time to visit {CITIES[(index + 3) % len(CITIES)]}.",
        f"Put a dentist appointment in my calendar for 2027-03-{number(10, 28)} at 14:30.",
        f"Set a timer for {number(5, 50)} minutes for the pasta.",
    ]


async def calls(runner: "Runner", index: int) -> list["Reply"]:
    await warm(runner, EVERYDAY)
    return [await runner.reply(request(ask, EVERYDAY)) for ask in errands(index)]


async def four_chats(runner: "Runner", index: int) -> list["Reply"]:
    """Every runner has read the template's own system prompt, and none of the questions."""
    await warm(runner, ())
    numbers = range(4 * index, 4 * index + 4)
    return await runner.together([request(f"{each}. {explanation(each)}", max_tokens=100) for each in numbers])


async def four_calls(runner: "Runner", index: int) -> list["Reply"]:
    """Every runner first reads the tools four times at once, so that each of a peer's slots has them."""
    await asyncio.gather(*(runner.reply(request(f"Hello {each}", EVERYDAY, 1)) for each in range(4)))
    return await runner.together([request(ask, EVERYDAY) for ask in errands(index)[1:5]])


async def from_cold(runner: "Runner", index: int) -> list["Reply"]:
    return [runner.from_cold()]


async def chain(runner: "Runner", index: int) -> list["Reply"]:
    """Five calls, each needing the result of the last, and then an answer."""
    number = random.Random(index).randint
    email, customer, order = (
        f"{NAMES[index % len(NAMES)]}@example.org",
        f"C{number(1000, 9999)}",
        f"A{number(100, 999)}",
    )
    parcel = f"PT{number(10**6, 10**7)}"
    results = {
        "find_customer": {"customer_id": customer, "email": email, "member_since": 2021},
        "list_orders": {"orders": [{"order_id": order, "status": "shipped"}]},
        "get_order": {"order_id": order, "item": "desk lamp", "total": 48.5, "tracking_number": parcel},
        "track_parcel": {"status": "delayed", "location": CITIES[index % len(CITIES)], "days_late": 6},
        "create_ticket": {"ticket": number(100, 999), "status": "open"},
    }
    step = request(
        f"The customer {email} has not received an order. Find the customer, then list their orders, then get the "
        "order, then track its parcel, then create a high priority ticket. Use one tool at a time.",
        SHOP,
    )
    await warm(runner, SHOP)
    replies = [await runner.reply(step)]
    for name in [*list(results)[1:], None]:
        said = replies[-1].message
        answers = [Answer(call.id, call.name, json.dumps(results.get(call.name))) for call in said.calls]
        nudge = Message.of("user", f"Now call {name}." if name else "What happened?")
        step = followed_by(step, said, Message("tool", tuple(answers)) if answers else nudge)
        replies.append(await runner.reply(step))
    return replies


async def edit(runner: "Runner", index: int) -> list["Reply"]:
    path, change, content = FILE_EDITS[index % len(FILE_EDITS)]
    ask = f"In the file {path}, {change}. Save the whole file with write_file. It now holds:\n\n```\n{content}```"
    return [await runner.reply(request(ask, FILES, max_tokens=300))]


async def tools_after_restart(runner: "Runner", index: int) -> list["Reply"]:
    tools = (*EVERYDAY, *SHOP, *FILES, *OTHERS)
    return await _after_restart(
        runner, request("Hello", tools, 1), request(f"What is the weather in {CITIES[index % len(CITIES)]}?", tools, 1)
    )


async def chat_after_restart(runner: "Runner", index: int) -> list["Reply"]:
    before = request("I will send you my field notes, a day at a time.", max_tokens=1)
    for day in range(8):
        notes = Message.of("user", f"Day {day + 1}. {prose(100 * index + day, 200)}")
        before = followed_by(before, Message.of("assistant", "Noted. Send the next day when you are ready."), notes)
    return await _after_restart(
        runner, before, followed_by(before, Message.of("assistant", "Noted."), Message.of("user", "What was repaired?"))
    )


async def _after_restart(runner: "Runner", before: Request, after: Request) -> list["Reply"]:
    if runner.remembers:
        await runner.reply(before)
    await runner.stop()
    await runner.start()
    return [await runner.reply(after)]
