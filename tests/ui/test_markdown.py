import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QObject, Qt, QUrl, Slot
from PySide6.QtGui import QColor, QDesktopServices, QGuiApplication, QImage, QTextCursor, QTextDocumentFragment
from PySide6.QtTest import QTest

from lathe.ui import theme
from lathe.ui.markdown.blocks import IncrementalParser, Span
from lathe.ui.markdown.prose import Prose
from lathe.ui.markdown.view import MarkdownView
from lathe.ui.views.html import HtmlView
from lathe.ui.widgets import CodeView

REPLY = """# Plan

Some **bold**, *slanted* and `fixed` words.

3. third
4. fourth
   - inner

> quoted

| Name | Size |
|---|---|
| a.txt | 12 |

```python
print("hi")
```

---

The end.
"""


class Browser(QObject):
    """Stands where the system's browser would."""

    def __init__(self):
        super().__init__()
        self.opened = []

    @Slot(QUrl)
    def open(self, url):
        self.opened.append(url.toString())


@pytest.fixture
async def browser(ui):
    browser = Browser()
    schemes = ("https", "file", "javascript", "ms-msdt")
    for scheme in schemes:
        QDesktopServices.setUrlHandler(scheme, browser, "open")
    yield browser
    for scheme in schemes:
        QDesktopServices.unsetUrlHandler(scheme)


async def shown(ui, text):
    view = MarkdownView()
    view.show_text(text)
    ui.show(view, 600, 600)
    await asyncio.sleep(0.02)
    return view


def cursor_in(prose, word):
    cursor = QTextCursor(prose.document())
    cursor.setPosition(prose.toPlainText().index(word) + 2)
    return cursor


def click_word(prose, word):
    QTest.mouseClick(prose.viewport(), Qt.MouseButton.LeftButton, pos=prose.cursorRect(cursor_in(prose, word)).center())


async def test_marks_become_formatting(ui):
    view = await shown(ui, REPLY)
    prose = view.findChild(Prose)
    assert not set("#*`|>") & set(ui.text(view))
    assert cursor_in(prose, "bold").charFormat().fontWeight() > cursor_in(prose, "Some").charFormat().fontWeight()
    assert cursor_in(prose, "slanted").charFormat().fontItalic()
    fourth = cursor_in(prose, "fourth")
    assert fourth.currentList().itemText(fourth.block()) == "4."
    assert cursor_in(prose, "quoted").currentList() is None


async def test_code_is_coloured_and_can_be_copied(ui):
    view = await shown(ui, REPLY)
    await ui.until(lambda: view.findChild(CodeView).document().firstBlock().layout().formats())
    ui.click(view, "Copy code")
    assert QGuiApplication.clipboard().text() == 'print("hi")'


async def test_a_streamed_reply_ends_up_as_the_whole_one_does(ui):
    whole, streamed = await shown(ui, REPLY), await shown(ui, "")
    for length in range(len(REPLY) + 1):
        streamed.show_text(REPLY[:length])
    await asyncio.sleep(0.02)
    assert ui.text(streamed) == ui.text(whole)
    assert streamed.sizeHint().height() == whole.sizeHint().height()


PIECES = [
    "\n",
    "\n\n",
    "\r\n",
    "- ",
    "1. ",
    "  ",
    "    ",
    "# ",
    "> ",
    "```",
    "|a|b|",
    "|-|-|",
    "---",
    "**",
    "word",
    "é",
    "$$",
    "\\[",
    "\\]",
    "=",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_split_of_a_stream_gives_the_same_blocks(pieces):
    reader, text = IncrementalParser(), ""
    for piece in pieces:
        text += piece
        assert reader.read(text) == IncrementalParser().read(text)


async def test_html_stays_text(ui):
    html = "<b>bold</b> <script>alert(1)</script> <img src='x.png'>"
    assert ui.text(await shown(ui, html)) == html


async def test_no_remote_image_is_loaded(ui):
    heard = []
    async with await asyncio.start_server(lambda *peer: heard.append(peer), "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/a.png"
        view = await shown(ui, f"![chart]({url}) <img src='{url}'>\n\n| x |\n|---|\n| ![chart]({url}) |")
        view.grab()
        await asyncio.sleep(0.2)
    assert heard == []
    assert ui.text(view).count("Image: chart (127.0.0.1)") == 2


async def test_no_local_image_is_loaded(ui, workspace):
    picture = QImage(200, 200, QImage.Format.Format_RGB32)
    picture.fill(QColor("lime"))
    path = workspace / "secret.png"
    picture.save(str(path))
    view = await shown(ui, f"![a]({path}) ![b](secret.png) ![c]({path.as_uri()}) <img src='{path}'>")
    screen = view.grab().toImage()
    assert all(screen.pixelColor(x, y) != QColor("lime") for x in range(0, 600, 20) for y in range(0, 600, 20))
    assert "\ufffc" not in view.findChild(Prose).document().toRawText()


@pytest.mark.parametrize(
    ("link", "seen"),
    [
        ("[the docs](https://example.org/a?b=1)", "the docs (example.org)"),
        ("[https://example.org](https://evil.test/)", "https://example.org (evil.test)"),
        ("<https://example.org@evil.test/>", "https://example.org@evil.test/ (evil.test)"),
        ("https://example.org@evil.test/", "https://example.org@evil.test/ (evil.test)"),
        ("See https://example.org/a.", "See https://example.org/a."),
    ],
)
async def test_a_link_shows_its_target(ui, link, seen):
    assert ui.text(await shown(ui, link)) == seen


async def test_a_link_opens_only_on_a_click(ui, browser):
    prose = (await shown(ui, "Read [manual](https://example.org/a?b=1).")).findChild(Prose)
    tooltip = cursor_in(prose, "manual").charFormat().toolTip()
    assert QTextDocumentFragment.fromHtml(tooltip).toPlainText() == "https://example.org/a?b=1"
    assert browser.opened == []
    click_word(prose, "manual")
    assert browser.opened == ["https://example.org/a?b=1"]


@pytest.mark.parametrize("target", ["file:///tmp/run.sh", "javascript:alert(1)", "ms-msdt:/id", "run.sh"])
async def test_a_link_to_anything_but_the_web_or_mail_does_not_open(ui, browser, target):
    prose = (await shown(ui, f"[manual]({target})")).findChild(Prose)
    click_word(prose, "manual")
    assert browser.opened == []
    assert not cursor_in(prose, "manual").charFormat().isAnchor()
    assert target in prose.toPlainText()


def spans(text):
    return [span for block in IncrementalParser().read(text) for span in block.runs]


@pytest.mark.parametrize(
    "text",
    ["2*3*4 = 24", "a*b*c", "(1+2)*(3+4)*5", "2**3 + 4**2", "$5 and $10", "$5-$10", "5$ or 9$", "$HOME/$USER"],
)
def test_products_and_prices_are_shown_as_written(text):
    assert spans(text) == [Span(text)]


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        (r"\(\pi r^2\)", (r"\pi r^2", False)),
        ("$a_1 * b_1 * c$", ("a_1 * b_1 * c", False)),
        (r"\[x^2\]", ("x^2", True)),
        ("$$\na \\\\\n=\n- b\n$$", ("a \\\\\n=\n- b", True)),
    ],
)
def test_a_formula_keeps_its_backslashes_and_lines(text, formula):
    assert [span.formula for span in spans(f"So:\n{text}") if span.formula] == [formula]


async def test_a_formula_is_typeset_and_a_broken_one_stays_as_written(ui):
    view = await shown(ui, r"Area \(\pi r^2\), not \(\left( x^\).")
    await ui.until(lambda: ui.text(view) == "Area \ufffc, not \\(\\left( x^\\).")


def test_emphasis_needs_no_spaces_in_chinese():
    assert spans("**注意：**请先保存文件。") == [Span("注意：", frozenset({"strong"})), Span("请先保存文件。")]


async def test_breaks_alignment_tick_boxes_and_direction(ui):
    view = await shown(ui, "- [x] done\n- مرحبا\n\n| a | b |\n|---|--:|\n| one<br>two | 12.50 |")
    prose, table = view.findChildren(Prose)
    assert cursor_in(prose, "done").blockFormat().marker().name == "Checked" and "[" not in ui.text(view)
    assert cursor_in(prose, "مرحبا").blockFormat().layoutDirection() == Qt.LayoutDirection.RightToLeft
    assert "one\ntwo" in ui.text(view)
    assert cursor_in(table, "12.50").blockFormat().alignment() & Qt.AlignmentFlag.AlignRight


async def test_an_html_block_is_previewed_only_when_asked_and_can_be_saved(ui, workspace):
    view = await shown(ui, "```html\n<title>Mine</title>\n```")
    assert not view.findChild(HtmlView)
    ui.click(view, "Preview")
    await ui.until(lambda: (page := view.findChild(HtmlView).page) and page.title() == "Mine")
    ui.click(view, "Save code")
    await ui.pick(workspace / "a.html")
    await ui.until((workspace / "a.html").exists)
    assert (workspace / "a.html").read_text() == "<title>Mine</title>"


@pytest.mark.parametrize(("source", "title"), [("graph LR\n  Café --> B", "Diagram"), ("</div><script>", "Error")])
async def test_mermaid_is_drawn_once_the_reply_is_whole(ui, source, title):
    view = await shown(ui, f"```mermaid\n{source}\n```")
    assert not view.findChild(HtmlView)
    view.finish()
    await ui.until(lambda: (page := view.findChild(HtmlView).page) and page.title() == title)


async def test_a_diagram_is_drawn_again_in_dark_colours(ui, request):
    request.addfinalizer(lambda: theme.apply("light"))
    view = await shown(ui, "```mermaid\ngraph LR\nA[Scan] --> B[Sort]\n```")
    view.finish()
    theme.apply("dark")
    (drawn,) = await ui.until(lambda: ui.find(view, HtmlView))
    await ui.until(lambda: drawn.page and drawn.page.title() == "Diagram")

    def pale_share():
        image = drawn.page.grab().toImage()
        pixels = [(x, y) for x in range(image.width()) for y in range(0, image.height(), 4)]
        return sum(image.pixelColor(x, y).lightness() > 150 for x, y in pixels) / len(pixels)

    await ui.until(lambda: drawn.page.height() < 200 and 0 < pale_share() < 0.04)  # lines and letters, but no box
