import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QObject, Qt, QUrl, Slot
from PySide6.QtGui import QColor, QDesktopServices, QGuiApplication, QImage, QTextCursor, QTextDocumentFragment
from PySide6.QtTest import QTest

from lathe.ui.markdown.blocks import IncrementalParser
from lathe.ui.markdown.prose import Prose
from lathe.ui.markdown.view import MarkdownView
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
