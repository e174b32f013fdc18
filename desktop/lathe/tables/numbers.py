"""Parsing numbers as people write them: thousands separators, decimal commas, currency signs and units."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

_PLAIN = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.([0-9]{1,2}|[0-9]{4,}))?")
_PARTS = re.compile(
    r"([^\d.,]*(?:(?<=[^\W\d])\.\s*[-+]?)?)([.,]?\d(?:[\d.,' ]*\d)?(?:[eE][-+]?\d{1,3})?)(?:[.,]-+)?(\D*)"
)
_SHAPES = {
    mark: re.compile(
        rf"(0|[1-9]\d*|[1-9]\d{{0,2}}(?P<group>[{group}' ])(\d{{2,3}}(?P=group))*\d{{3}})?(\{mark}\d+)?([eE].+)?"
    )
    for mark, group in (".,", ",.")
}
_SIGNS = str.maketrans("−–—’٫٬", "---'.,", "\u200e\u200f\u061c")
_CURRENCIES = re.compile(
    r"USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|RUB|TRY|AED|kr|Rs|Rp"
)
LONGEST_INTEGER = 15
"""A longer one is an identifier, such as a card's number."""


@dataclass(frozen=True, slots=True)
class WrittenNumber:
    """A number's value under each decimal mark that it could have been written with."""

    readings: dict[str, Decimal]
    unit: str = ""

    @property
    def ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1

    def value(self, mark: str) -> Decimal:
        return self.readings[mark] if mark in self.readings else next(iter(self.readings.values()))


def parse_number(text: str) -> WrittenNumber | None:
    if plain := _PLAIN.fullmatch(text):
        return WrittenNumber(dict.fromkeys("." if plain[2] else ".,", Decimal(text)))
    if len(text) > 40 or not (parts := _PARTS.fullmatch(ascii_digits(text).translate(_SIGNS).lstrip("'"))):
        return None
    before, digits, after = parts.groups()
    prefix, suffix = before.strip("+-(. "), after.strip("-). ")
    if not (_is_unit(prefix) and _is_unit(suffix)) or ("(" in before) != (")" in after):
        return None
    is_currency = any(unicodedata.category(it) == "Sc" for it in prefix) or _CURRENCIES.fullmatch(prefix)
    if prefix and not is_currency and prefix != "%" and not re.search(r"[.,]\d\d$", digits):
        return None  # a code, such as A12
    if digits.isdigit() and (len(digits) > LONGEST_INTEGER or (before == "+" and len(digits) > 8)):
        return None
    sign = "-" if "-" in before + after or "(" in before else ""
    readings = {
        mark: Decimal(sign + re.sub(rf"[^\d{mark}eE+-]", "", digits).replace(",", "."))
        for mark, shape in _SHAPES.items()
        if shape.fullmatch(digits)
    }
    return WrittenNumber(readings, f"{prefix} {suffix}".strip()) if readings else None


def ascii_digits(text: str) -> str:
    """With the digits of any script as 0 to 9, and any kind of space as a plain one."""
    if text.isascii():
        return text
    return "".join(str(unicodedata.decimal(it, it)) for it in unicodedata.normalize("NFKC", text))


def _is_unit(text: str) -> bool:
    return len(text) <= 4 and all(it == "%" or it == "°" or unicodedata.category(it)[:2] in _UNIT for it in text)


_UNIT = {"Sc", "Lu", "Ll", "Lo", "Lm", "Mn", "Mc"}
