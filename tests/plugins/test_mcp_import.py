"""Importing the server lists of other apps."""

import json

import pytest

from lathe import LatheError
from lathe.plugins.config import ServerEntry
from lathe.plugins.mcp.importing import parse_servers, read_servers
from lathe.plugins.mcp.secrets import filled, take_secrets
from tests.plugins.support import SAMPLE_SERVER, everything_saved, write

SECRET = "s3cr3t-value"
RANDOM = "xq7" * 9
VS_CODE = """{
  // Servers for this project
  "inputs": [{"type": "promptString", "id": "api-key", "password": true}],
  "servers": {
    "Café docs": {"type": "http", "url": "https://example.org/mcp",
                  "headers": {"Authorization": "Bearer ${input:api-key}"},},
    "files": {"command": "npx", "args": ["-y", "server", "${workspaceFolder}/src", 8080],
              "env": {"DEBUG": true}}, /* ours */
  },
}"""


async def imported(app, path):
    additions = app.tools.servers.propose(read_servers(path))
    return additions, await app.tools.servers.add(additions)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
async def test_a_file_from_vs_code(app, workspace, encoding):
    path = write(workspace / ".vscode" / "mcp.json", "")
    path.write_text(VS_CODE, encoding=encoding, newline="\r\n")
    await imported(app, path)
    assert app.tools.sources.config.load().servers == {
        "Cafe-docs": ServerEntry(
            url="https://example.org/mcp", headers={"Authorization": "Bearer ${key:mcp.cafe-docs.api-key}"}
        ),
        "files-2": ServerEntry(
            command=["npx", "-y", "server", f"{workspace.resolve()}/src", "8080"], env={"DEBUG": "true"}
        ),
    }
    assert app.tools.servers.get("Cafe-docs").missing_keys == ["mcp.cafe-docs.api-key"]


@pytest.mark.parametrize(
    "text",
    [
        '{"globalShortcut": "", "mcpServers": {"a": {"command": "uvx", "args": ["my server"], "env": {}}}}',
        """{"mcpServers": {"a": {"command": "uvx 'my server'", "args": null}}}""",
        '{"mcp": {"servers": {"a": {"type": "stdio", "command": "uvx", "args": ["my server"]}}}}',
        '{"a": {"command": "uvx", "args": ["my server"]}}',
        '```json\n"mcpServers": {"a": {"command": "uvx", "args": ["my server"]}},\n```',
    ],
)
def test_each_layout_gives_the_same_server(text):
    assert [(it.name, it.entry) for it in parse_servers(text)] == [("a", ServerEntry(command=["uvx", "my server"]))]


def test_escaped_characters_are_read_whole():
    (listed,) = parse_servers(json.dumps({"mcpServers": {"notes": {"command": "npx", "args": ["/srv/📁 Données"]}}}))
    assert listed.entry.command == ["npx", "/srv/📁 Données"]


def test_a_program_whose_path_has_spaces_is_not_split():
    for command in (r"C:\Program Files\Server\run.exe", "/Applications/My Server.app/Contents/MacOS/run"):
        assert parse_servers(json.dumps({"a": {"command": command, "args": []}}))[0].entry.command == [command]


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{\n"a": oops}', "line 2"), ("", "lists no servers"), ("[]", "lists no servers"), (" " * 300_000, "longer than")],
    ids=["typo", "empty", "list", "huge"],
)
def test_an_unusable_file_says_why(text, cause):
    with pytest.raises(LatheError, match=cause):
        parse_servers(text)


async def test_bad_entries_are_skipped_and_importing_twice_adds_nothing(app, workspace):
    servers = {
        "off": {"command": "a", "disabled": True, "autoApprove": ["x"]},
        "empty": {},
        "ftp": {"url": "ftp://example.org"},
        "odd": {"command": "a", "args": "b"},
        "web": {"serverUrl": "https://example.org/sse"},
    }
    path = write(workspace / "mcp.json", json.dumps({"mcpServers": servers}))
    await imported(app, path)
    additions, _ = await imported(app, path)
    assert [(source.name, source.state) for source in app.tools.sources.all()] == [
        ("off", "disabled"),
        ("web-2", "stopped"),
    ]
    listing = "\n".join(addition.describe() for addition in additions)
    assert all(cause in listing for cause in ("own rules decide", "neither a command", "http://", "must be a list"))


@pytest.mark.parametrize(
    "settings",
    [
        {"env": {"GITHUB_PERSONAL_ACCESS_TOKEN": SECRET}},
        {"env": {"AWS_SECRET_ACCESS_KEY": f"/{SECRET}"}},
        {"env": {"SERVICE": f"ghp_{RANDOM}"}},
        {"env": {"DATABASE": f"postgresql://me:{SECRET}@localhost/db"}},
        {"env": {"CONNECTION": f"Server=x;Password={SECRET};"}},
        {"env": {"HEADERS": f'{{"Authorization": "Bearer {SECRET}"}}'}},
        {"env": {"PRIVATE_KEY": f"-----BEGIN-----\n{SECRET}é\n"}},
        {"env": {"PASSWORD": f"a${{b}}{SECRET}"}},
        {"args": ["--api-key", SECRET]},
        {"args": [f"--access-token={SECRET}"]},
        {"args": ["-e", f"SLACK_TOKEN={SECRET}"]},
        {"args": ["mcp-remote", "--header", f"Authorization: Bearer {SECRET}"]},
        {"args": ["--config", f'{{"apiKey":"{SECRET}"}}']},
        {"args": [f"redis://:{SECRET}@localhost"]},
        {"url": f"https://example.org/mcp?api_key={SECRET}"},
        {"url": f"https://example.org/s/{RANDOM}/mcp"},
        {"url": "https://example.org/mcp", "headers": {"X-Anything": SECRET}},
    ],
)
def test_a_secret_is_taken_out_wherever_it_is_and_comes_back_the_same(settings):
    (listed,) = parse_servers(json.dumps({"a": {"command": "run", **settings}}))
    entry, secrets = take_secrets("a", listed.entry)
    assert not any(secret in entry.model_dump_json() for secret in (SECRET, RANDOM))
    assert filled(entry, secrets.get).model_dump() == listed.entry.model_dump()


def test_ordinary_settings_stay_readable():
    entry = ServerEntry(
        command=[
            "npx",
            "-y",
            "@scope/server-keyboard",
            "--no-auth",
            "/home/me/notes",
            r"C:\Users\me",
            "http://localhost:80/x",
        ],
        env={
            "PATH": "/usr/bin:/bin",
            "USE_AUTH": "false",
            "KEY_FILE": "~/key.json",
            "AUTHOR": "Ada",
            "TOKEN": "${env:T}",
        },
    )
    assert take_secrets("a", entry) == (entry, {})


@pytest.fixture
def listing(workspace):
    server = {"command": SAMPLE_SERVER[0], "args": SAMPLE_SERVER[1:], "env": {"API_TOKEN": SECRET}}
    return write(workspace / "claude_desktop_config.json", json.dumps({"mcpServers": {"sample": server}}))


async def test_secrets_move_to_the_keychain(app, home, vault, listing):
    before = listing.read_bytes()
    additions, notices = await imported(app, listing)
    assert vault.items == {"mcp.sample.api_token": SECRET}
    assert SECRET not in additions[0].describe() + notices[0] + repr(additions)
    assert SECRET.encode() not in everything_saved(home)
    assert listing.read_bytes() == before


def test_with_no_keychain_it_says_so_and_the_server_still_works(lathe, home, listing):
    assert lathe("mcp", "import", listing).returncode == 1
    assert not (home / "plugins.json").exists()
    done = lathe("mcp", "import", listing, "--yes")
    assert "there is no keychain" in done.stdout
    assert SECRET not in done.stdout
    (row,) = json.loads(lathe("mcp", "list", "--json").stdout)
    assert (row["state"], "starting with [key hidden]" in row["log"]) == ("running", True)
    assert SECRET.encode() not in everything_saved(home)
