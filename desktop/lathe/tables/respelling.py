"""Repairing the text of a query so that DuckDB can parse it."""

import re

from lathe.tables.database import TableDatabase
from lathe.tables.dialects import PREFIX
from lathe.tables.schema import literal, quoted

_QUOTED = r"""'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|--[^\n]*|/\*.*?\*/"""


def respelled(sql: str, database: TableDatabase) -> str:
    """Puts right what would not parse: other kinds of quotes, and names with spaces or signs that have none."""
    sql = re.sub(r"\A\s*```\w*|```\s*\Z", "", sql).strip()
    if top := re.match(r"(?is)(select\s+(?:distinct\s+)?)top\s+(\d+)\s(.*?);?\Z", sql):
        sql = f"{top[1]}{top[3]} limit {top[2]}"
    columns = {it.title: it.name for table in database.tables for it in table.columns}
    tables = [it.title for it in database.tables] + [database.path.name, database.path.stem]
    awkward = [it for it in columns if not it.isidentifier() and any(map(str.isalpha, it))]
    keywords = [it for it in columns if it.lower() in database.keywords]

    def either(names: list[str]) -> str:
        return "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True)) or "(?!)"

    ahead = r"(?=\s*(?:[,)=<>!;]|\Z|(?:from|in|like|is|between|order|having|limit|desc|asc)\b))"
    pattern = rf"""(?P<quoted>{_QUOTED})
        |\[(?P<bracketed>{either([*columns, *columns.values(), *tables])})\$?\]
        |(?P<source>\b(?:from|join)\s+)(?P<table>(?:[\w.~-]*/)*(?:{either(tables)})|table)(?![\w.(])
        |(?<!\w)(?P<column>{either(awkward)})(?![\w(])
        |(?P<lead>(?:[,(]|\b(?:select|distinct|where|and|or|by)\b)\s*)(?P<keyword>{either(keywords)}){ahead}
        |\b(?P<day>[12]\d{{3}}-[01]\d-[0-3]\d)\b
        |(?P<function>\b(?:date|time))\s*\(
        |\blimit\s+(?P<skip>\d+)\s*,\s*(?P<take>\d+)"""

    def respell(found: re.Match[str]) -> str:
        if text := found["quoted"]:
            return quoted(text[1:-1]) if text[0] == "`" else text
        if found["function"]:
            return f"{PREFIX}{found['function']}("
        if found["day"]:
            return literal(found["day"])
        if found["take"]:
            return f"limit {found['take']} offset {found['skip']}"
        name = found["bracketed"] or found["table"] or found["column"] or found["keyword"]
        return (found["source"] or found["lead"] or "") + quoted(name)

    return re.sub(pattern, respell, sql, flags=re.I | re.S | re.X)
