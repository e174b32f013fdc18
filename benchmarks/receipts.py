"""Shop, date and total from 100 generated receipts: "For each file", against llama-server asked one by one.

    python -m benchmarks.receipts --llama-server

Tune only with ``--seed development``. The seeds share the layouts, and no shops or goods. The peer gets the same
request, instructions and JSON Schema. A date is right in ISO form or as the receipt writes it; one receipt in ten has
none, and only an empty field is right for it. Loading is not timed. The two take turns, in blocks of ten.
"""

import argparse
import asyncio
import json
import os
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import httpx
import psutil

from benchmarks.peers import Server, llama_server
from lathe.app import App
from lathe.app.jobs.batches import EMPTY_IF_ABSENT
from lathe.app.jobs.extraction import Extraction
from lathe.app.jobs.schemas import described, parse_schema
from lathe.system.paths import Paths
from tests.support.cache import model_file

REQUEST = "Get the shop, date and total from this receipt."
SCHEMA = parse_schema("shop, date, total float")
BLOCK = 10
SHOPS = {
    "development": "Harbour Books|Green Fork Deli|Miller & Sons|Pixel Depot|Café Lumen|Oakfield Pharmacy|"
    "Nordlicht Markt|Casa Ortega|The Tin Kettle|QuickFuel|Brightside Hardware|Petal Lane",
    "reporting": "Riverside Grocers|Blue Heron Bakery|Tanaka Cycles|Lindqvist Optik|Old Mill Garden Centre|Volt Corner|"
    "Chez Margot|Summit Outfitters|Paws & Whiskers|El Faro|Copper Pot Kitchen|Inkwell Stationery|MetroMart|Sunny Suds",
}
GOODS = {
    "development": "Milk|Notebook|USB cable|Bread|Batteries|Coffee|Paint brush|Apples|Soap|Tulips",
    "reporting": "Olive oil|Gloves|Light bulb|Tea|Envelopes|Rice|Water bottle|Candles|Cheese|Tape|Socks",
}
STREETS = ("14 King Street", "220 Elm Road", "7 Station Square", "Hauptstraße 31", "98 Mill Lane")
DATES = ("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %B %Y", "%b %d, %Y")
LAYOUTS = (
    "{SHOP}\n{street}\nTel 555-{number}\n\n{date} {clock}\n{items}\nSUBTOTAL  {net}\nTAX  {tax}\nTOTAL  {total}\n"
    "CASH  {cash}\nCHANGE  {change}\n\nThank you!",
    "*** {shop} ***\n{street}\nReceipt #{number}\n{items}\n--------\nTotal: ${total}\nVAT included: ${tax}\n"
    "Paid by card ending 4417\n{date}",
    "INVOICE {number}\n\nSold by: {shop}\nBill to: Dana Whitlock, {street}\nIssued {date}\n\n{items}\n\nNet {net}\n"
    "VAT {tax}\nAmount due {total}",
    "Subject: Your order {number}\n\nHello Sam,\n\nThanks for shopping at {shop}. We charged £{total} to your card.\n"
    "{date}\n\n{items}\nTax {tax}\n\nReturns are free for 30 days.",
    "{shop}\n{street}\n\n{items}\nSumme EUR  {total}\nBar  {cash}\nRückgeld  {change}\nMwSt  {tax}\n\n"
    "{date} {clock} Bon {number}\nVielen Dank für Ihren Einkauf",
    "Welcome to {shop}\nCashier: Priya   Till 3\n{date}\n\n{items}\n\nSub-total {net}\nSales tax {tax}\n"
    "BALANCE {total}\nVISA {total}\nPoints earned: 12",
    "# {shop}\n\n{date}\n\n| Item | Price |\n|---|---|\n{rows}\n| Tax | {tax} |\n| **Grand total** | **{total}** |",
    "TICKET {number}\n{shop}\n{street}\n{date}\n{items}\nBase  {net} €\nIVA  {tax} €\nTOTAL A PAGAR  {total} €\n"
    "Efectivo  {cash} €\nGracias por su visita",
)
DECIMAL_COMMA = (4, 7)


@dataclass(frozen=True)
class Receipt:
    text: str
    shop: str
    dates: tuple[str | None, ...]
    total: float

    def right(self, values: dict) -> list[str]:
        """The fields that are right."""
        verdicts = {
            "shop": str(values.get("shop")).casefold() == self.shop.casefold(),
            "date": values.get("date") in self.dates,
            "total": values.get("total") == self.total,
        }
        return [name for name, right in verdicts.items() if right]


def receipts(seed: str, count: int = 100) -> list[Receipt]:
    chance = random.Random(seed)
    return [_receipt(chance, seed, number % len(LAYOUTS), dated=number % 10 != 9) for number in range(count)]


def _receipt(chance: random.Random, seed: str, layout: int, dated: bool) -> Receipt:
    def money(cents: int) -> str:
        text = f"{cents / 100:,.2f}"
        return text.translate(str.maketrans(",.", ".,")) if layout in DECIMAL_COMMA else text

    shop, day = chance.choice(SHOPS[seed].split("|")), date(2024, 1, 1) + timedelta(chance.randrange(900))
    dearest = chance.choice((900, 4000, 4000, 60000))
    goods = [(it, chance.randrange(80, dearest)) for it in chance.sample(GOODS[seed].split("|"), chance.randint(1, 6))]
    net = sum(price for _, price in goods)
    tax = round(net * chance.choice((0.07, 0.1, 0.2)))
    cash, written = -(-(net + tax + 1) // 1000) * 1000, day.strftime(chance.choice(DATES))
    amounts = {"net": net, "tax": tax, "total": net + tax, "cash": cash, "change": cash - net - tax}
    text = LAYOUTS[layout].format(
        shop=shop,
        SHOP=shop.upper(),
        street=chance.choice(STREETS),
        number=chance.randrange(1000, 9999),
        date=written * dated,
        clock=f"{chance.randrange(8, 21):02}:{chance.randrange(60):02}",
        items="\n".join(f"{name:<16}{money(price):>9}" for name, price in goods),
        rows="\n".join(f"| {name} | {money(price)} |" for name, price in goods),
        **{name: money(cents) for name, cents in amounts.items()},
    )
    return Receipt(text, shop, (day.isoformat(), written) if dated else (None,), (net + tax) / 100)


def ask_peer(server: Server, name: str, text: str) -> dict:
    body = {
        "messages": [
            {"role": "system", "content": f"{described(SCHEMA)}\n{EMPTY_IF_ABSENT}"},
            {"role": "user", "content": f"Attached file {name}:\n{text}\n\n{REQUEST}"},
        ],
        "response_format": {"type": "json_schema", "json_schema": {"schema": Extraction.of(SCHEMA, None).schema}},
        "temperature": 0,
        "max_tokens": 200,
    }
    reply = httpx.post(f"{server.url}/v1/chat/completions", json=body, timeout=300, trust_env=False).raise_for_status()
    try:
        return json.loads(reply.json()["choices"][0]["message"]["content"])
    except ValueError:
        return {}


async def measure(arguments: argparse.Namespace, folder: Path, server: Server | None) -> None:
    cases = {f"{at:03}.txt": it for at, it in enumerate(receipts(arguments.seed, arguments.sample))}
    for name, receipt in cases.items():
        (folder / name).write_text(receipt.text, encoding="utf-8")
    options, scores = {"threads": arguments.threads}, {}

    async def lathe(names: list[str]) -> list[dict]:
        batch = await app.batches.new(REQUEST, folder, names, SCHEMA, model=str(arguments.model), options=options)
        await batch.start()
        if batch.problem:
            raise SystemExit(batch.problem)
        return [row.values or {} for row in batch.rows]

    async def peer(names: list[str]) -> list[dict]:
        return [ask_peer(server, name, cases[name].text) for name in names]

    runners = {"Lathe": (lathe, psutil.Process())} | ({"llama-server": (peer, server.process)} if server else {})
    async with App(Paths.find()) as app:
        await app.models.prepare(await app.models.get(str(arguments.model), options))
        for start in range(0, len(cases), BLOCK):
            names = list(cases)[start : start + BLOCK]
            shared = bool(server) and start < arguments.llama_server
            for runner, (run, process) in list(runners.items())[: 1 + shared]:
                score, began, used = (
                    scores.setdefault(runner, Counter()),
                    time.monotonic(),
                    sum(process.cpu_times()[:2]),
                )
                answers = await run(names)
                seconds, cpu = time.monotonic() - began, sum(process.cpu_times()[:2]) - used
                score.update(receipts=len(names), seconds=seconds, cpu=cpu)
                score.update(shared_seconds=seconds * shared, shared_cpu=cpu * shared)
                for name, values in zip(names, answers, strict=True):
                    score.update(passed := cases[name].right(values))
                    if arguments.misses and len(passed) < 3:
                        print(runner, name, values, "wanted", cases[name].shop, cases[name].dates, cases[name].total)
                right = sum(score[field] for field in SCHEMA["properties"])
                print(f"{runner}: {right} fields right after {start + len(names)} receipts", file=sys.stderr)
    fields = list(SCHEMA["properties"])
    print(f"{len(cases)} receipts, {arguments.seed} seed, {arguments.model.name}, {arguments.threads} threads")
    for runner, score in scores.items():
        share = sum(score[name] for name in fields) / len(fields) / score["receipts"]
        each = ", ".join(f"{name} {score[name]}" for name in fields)
        times = f"{score['seconds']:.1f} s, {score['cpu']:.1f} s of CPU"
        print(f"{runner}: {share:.1%} of fields right in {score['receipts']} receipts ({each}), {times}")
    if server:
        ratios = [scores["llama-server"][clock] / scores["Lathe"][clock] for clock in ("shared_seconds", "shared_cpu")]
        print("Speed against llama-server: {:.2f} by the clock, {:.2f} by CPU time".format(*ratios))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", type=Path, help="a GGUF file; granite-4.0-350m by default")
    parser.add_argument("--sample", type=int, default=100, help="only the first so many receipts")
    parser.add_argument("--seed", choices=SHOPS, default="reporting")
    parser.add_argument("--llama-server", type=int, nargs="?", const=100, metavar="N", help="ask the peer too, about N")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--misses", action="store_true", help="print each wrong row")
    arguments = parser.parse_args()
    arguments.model = arguments.model or model_file()
    with ExitStack() as stack:
        os.environ["LATHE_HOME"], folder = (stack.enter_context(tempfile.TemporaryDirectory()) for _ in range(2))
        peer = llama_server(arguments.model, threads=arguments.threads)
        asyncio.run(measure(arguments, Path(folder), stack.enter_context(peer) if arguments.llama_server else None))


if __name__ == "__main__":
    main()
