"""The single-instance guard: one window for each data folder."""

import hashlib
from collections.abc import Callable

from PySide6.QtCore import QLockFile

from lathe.core.errors import LatheError
from lathe.system.paths import Paths

CONNECT_MS = 2000


class Instance:
    """Makes a second launch bring the first window forward."""

    def __init__(self, paths: Paths) -> None:
        self._folder = paths.locks
        self._lock = QLockFile(str(paths.locks / "window.lock"))
        self._lock.setStaleLockTime(0)  # stale only once its process has gone
        self._name = f"lathe-{hashlib.sha256(bytes(paths.data)).hexdigest()[:16]}"

    def claim(self) -> bool:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise LatheError(f"Cannot make the folder {self._folder}: {error.strerror}.") from None
        if not self._lock.tryLock(0) and self._lock.error() != QLockFile.LockError.LockFailedError:
            raise LatheError(f"Cannot write to {self._folder}. Check its permissions, and that the disk has room.")
        return self._lock.isLocked()

    def listen(self, on_knock: Callable[[], object]) -> None:
        """A knock carries no data: all that another process can do is bring the window forward."""
        from PySide6.QtNetwork import QLocalServer

        QLocalServer.removeServer(self._name)  # left by a crash
        self._server = QLocalServer()
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(lambda: self._server.nextPendingConnection().deleteLater())
        self._server.newConnection.connect(on_knock)
        self._server.listen(self._name)

    def knock(self) -> None:
        from PySide6.QtNetwork import QLocalSocket

        socket = QLocalSocket()
        socket.connectToServer(self._name)
        socket.waitForConnected(CONNECT_MS)

    def release(self) -> None:
        self._lock.unlock()
