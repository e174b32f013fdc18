"""Proxy variables as people set them, and a private certificate authority."""

import ssl

import httpx
import httpx2
import pytest

from lathe.core.errors import SettingsError
from lathe.system.network import http_client, proxy_for, remedy
from tests.support.office import Quiet, office_fixture  # noqa: F401


class Hello(Quiet):
    def do_GET(self):
        if self.path == "/moved":
            return self.answer(302, location="http://plain.test/")
        return self.answer(200, f"hello from {self.headers['host']}".encode())


@pytest.mark.parametrize(
    ("variable", "value", "proxy"),
    [
        ("https_proxy", "proxy.test:3128", "http://proxy.test:3128"),
        ("HTTPS_PROXY", ' "HTTP://proxy.test:3128/" ', "http://proxy.test:3128"),
        ("ALL_PROXY", "socks://10.0.0.1:1080/", "socks5h://10.0.0.1:1080"),
        ("https_proxy", r"http://CORP\ann:p@ss#1/@proxy.test:81", "http://CORP%5Cann:p%40ss%231%2F@proxy.test:81"),
        ("https_proxy", "http://ann:p%40ss@[fd00::1]:81", "http://ann:p%40ss@[fd00::1]:81"),
        ("https_proxy", " ", None),
        ("http_proxy", "proxy.test:3128", None),
    ],
)
def test_a_proxy_is_read_as_it_was_written(office, monkeypatch, variable, value, proxy):
    monkeypatch.setenv(variable, value)
    assert proxy_for("https://site.test/") == proxy
    assert proxy_for("https://127.0.0.1:8000") is proxy_for("https://localhost") is proxy_for("https://[::1]") is None


@pytest.mark.parametrize(
    ("exempt", "direct", "proxied"),
    [
        ("localhost,127.0.0.0/8,::1,10.0.0.0/8", "10.2.3.4", "11.2.3.4"),
        ("[::1], fd00::/8", "[fd00::5]", "[fe00::5]"),
        (".corp.test", "corp.test", "notcorp.test"),
        ("*.corp.test;other.test", "a.b.corp.test", "corp.test.evil.test"),
        ("one.test CORP.test", "wiki.corp.test.", "notcorp.test"),
        ("corp.test:8443", "corp.test:8443", "corp.test"),
        ("https://corp.test/", "corp.test", "other.test"),
        ("192.168.*", "192.168.1.4", "192.169.1.4"),
        ("<local>", "intranet", "intranet.test"),
    ],
)
def test_no_proxy_is_read_as_desktops_write_it(office, monkeypatch, exempt, direct, proxied):
    monkeypatch.setenv("HTTPS_PROXY", "proxy.test:3128")
    monkeypatch.setenv("NO_PROXY", exempt)
    assert (proxy_for(f"https://{direct}/"), proxy_for(f"https://{proxied}/")) == (None, "http://proxy.test:3128")


@pytest.mark.parametrize("value", ["socks4://ann:secret@proxy.test", "ann:secret@proxy.test:port", "http://a/b.pac"])
def test_a_proxy_that_cannot_be_used_is_named_without_its_password(office, monkeypatch, value):
    monkeypatch.setenv("HTTPS_PROXY", value)
    with pytest.raises(SettingsError, match="HTTPS_PROXY must name") as caught:
        proxy_for("https://site.test")
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("library", [httpx, httpx2])
async def test_every_kind_of_client_gets_through_the_proxy_and_trusts_the_authority(office, monkeypatch, library):
    url = office.site("site.test", Hello)
    office.site("plain.test", Hello, secure=False)
    office.login = "ann:p@ss"
    monkeypatch.setenv("all_proxy", f"ann:p@ss@{office.proxy}")
    monkeypatch.setenv("no_proxy", "localhost,127.0.0.0/8,::1,fd00::/8")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(office.certificate))
    async with http_client(library.AsyncClient, follow_redirects=True) as client:
        assert (await client.get(f"{url}/moved")).text == "hello from plain.test"
    with http_client(library.Client) as client:
        assert client.get(url).text == "hello from site.test"
    assert office.seen == ["CONNECT site.test:443", "GET http://plain.test/", "CONNECT site.test:443"]


def test_a_certificate_that_windows_exported_is_read_and_a_stale_variable_does_no_harm(office, monkeypatch, tmp_path):
    (tmp_path / "office.cer").write_bytes(ssl.PEM_cert_to_DER_cert(office.certificate.read_text()))
    monkeypatch.setenv("SSL_CERT_FILE", f'"{tmp_path / "office.cer"}"')
    monkeypatch.setenv("NODE_EXTRA_CA_CERTS", str(tmp_path / "gone.pem"))
    monkeypatch.setenv("https_proxy", office.proxy)
    with http_client(httpx.Client) as client:
        assert client.get(office.site("site.test", Hello)).is_success
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "gone.pem"))
    with http_client(httpx.Client) as client, pytest.raises(SettingsError, match=r"SSL_CERT_FILE names .*gone\.pem"):
        client.get("https://site.test")


@pytest.mark.parametrize(("login", "advice"), [(None, "system's store"), ("ann:secret", "wants a login")])
async def test_an_unknown_authority_or_a_missing_login_fails_with_its_remedy(office, monkeypatch, login, advice):
    office.login = login
    monkeypatch.setenv("https_proxy", office.proxy)
    async with http_client(httpx.AsyncClient) as client:
        with pytest.raises(httpx.TransportError) as caught:
            await client.get(office.site("site.test", Hello))
    assert advice in remedy(caught.value)
