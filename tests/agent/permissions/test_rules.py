"""The matcher as a pure function: nothing here runs or connects."""

from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lathe.agent.permissions.policy import Policy
from lathe.agent.permissions.protected_paths import ProtectedPaths
from lathe.agent.permissions.rule_proposals import propose
from lathe.core.effects import Foreign, Reach, Read, Run, Write
from lathe.system.addresses import reach
from lathe.system.paths import Paths
from tests.agent.permissions.helpers import allow, ask, deny, fake_tool
from tests.agent.permissions.properties import check_rules
from tests.support.portable import make_link


@pytest.fixture
def policy(workspace, home):
    def make(*rules, tool=("write_file", "files"), **facts):
        base = Policy(
            fake_tool(tool[0], group=tool[1]), workspace, ProtectedPaths(Paths.under(home)), lambda: True, rules
        )
        return replace(base, **facts)

    return make


@pytest.fixture
def judge(policy):
    return lambda effect, *rules, **facts: policy(*rules, **facts).judge(effect).action


def run(line, **keys):
    return Run(tuple(line.split()), Path.cwd(), **keys)


def test_the_defaults(judge, workspace, user_home, home):
    assert judge(None) == "allow"
    assert judge(Read(workspace / "a" / "b.txt")) == "allow"
    asking = [Read(user_home / "x"), Write(workspace / "x"), reach("example.org"), run("ls"), Foreign("plugin")]
    assert {judge(effect) for effect in asking} == {"ask"}
    denied = [home / "settings.toml", home / "lathe.db", home / "plugins" / "a.py", user_home / ".ssh" / "id_test"]
    assert {judge(kind(path)) for path in denied for kind in (Read, Write)} == {"deny"}
    assert judge(Write(home / "workspace" / "x")) == "ask"


@pytest.mark.parametrize("rule", [allow(), allow(tool="files"), allow(path="~/**"), allow(path="/**")])
def test_a_broad_allow_does_not_lift_the_built_in_denials(judge, user_home, home, rule):
    assert judge(Read(user_home / ".aws" / "credentials"), rule) == "deny"
    assert judge(Write(home / "settings.toml"), rule) == "deny"


def test_only_a_rule_that_names_a_credential_file_opens_it_and_none_opens_the_settings(judge, user_home, home):
    assert judge(Read(user_home / ".ssh" / "config"), allow(path="~/.ssh/config")) == "allow"
    assert judge(Read(user_home / ".ssh" / "id_test"), allow(path="~/.ssh/config")) == "deny"
    assert judge(Read(user_home / ".ssh" / "id_test"), allow(path="./**"), workspace=user_home / ".ssh") == "deny"
    assert judge(Write(home / "settings.toml"), allow(path=str(home / "settings.toml"))) == "deny"


def test_any_deny_wins_then_the_most_specific_rule_and_a_tie_asks(judge, user_home):
    note = Write(user_home / "notes" / "work" / "a.md")
    assert judge(note, allow(tool="write_file", path=str(note.path)), deny(tool="f*")) == "deny"
    assert judge(note, ask(path="~/notes/**"), allow(path="~/notes/work/**")) == "allow"
    assert judge(note, allow(path="~/notes/**"), ask(path="~/notes/work")) == "ask"
    assert judge(note, allow(path="~/notes/**"), ask(path="**/*.md")) == "ask"
    assert judge(note, ask(tool="write_file"), allow(path="~/notes/**")) == "allow"
    assert judge(note, ask(tool="files"), allow(tool="write_file")) == "allow"
    assert judge(note, allow(path="~/notes/**"), ask(path="~/notes")) == "ask"
    assert judge(note, allow(tool="edit_file")) == "ask"


@pytest.mark.parametrize(
    ("pattern", "path", "covered"),
    [
        ("~/notes/**", "notes/a/b.txt", True),
        ("~/notes/**", "notes", True),
        ("~/notes", "notes/a/b.txt", True),
        ("~/notes/", "notes/.hidden", True),
        ("~/notes/**", "notes-old/a.txt", False),
        ("~/notes", "notes-old/a.txt", False),
        ("~/notes/*", "notes/a.txt", True),
        ("~/notes/*", "notes/a/b.txt", False),
        ("~/notes/**/*.md", "notes/a.md", True),
        ("~/notes/**/*.md", "notes/a.md/b.sh", False),
        ("~/x/../notes/**", "notes/a", True),
        ("~/[2026] notes/*.md", "[2026] notes/a.md", True),
        ("**/*.md", "notes/a.md", False),
    ],
)
def test_what_an_allowed_path_covers(judge, user_home, pattern, path, covered):
    assert judge(Write(user_home / path), allow(path=pattern)) == ("allow" if covered else "ask")


@pytest.mark.parametrize("pattern", [".env", "*.env", "**/.env", "app/*", "app", "app/", "./app/**"])
def test_a_denied_path_is_read_widely(judge, workspace, pattern):
    assert judge(Read(workspace / "app" / "deep" / ".env"), deny(path=pattern)) == "deny"
    assert judge(Read(workspace / "readme"), deny(path=pattern)) == "allow"


def test_a_rule_follows_the_users_links_but_not_one_planted_in_the_workspace(judge, workspace, user_home):
    (user_home / "real").mkdir()
    make_link(user_home / "notes", user_home / "real")
    make_link(workspace / "out", user_home / "real")
    target = Write(user_home / "real" / "a")
    assert judge(target, allow(path="~/notes/**")) == "allow"
    assert judge(target, allow(path="out/**")) == "ask"
    assert judge(target, deny(path="out/**")) == "deny"


def test_a_rule_for_reading_allows_no_write_and_one_for_a_folder_no_program(judge, workspace):
    assert judge(Write(workspace / "a"), allow(effect="read", path="./**")) == "ask"
    assert judge(run("ls"), allow(path="./**")) == "ask"
    assert judge(run("ls"), allow(effect="run", path="./**")) == "allow"
    assert judge(run("ls"), allow(), deny(effect="write")) == "deny"
    assert judge(run("ls", writes=False), allow(), deny(effect="write")) == "allow"


def test_a_write_inside_git_always_asks(judge, workspace):
    for path in (".git/hooks/pre-commit", "sub/.GIT/config", ".git"):
        assert judge(Write(workspace / path), allow(path=str(workspace / path))) == "ask"
    assert judge(Write(workspace / ".gitignore"), allow()) == "allow"


@pytest.mark.parametrize(
    ("pattern", "url", "covered"),
    [
        ("example.org", "https://EXAMPLE.org./a", True),
        ("Example.Org.", "http://example.org:8080", True),
        ("example.org", "https://example.org.evil.test", False),
        ("example.org", "https://notexample.org", False),
        ("example.org", "https://evil.test/example.org", False),
        ("*.example.org", "https://a.b.example.org", True),
        ("*.example.org", "https://badexample.org", False),
        ("example.org:443", "https://example.org", True),
        ("example.org:443", "https://example.org:8443", False),
        ("straße.example", "https://straße.example", True),
        ("127.0.0.1", "http://2130706433", True),
        ("::1", "http://[0:0:0:0:0:0:0:1]:80", True),
    ],
)
def test_what_a_host_covers(judge, pattern, url, covered):
    assert judge(reach(url), allow(host=pattern)) == ("allow" if covered else "ask")
    assert judge(reach(url), deny(host=pattern)) == ("deny" if covered else "ask")


def test_a_private_address_needs_a_rule_that_names_it(judge):
    for broad in (allow(), allow(tool="files"), allow(host="*"), allow(host="192.168.*")):
        assert judge(reach("http://192.168.1.1"), broad) == "ask"
    assert judge(reach("http://192.168.1.1"), allow(host="192.168.1.1")) == "allow"
    rebound = Reach("example.org", private=True)
    assert judge(rebound, allow(host="example.org")) == "ask"
    assert judge(rebound, allow(host="example.org", private=True)) == "allow"


@pytest.mark.parametrize(
    ("prefix", "line", "covered"),
    [
        ("git status", "git status --short", True),
        ("git status", "git statusx", False),
        ("git status", "./git status", False),
        ("git status", "git push", False),
        ("git", "git log -c --oneline --text", True),
        ("git", "git -c core.pager=evil log", False),
        ("git", "git --no-pager -C /elsewhere log", False),
        ("git", "git --exec-path=. log", False),
        ("git", "git submodule foreach evil", False),
        ("git diff", "git diff --output=/tmp/x", False),
        ("git diff", "git diff --outp /tmp/x", False),
        ("git diff", "git diff --ext-diff", False),
        ("git rebase", "git rebase -ix evil", False),
        ("git diff --ext-diff", "git diff --ext-diff HEAD", True),
        ("find", "find . -name x", True),
        ("find", "find . -exec evil ;", False),
        ("sort", "sort -ro out in", False),
        ("rg", "rg --pre evil x", False),
        ("python3", "python3 -c evil", False),
    ],
)
def test_what_an_allowed_prefix_covers(judge, prefix, line, covered):
    assert judge(run(line), allow(command=tuple(prefix.split()))) == ("allow" if covered else "ask")


@pytest.mark.parametrize(
    ("prefix", "line", "denied"),
    [
        ("rm", "find . -exec rm {} ;", True),
        ("rm", "find . -name rm", False),
        ("rm", "uv run rm a", True),
        ("rm", "git -c alias.x=!rm x", True),
        ("rm", "tar --to-command=rm -xf a", True),
        ("rm", "flock lock rm a", True),
        ("rm", "git commit -m rm", False),
        ("git push", "/usr/bin/git push origin", True),
        ("git push", "git -C . --no-pager push", True),
        ("git push", "env A=1 git push", True),
        ("git push", "sh -c 'true;git push'", True),
        ("git push", "git commit -m push", False),
        ("git push --force", "git push origin --force", True),
        ("rm -rf", "rm -f -r x", True),
        ("rm", "echo rm", False),
    ],
)
def test_a_denied_prefix_catches_other_spellings(judge, prefix, line, denied):
    assert judge(run(line), allow(), deny(command=tuple(prefix.split()))) == ("deny" if denied else "allow")


def test_a_program_gets_the_network_only_from_a_rule_that_says_so(judge):
    assert judge(run("curl x", network=True), allow(command=("curl",))) == "ask"
    assert judge(run("curl x", network=True), allow(command=("curl",), network=True)) == "allow"


def test_with_no_sandbox_a_program_always_asks_and_says_why(policy):
    bare = policy(allow(command=("ls",)), sandboxed=lambda: False)
    assert bare.judge(run("ls")).action == "ask"
    assert "no sandbox" in bare.judge(run("ls")).why
    assert propose(bare, [run("ls")]) == ((), ("once", "deny"))


def test_after_web_content_only_narrow_rules_still_send_or_run(judge, workspace):
    site = reach("https://docs.example.org/?q=secret")
    for effect, rule in [
        (site, allow(tool="files")),
        (site, allow(host="*.example.org")),
        (run("ls"), allow()),
        (run("python x.py"), allow(command=("python",))),
        (Foreign("server"), allow(tool="files")),
    ]:
        assert (judge(effect, rule), judge(effect, rule, read_web=True)) == ("allow", "ask")
    assert judge(site, allow(host="docs.example.org"), read_web=True) == "allow"
    assert judge(run("git status"), allow(command=("git", "status")), read_web=True) == "allow"
    assert judge(Write(workspace / "a"), allow(), read_web=True) == "allow"


def test_a_call_passes_only_if_all_its_effects_do(policy, workspace, user_home):
    effects = [Read(user_home / "a"), Write(workspace / "a")]
    assert policy(allow(path="./**")).judge_all(effects).action == "ask"
    assert policy(allow(path="./**"), allow(path="~/a")).judge_all(effects).action == "allow"
    assert policy(allow(), deny(path="~/a")).judge_all(effects).action == "deny"


def test_the_rule_on_offer_is_a_narrow_one(policy, user_home):
    def offered(effect, *rules, **facts):
        return propose(policy(*rules, **facts), [effect])[0]

    assert offered(Write(user_home / "notes" / "a")) == (allow(effect="write", path="~/notes/**"),)
    assert offered(Read(user_home / "a")) == (allow(effect="read", path="~/a"),)
    assert offered(Write(user_home / "*" / "a")) == ()
    assert offered(reach("example.org/a")) == (allow(tool="write_file", host="example.org"),)
    assert offered(reach("http://localhost:81")) == (allow(tool="write_file", host="localhost:81"),)
    assert offered(run("git status -s")) == (allow(command=("git", "status")),)
    assert offered(run("ls -l")) == (allow(command=("ls",)),)
    assert offered(run("sh -c ls")) == (allow(command=("sh", "-c", "ls")),)
    assert offered(run("python"), tool=("run_python", "code")) == (allow(tool="run_python", effect="run"),)
    assert offered(Foreign("server")) == (allow(tool="write_file", effect="plugin"),)


@given(st.binary(min_size=40, max_size=120))
def test_the_matchers_promises_hold_for_any_rules(data):
    check_rules(data)
