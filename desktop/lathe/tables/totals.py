"""Finding totals and subtotals among a table's rows, from their numbers and their shape, in any language."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from itertools import accumulate
from typing import Any

from lathe.tables.columns import Cell, TypedColumn


def find_totals(rows: Sequence[Sequence[Cell]], columns: list[TypedColumn]) -> tuple[set[int], set[int]]:
    """The places of the rows that total others, and of those that only might.

    A sum can match by chance, as in 10, 20, 30. So a total must also look unlike the data, by leaving out what the
    other rows have, or be too long a coincidence.
    """
    numbers = [column.values for column in columns if column.is_number]
    if not numbers or len(rows) < 2:
        return set(), set()
    table = _Sums(rows, columns, numbers)
    last = max(at for at in range(len(rows)) if any(values[at] is not None for values in numbers))
    totals: list[int] = []
    for at in range(1, last + 1):
        if table.is_total(at, totals, at == last):
            totals.append(at)
    if not totals and table.is_total_above():
        return {0}, set()
    if last not in totals and (subtotal := table.carried_subtotal(last)):
        totals = sorted({*totals, subtotal, last})
    if totals and last - totals[-1] <= 3:
        # What follows a grand total is worked out from it, if it looks as the total does or is an average.
        after = set(range(totals[-1] + 1, last + 1))
        derived = {
            at for at in after if table.is_average(at, totals) or (table.is_odd(at) and table.is_odd(totals[-1]))
        }
        return {*totals, *derived}, after - derived if len(totals) == 1 else set()
    return set(totals), {last} if table.may_be_total(last) else set()


class _Sums:
    def __init__(self, rows: Sequence[Sequence[Cell]], columns: list[TypedColumn], numbers: list[list[Any]]):
        self._count = len(rows)
        self._numbers = numbers
        self._before: list[list[Any]] = [
            [Decimal(0), *accumulate(value or 0 for value in values)] for values in numbers
        ]
        self._others = [column.values for column in columns if not column.is_number]
        self._labels = [Counter(column.values) for column in columns if not column.is_number]
        self._dated = [column.values for column in columns if column.type in ("date", "timestamp")]
        self._usual = [column.values for column in columns if 2 * column.values.count(None) <= len(rows)]

    def is_odd(self, at: int) -> bool:
        """Whether it lacks what nearly all the rows before it have."""
        return any(values[at] is None and self._is_full(values, at) for values in self._usual)

    def is_total(self, at: int, totals: list[int], is_last: bool) -> bool:
        start = totals[-1] + 1 if totals else 0
        for first, skipped in ((start, []), (0, totals)) if totals else ((0, []),):
            if not (matched := self._matches(at, first, at, skipped)):
                continue
            summed = at - first - len(skipped)
            whole = matched == sum(bool(values[at]) for values in self._numbers)
            if self._is_ordinary(at) or (self._is_dated(at) and summed < 4):
                continue
            if self.is_odd(at):
                if summed > 2 or (whole and (summed > 1 or totals or self._is_bare(at))):
                    return True
            elif whole and summed > 1 and (matched > 1 or (is_last and (summed > 2 or totals))):
                return True
            elif whole and summed > 1 and (totals or self._next_subtotal(at)):
                return not is_last or bool(totals)
            elif is_last and summed > 4:
                return True
        return False

    def is_total_above(self) -> bool:
        rest = self._count - 1
        odd = any(values[0] is None for values in self._usual)
        return not self._is_ordinary(0) and rest > (1 if odd else 3) and bool(self._matches(0, 1, self._count, []))

    def carried_subtotal(self, last: int) -> int | None:
        """As on an invoice: a subtotal, then a tax or a discount, and then a last row that is the two together."""
        for at in range(max(last - 4, 2), last - 1):
            if self._matches(at, 0, at, []) and not (self._is_ordinary(at) or self._is_ordinary(last)):
                for values, before in zip(self._numbers, self._before, strict=True):
                    change = abs(before[last] - before[at + 1])
                    if values[at] == before[at] and values[last] and change == abs(values[last] - values[at]):
                        return at
        return None

    def is_average(self, at: int, totals: list[int]) -> bool:
        count = totals[-1] + 1 - len(totals)
        pairs = [(values[at], values[totals[-1]]) for values in self._numbers if values[at] and values[totals[-1]]]
        return bool(pairs) and all(abs(value - total / count) <= abs(value) / 100 for value, total in pairs)

    def may_be_total(self, at: int) -> bool:
        """A sum too short to be sure of, or one that is out of date: near the sum, or that of the first rows only."""
        if not at or not self._others or self._is_ordinary(at) or self._is_dated(at):
            return False
        return any(
            abs(values[at] - before[at]) <= abs(before[at]) / (2 if self.is_odd(at) else 200)
            or values[at] in before[max(3, at // 2) : at]
            for values, before in zip(self._numbers, self._before, strict=True)
            if values[at] and values[:3] != [1, 2, 3]
        )

    def _next_subtotal(self, at: int) -> bool:
        """Whether the following rows end in a total of their own, and so on to the end."""
        start = at + 1
        for place in range(at + 3, min(self._count, at + 2000)):
            if place - start > 1 and self._matches(place, start, place, []):
                start = place + 1
        return start > at + 1 and (start >= self._count - 1 or self._count > at + 2000)

    def _matches(self, at: int, first: int, end: int, skipped: list[int]) -> int:
        """In how many columns the row is the sum of those from ``first`` to ``end``, give or take rounding."""
        matched = 0
        for values, before in zip(self._numbers, self._before, strict=True):
            if value := values[at]:
                gap = abs(before[end] - before[first] - value - (self._skipped(values, skipped) if skipped else 0))
                if not gap or (gap <= Decimal("0.02") and gap * 5000 < abs(value)):
                    matched += not (at == 2 and values[:3] == [1, 2, 3])  # rows that are numbered
        return matched

    def _skipped(self, values: list[Any], places: list[int]) -> Any:
        return sum(values[at] or 0 for at in places[-500:])

    def _is_ordinary(self, at: int) -> bool:
        """A row with a date of its own, or that repeats the labels of others, and lacks nothing, is a record."""
        if any(values[at] is None for values in self._usual):
            return False
        labels = list(zip(self._others, self._labels, strict=True))
        repeats = all(counts[values[at]] > 1 for values, counts in labels if values[at] is not None)
        return self._is_dated(at) or (repeats and len(labels) > 1) or not labels

    def _is_dated(self, at: int) -> bool:
        return any(values[at] is not None for values in self._dated)

    def _is_bare(self, at: int) -> bool:
        return sum(values[at] is None for values in self._usual) > 1

    def _is_full(self, values: list[Any], at: int) -> bool:
        recent = values[max(0, at - 20) : at]
        return recent.count(None) <= len(recent) / 2
