"""The calculator's exact arithmetic. Each step's size is checked before it is taken, so none takes long."""

import math
import operator
import statistics
from collections.abc import Callable
from fractions import Fraction
from typing import Any

MOST_DIGITS = 4000


def exact(digits: str) -> Any:
    """Decimals are kept as fractions, so that 0.1 + 0.2 is 0.3."""
    if digits[:2].lower() in ("0x", "0o", "0b"):
        return bounded(int(digits, 0))
    if len(digits) >= MOST_DIGITS or abs(int(digits.lower().partition("e")[2] or 0)) > 308:
        raise OverflowError
    return bounded(Fraction(digits))


def bounded(number: Any) -> Any:
    if isinstance(number, complex):
        raise ValueError("the result is not a real number")
    if isinstance(number, float):
        if not math.isfinite(number):
            raise OverflowError
        return number
    if number.denominator != 1:
        return _float(number) if _digits(number) > MOST_DIGITS else number
    if _digits(number) >= MOST_DIGITS:
        raise OverflowError
    return int(number)


def _float(number: Fraction) -> float:
    if number and not float(number):
        raise ValueError("the result is too close to zero to show")
    return float(number)


def _digits(number: int | Fraction) -> float:
    return math.log10(max(abs(number.numerator), number.denominator))


def shown(number: Any) -> Any:
    if isinstance(number, int):
        return number
    rounded = float(f"{float(number):.15g}") if isinstance(number, float) else _float(number)
    return int(rounded) if rounded.is_integer() and abs(rounded) < 1e15 else rounded


def _power(base: Any, exponent: Any, modulus: Any = None) -> Any:
    if modulus is not None:
        if _digits(Fraction(exponent)) + _digits(Fraction(modulus)) > 1300:
            raise OverflowError
        return pow(base, exponent, modulus)
    if isinstance(exponent, int) and not isinstance(base, float) and _digits(base) * abs(exponent) <= MOST_DIGITS:
        return Fraction(base) ** exponent
    if base and not (float(base) ** float(exponent)):
        raise ValueError("the result is too close to zero to show")
    return float(base) ** float(exponent)


def _divide(left: Any, right: Any) -> Any:
    return (Fraction(left) if isinstance(left, int) else left) / right


def _root(number: Any) -> Any:
    whole = isinstance(number, int) and number >= 0 and math.isqrt(number) ** 2 == number
    return math.isqrt(number) if whole else math.sqrt(number)


def _round(number: Any, places: int = 0) -> Any:
    """Halves go away from zero, as they do at school."""
    scale = Fraction(_power(10, places))
    return (-1 if number < 0 else 1) * math.floor(abs(Fraction(number)) * scale + Fraction(1, 2)) / scale


def _counting(function: Callable[..., int]) -> Callable[..., int]:
    def guarded(*numbers: int) -> int:
        if numbers and numbers[-1] > MOST_DIGITS:
            raise OverflowError
        if len(numbers) == 2 and numbers[0] > 0 and numbers[1] * math.log10(numbers[0]) > 10 * MOST_DIGITS:
            raise OverflowError
        return function(*numbers)

    return guarded


def _lcm(*numbers: int) -> int:
    result = 1
    for number in numbers:
        result = bounded(math.lcm(result, number))
    return result


CONSTANTS = {"pi": math.pi, "e": math.e, "tau": math.tau}
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "//": operator.floordiv,
    "mod": operator.mod,
    "^": _power,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_FROM_MATH = "sin cos tan asin acos atan atan2 sinh cosh tanh exp log log2 log10 cbrt hypot degrees radians floor ceil"
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(math, name) for name in _FROM_MATH.split()},
    **{name: _counting(getattr(math, name)) for name in ("factorial", "comb", "perm")},
    "abs": abs,
    "int": int,
    "ln": math.log,
    "gcd": math.gcd,
    "lcm": _lcm,
    "mod": operator.mod,
    "pow": _power,
    "sqrt": _root,
    "round": _round,
    "min": lambda *numbers: min(numbers),
    "max": lambda *numbers: max(numbers),
    "sum": lambda *numbers: sum(numbers),
    "mean": lambda *numbers: _divide(sum(numbers), len(numbers)),
    "median": lambda *numbers: statistics.median(numbers),
}
