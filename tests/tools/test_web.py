import gzip
import json
import socket
import ssl
from urllib.parse import parse_qs, urlsplit

import pytest
import trustme

import lathe
from lathe.system import guarded_http
from lathe.system.addresses import is_private
from tests.documents.samples import pdf
from tests.support.office import Quiet, office_fixture  # noqa: F401
from tests.support.portable import needs_added_authority

KEY = "s3cret-key-0123456789"
PROSE = "The lathe turns the work against a fixed tool, which is why it makes round things so well. "


@pytest.fixture
def names(monkeypatch):
    """Every name leads to loopback, and each look-up is noted."""
    real, asked = socket.getaddrinfo, []

    def look_up(host, *arguments, **options):
        asked.append(host)
        return real("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return asked


@pytest.mark.parametrize(
    "host",
    [
        *("localhost", "a.localhost", "127.0.0.1", "127.1", "2130706433", "0x7f.1", "0.0.0.0", "10.1.2.3"),
        *("172.16.0.1", "192.168.1.1", "169.254.169.254", "100.64.0.1", "224.0.0.1", "::1", "::", "fe80::1", "fd00::1"),
        *("::ffff:127.0.0.1", "64:ff9b::10.0.0.1", "2002:7f00:1::"),
    ],
)
def test_private_addresses_are_known_however_they_are_spelled(host):
    assert is_private(host)


@pytest.mark.parametrize("host", ["example.org", "localhost.example.org", "8.8.8.8", "2606:4700::1", "::ffff:8.8.8.8"])
def test_other_addresses_are_not_private(host):
    assert not is_private(host)


@pytest.mark.parametrize(
    ("url", "host"),
    [
        ("HTTPS://Example.ORG./a", "example.org"),
        ("example.org/a", "example.org"),
        ("example.org/a?to=http://evil.test", "example.org"),
        ("http://example.org.evil.test", "example.org.evil.test"),
        ("http://evil.test#@example.org", "evil.test"),
        ("http://bücher.test", "xn--bcher-kva.test"),
        ("http://[::1]:80/", "::1"),
    ],
)
def test_the_host_judged_is_the_real_one(url, host):
    assert lathe.reach(url).host == host


@pytest.mark.parametrize(
    "url",
    [
        "file:///a",
        "file:/a",
        "data:text/plain,a",
        "ftp://a.test/",
        "http://example.org@evil.test/",
        "",
        "http://a.test:99999",
    ],
)
def test_only_plain_http_and_https_urls_are_taken(url):
    with pytest.raises(lathe.ToolError):
        lathe.reach(url)


async def test_get_and_post_send_what_the_user_was_shown(user, site):
    assert await user.output("http_get", url=site.page("/a", {"n": 1})) == '{"n": 1}'
    await user.output("http_post", url=site.page("/b", "ok"), body={"name": "é"})
    question, sent = user.questions[-1], site.requests[-1]
    assert question.effects == (lathe.Reach("127.0.0.1", f"{site.url}/b", "POST", private=True),)
    assert sent.body.decode() == question.preview.code == '{"name": "é"}'
    assert sent.headers["Content-Type"] == "application/json"
    assert len(user.questions) == 2


async def test_failures_are_short_and_clear(user, site):
    assert await user.error("http_get", url=f"{site.url}/missing") == "HTTP 404. No such page"
    assert "binary" in await user.error("http_get", url=site.page("/b", bytes(range(256))))
    assert "more than 5 times" in await user.error("http_get", url=site.page("/loop", status=302, Location="/loop"))
    assert "Only http" in await user.error("http_get", url=site.page("/f", status=302, Location="file:///a"))
    assert "failed" in await user.error("http_get", url=site.page("/z", "not gzip", Content_Encoding="gzip"))


async def test_a_redirect_is_judged_like_a_first_request(user, site, new_site, settings, names):
    other = new_site()
    other.page("/", "arrived")
    url = site.page("/", status=302, Location=f"http://other.test:{other.server_port}/")
    user.refuses = lambda question: question.effects[0].host == "other.test"
    await user.error("http_get", url=url)
    assert not other.requests and "other.test" not in names
    user.refuses = lambda question: False
    assert await user.output("http_get", url=url) == "arrived"
    settings('[[rules]]\naction = "deny"\nhost = "other.test"\n')
    await user.error("http_get", url=url)
    assert len(other.requests) == 1


async def test_a_name_that_leads_to_a_private_address_asks_and_is_looked_up_once(user, site, settings, names):
    settings('[[rules]]\naction = "allow"\nhost = "*.example.test"\n')
    site.page("/", "inside")
    assert await user.output("http_get", url=f"http://app.example.test:{site.server_port}/") == "inside"
    assert [question.effects[0].private for question in user.questions] == [True]
    assert names.count("app.example.test") == 1
    assert site.requests[0].headers["Host"] == f"app.example.test:{site.server_port}"


@needs_added_authority
async def test_the_certificate_is_checked_against_the_name(user, new_site, names, tmp_path, monkeypatch):
    pem = tmp_path / "site.pem"
    (authority := trustme.CA()).cert_pem.write_to_path(pem)
    authority.issue_cert("good.test").configure_cert(tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
    monkeypatch.setenv("SSL_CERT_FILE", str(pem))
    site = new_site(tls)
    site.page("/", "secure")
    assert await user.output("http_get", url=f"https://good.test:{site.server_port}/") == "secure"
    assert "certificate" in await user.error("http_get", url=f"https://bad.test:{site.server_port}/")


class Echo(Quiet):
    def do_GET(self):
        self.answer(200, f"key: {'Authorization' in self.headers}".encode(), content_type="text/plain")


@needs_added_authority
async def test_a_proxy_is_used_only_when_named_and_rules_still_hold(app, user, settings, office, monkeypatch):
    def no_such_name(host, *arguments, real=socket.getaddrinfo, **options):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            raise socket.gaierror
        return real(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", no_such_name)
    monkeypatch.setenv("ALL_PROXY", office.proxy)
    secure, plain = office.site("site.test", Echo), office.site("plain.test", Echo, secure=False)
    assert 'proxy = "system"' in await user.error("http_get", url=secure) and not office.seen
    settings('[web]\nproxy = "system"\n')
    assert "system's store" in await user.error("http_get", url=secure)
    monkeypatch.setenv("SSL_CERT_FILE", str(office.certificate))
    monkeypatch.delenv("ALL_PROXY")
    settings(named := f'[web]\nproxy = "{office.proxy}"\n')
    for host in ("site.test", "plain.test"):
        app.keychain.set(f"host:{host}", KEY)
    assert [await user.output("http_get", url=url) for url in (secure, plain)] == ["key: True", "key: False"]
    settings(named + '[[rules]]\naction = "deny"\nhost = "site.test"\n')
    office.seen.clear()
    await user.error("http_get", url=secure)
    assert not office.seen


async def test_a_body_is_capped_after_decompression(user, site):
    url = site.page(
        "/", gzip.compress(b"a" * 50_000_000), Content_Encoding="gzip", Content_Type="text/x; charset=ascii"
    )
    text = await user.output("http_get", url=url)
    assert text.count("a" * 1000) == guarded_http.LARGEST_BODY // 1000 and text.endswith("too large to fetch.]")


@pytest.mark.parametrize(
    ("key", "header", "value"), [(KEY, "Authorization", f"Bearer {KEY}"), (f"X-Api-Key: {KEY}", "X-Api-Key", KEY)]
)
async def test_a_hosts_key_is_added_but_never_shown_or_passed_on(app, user, site, new_site, names, key, header, value):
    app.keychain.set("host:127.0.0.1", key)
    echoed = await user.output("http_get", url=site.page("/echo", lambda request: str(request.headers).encode()))
    assert site.requests[0].headers[header] == value
    assert "Host" in echoed and KEY not in echoed + repr(user.events) + repr(user.questions[0].effects)
    other = new_site()
    other.page("/", "arrived")
    for place in (other.url, f"http://other.test:{other.server_port}"):
        assert await user.output("http_get", url=site.page("/away", status=307, Location=f"{place}/")) == "arrived"
        assert KEY not in str(other.requests[-1].headers)


@pytest.mark.parametrize(
    ("encoding", "media_type", "meta"),
    [("utf-8", "text/html", ""), ("cp1252", "text/html; charset=windows-1252", ""), ("cp1252", "text/html", "cp1252")],
)
async def test_read_page_gives_the_main_text(user, site, encoding, media_type, meta):
    page = f"""<html><head>{f'<meta charset="{meta}">' * bool(meta)}<script>var tracker = 1</script></head><body>
        <nav><a href="/">Home</a> <a href="/shop">Shop</a></nav>
        <article><h1>Turning at the café</h1><p>{PROSE * 3}</p><p>Keep the tool sharp. {PROSE}</p></article>
        <footer>All rights reserved</footer></body></html>"""
    text = await user.output("read_page", url=site.page("/", page.encode(encoding), Content_Type=media_type))
    assert "Turning at the café" in text and "Keep the tool sharp." in text
    assert not any(noise in text for noise in ("tracker", "Shop", "rights", "<p>"))


@pytest.mark.parametrize("tool", ["http_get", "read_page"])
@pytest.mark.parametrize(
    ("text", "encoding", "meta", "header"),
    [
        ("Привет", "cp1251", "windows-1251", ""),
        ("天气", "gbk", "gb2312", ""),
        ("佐藤", "cp932", "Shift_JIS", ""),
        ("Łódź", "iso8859-2", "iso-8859-2", ""),
        ("5 € œuf", "iso8859-15", "iso-8859-15", ""),
        ("5 € “net”", "cp1252", "", "; charset=ISO-8859-1"),
    ],
)
async def test_a_page_is_read_in_the_charset_that_it_names(user, site, tool, text, encoding, meta, header):
    page = f'<html><head><meta charset="{meta}"></head><body><p>{text} {PROSE}</p></body></html>'.encode(encoding)
    assert text in await user.output(tool, url=site.page("/", page, Content_Type=f"text/html{header}"))


@pytest.mark.parametrize("tool", ["http_get", "read_page"])
async def test_a_document_at_a_url_gives_its_text_whatever_type_it_is_served_as(user, site, tool):
    for data in (lathe.docx_bytes("Pears"), pdf("Pears")):
        assert await user.output(tool, url=site.page("/get", data, Content_Type="text/html")) == "Pears"


async def test_search_can_use_searxng(user, site, settings):
    settings(f'[web]\nsearxng_url = "{site.url}/"\n')
    results = [{"title": f"T{n}", "url": f"https://example.org/{n}", "content": "Text"} for n in range(9)]
    site.page("/search", json.dumps({"results": results}))
    found = await user.output("web_search", query="a & b", max_results=2, page=3)
    assert found == [{"title": f"T{n}", "url": f"https://example.org/{n}", "text": "Text"} for n in range(2)]
    assert parse_qs(urlsplit(site.requests[0].path).query) == {"q": ["a & b"], "format": ["json"], "pageno": ["3"]}
    site.page("/search", "Forbidden", status=403)
    assert "search.formats" in await user.error("web_search", query="a")


async def test_search_needs_no_key_and_uses_only_the_host_that_it_names(user, site, monkeypatch):
    from ddgs.engines import ENGINES

    engine = ENGINES["text"]["duckduckgo"]
    real_host = urlsplit(engine.search_url).hostname
    page = '<div class="body"><h2>Lathe</h2><a href="https://example.org/">A machine</a></div>'
    monkeypatch.setattr(engine, "search_url", site.page("/html", page))
    monkeypatch.setitem(ENGINES, "text", {"duckduckgo": engine})  # so that no change here can ever reach a real one
    found = await user.output("web_search", query="lathe")
    assert found == [{"title": "Lathe", "url": "https://example.org/", "text": "A machine"}]
    assert [effect.host for effect in user.questions[0].effects] == [real_host]


async def test_search_goes_through_the_named_proxy(user, settings, office, monkeypatch):
    from ddgs.engines import ENGINES

    class Results(Quiet):
        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            self.answer(200, b'<div class="body"><h2>Lathe</h2><a href="https://example.org/">A machine</a></div>')

    engine = ENGINES["text"]["duckduckgo"]
    monkeypatch.setattr(engine, "search_url", office.site("search.test", Results))
    monkeypatch.setitem(ENGINES, "text", {"duckduckgo": engine})
    monkeypatch.setenv("SSL_CERT_FILE", str(office.certificate))
    settings(f'[web]\nproxy = "{office.proxy}"\n')
    assert (await user.output("web_search", query="lathe"))[0]["title"] == "Lathe"
    assert office.seen == ["CONNECT search.test:443"]
