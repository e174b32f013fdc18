"""The token, and who the settings let in."""

import httpx
import pytest

from lathe.core.errors import LatheError
from lathe.server.service import ApiServer
from tests.providers.test_keychain import vault  # noqa: F401

OPTED_IN = '[server]\nhosts = ["host.docker.internal:8080"]\norigins = ["vscode-webview://", "https://chat.test/"]\n'


async def started(app, **options):
    await (server := ApiServer(app, port=0, **options)).start()
    return server


async def status(server, method="GET", **headers):
    async with httpx.AsyncClient(trust_env=False) as http:
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        response = await http.request(method, f"{server.url}/models", headers=named)
    return response.status_code, response.headers.get("access-control-allow-origin")


@pytest.mark.parametrize("opted_in", [False, True])
async def test_other_hosts_and_origins_need_a_setting_and_still_the_token(app, opted_in):
    app.paths.settings.write_text(OPTED_IN * opted_in)
    server = await started(app)
    key = {"x_api_key": server.token}
    assert await status(server, host="host.docker.internal:8080", **key) == (200 if opted_in else 403, None)
    assert await status(server, host="host.docker.internal") == (401 if opted_in else 403, None)
    for origin in ("vscode-webview://1a2b", "https://chat.test"):
        preflight = {"access_control_request_method": "POST", "access_control_request_headers": "authorization"}
        answers = [
            await status(server, "OPTIONS", origin=origin, **preflight),
            await status(server, origin=origin, **key),
            await status(server, origin=origin),
        ]
        assert answers == ([(200, origin), (200, origin), (401, origin)] if opted_in else [(403, None)] * 3)
    assert await status(server, origin="https://chat.test.other.test", **key) == (403, None)
    assert await status(server, host="host.docker.internal.other.test", **key) == (403, None)
    assert await status(server, origin="http://localhost:3000", **key) == (200, None)


async def test_it_listens_where_the_settings_say(app):
    app.paths.settings.write_text('[server]\naddress = "127.0.0.2"\n')
    server = await started(app)
    assert server.url.startswith("http://127.0.0.2:") and not server.warning
    assert await status(server, x_api_key=server.token) == (200, None)


async def test_other_machines_are_not_served_with_a_short_token(app, monkeypatch):
    monkeypatch.setenv("LATHE_API_KEY", "lathe")
    with pytest.raises(LatheError, match="at least 16 characters"):
        await started(app, address="0.0.0.0")


@pytest.mark.usefixtures("vault")
async def test_a_kept_token_survives_a_restart_in_no_file(app, home):
    first, second = await started(app), await started(app)
    await first.keep_token()
    assert second.token != first.token == (await started(app)).token
    assert not any(first.token.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())
