import json
import shutil
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

import lathe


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
        "read_file": ["path", "start", "stop", "pages"],
        "append_file": ["path", "text"],
        "remove_lines": ["path", "lines"],
        "move_files": ["paths", "folder"],
        "rename_file": ["path", "name"],
        "copy_files": ["paths", "to"],
        "delete_files": ["paths"],
        "find_files": ["pattern", "path"],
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
    if not shutil.which("ruby"):
        del expected["run_ruby"]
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
