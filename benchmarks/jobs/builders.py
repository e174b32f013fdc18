"""Seeded contents for generated folders: tables, photos, e-mails and small print."""

import datetime
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from email.utils import format_datetime
from typing import Any, Self

from benchmarks.jobs.answers import Says
from benchmarks.jobs.files import Sources


@dataclass(frozen=True)
class Table:
    rows: list[dict[str, Any]]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, column: str) -> list[Any]:
        return [row[column] for row in self.rows]

    def where(self, column: str, wanted: Any) -> Self:
        """``wanted`` is a value or a test."""
        test = wanted if callable(wanted) else lambda cell: cell == wanted
        return type(self)([row for row in self.rows if test(row[column])])

    def month(self, column: str, month: int) -> Self:
        return self.where(column, lambda day: day.month == month)

    def one(self, key: str, wanted: Any, column: str) -> Any:
        (cell,) = self.where(key, wanted)[column]
        return cell

    def total(self, column: str) -> float:
        return round(sum(self[column]), 2)

    def mean(self, column: str) -> float:
        return round(self.total(column) / len(self), 2)

    def top(self, group: str, column: str | None = None, sign: int = 1) -> Says:
        """The check for the group with the largest total, or with most rows. A ``sign`` of -1 asks for the least."""
        parts = {name: self.where(group, name) for name in self[group]}
        scores = {name: sign * (part.total(column) if column else len(part)) for name, part in parts.items()}
        first, *rest = sorted(scores, key=scores.__getitem__, reverse=True)
        if scores[first] == scores[rest[0]]:
            raise ValueError(f"Two of {group} tie.")
        return Says(first, rivals=tuple(rest))

    def csv(self, delimiter: str = ",") -> str:
        """With semicolons come decimal commas and dates that start with the day."""

        def written(cell: Any) -> str:
            if isinstance(cell, float):
                return f"{cell:.2f}".replace(".", "," if delimiter == ";" else ".")
            return f"{cell:%d.%m.%Y}" if isinstance(cell, datetime.date) and delimiter == ";" else str(cell)

        rows = [self.rows[0], *(row.values() for row in self.rows)]
        return "".join(delimiter.join(map(written, row)) + "\n" for row in rows)

    def sheet(self, name: str) -> str:
        return f"# {name}\n{self.csv()}"


def table(seed: str, count: int, columns: dict[str, Any]) -> Table:
    """A column is a list to draw from, a range as two ints or two floats, or a function of the row's place."""
    chance = random.Random(seed)

    def cell(kind: Any, place: int) -> Any:
        if callable(kind):
            return kind(place)
        if isinstance(kind, list):
            return chance.choice(kind)
        return chance.randint(*kind) if isinstance(kind[0], int) else round(chance.uniform(*kind), 2)

    return Table([{name: cell(kind, place) for name, kind in columns.items()} for place in range(count)])


def days(first: str, step: float) -> Callable[[int], datetime.date]:
    return lambda place: datetime.date.fromisoformat(first) + datetime.timedelta(int(place * step))


def each(names: str) -> Callable[[int], str]:
    """A column that takes these comma-separated values in turn."""
    return names.split(", ").__getitem__


def photos(pattern: str, names: Iterable[object]) -> Sources:
    return {pattern.format(name): pattern.format(name) for name in names}


def email(sender: str, to: str, day: str, subject: str, body: str) -> str:
    sent = format_datetime(datetime.datetime.fromisoformat(f"{day}T09:30+00:00"))
    return f"From: {sender}\nTo: {to}\nDate: {sent}\nSubject: {subject}\n\n{body}"


def small_print(seed: str, clauses: int = 12) -> str:
    """General terms, to fill the pages of a long document."""
    chance = random.Random(seed)
    parts = (
        ["Each party", "The provider", "The customer", "Any appointed agent", "A successor to either party"],
        ["shall keep a record of", "must give written notice of", "may ask for a copy of", "is not liable for"],
        ["any change of address", "each amendment", "correspondence about a dispute", "a delay beyond its control"],
        ["within a reasonable time", "as the law requires", "unless agreed otherwise", "while these terms apply"],
    )
    sentences = [" ".join(map(chance.choice, parts)) + "." for _ in range(2 * clauses)]
    return "\n".join(" ".join(sentences[place : place + 2]) for place in range(0, len(sentences), 2))
