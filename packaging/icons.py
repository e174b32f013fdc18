"""The program's icon in each system's format, drawn from its one SVG."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from contents import ROOT

SVG = ROOT / "resources" / "lathe_resources" / "icons" / "lathe.svg"


def icon(suffix: str, size: int) -> Path:
    path = ROOT / "build" / f"lathe{suffix}"
    reader = QImageReader(str(SVG))
    reader.setScaledSize(QSize(size, size))
    if not reader.read().save(str(path)):
        raise OSError(f"Qt could not write {path}")
    return path
