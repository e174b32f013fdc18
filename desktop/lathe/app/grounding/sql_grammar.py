"""The SQL that small models may write: real columns only, filtered by the values that the request names."""

import re
from dataclasses import dataclass

from lathe.app.grounding.evidence import same_stem
from lathe.app.grounding.intent import Aggregate
from lathe.app.grounding.spans import one_of
from lathe.core.words import words
from lathe.tables.dates import month_number
from lathe.tables.schema import TableSchema, literal

_COUNT = r"COUNT\(\*\)"
_NUMBER = r"-?[0-9]{1,12}(\.[0-9]{1,6})?"
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_RANKINGS = {"most": "DESC", "least": "ASC"}
_DATE = "'[0-9]{4}-[0-9]{2}-[0-9]{2}'"


@dataclass(frozen=True, slots=True)
class TableMatch:
    """A table, with what a request names in it."""

    schema: TableSchema
    filters: dict[str, list[str]]
    """By column, the values that the request names."""
    columns: list[str]
    """The columns that it names."""
    keys: list[str]
    """The columns that tell one row from another: serial numbers, and text that no two rows share."""

    @classmethod
    def of(cls, schema: TableSchema, values: dict[str, list[str]], request: str) -> "TableMatch":
        columns = [it.name for it in schema.columns if _mentions(request, it.title) > 0]
        filters = {}
        serials = [it.name for it in schema.columns if it.name in values and it.type != "text"]
        for column, options in values.items():
            if column in serials and column not in columns:
                continue
            shares = {value: _mentions(request, value) for value in options}
            best = max(shares.values(), default=0)
            named = [value for value, share in shares.items() if share == best]
            if best >= (1 if len(options) < 13 else 0.5) and len(named) < min(len(options), 5):
                filters[column] = [it for it in named if not any(it != other and it in other for other in named)]
        keys = [it for it in values if len(values[it]) == schema.row_count or it in serials]
        return cls(schema, filters, columns, keys)

    @property
    def names_a_row(self) -> bool:
        return any(len(self.filters.get(key, ())) == 1 for key in self.keys)

    @property
    def is_vague(self) -> bool:
        """The request names nothing in it, and it has several columns that could be added up."""
        return not (self.filters or self.columns) and len(self._numbers) > 1

    @property
    def _numbers(self) -> list[str]:
        return [it.name for it in self.schema.columns if it.type in ("integer", "number") and it.name not in self.keys]

    def _year_columns(self, request: str) -> list[str]:
        """The columns of whole numbers among which a year that the request names would fall."""
        spans = {it.name: it.span for it in self.schema.columns if it.type == "integer" and it.span}
        return [name for name, span in spans.items() if any(span[0] <= it <= span[1] for it in _YEAR.findall(request))]

    def pattern(self, request: str, kind: Aggregate) -> str:
        """A regular expression for a look-up of named rows, or else for that kind of total or ranking."""
        schema, years = self.schema, self._year_columns(request)
        numbers = [it for it in self._numbers if it not in years]
        dates = [it.name for it in schema.columns if it.type in ("date", "timestamp")]
        texts = [it.name for it in schema.columns if it.type == "text" and len(self.filters.get(it.name, "..")) > 1]
        source = f" FROM {schema.name}{self._conditions(request, numbers, dates)}"
        if self.names_a_row:
            asked = [it for it in self.columns if it not in self.filters]
            return f"^SELECT {', '.join([*self.filters, *asked]) if asked else '[*]'}{source}$"
        named = [name for name in numbers if name in self.columns]
        measured = one_of(named or numbers)
        total = f"SUM\\({measured}\\)"
        amount = total if named and not _figures(request) else f"({total}|{_COUNT})" if numbers else _COUNT
        groups = [it for it in texts if it not in self.keys]
        if kind in _RANKINGS and groups and not any(it in self.keys for it in self.columns):
            order = f"ORDER BY 2 {_RANKINGS[kind]} LIMIT 1"
            names = [it for it in groups if it in self.columns] or groups
            return f"^SELECT ({'|'.join(f'{name}, {amount}{source} GROUP BY {name} {order}' for name in names)})$"
        if kind in ("highest", "lowest", *_RANKINGS) and numbers:
            return (
                f"^SELECT [*]{source} ORDER BY {measured} {'DESC' if kind in ('highest', 'most') else 'ASC'} LIMIT 1$"
            )
        if kind == "average" and numbers:
            return f"^SELECT AVG\\({measured}\\){source}$"
        both = numbers and amount != total  # so small a model cannot tell how much from how many
        return f"^SELECT {f'{total}, {_COUNT}' if both else amount}{source}$"

    def open_pattern(self, request: str) -> str:
        """A regular expression for any plain query of its real columns. A quantity that is named is not counted."""
        column = one_of(it.name for it in self.schema.columns)
        value = f"({column}|(year|month|day|dayname|lower|abs)\\({column}\\)|{column} [-+*/] ({column}|{_NUMBER}))"
        counts = (
            ""
            if {*self._numbers} & {*self.columns} and not _figures(request)
            else f"|{_COUNT}|COUNT\\(DISTINCT {column}\\)"
        )
        item = f"({value}|(SUM|AVG|MIN|MAX)\\({value}\\){counts})"
        constant = f"({_NUMBER}|'([^'\\n]|''){{0,60}}')"
        test = (
            f"{value} ((=|!=|<|<=|>|>=|(NOT )?I?LIKE) ({constant}|{column}|\\(SELECT {item} FROM {self.schema.name}\\))"
            f"|BETWEEN {constant} AND {constant}|(NOT )?IN \\({constant}(, {constant}){{0,9}}\\)|IS (NOT )?NULL)"
        )
        return (
            f"^SELECT ([*]|(DISTINCT )?{item}(, {item}){{0,4}}) FROM {self.schema.name}"
            f"( WHERE {test}( (AND|OR) {test}){{0,3}})?( GROUP BY {value}(, {value})?)?"
            f"( ORDER BY {item}( ASC| DESC)?)?( LIMIT [0-9]{{1,3}})?;?$"
        )

    def _conditions(self, request: str, numbers: list[str], dates: list[str]) -> str:
        tests = [
            f"{column} (=|!=) {one_of([literal(values[0])])}"
            if len(values) == 1
            else f"{column} (NOT )?IN {one_of(['(' + ', '.join(map(literal, values)) + ')'])}"
            for column, values in self.filters.items()
        ]
        months = _months(request)
        if dates and len(months) == 1 and not _figures(request):
            tests.append(f"month\\({one_of(dates)}\\) (=|>=|<) {months[0]}")
        optional = []
        years, figures = _YEAR.findall(request), _figures(request)
        if columns := [it for it in self._year_columns(request) if it not in self.filters]:
            tests.append(f"{one_of(columns)} (=|<|<=|>|>=) {one_of(years)}")
        if figures and numbers:
            optional.append(f"{one_of(numbers)} (>|>=|<|<=) {one_of(figures)}")
        for column in (it for it in self.schema.columns if it.name in dates and it.span):
            if years and column.span[0][:4] != column.span[-1][:4]:
                tests.append(f"year\\({column.name}\\) (=|>=|<) {one_of(years)}")
            elif len(months) > 1 or (months and figures):
                optional.append(f"{column.name} BETWEEN {_DATE} AND {_DATE}")
        more = f"( {'AND' if tests else 'WHERE'} ({'|'.join(optional)}))?" if optional else ""
        return (" WHERE " + " AND ".join(tests) if tests else "") + more


def _mentions(request: str, value: str) -> float:
    """The share of a value's words that the request has, in any form."""
    own = set(words(value))
    asked = [word for word in words(request) if word in own or not (len(word) > 3 and month_number(word))]
    found = {it for it in own if any(same_stem(it, word) for word in asked)}
    return len(found) / len(own) if own else 0


def _figures(request: str) -> list[str]:
    """Numbers that stand alone, other than years."""
    return re.findall(r"(?<![\w.])(?!(?:19|20)\d\d\b)\d+(?:\.\d+)?(?!\w)", request)


def _months(request: str) -> list[int]:
    """Short forms are left out, since in some language nearly every short word is one."""
    found = re.findall(r"[^\W\d_]+", request)
    named = [month_number(word) for at, word in enumerate(found) if len(word) > 3 or (at and word.istitle())]
    numbered = map(int, re.findall(r"(\d{1,2}) ?[月월]", request))
    return list(dict.fromkeys(filter(None, (*named, *numbered))))
