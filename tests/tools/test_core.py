import json
import math
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lathe
from lathe_tools.core import calculate


async def test_the_built_in_tools_have_their_documented_names_and_arguments(user):
    found = {tool.name: list(tool.definition.parameters["properties"]) for tool in await user.chat.tools()}
    expected = {
        "current_time": ["timezone"],
        "app_version": [],
        "environment": [],
        "calculate": ["expression"],
        "remember": ["key", "value"],
        "recall": ["query"],
        "forget": ["key"],
        "read_file": ["path", "start", "stop"],
        "write_file": ["path", "content"],
        "edit_file": ["path", "before", "after", "expected_count"],
        "list_dir": ["path"],
        "make_dir": ["path"],
        "change_dir": ["path"],
        "current_dir": [],
        "search_files": ["patterns", "path"],
        "run_command": ["name", "arguments", "timeout", "network"],
        "which": ["name"],
        "git": ["command", "arguments"],
        "run_python": ["code"],
        "run_javascript": ["code"],
        "run_ruby": ["code"],
        "http_get": ["url"],
        "http_post": ["url", "body"],
        "read_page": ["url"],
        "web_search": ["query", "max_results", "page"],
        "show_html": ["html"],
    }
    assert found == expected


async def test_pure_tools_never_ask_and_reveal_no_variables(user, monkeypatch, workspace):
    monkeypatch.setenv("MY_TOKEN", "very-private")
    assert await user.output("app_version") == lathe.__version__
    facts = await user.output("environment")
    assert facts["workspace"] == str(workspace)
    assert "very-private" not in json.dumps(facts)
    assert (await user.call("show_html", html="<b>hi</b>")).views == (lathe.Html("<b>hi</b>"),)
    assert await user.output("run_javascript", code="1 + 1") == "2"
    assert not user.questions


@pytest.mark.parametrize(("name", "zone"), [("Asia/Kolkata", "Asia/Kolkata"), ("new york", "America/New_York")])
async def test_current_time_gives_utc_local_zone_offset_and_daylight_saving(user, name, zone):
    told = await user.output("current_time", timezone=name)
    moment = datetime.fromisoformat(told["utc"]).replace(tzinfo=UTC)
    assert abs((datetime.now(UTC) - moment).total_seconds()) < 120
    assert datetime.fromisoformat(told["local"] + told["utc_offset"]) == moment
    assert (told["timezone"], told["daylight_saving"]) == (zone, bool(moment.astimezone(ZoneInfo(zone)).dst()))


async def test_an_unknown_timezone_gets_a_suggestion(user):
    assert "Europe/London" in await user.error("current_time", timezone="Europe/Londn")
    assert "Unknown" in await user.error("current_time", timezone="GMT+2")
    assert "timezone" in await user.output("current_time")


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
        ("20!", math.factorial(20)),
        ("log10(1000) + ln(e) + log(8, 2)", 7),
        ("round(2.5) + round(1.005, 2)", 4.01),
        ("sin(radians(30))", 0.5),
        ("mean([1, 2, 6])", 3),
        ("pow(2, 10**20, 7)", pow(2, 10**20, 7)),
        ("1.05^10000 > 1", True),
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


async def test_memory_lasts_across_chats_until_it_is_forgotten(new_user):
    first, second = new_user(), new_user()
    await first.output("remember", key="favorite_color", value="red")
    await first.output("remember", key="Favorite color", value="teal")
    await first.output("remember", key="dog", value="Rex, a beagle")
    assert await second.output("recall", query="what colors do I like?") == {"Favorite color": "teal"}
    assert await second.output("recall", query="beagle") == {"dog": "Rex, a beagle"}
    assert "Saved keys: dog, Favorite color" in await second.output("recall", query="%")
    await second.output("forget", key="DOG")
    assert await first.output("recall") == {"Favorite color": "teal"}
    assert "Favorite color" in await first.error("forget", key="dog")
    assert "at most" in await first.error("remember", key="long", value="x" * 5000)
