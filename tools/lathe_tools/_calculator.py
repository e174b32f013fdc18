"""The calculator: a recursive-descent parser that evaluates arithmetic as people and models write it."""

from collections import deque
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from lathe import ToolError
from lathe_tools._arithmetic import CONSTANTS, FUNCTIONS, MOST_DIGITS, OPERATORS, bounded, exact, shown
from lathe_tools._notation import NOT_AN_EXPRESSION, tokens

LONGEST_EXPRESSION = 5000


def evaluate(expression: str) -> Any:
    if len(expression) > LONGEST_EXPRESSION:
        raise ToolError(f"The expression is too long. The limit is {LONGEST_EXPRESSION} characters.")
    try:
        return shown(_Expression(tokens(expression)).whole())
    except ZeroDivisionError:
        raise ToolError("Division by zero.") from None
    except OverflowError:
        raise ToolError(f"The number is too large. Whole numbers may have {MOST_DIGITS} digits.") from None
    except (RecursionError, MemoryError):
        raise ToolError(NOT_AN_EXPRESSION) from None
    except (ValueError, TypeError) as error:
        raise ToolError(f"Cannot work that out: {error}.") from None


@dataclass(frozen=True, slots=True)
class _Operand:
    value: Any
    percentage: bool = False
    """Written as one, or a sum of them, so that adding it to an amount adds that share of the amount."""


def _apply(operator: str, left: _Operand, right: _Operand) -> _Operand:
    return _Operand(bounded(OPERATORS[operator](left.value, right.value)))


def _call(name: str, *arguments: Any) -> _Operand:
    return _Operand(bounded(FUNCTIONS[name](*arguments)))


class _Expression:
    """One method for each level of precedence, the loosest first."""

    def __init__(self, written: list[str]) -> None:
        self._tokens = deque([*written, ""])

    def whole(self) -> Any:
        value = self._sum().value
        if test := self._take("<", "<=", ">", ">=", "==", "!="):
            value = OPERATORS[test](value, self._sum().value)
        self._expect("")
        return value

    def _sum(self) -> _Operand:
        """``200 + 10%`` is 220, as on a desk calculator. ``1 + 5% + 2%`` and ``50% + 25%`` add rates."""
        left = self._product()
        rate = left.percentage or left.value == 1
        while sign := self._take("+", "-"):
            right = self._product()
            if right.percentage and not rate:
                if 0 < abs(left.value) < 1:
                    raise ToolError("Adding a percentage to a fraction is unclear. Write 0.5 * (1 + 10%) or 0.5 + 0.1.")
                right = _apply("*", left, right)
            left = _Operand(_apply(sign, left, right).value, left.percentage and right.percentage)
            rate = rate and right.percentage
        return left

    def _product(self) -> _Operand:
        left = self._signed()
        while True:
            unwritten = self._tokens[0] in ("(", "√") or self._tokens[0].lower() in (*FUNCTIONS, "pi", "tau")
            if not (operator := self._take("*", "/", "//", "mod", "x", "X", "of") or "*" * unwritten):
                return left
            left = _apply(operator if operator in OPERATORS else "*", left, self._signed())

    def _signed(self) -> _Operand:
        if sign := self._take("+", "-"):
            operand = self._signed()
            return _Operand(-operand.value, operand.percentage) if sign == "-" else operand
        base = self._suffixed()
        return _apply("^", base, self._signed()) if self._take("^") else base

    def _suffixed(self) -> _Operand:
        operand = self._atom()
        if suffix := self._take("%", "‰"):
            return _Operand(bounded(operand.value * Fraction(1, 100 if suffix == "%" else 1000)), percentage=True)
        if suffix := self._take("!", "°"):
            return _call("factorial" if suffix == "!" else "radians", operand.value)
        return operand

    def _atom(self) -> _Operand:
        if self._take("("):
            inner = self._sum()
            self._expect(")")
            return inner
        if self._take("√"):
            return _call("sqrt", self._atom().value)
        token = self._tokens[0]
        if token.lstrip(".")[:1].isdecimal():
            return _Operand(exact(self._tokens.popleft()))
        if token.lower() in CONSTANTS:
            return _Operand(CONSTANTS[self._tokens.popleft().lower()])
        if token.lower() in FUNCTIONS and self._tokens[1] == "(":
            return _call(self._tokens.popleft().lower(), *self._list())
        raise self._unexpected()

    def _list(self) -> list[Any]:
        """The arguments in brackets. A list among them counts as its members."""
        self._expect("(")
        values = []
        while True:
            values += self._list() if self._at_list() else [self._sum().value]
            if not self._take(",") or self._tokens[0] == ")":
                self._expect(")")
                return values

    def _at_list(self) -> bool:
        """Whether brackets open here that hold a whole argument."""
        depth = 0
        for index, token in enumerate(self._tokens):
            if index and not depth:
                return token in (",", ")")
            depth += (token == "(") - (token == ")")
            if not index and not depth:
                break
        return False

    def _take(self, *wanted: str) -> str:
        return self._tokens.popleft() if self._tokens[0] in wanted else ""

    def _expect(self, token: str) -> None:
        if self._tokens[0] != token:
            raise self._unexpected()
        self._tokens.popleft()

    def _unexpected(self) -> ToolError:
        token = self._tokens[0]
        if token == ",":
            return ToolError("Give one expression, with no commas in numbers: 1234.5, not 1.234,5.")
        if token[:1].isalpha() and token.lower() not in CONSTANTS | FUNCTIONS:
            return ToolError(f"Unknown name {token!r}. Use numbers, pi, e and functions such as sqrt, log, sin, round.")
        return ToolError(NOT_AN_EXPRESSION)
