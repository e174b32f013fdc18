import math
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lathe
from lathe_tools.core import calculate


@pytest.mark.parametrize(
    ("expression", "answer"),
    [
        ("2^10", 1024),
        ("2 * 3^2", 18),
        ("-2^2", -4),
        ("sqrt(144) + √9", 15),
        ("math.pi * 2", pytest.approx(math.tau)),
        ("Math.floor(7 / 2)", 3),
        ("2**200", 2**200),
        ("123456789123456789 * 987654321987654321 / 3", 123456789123456789 * 987654321987654321 // 3),
        ("0.1 + 0.2", 0.3),
        ("15% of 240", 36),
        ("17 % 5", 2),
        ("17 mod 5", 2),
        ("12 × 3 ÷ 4 − 1", 8),
        ("12 x 3 =", 36),
        ("2(3 + 4)", 14),
        ("$1,234,567.50 * 2", 2469135),
        ("max(1,234)", 234),
        ("1.859 € * 40 + 1.500 + $1,001.500", 1077.36),
        ("20!", math.factorial(20)),
        ("log10(1000) + ln(e) + log(8, 2)", 7),
        ("round(2.5) + round(1.005, 2)", 4.01),
        ("sin(radians(30))", 0.5),
        ("mean([1, 2, 6])", 3),
        ("pow(2, 10**20, 7)", pow(2, 10**20, 7)),
        ("1.05^10000 > 1", True),
        ("80 * 15% + 5", 17),
        ("1000 * 5% + 1000", 1050),
        ("80 * (100% - 15%)", 68),
        ("80*(100%-15%)", 68),
        ("50% + 25%", 0.75),
        ("200 + 10%", 220),
        ("€80 − 15 %", 68),
        ("100 * (1 + 5% + 2%)", 107),
        ("1200 * (1 + 6%/12)^2", 1212.03),
        ("(10 + 5)% x 200", 30),
        ("17%5 + mod(7, 4)", 5),
        ("round(12,500 / 3)", 4167),
        ("round(1,234.567, 2)", 1234.57),
        ("sqrt(1,000,000) + 1,500", 2500),
        ("max(1,000, 900)", 1000),
        ("mean($1,200, $3,400)", 2300),
        ("sum([100,200,300])", 600),
        ("max((1,500 + 1) * 2, 7)", 3002),
        ("pow(1 + 12/12,100)", 2**100),
        ("₹12,34,567 + 1'000 + 1\u202f000", 1236567),
        ("2¹⁰ + 2²³ + 10⁻¹", 2**10 + 2**23 + 0.1),
        ("1½ * 2 + ¼", 3.25),
        ("（１２＋٣）×２", 30),
        ("0x1F + 1_000 + 08 + 1e3", 2039),
        ("sin(30°) + 2√9", 6.5),
        ("0.12345678901234567891 * 10^20", 12345678901234567891),
    ],
)
def test_calculate_takes_what_models_write(expression, answer):
    assert calculate(expression) == answer


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("9**9**9", "too large"),
        ("factorial(10**9)", "too large"),
        ("comb(10**3000, 3000)", "too large"),
        ("round(1, 10**9)", "too large"),
        ("1e999", "too large"),
        ("1/0", "zero"),
        ("(-8)^0.5", "not a real number"),
        ("x + 1", "Unknown name 'x'"),
        ("1,5 + 2", "commas"),
        ("1.234,56 * 2", "commas"),
        ("sum(1,200, 3,400)", "comma in 1,200"),
        ("sum(1,200 + 3,400)", "comma in 1,200"),
        ("log(12,500)", "comma in 12,500"),
        ("15% 200", "% is unclear"),
        ("17 % -5", "% is unclear"),
        ("0.05 + 2%", "unclear"),
        ("2026-12-25 - 30", "date"),
        ("25-12-2026 + 30", "date"),
        ("2026/12/25", "date"),
        ("12.500 € * 3", "Write 12500 or 12.5"),
        ("2 * $1.000", "Write 1000 or 1[.]"),
        ("0.1^400", "close to zero"),
        ("5 # 3", "not an expression"),
        ("5!!", "not an expression"),
        ("1 1/2", "not an expression"),
        ("5k", "Unknown name 'k'"),
        ("", "not an expression"),
        ("__import__('os').getcwd()", "not an expression"),
        ("(" * 2000, "not an expression"),
        ("1+" * 5000, "too long"),
    ],
    ids=lambda value: value[:20],
)
def test_calculate_refuses_at_once_and_says_why(expression, cause):
    with pytest.raises(lathe.ToolError, match=cause):
        calculate(expression)


@given(st.lists(st.sampled_from([*"0129.+-*/^%!(), ", "sqrt(", "max(", "round(", "pow(", "comb(", "pi"]), max_size=12))
def test_calculate_gives_a_number_or_a_clear_error(pieces):
    try:
        answer = calculate("".join(pieces))
    except lathe.ToolError:
        return
    assert isinstance(answer, int) or math.isfinite(answer)


@st.composite
def amounts(draw):
    """An amount as someone might write it, and its value."""
    whole, cents = draw(st.integers(2, 10**9)), draw(st.sampled_from(["", ".5", ".07", ".125"]))
    grouped = f"{whole:,}".replace(",", draw(st.sampled_from(["", ",", " ", "\u00a0", "\u202f", "'", "’", "_"])))
    money = draw(st.sampled_from(["{}", "${}", "£{}", "{} €", "¥{}"]))
    sign = draw(st.sampled_from(["", "", "+", "-", "−", "–"]))
    return sign + money.format(grouped + cents), Fraction(f"{whole}{cents}") * (1 if sign in "+" else -1)


@st.composite
def percentages(draw):
    number = draw(st.sampled_from(["0.5", "7", "15", "19.6", "100", "250"]))
    return number + draw(st.sampled_from(["%", " %", "％", "\u00a0%"])), Fraction(number) / 100


@st.composite
def terms(draw):
    (a, amount), (b, other), (p, share), (q, more) = (draw(it()) for it in (amounts, amounts, percentages, percentages))
    times, over = draw(st.sampled_from(["*", " * ", " × ", " x ", "·"])), draw(st.sampled_from(["/", " / ", " ÷ "]))
    ways = [
        (a, amount),
        (f"{a}{times}{p}", amount * share),
        (f"{p}{times}{a}", amount * share),
        (f"{p} of {a}", amount * share),
        (f"{a}{over}{p}", amount / share),
        (f"{a}{over}{b}", amount / other),
        (f"{a}{times}({p} - {q})", amount * (share - more)),
        (f"{a}{times}(1+{p})^2", amount * (1 + share) ** 2),
        (f"({a} - {p})", amount * (1 - share)),
        (f"abs({a}{over}{b})", abs(amount / other)),
        (f"floor({a}{times}{p})", math.floor(amount * share)),
    ]
    return draw(st.sampled_from(ways))


@settings(max_examples=300)
@given(terms(), st.lists(st.tuples(st.sampled_from(["+", " + ", " - ", " − "]), terms()), max_size=2))
def test_calculate_agrees_with_exact_fractions(first, rest):
    text = first[0] + "".join(sign + written for sign, (written, _) in rest)
    value = first[1] + sum(value if "+" in sign else -value for sign, (_, value) in rest)
    assert calculate(text) == (value if value.denominator == 1 else float(value))
