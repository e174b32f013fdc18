"""Collecting garbage on the window's thread only.

Python collects cycles on whichever thread happens to allocate. A Qt object that is freed on another
thread leaves its timers registered, and the next one to fire crashes the process.
"""

import gc

from PySide6.QtCore import QObject, QTimer

INTERVAL_MS = 200
FULL_EVERY = 300
"""In young collections. A full one takes tens of milliseconds, so it is rare."""


class Collector(QTimer):
    """Runs Python's garbage collector on the GUI thread, where Qt objects must be destroyed."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=INTERVAL_MS)
        self._collections = 0
        self.timeout.connect(self._collect)
        self.start()
        gc.disable()

    def _collect(self) -> None:
        if gc.get_count()[0] >= gc.get_threshold()[0]:
            self._collections += 1
            gc.collect(2 if self._collections % FULL_EVERY == 0 else 1 if self._collections % 10 == 0 else 0)
