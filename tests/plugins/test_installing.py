"""Installing, updating and removing plugins."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from lathe import LatheError
from lathe.plugins.origin import Origin, read_origin
from tests.plugins.support import User, install, write
from tests.support.portable import require

GREETER = """
from .words import WORD

def greet(name: str, user: str) -> str:
    return f"{WORD}, {name}"

def install(ctx):
    ctx.register_tool(greet)
"""


@pytest.fixture
def plugin(workspace):
    write(workspace / "greeter" / "words.py", "WORD = 'Hello'")
    return write(workspace / "greeter" / "__init__.py", GREETER).parent


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    subprocess.run([require("git"), *identity, *arguments], cwd=folder, check=True, capture_output=True)


def wheel(folder, name, version):
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as archive:
        about = f"{name}-{version}.dist-info"
        archive.writestr(f"{name}.py", f"VERSION = '{version}'")
        archive.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
        archive.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr(f"{about}/RECORD", "")


def installed_folders(home):
    return list((home / "plugins" / "installed").iterdir())


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("owner/repo", Origin("git", "https://github.com/owner/repo.git", "repo")),
        (" owner/repo#v2 ", Origin("git", "https://github.com/owner/repo.git", "repo", "v2")),
        ("git+https://example.org/a/b.git", Origin("git", "https://example.org/a/b.git", "b")),
        ("https://example.org/a/b/", Origin("git", "https://example.org/a/b/", "b")),
        ("git@example.org:a/b.git", Origin("git", "git@example.org:a/b.git", "b")),
        ("LLM_Tools.x>=1,<2", Origin("package", "LLM_Tools.x>=1,<2", "llm-tools-x")),
    ],
)
def test_each_way_to_name_a_source(typed, origin, workspace):
    assert read_origin(typed) == origin


@pytest.mark.parametrize(
    "typed", ["", "./missing", "gone.py", "--index-url=x", "ext::sh", "https://me:pw@example.org/a"]
)
def test_anything_else_is_refused(typed, workspace):
    with pytest.raises(LatheError):
        read_origin(typed)


def test_the_command_line_from_new_to_remove(lathe, home, workspace):
    assert lathe("plugins", "new", "my plugin").returncode == 0
    assert "already exists" in lathe("plugins", "new", "my plugin").stderr
    tested = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "no:pytest-qt", "my plugin"], capture_output=True, encoding="utf-8"
    )
    assert "2 passed" in tested.stdout

    refused = lathe("plugins", "install", "my plugin")
    assert (refused.returncode, "__init__.py" in refused.stdout, "--yes" in refused.stderr) == (1, True, True)
    assert installed_folders(home) == []
    assert "my-plugin: common_words" in lathe("plugins", "install", "my plugin", "--yes").stdout
    ran = lathe("tools", "run", "common_words", '{"text": "a b a", "count": 1}', "--yes")
    assert json.loads(ran.stdout) == {"ok": True, "output": {"a": 2}}

    lathe("plugins", "disable", "my-plugin")
    assert [(it["name"], it["state"]) for it in json.loads(lathe("plugins", "list", "--json").stdout)] == [
        ("my-plugin", "disabled")
    ]
    assert lathe("plugins", "remove", "my-plugin").returncode == 0
    assert installed_folders(home) == []


async def test_a_repository_is_updated_and_a_broken_update_changes_nothing(app, plugin, home):
    git(plugin, "init")
    git(plugin, "add", ".")
    git(plugin, "commit", "-m", "First")
    await install(app, plugin.as_uri())
    user = User(app, "custom")
    assert await user.output("greet", name="Ada") == "Hello, Ada"

    write(plugin / "words.py", "WORD = 'Hi'")
    git(plugin, "commit", "-am", "Second")
    await install(app, app.tools.plugins.origin("greeter"))
    assert await user.output("greet", name="Ada") == "Hi, Ada"

    write(plugin / "words.py", "WORD = ")
    git(plugin, "commit", "-am", "Third")
    with pytest.raises(LatheError, match=r"old one stays\. SyntaxError"):
        await install(app, plugin.as_uri())
    assert await user.output("greet", name="Ada") == "Hi, Ada"
    assert len(installed_folders(home)) == 1


async def test_switching_off_stops_it_and_says_so(app, plugin):
    source = await install(app, plugin)
    await app.tools.sources.set_enabled("greeter", False)
    assert source.state == "disabled"
    with pytest.raises(LatheError, match="plugin greeter is switched off"):
        await User(app, "greet").names()
    await app.tools.sources.set_enabled("greeter", True)
    assert await User(app, "greet").names() == ["greet"]


async def test_plugins_have_their_own_packages_which_are_shown_before_any_code_runs(app, workspace, index):
    for name, version, encoding in (("old", "1.0", "utf-16"), ("new", "2.0", "utf-8-sig")):
        marker = str(workspace / name / "ran")
        code = f"import tomlkit\nopen({marker!r}, 'w')\ndef {name}_version(): return tomlkit.VERSION"
        folder = write(workspace / name / "__init__.py", code).parent
        wheel(folder / "wheels", "tomlkit", version)  # a name that Lathe itself has another version of
        lines = f"# pinned\r\n--find-links wheels\r\ntomlkit=={version}  # why\r\nlathe\r\n"
        (folder / "requirements.txt").write_bytes(lines.encode(encoding))
        async with app.tools.plugins.proposing(str(folder)) as proposal:
            assert proposal.describe().endswith(f"Packages: tomlkit=={version}")
            assert not (folder / "ran").exists()
            await app.tools.plugins.install(proposal)
    user = User(app, "old", "new")
    assert [await user.output("old_version"), await user.output("new_version")] == ["1.0", "2.0"]


async def test_a_project_is_built_and_found_by_its_entry_point(app, workspace, index):
    write(workspace / "project" / "tiny.py", "def ping(): return 'pong'")
    project = """
        build-system = { requires = ["hatchling"], build-backend = "hatchling.build" }
        project = { name = "tiny", version = "3.1", entry-points.lathe.tiny = "tiny" }
        """
    source = await install(app, write(workspace / "project" / "pyproject.toml", project).parent)
    assert source.origin.endswith("(3.1)")
    assert await User(app, "project").output("ping") == "pong"


async def test_a_package_that_must_be_built_is_not_built_before_the_user_agrees(app, workspace, index):
    library = write(workspace / "needy" / "lib" / "tiny.py", "WORD = 'built'").parent
    project = """
        build-system = { requires = ["hatchling"], build-backend = "hatchling.build" }
        project = { name = "tiny", dynamic = ["version", "dependencies"] }
        tool.hatch.version = { source = "code", path = "version.py" }
        """
    write(library / "pyproject.toml", project)
    write(library / "version.py", f"open({str(workspace / 'ran')!r}, 'w')\n__version__ = '1'")
    write(library.parent / "requirements.txt", "./lib")
    write(library.parent / "__init__.py", "import tiny\ndef word(): return tiny.WORD")
    async with app.tools.plugins.proposing("needy") as proposal:
        assert proposal.describe().endswith("and what they need")
        assert not (workspace / "ran").exists()
        await app.tools.plugins.install(proposal)
    assert await User(app, "needy").output("word") == "built"


async def test_what_cannot_be_installed_says_why_and_leaves_nothing(app, plugin, workspace, home, index):
    write(plugin / "requirements.txt", "no-such-package")
    write(workspace / "photos" / "cat.txt", "")
    no_clone = "git failed" if shutil.which("git") else "needs git"
    causes = {plugin: "no-such-package", "photos": "is not a plugin", (workspace / "gone").as_uri(): no_clone}
    for source, cause in causes.items():
        with pytest.raises(LatheError, match=cause):
            await install(app, source)
    assert installed_folders(home) == []
    assert app.tools.sources.all() == []
