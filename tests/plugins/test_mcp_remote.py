"""MCP servers over HTTP, with tokens and OAuth."""

import base64
import hashlib
import secrets
import socket
import threading
from urllib.parse import parse_qsl, urlencode

import httpx
import pytest
import uvicorn
from mcp.server.mcpserver import Context, MCPServer
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response

from tests.plugins.support import User, add_server, everything_saved, until
from tests.support.office import Office
from tests.support.portable import needs_added_authority


class Site:
    """The SDK's own server, behind an authorization server that agrees at once."""

    def __init__(self, sse=False, **tls):
        self.socket = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.socket.getsockname()[1]}"
        self.tokens = {"token-of-the-site"}
        self.grants = []
        tools = MCPServer("site")

        @tools.tool()
        async def total(numbers: list[int], ctx: Context) -> int:
            await ctx.report_progress(1, 2, "Adding")
            return sum(numbers)

        @tools.tool()
        async def grow(ctx: Context) -> None:
            tools.add_tool(lambda: "new", name="grown")
            await ctx.notify_tools_changed()

        self.app = tools.sse_app() if sse else tools.streamable_http_app(host="mcp.test")
        self.server = uvicorn.Server(uvicorn.Config(self, log_config=None, timeout_graceful_shutdown=1, **tls))
        self.thread = threading.Thread(target=self.server.run, args=([self.socket],), daemon=True)
        self.thread.start()

    async def __call__(self, scope, receive, send):
        response = await self.guard(Request(scope, receive)) if scope["type"] == "http" else None
        await (response or self.app)(scope, receive, send)

    async def guard(self, request):
        path, query = request.url.path, request.query_params
        if path.startswith("/.well-known/oauth-protected-resource"):
            return JSONResponse({"resource": f"{self.url}/mcp", "authorization_servers": [self.url]})
        if path == "/.well-known/oauth-authorization-server":
            ends = {f"{name}_endpoint": f"{self.url}/{name}" for name in ("authorization", "token", "registration")}
            abilities = {"response_types_supported": ["code"], "code_challenge_methods_supported": ["S256"]}
            return JSONResponse({"issuer": self.url, **ends, **abilities})
        if path == "/registration":
            return JSONResponse(
                {**await request.json(), "client_id": "lathe", "token_endpoint_auth_method": "none"}, 201
            )
        if path == "/authorization":
            self.challenge = query["code_challenge"]
            return RedirectResponse(f"{query['redirect_uri']}?{urlencode({'code': 'c', 'state': query['state']})}")
        if path == "/token":
            return self.issue(dict(parse_qsl((await request.body()).decode())))
        if request.headers.get("authorization", "").removeprefix("Bearer ") not in self.tokens:
            return Response(status_code=401, headers={"WWW-Authenticate": "Bearer"})
        return None

    def issue(self, form):
        digest = base64.urlsafe_b64encode(hashlib.sha256(form.get("code_verifier", "").encode()).digest())
        if digest.decode().rstrip("=") != self.challenge and form.get("refresh_token") != "refresh-of-the-site":
            return JSONResponse({"error": "invalid_grant"}, 400)
        self.grants.append(form["grant_type"])
        self.tokens = {token := secrets.token_urlsafe(2000)}
        return JSONResponse({"access_token": token, "token_type": "Bearer", "refresh_token": "refresh-of-the-site"})

    def close(self):
        self.server.should_exit = True
        self.thread.join()


@pytest.fixture
def site(request):
    site = Site(sse=getattr(request, "param", False))
    yield site
    site.close()


async def browse(url):
    async with httpx.AsyncClient(follow_redirects=True, trust_env=False) as browser:
        await browser.get(url)


@pytest.mark.parametrize(("site", "path"), [(False, "mcp"), (True, "sse")], indirect=["site"])
async def test_a_bearer_token_is_sent_and_kept_only_in_the_keychain(site, path, app, home, vault):
    await add_server(app, "site", f"{site.url}/{path}", token="token-of-the-site")
    user = User(app, "site")
    assert await user.output("total", numbers=[40, 2]) == 42
    await until(lambda: user.progress == ["Adding (1 of 2)\n"])
    assert list(vault.items.values()) == ["Bearer token-of-the-site"]
    assert b"token-of-the-site" not in everything_saved(home)


async def test_a_changed_list_is_followed(site, app):
    source = await add_server(app, "site", f"{site.url}/mcp", token="token-of-the-site")
    user = User(app, "site")
    await user.call("grow")
    await until(lambda: len(source.contents.tools) == 3)
    assert await user.output("grown") == "new"


async def test_a_wrong_token_or_address_says_so(site, app, nobody_listening):
    wrong = await add_server(app, "wrong", f"{site.url}/mcp", token="another-token")
    away = await add_server(app, "away", nobody_listening)
    await app.tools.start()
    assert wrong.problem == "It refused the token (HTTP 401)."
    assert away.problem.startswith("It cannot be reached")


async def test_signing_in_lasts_across_runs_is_refreshed_and_goes_with_the_server(site, app, home, vault):
    source = await add_server(app, "site", f"{site.url}/mcp")
    await source.start()
    assert source.needs_sign_in
    assert "lathe mcp login site" in source.problem
    await source.sign_in(browse)
    assert await User(app, "site").output("total", numbers=[1]) == 1

    async with type(app)() as later:
        user = User(later, "site")
        assert await user.output("total", numbers=[2]) == 2
        site.tokens = set()
        assert await user.output("total", numbers=[3]) == 3
    assert site.grants == ["authorization_code", "refresh_token"]
    assert not any(secret.encode() in everything_saved(home) for secret in (*site.tokens, "refresh-of-the-site"))
    await app.tools.servers.remove("site")
    assert vault.items == {}


@needs_added_authority
async def test_a_server_is_reached_through_the_proxy_and_the_offices_own_certificate(app, tmp_path, monkeypatch):
    with Office(tmp_path, monkeypatch) as office:
        office.callback((site := Site(ssl_certfile=office.issue("mcp.test"))).close)
        office.ports["mcp.test"] = site.socket.getsockname()[1]
        monkeypatch.setenv("HTTPS_PROXY", office.proxy)
        source = await add_server(app, "site", "https://mcp.test/mcp", token="token-of-the-site")
        await source.start()
        assert "inspects TLS" in source.problem
        monkeypatch.setenv("NODE_EXTRA_CA_CERTS", str(office.certificate))
        await source.restart()
        assert await User(app, "site").output("total", numbers=[40, 2]) == 42
        assert set(office.seen) == {"CONNECT mcp.test:443"}
        await source.stop()
