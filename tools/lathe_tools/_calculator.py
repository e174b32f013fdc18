"""Arithmetic as models write it. Each step's size is checked before it is taken, so none takes long."""

import ast
import math
import operator
import re
import statistics
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from lathe import ToolError

LONGEST_EXPRESSION = 5000
MOST_DIGITS = 4000

_SPELLINGS = str.maketrans(
    {"^": "**", "×": "*", "·": "*", "÷": "/", "−": "-", "π": "pi", "²": "**2", "³": "**3", "$": "", "€": "", "£": ""}
)
_REWRITES = (
    (r"\b(?:math|Math|np|numpy|statistics)\.", ""),
    (r"√\s*([\d.]+)", r"sqrt(\1)"),
    (r"√", "sqrt"),
    (r"(\d+)!(?!=)", r"factorial(\1)"),
    (r"([\d.]+)\s*%\s*of\b", r"(\1/100)*"),
    (r"([\d.]+)\s*%(?=\s*(?:$|[*/),]))", r"(\1/100)"),
    (r"\bmod\b(?!\()", "%"),
    (r"(?<=[\d)])\s+x\s+(?=[\d(])", "*"),
    (r"(\b\d+|\))\s*(?=\(|pi\b|sqrt\b)", r"\1*"),
    (r"\s*=\s*\??$", ""),
)


def evaluate(expression: str) -> Any:
    if len(expression) > LONGEST_EXPRESSION:
        raise ToolError(f"The expression is too long. The limit is {LONGEST_EXPRESSION} characters.")
    text = " ".join(expression.translate(_SPELLINGS).split())
    if not re.search(r"\w\s*\(", text):  # with no function, a comma cannot be between arguments
        text = re.sub(r"(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?![\d,])", lambda number: number[0].replace(",", ""), text)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    try:
        return _shown(_value(ast.parse(text, mode="eval").body))
    except ZeroDivisionError:
        raise ToolError("Division by zero.") from None
    except OverflowError:
        raise ToolError(f"The number is too large. Whole numbers may have {MOST_DIGITS} digits.") from None
    except (SyntaxError, RecursionError, MemoryError):
        raise ToolError("That is not an expression. Write only numbers and operators, such as 12 * (3 + 4).") from None
    except (ValueError, TypeError) as error:
        raise ToolError(f"Cannot work that out: {error}.") from None


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Constant(int() | float() as number):
            return _exact(number)
        case ast.Name(name) if name.lower() in _CONSTANTS:
            return _CONSTANTS[name.lower()]
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            return -_value(operand) if isinstance(sign, ast.USub) else _value(operand)
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return _bounded(_OPERATORS[type(op)](_value(left), _value(right)))
        case ast.Compare(left, [test], [right]) if type(test) in _OPERATORS:
            return _OPERATORS[type(test)](_value(left), _value(right))
        case ast.Call(ast.Name(name), arguments, []) if name.lower() in _FUNCTIONS:
            listed = [item for it in arguments for item in (it.elts if isinstance(it, ast.List | ast.Tuple) else [it])]
            return _bounded(_FUNCTIONS[name.lower()](*map(_value, listed)))
        case ast.Name(name) | ast.Call(ast.Name(name), _, []):
            raise ToolError(f"Unknown name {name!r}. Use numbers, pi, e and functions such as sqrt, log, sin, round.")
        case ast.Tuple():
            raise ToolError("Give one expression, with no commas in numbers: 1234.5, not 1,234.5.")
    raise SyntaxError


def _exact(number: int | float) -> int | Fraction:
    """Decimals are kept as fractions, so that 0.1 + 0.2 is 0.3."""
    _bounded(number)
    return number if isinstance(number, int) else _bounded(Fraction(repr(number)))


def _bounded(number: Any) -> Any:
    if isinstance(number, complex):
        raise ValueError("the result is not a real number")
    if isinstance(number, float):
        if not math.isfinite(number):
            raise OverflowError
        return number
    if number.denominator != 1:
        return float(number) if _digits(number) > MOST_DIGITS else number
    if _digits(number) >= MOST_DIGITS:
        raise OverflowError
    return int(number)


def _digits(number: int | Fraction) -> float:
    return math.log10(max(abs(number.numerator), number.denominator))


def _shown(number: Any) -> Any:
    if isinstance(number, int):
        return number
    rounded = float(f"{float(number):.15g}") if isinstance(number, float) else float(number)
    return int(rounded) if rounded.is_integer() and abs(rounded) < 1e15 else rounded


def _power(base: Any, exponent: Any, modulus: Any = None) -> Any:
    if modulus is not None:
        if _digits(Fraction(exponent)) + _digits(Fraction(modulus)) > 1300:
            raise OverflowError
        return pow(base, exponent, modulus)
    if isinstance(exponent, int) and not isinstance(base, float) and _digits(base) * abs(exponent) <= MOST_DIGITS:
        return Fraction(base) ** exponent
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
        result = _bounded(math.lcm(result, number))
    return result


_CONSTANTS = {"pi": math.pi, "e": math.e, "tau": math.tau}
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: _divide,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_FROM_MATH = "sin cos tan asin acos atan atan2 sinh cosh tanh exp log log2 log10 cbrt hypot degrees radians floor ceil"
_FUNCTIONS: dict[str, Callable[..., Any]] = {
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
