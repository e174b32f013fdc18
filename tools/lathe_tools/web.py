"""The web tools: web search, fetching pages and HTTP requests."""

import codecs
import json
import re
from typing import Annotated, Any
from urllib.parse import unquote, urlencode, urlsplit

import lathe
from lathe import Code, Context, Reach, Response, ToolError, in_thread, tool

MOST_RESULTS = 20
LONGEST_ERROR = 500

_SUPERSETS = {"iso8859-1": "cp1252", "ascii": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
"""What a server means by these names, and what a browser takes them for."""
_CUT = "\n[The rest was too large to fetch.]"
_DUCKDUCKGO = "https://html.duckduckgo.com/html/"


@tool(effects=lambda url: [lathe.reach(url)])
async def http_get(context: Context, url: str) -> str:
    """Get a URL's raw content, such as JSON from an API."""
    response = await context.http.request(url)
    return await in_thread(lambda: _answer(response, context))


@tool(
    effects=lambda url: [lathe.reach(url, "POST")],
    preview=lambda body: Code(_serialised(body), "json" if _media_type(body) == "application/json" else ""),
)
async def http_post(context: Context, url: str, body: Annotated[str | dict[str, Any], "JSON or text"]) -> str:
    """Send a POST request."""
    data, headers = _serialised(body).encode(errors="replace"), {"Content-Type": _media_type(body)}
    response = await context.http.request(url, method="POST", body=data, headers=headers)
    return await in_thread(lambda: _answer(response, context))


@tool(effects=lambda url: [lathe.reach(url)])
async def read_page(context: Context, url: str) -> str:
    """Read the main text of a web page, or a document at a URL."""
    response = await context.http.request(url)
    return await in_thread(lambda: _main_text(response, context))


def _search_effects(context: Context, query: str, page: int) -> list[Reach]:
    if not query.strip():
        raise ToolError("The query is empty. Say what to search for.")
    if not context.searxng_url:
        return [lathe.reach(f"{_DUCKDUCKGO}?{urlencode({'q': query})}")]
    base = context.searxng_url.rstrip("/").removesuffix("/search")
    return [lathe.reach(f"{base}/search?{urlencode({'q': query, 'format': 'json', 'pageno': max(page, 1)})}")]


@tool(effects=_search_effects)
async def web_search(context: Context, query: str, max_results: int = 5, page: int = 1) -> list[dict[str, str]] | str:
    """Search the web."""
    count = min(max(max_results, 1), MOST_RESULTS)
    if context.searxng_url:
        (target,) = _search_effects(context, query, page)
        found = _searxng(await context.http.request(target.url))
    else:
        proxy = await context.http.proxy(_DUCKDUCKGO)
        found = await in_thread(lambda: _duckduckgo(query, count, max(page, 1), proxy))
    return [{"title": title, "url": url, "text": text[:300]} for title, url, text in found[:count]] or "No results."


def _searxng(response: Response) -> list[tuple[str, str, str]]:
    try:
        return [(it["title"], it["url"], it.get("content") or "") for it in json.loads(response.content)["results"]]
    except (ValueError, LookupError, TypeError):
        raise ToolError(
            f"SearXNG gave no JSON results (HTTP {response.status}). Its search.formats setting must include json."
        ) from None


def _duckduckgo(query: str, count: int, page: int, proxy: str | None) -> list[tuple[str, str, str]]:
    from ddgs import DDGS
    from ddgs.exceptions import DDGSException

    try:
        # One engine, so that the query goes only to the host that was approved.
        found = DDGS(proxy, timeout=10).text(query, max_results=count, page=page, backend="duckduckgo")
    except DDGSException as error:
        raise ToolError(f"The search failed: {str(error)[:LONGEST_ERROR]}") from None
    return [(it["title"], it["href"], it["body"]) for it in found]


def _serialised(body: str | dict[str, Any]) -> str:
    return body if isinstance(body, str) else json.dumps(body, ensure_ascii=False)


def _media_type(body: str | dict[str, Any]) -> str:
    text = _serialised(body)
    try:
        json.loads(text)
    except ValueError:
        is_form = re.fullmatch(r"[\w.%-]+=[^\s&=]*(&[\w.%-]+=[^\s&=]*)*", text)
        return "application/x-www-form-urlencoded" if is_form else "text/plain; charset=utf-8"
    return "application/json"


def _answer(response: Response, context: Context) -> str:
    if response.status >= 400:
        text = context.scope.mask(response.content[: 100 * LONGEST_ERROR].decode(errors="replace"))
        raise ToolError(f"HTTP {response.status}. {text[:LONGEST_ERROR]}".strip())
    name = unquote(urlsplit(response.url).path.rpartition("/")[2]) or "The answer"
    if lathe.is_document(response.content, name):
        if response.truncated:
            raise ToolError(f"{name} is too large to fetch.")
        return lathe.extract(response.content, name, cancelled=context.scope.cancelled).text or f"{name} holds no text."
    text = _text(response) or f"HTTP {response.status}, with no content."
    return text + _CUT * response.truncated


def _text(response: Response) -> str:
    try:
        named = codecs.lookup(response.charset or "").name
        return response.content.decode(_SUPERSETS.get(named, named), "replace").removeprefix("\ufeff")
    except LookupError:  # the server names no encoding that exists
        return lathe.decode_text(response.content, "The answer").text


def _main_text(response: Response, context: Context) -> str:
    if response.status >= 400 or "html" not in response.media_type or lathe.is_document(response.content):
        return _answer(response, context)
    import trafilatura

    page = _text(response)
    text = trafilatura.extract(page, url=response.url, output_format="markdown", include_comments=False)
    if text := text or trafilatura.html2txt(page):
        return str(text) + _CUT * response.truncated
    raise ToolError("The page has no text. It may need JavaScript.")
