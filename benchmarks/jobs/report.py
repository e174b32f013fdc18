"""Rates, costs and failed transcripts, from the rows of one or more runs."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence

from benchmarks.accuracy import wilson
from benchmarks.jobs.job import KINDS
from benchmarks.jobs.run import Row, outcome

COSTS = {"read": "tokens read", "cached": "tokens cached", "written": "tokens written", "seconds": "seconds"}


def report(rows: Sequence[Row]) -> str:
    """A Markdown table for each set and model, with a column for each runner. A job's latest row counts."""
    tables = defaultdict(lambda: defaultdict(dict))
    for row in rows:
        tables[f"{row['set']}, {row['model']}"][f"{row['runner']} {row['variant']}".strip()][row["id"]] = row
    return "\n\n".join(
        _table(title, {name: list(jobs.values()) for name, jobs in runs.items()}) for title, runs in tables.items()
    )


def _table(title: str, runs: dict[str, list[Row]]) -> str:
    found = [f"| {title} | {' | '.join(runs)} |", "|---" * (len(runs) + 1) + "|"]

    def line(label: str, cell: Callable[[list[Row]], str], keep: Callable[[Row], bool] = lambda _: True) -> None:
        parts = [list(filter(keep, rows)) for rows in runs.values()]
        if any(parts):
            found.append(f"| {label} | {' | '.join(cell(part) if part else '' for part in parts)} |")

    done = _share("done")
    line("**done** (95% interval)", done)
    for kind in KINDS:
        line(kind, done, lambda row, kind=kind: row["kind"] == kind)
    line("not in English", done, lambda row: row["language"] != "en")
    for language in sorted({row["language"] for rows in runs.values() for row in rows}):
        line(f"in {language}", done, lambda row, language=language: row["language"] == language)
    line("**damaged a file**", _share("damaged"))
    line("**made up**", _share("made_up"))
    line("left a stray file", _share("stray"))
    line("was refused outside the folder", _share("outside"))
    line("ran out of time", lambda rows: str(sum(row["ended"] == "timeout" for row in rows)))
    line("ended in an error", lambda rows: str(sum(row["ended"] == "error" for row in rows)))
    for key, label in COSTS.items():
        line(f"{label} for each job", lambda rows, key=key: _quotient(_sum(rows, key), len(rows)))
        line(f"{label} for each job done", lambda rows, key=key: _quotient(_sum(rows, key), _sum(rows, "done")))
    if peer := next((rows for name, rows in runs.items() if name.startswith("peer")), None):
        line("jobs that the peer also ran", lambda rows: str(len(_common(rows, peer))))
        line("on those, done / the peer's", lambda rows: _ratio(rows, peer, "done"))
        for key in ("read", "written", "seconds"):
            line(f"{COSTS[key]} for each job / the peer's", lambda rows, key=key: _ratio(rows, peer, key))
            line(f"{COSTS[key]} for each job done / the peer's", lambda rows, key=key: _ratio(rows, peer, key, "done"))
    return "\n".join(found)


def _share(key: str) -> Callable[[list[Row]], str]:
    def cell(rows: list[Row]) -> str:
        count = sum(bool(row[key]) for row in rows)
        return f"{count} of {len(rows)}: {wilson(count, len(rows))}"

    return cell


def _sum(rows: list[Row], key: str) -> float:
    return sum(row[key] for row in rows)


def _quotient(above: float, below: float) -> str:
    return f"{above / below:,.{0 if above >= 100 * below else 2}f}" if below else "n/a"


def _common(rows: list[Row], others: list[Row]) -> list[Row]:
    ids = {row["id"] for row in others}
    return [row for row in rows if row["id"] in ids]


def _ratio(rows: list[Row], peer: list[Row], key: str, per: str | None = None) -> str:
    ours, theirs = _common(rows, peer), _common(peer, rows)
    if not per:
        return _quotient(_sum(ours, key), _sum(theirs, key))
    if not _sum(theirs, per):
        return "n/a"
    return _quotient(_sum(ours, key) * _sum(theirs, per), _sum(theirs, key) * _sum(ours, per))


def failures(rows: Sequence[Row], width: int = 240) -> str:
    def short(value: object) -> str:
        text = " ".join((value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)).split())
        return text if len(text) <= width else text[:width] + "…"

    found = []
    for row in rows:
        if row["done"]:
            continue
        found.append(f"\n{row['id']} ({row['kind']}, {row['runner']}): {outcome(row)}; {row['ended']}")
        for event in row["events"]:
            if event["type"] == "tool_call":
                found.append(f"  call: {event['name']} {short(event['arguments'])}")
            elif event["type"] not in ("step", "approval", "done"):
                rest = {key: value for key, value in event.items() if key not in ("type", "id")}
                found.append(f"  {event['type']}: {short(event.get('text', rest))}")
        found += [f"  file {path}: {short(' / '.join(change))}" for path, change in row["diff"].items()]
        found.append(f"  expected: {short(row['expected'])}")
    return "\n".join(found)
