"""HTML runs in real QtWebEngine, beside a loopback listener that must hear nothing."""

import asyncio
import select
import socket

import psutil
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lathe.ui import theme
from lathe.ui.views import sandbox
from lathe.ui.views.html import HEIGHT, MOST_ALIVE, TALLEST, HtmlView
from lathe.ui.widgets import STRETCH, column, holding

ATTEMPTS = {
    "fetch": "fetch(URL_, {mode: 'no-cors'}).catch(() => {})",
    "xhr": "const x = new XMLHttpRequest(); x.open('GET', URL_); x.send()",
    "beacon": "navigator.sendBeacon(URL_, 'x')",
    "events": "new EventSource(URL_)",
    "image": "new Image().src = URL_",
    "markup": """add(`<script src=${URL_}></scr` + `ipt><iframe src=${URL_}></iframe><object data=${URL_}></object>
        <video src=${URL_}></video><p style="background: url(${URL_})">x</p>`)""",
    "hints": "for (const r of ['stylesheet', 'preconnect', 'prefetch']) add(`<link rel=${r} href=${URL_}>`)",
    "socket": "new WebSocket(`ws://${HOST}`)",
    "transport": "new WebTransport(`https://${HOST}`)",
    "worker": """new Worker(URL.createObjectURL(new Blob([`try { new WebSocket('ws://${HOST}') } catch {}
        fetch('${URL_}', {mode: 'no-cors'})`])))""",
    "webrtc": """const urls = [`stun:${HOST}`, `turn:${HOST}`, `turn:${HOST}?transport=tcp`];
        window.peer = new RTCPeerConnection({iceServers: [{urls, username: 'u', credential: 'c'}]});
        peer.createDataChannel('x'); peer.setLocalDescription()""",
    "popup": "window.open(URL_)",
    "download": "add(`<a id=d href=${URL_} ping=${URL_} download>x</a>`); d.click()",
    "form": "add(`<form id=f method=post action=${URL_}></form>`); f.submit()",
    "refresh": "add(`<meta http-equiv=refresh content='0;url=${URL_}'>`)",
    "navigation": "location.href = URL_",
}


@pytest.fixture
def listener():
    """A TCP and a UDP socket on one port."""
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(tcp.getsockname())
        yield [tcp, udp]


async def showing(ui, html, title="ready"):
    view = ui.show(HtmlView(html))
    await ui.until(lambda: view.page.title() == title)
    return view


@pytest.mark.parametrize("policy", [sandbox.POLICY, ""], ids=["every layer", "without the content policy"])
async def test_nothing_reaches_the_network(ui, listener, monkeypatch, policy):
    monkeypatch.setattr(sandbox, "POLICY", policy)
    tries = "".join(f"try {{ {code} }} catch {{}} await pause(50);\n" for code in ATTEMPTS.values())
    html = f"""<body><script>
        const HOST = '127.0.0.1:{listener[0].getsockname()[1]}', URL_ = `http://${{HOST}}/`;
        const add = (html) => document.body.append(document.createRange().createContextualFragment(html));
        const pause = (ms) => new Promise((done) => setTimeout(done, ms));
        (async () => {{ {tries} await pause(1500); document.title = 'ready' }})()
    </script>"""
    windows = len(QApplication.topLevelWidgets())
    view = await showing(ui, html)
    assert select.select(listener, [], [], 0)[0] == []
    assert view.page.url() == sandbox.ADDRESS
    assert len(QApplication.topLevelWidgets()) <= windows + 1
    with socket.create_connection(listener[0].getsockname()):
        assert select.select(listener, [], [], 5)[0], "the listener would have heard"


async def test_a_page_cannot_read_local_files_or_write_the_clipboard(ui, tmp_path):
    (tmp_path / "secret.js").write_text("window.leak = 'secret'")
    QGuiApplication.clipboard().setText("mine")
    html = f"""<script src="{(tmp_path / "secret.js").as_uri()}"></script><textarea id=t>theirs</textarea><script>
        onclick = async () => {{
            t.select(); document.execCommand('copy');
            try {{ await navigator.clipboard.writeText('theirs') }} catch {{}}
            try {{ window.leak = await (await fetch('{(tmp_path / "secret.js").as_uri()}')).text() }} catch {{}}
            document.title = `leak: ${{window.leak}}` }};
        document.title = 'ready'</script>"""
    view = await showing(ui, html)

    def clicked():
        QTest.mouseClick(view.page.focusProxy(), Qt.MouseButton.LeftButton, pos=QPoint(300, 300))
        return view.page.title() != "ready"

    await ui.until(clicked)
    assert view.page.title() == "leak: undefined"
    assert QGuiApplication.clipboard().text() == "mine"


async def test_a_canvas_game_takes_keys_and_may_keep_a_score(ui):
    html = """<canvas id=c></canvas><script>
        let x = 0; const pen = c.getContext('2d');
        addEventListener('keydown', (event) => {
            x += {ArrowRight: 10, ' ': 1}[event.key]; pen.fillRect(x, 0, 1, 1); localStorage.setItem('best', x);
            document.title = `é ${localStorage.getItem('best')} ${pen.getImageData(x, 0, 1, 1).data[3]}` });
        requestAnimationFrame(() => requestAnimationFrame(() => document.title = 'ready'))</script>"""
    view = await showing(ui, html)
    view.page.setFocus()
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Space):
        ui.press(view.page.focusProxy(), key)
    await ui.until(lambda: view.page.title() == "é 21 255")
    ui.click(view, "Show source")
    assert "getContext" in ui.text(view)


async def test_a_page_that_hangs_is_killed_alone(ui, monkeypatch):
    calm = await showing(ui, "<title>ready</title>")
    hung = await showing(ui, "<title>ready</title>")
    process = psutil.Process(hung.page.page().renderProcessPid())
    hung.page.page().runJavaScript("while (1) {}")
    monkeypatch.setattr(sandbox, "HANG_SECONDS", 3)
    await ui.until(lambda: "stopped responding" in ui.text(hung))
    await ui.until(lambda: not process.is_running())
    calm.page.page().runJavaScript("document.title = 'alive'")
    await ui.until(lambda: calm.page.title() == "alive")


async def test_only_a_few_pages_are_alive_and_a_paused_one_can_run_again(ui):
    views = [ui.show(HtmlView("<title>ready</title>")) for _ in range(MOST_ALIVE + 1)]
    await asyncio.sleep(0)
    assert [bool(view.page) for view in views] == [False, True, True, True]
    ui.click(views[0], "Run")
    assert [bool(view.page) for view in views] == [True, False, True, True]
    await ui.until(lambda: views[0].page.title() == "ready")


@pytest.mark.parametrize(
    ("html", "least", "most"),
    [
        ("<svg width=300 height=200></svg>", 200, 230),
        ("<!doctype html><h1>Chart</h1><p style='height: 100px'>", 150, 220),
        ("<!doctype html><canvas width=300 height=800></canvas>", 800, 830),
        ("<body style='display: grid; place-content: center; height: 100vh; margin: 0'><canvas height=700>", 700, 720),
        ("<!doctype html><div style='height: 100vh'>fills its room</div>", HEIGHT, HEIGHT + 30),
        ("<p style='height: 9000px'>", TALLEST, TALLEST),
    ],
)
async def test_the_view_fits_its_content_and_then_holds_still(ui, html, least, most):
    view = HtmlView(f"{html}<title>ready</title>")
    ui.show(holding(column(view, STRETCH)), height=1400)
    await ui.until(lambda: view.page.height() != HEIGHT and least <= view.page.height() <= most)
    await asyncio.sleep(0.8)
    assert least <= view.page.height() <= most


async def test_the_view_follows_content_that_grows(ui):
    view = HtmlView("<div id=box style='height: 60px'></div>")
    ui.show(holding(column(view, STRETCH)), height=1400)
    await ui.until(lambda: view.page.height() < 100)
    await asyncio.sleep(0.3)
    view.page.page().runJavaScript("box.style.height = '600px'")
    await ui.until(lambda: 600 <= view.page.height() < 640)


async def test_a_plain_page_is_dark_in_dark_mode_and_a_canvas_keeps_its_white(ui, request):
    request.addfinalizer(lambda: theme.apply("light"))

    def shades(view):
        image = view.page.grab().toImage()
        return image.pixelColor(600, 20).lightness(), image.pixelColor(20, 20).lightness()

    text = await showing(ui, "<title>ready</title><body style='margin: 0; font: 60px monospace'>███")
    await ui.until(lambda: shades(text)[0] > 200 and shades(text)[1] < 60)
    theme.apply("dark")
    await ui.until(lambda: shades(text)[0] < 80 and shades(text)[1] > 180)
    drawn = await showing(
        ui, "<title>ready</title><canvas id=c></canvas><script>c.getContext('2d').fillRect(0, 0, 50, 50)</script>"
    )
    await ui.until(lambda: shades(drawn) == (255, 0))
