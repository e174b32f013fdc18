"""Folders with a SKILL.md."""

import pytest

from tests.plugins.support import User, install, write
from tests.support.portable import make_link

SKILL = "---\nname: menus\ndescription: {}\nmetadata:\n  version: 1\n---\n\n# Menus\nStart with soup.\n"


async def definition(app):
    return (await User(app, "skills").chat.tools())[0].definition


async def test_the_model_sees_the_description_and_loads_the_rest(app, home):
    write(home / "skills" / "menus" / "SKILL.md", SKILL.format("Plan a menu."))
    write(home / "skills" / "menus" / "more" / "soups.md", "Leek.")
    seen = await definition(app)
    assert seen.description.endswith("\n- menus: Plan a menu.")
    user = User(app, "skills")
    assert await user.output("skill", name="menus") == "# Menus\nStart with soup.\n\nThis skill's files: more/soups.md"
    assert await user.output("skill", name="menus", file="more/soups.md") == "Leek."
    assert not user.questions


async def test_only_the_skills_own_files_can_be_read(app, home):
    folder = write(home / "skills" / "menus" / "SKILL.md", SKILL.format("Plan.")).parent
    make_link(folder / "link", outside := write(home / "private.txt", "private"))
    for file in ("../../private.txt", str(outside), "link"):
        assert (
            "not one of this skill's files" in (await User(app, "skills").call("skill", name="menus", file=file)).error
        )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "written", ["Use when: café #1", '"Use when: café #1"', ">-\n  Use when:\n  café #1", "Use\xa0when:\n \xa0café #1"]
)
async def test_it_reads_the_same_however_it_was_written(app, home, written, encoding):
    write(home / "skills" / "m" / "SKILL.md", "").write_text(SKILL.format(written), encoding=encoding, newline="\r\n")
    assert (await definition(app)).description.endswith("- menus: Use when: café #1")


async def test_a_bad_skill_is_reported_and_the_rest_go_on(app, home):
    texts = [SKILL.format("Good."), SKILL.format("Twin."), "# No top", "---\nname: x\n---", "---\nx: [\n---"]
    for index, text in enumerate(texts):
        write(home / "skills" / str(index) / "SKILL.md", text)
    assert (await definition(app)).parameters["properties"]["name"]["enum"] == ["menus"]
    causes = ["has its name", "must start with", "no description", "not valid YAML"]
    assert [cause in problem for cause, problem in zip(causes, app.tools.problems(), strict=True)] == [True] * 4


async def test_an_installed_skill_is_offered_and_its_scripts_are_not_run(app, workspace):
    write(workspace / "menus" / "cook.py", "raise SystemExit")
    source = await install(app, write(workspace / "menus" / "SKILL.md", SKILL.format("Plan.")).parent)
    assert source.state == "running"
    assert "menus" in (await definition(app)).description
    await app.tools.sources.set_enabled("menus", False)
    assert "menus" not in (await definition(app)).description
