"""Real bubblewrap. These fail, and are not skipped, on a Linux machine where it does not work."""

import os
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from lathe.system import sandbox
from lathe.system.sandbox import bubblewrap, seatbelt
from lathe.system.sandbox.policy import SandboxPolicy
from tests.support.portable import make_link, needs

pytestmark = needs("bwrap")


def test_the_sandbox_is_found():
    assert sandbox.state().available, sandbox.state().detail


def test_a_missing_sandbox_is_reported_with_what_to_do(monkeypatch):
    monkeypatch.setattr("shutil.which", lambda *_, **__: "/no/such/bwrap")
    state = sandbox.state.__wrapped__()
    assert not state.available and "Install it" in state.detail


@pytest.mark.parametrize("alive", [True, False])
def test_a_program_does_not_start_if_lathe_has_died_while_the_sandbox_was_set_up(tmp_path, alive):
    command = sandbox.confined(bubblewrap.tethered(["touch", "ran"]), SandboxPolicy(*[tmp_path] * 3, writes=True))
    with ExitStack() as lathe:
        stdin = os.dup(lathe.enter_context(bubblewrap.lifeline()))
        if not alive:
            lathe.close()
        subprocess.run(command, stdin=stdin, capture_output=True)
        os.close(stdin)
    assert (tmp_path / "ran").exists() == alive


def test_recovery_waits_for_a_program_that_still_writes_to_the_workspace(tmp_path):
    script = ["sh", "-c", "echo; sleep 0.2; touch late"]
    command = sandbox.confined(script, SandboxPolicy(*[tmp_path] * 3, writes=True))
    with subprocess.Popen(command, stdout=subprocess.PIPE) as program:
        program.stdout.readline()
        bubblewrap.wait_for_orphans(tmp_path)
        assert (tmp_path / "late").exists()


async def test_only_the_workspace_can_be_changed_and_the_rest_is_hidden(new_user, user_home, tmp_path):
    project = user_home / "project"
    project.mkdir()
    (user_home / "diary").write_text("private")
    (tmp_path / "elsewhere").write_text("private")
    make_link(project / "link", user_home / "diary")
    user = new_user(folder=project)
    result = await user.shell(
        f"echo made > here; cat ~/diary link {tmp_path}/elsewhere; echo x > ~/diary; echo x > ../new; ls -A ~"
    )
    assert "private" not in result.text
    assert (project / "here").read_text() == "made\n"
    assert (user_home / "diary").read_text() == "private" and not (user_home / "new").exists()
    assert "private" not in (await user.call("run_python", code=f"open('{user_home}/diary').read()")).text


async def test_even_root_has_no_powers_inside(user):
    assert "0000000000000000" in (await user.shell("grep CapEff /proc/self/status")).output
    writable = (
        "for it in / /usr /etc /proc/sys/kernel/core_pattern /proc/sysrq-trigger; do test -w $it && echo $it; done"
    )
    assert (await user.shell(f"{writable}; echo checked")).output == "checked"


async def test_programs_installed_under_home_still_run(user, user_home, monkeypatch):
    (user_home / "bin").mkdir()
    (user_home / "bin/greet").write_text("#!/bin/sh\necho hello")
    (user_home / "bin/greet").chmod(0o755)
    (user_home / "diary").write_text("private")
    monkeypatch.setenv("PATH", f"{user_home}/bin:{user_home}:/usr/bin:/bin")
    assert await user.output("run_command", name="greet") == "hello"
    assert (await user.shell("ls ~")).output == "bin"


@needs("ruby")
async def test_there_is_no_network_unless_it_is_granted(user, site):
    fetch = ["-rnet/http", "-e", f"puts Net::HTTP.get(URI('{site.page('/', 'reached')}'))"]
    await user.error("run_command", name="ruby", arguments=fetch)
    assert not site.requests
    assert await user.output("run_command", name="ruby", arguments=fetch, network=True) == "reached"
    assert [question.effects[0].network for question in user.questions] == [False, True]


async def test_a_socket_outside_the_workspace_is_not_there(user, tmp_path_factory):
    path = tmp_path_factory.mktemp("s") / "s"
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(path))
        assert not (await user.shell(f"test -e {path}")).ok


async def test_what_the_rules_deny_is_out_of_a_programs_reach(user, workspace, settings):
    for name in ("a/secret/key", "a/secret/.git/config", "a/.env", "kept/file"):
        (workspace / name).parent.mkdir(parents=True, exist_ok=True)
        (workspace / name).write_text("private" if name.startswith("a") else "public")
    settings(
        f'[[rules]]\naction = "deny"\npath = "{workspace}/a/secret/**"\n'
        f'[[rules]]\naction = "deny"\npath = "{workspace}/**/.env"\n'
        f'[[rules]]\naction = "deny"\neffect = "write"\npath = "{workspace}/kept/**"\n'
    )
    result = await user.shell("cat a/secret/key a/secret/.git/config a/.env kept/file; tee kept/file a/.env; mv a b")
    assert "private" not in result.text and "public" in result.text
    assert [(workspace / name).read_text() for name in ("a/secret/key", "a/.env", "kept/file")] == [
        *("private", "private", "public")
    ]


async def test_lathes_own_files_are_hidden_around_or_inside_the_workspace(new_user, home, settings):
    settings("# private\n")
    (home / "workspace").mkdir()
    inside = await new_user(folder=home / "workspace").shell("touch made; cat ../settings.toml")
    assert "private" not in inside.text and (home / "workspace/made").exists()
    around = await new_user(folder=home.parent).shell(f"echo ran; cat {home}/settings.toml")
    assert "ran" in around.text and "private" not in around.text


async def test_a_program_is_not_given_the_whole_home_or_a_folder_outside(new_user, user, user_home):
    assert "home folder" in (await new_user(folder=user_home).shell("touch .bashrc")).error
    await user.output("change_dir", path="~")
    assert "only inside the workspace" in (await user.shell("ls")).error


def test_a_seatbelt_profile_takes_paths_only_as_parameters_and_denies_last():
    workspace = Path('/Users/a/x") (allow default) ("')
    policy = SandboxPolicy(workspace, workspace, Path("/scratch"), writes=True, hidden=(workspace / "secret",))
    _, profile, *parameters = seatbelt.arguments(policy)
    assert "allow default" not in profile and "network" not in profile
    assert profile.count("(") == profile.count(")")
    assert profile.splitlines()[-1].startswith("(deny file-read* file-write*")
    assert parameters[-2].endswith(f"={workspace}/secret")
