"""The measure of tables in ``benchmarks.documents``: a sum over a large CSV file, as a ratio to DuckDB's own time.

Each pair is interleaved. "New process" counts starting Python and importing DuckDB on both sides. "New file" is the
first query of a file in a process that is running. "Again" is a second query of it. DuckDB always gets the file
without the totals row, which it would count twice.
"""

import os
import random
import statistics
import subprocess
import sys
import time
from datetime import date, timedelta
from pathlib import Path

import duckdb

from lathe import select_rows
from lathe.tables.api import QUERY_PROCESSES

SUM = "SELECT SUM(amount) FROM {}"
GROUPED = "SELECT region, SUM(amount * quantity) FROM {} WHERE product = 'Item 7' GROUP BY region"


def write_sales(path: Path, rows: int) -> float:
    """Returns the true sum."""
    chance, cents = random.Random(1), 0
    with path.open("w", encoding="utf-8") as file:
        file.write("id,date,region,product,quantity,amount\n")
        for at in range(rows):
            cents += (price := chance.randrange(100, 100_000))
            day = date(2022, 1, 1) + timedelta(at * 1000 // rows)
            region = chance.choice(["North", "South", "East", "West"])
            file.write(
                f"{at + 1},{day},{region},Item {chance.randrange(200)},{chance.randint(1, 20)},{price / 100:.2f}\n"
            )
    return cents / 100


def seconds(work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def tables(arguments, scratch):
    path, totalled = scratch / "sales.csv", scratch / "totalled.csv"
    total = write_sales(path, arguments.rows)
    totalled.write_bytes(path.read_bytes() + f"Total,,,,,{total:.2f}\n".encode())
    for file in (path, totalled):
        assert select_rows(file, SUM.format("sales")).table.rows == [[total]]

    def ours(sql, file=path):
        return lambda: select_rows(file, sql.format("sales"))

    def theirs(sql):
        return lambda: duckdb.connect().execute(sql.format(f"'{path}'")).fetchall()

    script = "import duckdb, sys; duckdb.connect().execute(sys.argv[1]).fetchall()"
    command = [sys.executable, "-c", script, SUM.format(f"'{path}'")]
    cases = {
        "Sum, new process": (QUERY_PROCESSES.close, ours(SUM), lambda: subprocess.run(command, check=True)),
        "Sum, new file": (lambda: os.utime(path), ours(SUM), theirs(SUM)),
        "Sum, again": (lambda: None, ours(SUM), theirs(SUM)),
        "Filtered and grouped, again": (lambda: None, ours(GROUPED), theirs(GROUPED)),
        "With a total, new file": (lambda: os.utime(totalled), ours(SUM, totalled), theirs(SUM)),
        "With a total, again": (lambda: None, ours(SUM, totalled), theirs(SUM)),
    }
    print(f"{arguments.rows:,} rows, {path.stat().st_size / 1e6:.0f} MB; medians of {arguments.runs} runs")
    for name, (prepare, lathe_side, duckdb_side) in cases.items():
        pairs = []
        for _ in range(arguments.runs):
            prepare()
            pairs.append((seconds(lathe_side), seconds(duckdb_side)))
        own, peer = map(statistics.median, zip(*pairs, strict=True))
        ratio = statistics.median(one / other for one, other in pairs)
        print(f"{name:28} Lathe {own:.2f} s   DuckDB {peer:.2f} s   ratio {ratio:.2f}", flush=True)
    QUERY_PROCESSES.close()
