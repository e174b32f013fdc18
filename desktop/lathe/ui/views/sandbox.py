"""A web view in which scripts run and nothing gets out. Importing this loads Chromium, so do it late.

Three layers each stop the network: the content security policy, the request interceptor, and a
resolver that knows no host. The last two of them catch what the first cannot see, such as WebRTC.
"""

import contextlib
import json
import os
import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import psutil
from PySide6.QtCore import QBuffer, QByteArray, QObject, Qt, QTimer, QUrl, Signal
from PySide6.QtWebEngineCore import (
    QWebEnginePage,
    QWebEngineProfile,
    QWebEngineScript,
    QWebEngineSettings,
    QWebEngineUrlRequestInfo,
    QWebEngineUrlRequestInterceptor,
    QWebEngineUrlRequestJob,
    QWebEngineUrlScheme,
    QWebEngineUrlSchemeHandler,
)
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QWidget

from lathe.ui import theme

SCHEME = b"lathe-view"
ADDRESS = QUrl("lathe-view://result/")
HANG_SECONDS = 10
POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' blob: data:; style-src 'unsafe-inline' data:; "
    "img-src data: blob:; media-src data: blob:; font-src data:; worker-src blob: data:; "
    "form-action 'none'; base-uri 'none'; sandbox allow-scripts allow-forms"
)
_FLAGS = (
    '--host-resolver-rules="MAP * ~NOTFOUND" --force-webrtc-ip-handling-policy=disable_non_proxied_udp '
    "--no-proxy-server --disable-quic --disable-background-networking --disable-component-update"
)
_OFF = (
    "JavascriptCanOpenWindows",
    "JavascriptCanAccessClipboard",
    "LocalStorageEnabled",
    "LocalContentCanAccessFileUrls",
    "DnsPrefetchEnabled",
    "PdfViewerEnabled",
    "NavigateOnDropEnabled",
    "FocusOnNavigationEnabled",
    "ErrorPageEnabled",
)


@cache
def _configure_chromium() -> None:
    """Chromium reads both of these once, when the first profile is made."""
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0  # where its own sandbox refuses to start
    given = os.environ.get("QTWEBENGINE_CHROMIUM_FLAGS", "")
    os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = f"{given} {_FLAGS}{' --no-sandbox' if as_root else ''}"
    scheme = QWebEngineUrlScheme(SCHEME)
    scheme.setSyntax(QWebEngineUrlScheme.Syntax.Host)
    QWebEngineUrlScheme.registerScheme(scheme)


class _Source(QWebEngineUrlSchemeHandler):
    def __init__(self, html: str, parent: QObject) -> None:
        super().__init__(parent)
        self._html = html.encode(errors="replace")

    def requestStarted(self, job: QWebEngineUrlRequestJob) -> None:
        body = QBuffer(job)
        body.setData(self._html)
        job.setAdditionalResponseHeaders({QByteArray(b"Content-Security-Policy"): QByteArray(POLICY.encode())})
        job.reply(b"text/html;charset=utf-8", body)


class _BlockUnlessOurs(QWebEngineUrlRequestInterceptor):
    def interceptRequest(self, info: QWebEngineUrlRequestInfo) -> None:
        url = info.requestUrl()
        info.block(url != ADDRESS and url.scheme() not in ("data", "blob"))


class _Page(QWebEnginePage):
    logged = Signal(str)
    _opened = False

    def acceptNavigationRequest(self, url: QUrl | str, kind: QWebEnginePage.NavigationType, main: bool) -> bool:
        """Only the first load, and then reloads, with which many games restart."""
        allowed = not self._opened or kind == QWebEnginePage.NavigationType.NavigationTypeReload
        self._opened = True
        return allowed and main

    def chooseFiles(self, *_: object) -> list[str]:
        return []

    def javaScriptConsoleMessage(self, level: object, message: str, *_: object) -> None:
        """The page's one way to speak to the window. Qt's default writes it to the terminal."""
        if message.startswith("lathe-"):
            self.logged.emit(message)


class _Size(NamedTuple):
    """The height of a page's content, in a viewport that is ``room`` tall and ``width`` wide."""

    height: int
    room: int
    width: int

    def follows_room(self, before: "_Size") -> bool:
        """Content that is sized by the viewport follows each resize, and must not cause the next."""
        grown, given = self.height - before.height, self.room - before.room
        partly = self.width == before.width and grown * given > 0 and abs(grown) < abs(given)
        return partly or abs(grown - given) <= 1


class SandboxedPage(QWebEngineView):
    """Each has its own off-the-record profile, and so its own process and nothing shared."""

    ended = Signal(str)
    """The page hung or crashed, in words."""
    measured = Signal(int)
    """The height of its content."""
    posted = Signal(str)
    """JSON that a ``hosted`` page sent with ``parent.postMessage``. It is as untrusted as the page."""

    def __init__(self, html: str, parent: QWidget | None = None, *, hosted: bool = False) -> None:
        _configure_chromium()
        super().__init__(parent)
        profile = QWebEngineProfile()
        profile.installUrlSchemeHandler(SCHEME, _Source(html, profile))
        profile.setUrlRequestInterceptor(_BlockUnlessOurs(profile))
        profile.scripts().insert(_script("view_prelude.js", in_frames=True))
        if hosted:
            profile.scripts().insert(_script("view_host.js", in_frames=False))
        for name in _OFF:
            profile.settings().setAttribute(QWebEngineSettings.WebAttribute[name], False)
        profile.settings().setUnknownUrlSchemePolicy(
            QWebEngineSettings.UnknownUrlSchemePolicy.DisallowUnknownUrlSchemes
        )
        page = _Page(profile, self)
        profile.setParent(self)  # children go in order, and a profile must outlive its page
        page.permissionRequested.connect(lambda permission: permission.deny())
        page.renderProcessTerminated.connect(self._terminated)
        page.logged.connect(self._heard)
        self.setPage(page)
        # A hosted page is told the theme. Darkening would spoil a canvas, an SVG's labels, or a page that opts out.
        self._darkens = not hosted and not re.search(r"getContext|<text[\s>]|color-scheme: only", html)
        self._hosted = hosted
        self._size: _Size | None = None
        self._recolour()
        theme.notifier().changed.connect(self._recolour)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setAcceptDrops(False)
        self._silent_seconds = 0
        self._watchdog = QTimer(self, interval=1000)
        self._watchdog.timeout.connect(self._check_pulse)
        self._watchdog.start()
        self.load(ADDRESS)

    def post(self, message: object) -> None:
        """Send a ``hosted`` page a message from its parent."""
        self.page().runJavaScript(f"latheDeliver({json.dumps(json.dumps(message))})")

    def _heard(self, line: str) -> None:
        kind, _, text = line.partition(":")
        if kind == "lathe-size" and re.fullmatch(r"(\d{1,8} ){2}\d{1,8}", text):
            self._measure(_Size(*map(int, text.split())))
        elif kind == "lathe-message" and self._hosted:
            self.posted.emit(text)

    def _measure(self, now: _Size) -> None:
        if abs(now.room - self.height()) <= 1:  # Chromium learns of a resize late, even of the first
            last, self._size = self._size, now
            if not last or (now.height != last.height and not now.follows_room(last)):
                self.measured.emit(now.height)

    def _recolour(self) -> None:
        colors = theme.colors()
        self.settings().setAttribute(QWebEngineSettings.WebAttribute.ForceDarkMode, colors.dark and self._darkens)
        self.page().setBackgroundColor(colors.surface if self._darkens or self._hosted else Qt.GlobalColor.white)

    def _check_pulse(self) -> None:
        process = self.page().renderProcessPid()
        if not process:
            return
        if self._silent_seconds >= HANG_SECONDS:
            self._watchdog.stop()
            with contextlib.suppress(psutil.NoSuchProcess):
                psutil.Process(process).kill()
            return
        self._silent_seconds += 1
        self.page().runJavaScript("true", QWebEngineScript.ScriptWorldId.ApplicationWorld, self._answered)

    def _answered(self, alive: object) -> None:
        if alive is True:
            self._silent_seconds = 0

    def _terminated(self) -> None:
        self._watchdog.stop()
        hung = self._silent_seconds >= HANG_SECONDS
        self.ended.emit("The page stopped responding, so it was closed." if hung else "The page crashed.")


def _script(name: str, *, in_frames: bool) -> QWebEngineScript:
    script = QWebEngineScript()
    script.setSourceCode(files("lathe_resources").joinpath(name).read_text(encoding="utf-8"))
    script.setInjectionPoint(QWebEngineScript.InjectionPoint.DocumentCreation)
    script.setWorldId(QWebEngineScript.ScriptWorldId.MainWorld)
    script.setRunsOnSubFrames(in_frames)
    return script
