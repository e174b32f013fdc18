"""The calculator's tokenizer: digit grouping, percent signs, and the symbols that people and models type."""

import re
import unicodedata
from dataclasses import dataclass

from lathe import ToolError

NOT_AN_EXPRESSION = "That is not an expression. Write only numbers and operators, such as 12 * (3 + 4)."

_SYMBOLS = str.maketrans("×·⋅∙∗÷∕⁄−–‐‑’٪٫٬[]", "*****///----'%.'()")
_SPELLINGS = {"**": "^", "π": "pi", "≤": "<=", "≥": ">=", "≠": "!="}
_GROUPED = r"(?<![\w.])[1-9]\d{0,2}(?:(?:,\d{3})+|(?:,\d\d)+,\d{3})(?!\d)"
_DOTTED_THOUSANDS = r"(?<![\w.,'])[1-9]\d{0,2}\.\d\d0(?![\d.,])"
_DATE = r"(?<![\d.])(\d{4}-[01]\d-[0-3]\d|20\d\d/[01]\d/[0-3]\d|[0-3]?\d([-/])[0-3]?\d\2(19|20)\d\d)(?![\d.])"
_TOKEN = re.compile(
    r"0[xob][\da-f]+|(?:\d+(?:_\d+)*\.?\d*|\.\d+)(?:e[-+]?\d+)?|x(?![a-z])|[a-z_]\w*|\*\*|//|[<>=!]=|\S", re.IGNORECASE
)
_TAKE_TWO = ("pow", "comb", "perm", "mod", "atan2")
_TAKE_MANY = (*_TAKE_TWO, "log", "min", "max", "sum", "mean", "median", "gcd", "lcm", "hypot")


def tokens(expression: str) -> list[str]:
    """Numbers, names and operators. ``%`` is always a percentage, and the remainder is ``mod``."""
    text = _plain(expression)
    if date := re.search(_DATE, text):
        raise ToolError(f"{date[0]} looks like a date. If it is arithmetic, put spaces around the operators.")
    for number in re.finditer(_DOTTED_THOUSANDS, text):
        beside = text[: number.start()].rstrip()[-1:] + text[number.end() :].lstrip()[:1]
        if any(unicodedata.category(it) == "Sc" for it in beside):
            readings = number[0].replace(".", ""), number[0].rstrip("0").rstrip(".")
            raise ToolError(f"The dot in the amount {number[0]} is unclear. Write {' or '.join(readings)}.")
    text = _without_grouping(text)
    text = "".join(letter for letter in text if unicodedata.category(letter) != "Sc")
    text = re.sub("%", _percent_or_remainder, text)
    return [_SPELLINGS.get(token, token) for token in _TOKEN.findall(text)]


def _plain(text: str) -> str:
    """Powers and fractions are spelled out first, since normalising would run their digits into their neighbours'."""
    text = re.sub("[⁺⁻]?[⁰¹²³⁴-⁹]+", r"^(\g<0>)", text)
    text = re.sub(r"(?<![\d.,])(\d*) ?([¼-¾⅐-⅞])", r"(0\1+\2)", text)
    if odd := [it for it in text if unicodedata.category(it) == "No" and not re.match("[⁰¹²³⁴-⁹¼-¾⅐-⅞]", it)]:
        raise ToolError(f"Cannot read {odd[0]!r}. Write plain digits.")
    if re.search(r"(?<!\+)[¼-¾⅐-⅞]", text):
        raise ToolError(NOT_AN_EXPRESSION)
    text = unicodedata.normalize("NFKC", text).translate(_SYMBOLS)
    text = "".join(str(unicodedata.decimal(it, it)) for it in text if unicodedata.category(it) != "Cf")
    text = re.sub(r"\b(?:math|Math|np|numpy|statistics)\.", "", " ".join(text.split()))
    return re.sub(r" ?= ?\??$", "", text).removeprefix("=")


@dataclass(frozen=True, slots=True)
class _Call:
    function: str
    arguments: str
    """Its own text, with what is in inner brackets left out."""


def _without_grouping(text: str) -> str:
    def joined(number: re.Match[str]) -> str:
        money = any(unicodedata.category(it) == "Sc" for it in text[: number.start()].rstrip()[-1:])
        call = _enclosing_call(text, number.start())
        if money or call is None or call.function not in _TAKE_MANY:
            return number[0].replace(",", "")
        if call.function in _TAKE_TWO and call.arguments.count(",") == 1:
            return number[0]
        if re.fullmatch(r"\d+(,0\d\d)+", number[0]):  # no argument is written 000
            return number[0].replace(",", "")
        if call.function != "log" and re.fullmatch(r"[-\d.,]+", call.arguments) and not re.search(r",0\d", number[0]):
            return number[0]
        raise ToolError(
            f"The comma in {number[0]} is unclear. Write numbers with no commas, and a space after each comma between "
            "arguments."
        )

    text = re.sub(r"(?<![\w.])[1-9]\d{0,2}([ '])\d{3}(?:\1\d{3})*(?!\d)", lambda it: it[0].replace(it[1], ""), text)
    return re.sub(_GROUPED, joined, text)


def _enclosing_call(text: str, position: int) -> _Call | None:
    """The function whose arguments a comma at this position could separate."""
    before, after = text[:position], text[position:]
    inner = re.compile(r"\([^()]*\)")
    for _ in range(50):
        before, after = inner.sub("#", before), inner.sub("#", after)
    head, bracket, own = before.rpartition("(")
    name = re.search(r"([a-z]\w{0,12}) ?(\((?:#, ?)*)?$", head[-200:], re.IGNORECASE)  # sum((1,2)) was sum([1,2])
    if not bracket or not name or (name[2] and re.match(r"[^)]*\) ?[^), ]", after)):
        return None
    return _Call(name[1].lower(), own + after.partition(")")[0])


def _percent_or_remainder(sign: re.Match[str]) -> str:
    """It is the remainder only where an operand follows."""
    before, after = sign.string[: sign.start()], sign.string[sign.end() :]
    if re.match(r" ?(?:[\d.(√π]|(?!of\b|mod\b|x(?![a-z]))[a-z])", after, re.IGNORECASE):
        if after.startswith(" ") and not before.endswith(" "):
            raise ToolError("The % is unclear. Write 15% * 200 for a percentage, or 15 mod 200 for a remainder.")
        return " mod "
    if before.endswith(" ") and re.match(r" -[\d.]+(?![\d.]| ?%)", after):
        raise ToolError("The % is unclear. Write 15% - 5 for a percentage, or 15 mod -5 for a remainder.")
    return "%"
