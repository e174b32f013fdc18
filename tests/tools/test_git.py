import subprocess

import pytest

from lathe.system import sandbox
from tests.support.portable import make_link, needs

pytestmark = pytest.mark.usefixtures("identity")

pytestmark = needs("git", "sh")
sandboxed = pytest.mark.skipif(not sandbox.state().available, reason="needs the sandbox")


@pytest.fixture
def identity(user_home):
    (user_home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.org\n[init]\ndefaultBranch = main")


def git(*arguments):
    """As the user would run it, outside the sandbox."""
    return subprocess.run(["git", *arguments], capture_output=True, encoding="utf-8", check=True).stdout


def script(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


@pytest.fixture
def repository(workspace, identity):
    git("init", "-q")
    (workspace / "a.txt").write_text("one\n")
    git("add", ".")
    git("commit", "-qm", "First")
    (workspace / "a.txt").write_text("two\n")
    return workspace


async def test_git_covers_everyday_work_and_tells_reading_from_changing(user, repository):
    steps = [
        ("status", ["--short"], False, "M a.txt"),
        ("diff", [], False, "+two"),
        ("checkout", ["-b", "topic"], True, "topic"),
        ("add", ["a.txt"], True, "Done"),
        ("commit", ["-m", "Second"], True, "Second"),
        ("log", ["--format=%an %s"], False, "Test Second\nTest First"),
        ("show", ["HEAD~1:a.txt"], False, "one"),
        ("branch", ["spare"], True, "Done"),
        ("branch", ["-m", "spare", "other"], True, "Done"),
        ("branch", ["--list", "o*"], False, "other"),
        ("branch", [], False, "* topic"),
    ]
    for command, arguments, writes, expected in steps:
        assert expected in await user.output("git", command=command, arguments=arguments)
        assert user.questions[-1].effects[0].writes == writes
    assert git("status", "--short") == ""
    await user.error("git", command="push")
    assert "empty commit message" in await user.error("git", command="commit", arguments=["--allow-empty"])


@pytest.mark.parametrize("option", ["--output=x", "--outp=x", "--ext-diff", "--textconv", "--no-index"])
async def test_options_that_write_elsewhere_or_run_something_are_refused(user, option):
    assert "not allowed" in await user.error("git", command="diff", arguments=[option])
    assert not user.questions


async def test_git_runs_none_of_a_repositorys_programs(user, repository):
    program = script(repository / ".git/program", "echo PROGRAM RAN >&2; touch ran; exit 1")
    for key in ("core.fsmonitor", "core.pager", "diff.external", "diff.x.textconv", "diff.x.command", "filter.x.clean"):
        git("config", key, program)
    for hook in ("pre-commit", "post-index-change"):
        script(repository / ".git/hooks" / hook, program)
    (repository / ".gitattributes").write_text("a.txt diff=x filter=x\n")
    for command, arguments in [("status", ["-vv"]), ("diff", []), ("log", ["-p"]), ("show", []), ("branch", [])]:
        assert "PROGRAM RAN" not in await user.output("git", command=command, arguments=arguments)
    assert "filter" in await user.error("git", command="add", arguments=["a.txt"])
    (repository / ".gitattributes").unlink()
    await user.output("git", command="commit", arguments=["-am", "Second"])
    assert not (repository / "ran").exists()


@sandboxed
async def test_a_program_cannot_change_a_repositorys_hooks_or_configuration(user, repository):
    script(repository / "scripts/check", "true")
    make_link(repository / ".git/hooks/pre-push", "../../scripts/check")
    script(repository / ".hooks/pre-commit", "true")
    (repository / "shared.config").write_text("")
    git("config", "core.hooksPath", ".hooks")
    git("config", "include.path", "../shared.config")
    git("init", "-q", "inner/nested")
    guarded = [".git/config", ".hooks/pre-commit", "scripts/check", "shared.config", "inner/nested/.git/config"]
    before = [(repository / name).read_text() for name in guarded]
    attempts = [f"echo '#' >> {name}" for name in (*guarded, ".git/hooks/pre-commit", ".git/commondir")]
    await user.shell("; ".join([*attempts, "mv .git old; mv scripts old2; mv inner old3; touch worked"]))
    assert (repository / "worked").exists()
    assert [(repository / name).read_text() for name in guarded] == before
    assert not (repository / ".git/hooks/pre-commit").exists() and not (repository / ".git/commondir").exists()


@pytest.mark.parametrize("start", ["git init -q", "git init -q --separate-git-dir=store", "mkdir a; cd a; git init -q"])
@sandboxed
async def test_hooks_and_configuration_in_a_new_repository_are_disabled(user, workspace, start):
    plant = f"""git config core.fsmonitor 'touch {workspace}/ran'; hook=$(git rev-parse --git-dir)/hooks/pre-commit
        printf '#!/bin/sh\\ntouch {workspace}/ran' > $hook; chmod +x $hook"""
    assert "was disabled" in (await user.shell(f"{start}; {plant}")).output
    folder = workspace / "a" if "mkdir" in start else workspace
    for arguments in (["status"], ["commit", "--allow-empty", "-m", "Mine"]):
        subprocess.run(["git", *arguments], cwd=folder, capture_output=True)
    assert not (workspace / "ran").exists()


@sandboxed
async def test_a_hooks_folder_that_a_program_creates_is_disabled(user, repository):
    git("config", "core.hooksPath", ".hooks")
    await user.shell("mkdir .hooks; touch .hooks/pre-commit")
    assert not (repository / ".hooks").exists() and (repository / ".hooks.disabled/pre-commit").exists()


async def test_an_ordinary_new_repository_is_left_alone(user, workspace):
    result = await user.shell("git init -q -b main && git remote add origin https://example.org/a.git && echo made")
    assert result.output == "made"
    assert git("remote") == "origin\n"


@pytest.mark.parametrize("arguments", [["."], ["-A"], ["--", "."]])
@pytest.mark.parametrize("ignored", ["", ".env\nprivate\n"])
@sandboxed
async def test_add_leaves_out_what_the_rules_deny_and_says_so(user, repository, settings, arguments, ignored):
    (repository / "private").mkdir()
    (repository / "private" / "tracked").touch()
    git("add", "private")
    git("commit", "-qm", "Second")
    (repository / ".git" / "info" / "exclude").write_text(ignored)
    (repository / ".env").write_text("secret")
    settings("".join(f'[[rules]]\naction = "deny"\npath = "{name}"\n' for name in (".env", "private")))
    await user.call("git", command="add")
    assert not git("diff", "--cached", "--name-only")
    assert "rules hide" in await user.output("git", command="add", arguments=arguments)
    assert git("diff", "--cached", "--name-only") == "a.txt\n"
