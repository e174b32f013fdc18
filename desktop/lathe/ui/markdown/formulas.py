"""Typesetting TeX formulas: ziamath makes outlines on a thread, and Qt paints them in the text's colour."""

import math
import threading
from collections.abc import Iterable
from functools import partial
from xml.etree.ElementTree import tostring

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontInfo, QFontMetricsF, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from lathe.system.threads import in_thread
from lathe.ui import theme

Formula = tuple[str, bool]
"""Its TeX, and whether it is displayed on a line of its own."""
MOST_KEPT = 2000
LARGEST = 4000
"""In pixels, each way."""
_POINTS = 24
_SCALE = 1.15
"""The maths font looks smaller than a sans-serif one of the same size."""
_outlines: dict[Formula, bytes] = {}
"""SVG; empty for one that cannot be typeset, which is then shown as it was written."""
_one_at_a_time = threading.Lock()
_SHAPES = {"svg", "g", "path", "rect", "ellipse", "line"}


def is_typeset(formula: Formula) -> bool:
    return formula in _outlines


async def typeset(formulas: Iterable[Formula]) -> None:
    for formula in formulas:
        if formula not in _outlines:
            _outlines[formula] = await in_thread(partial(_outline, *formula))
            if len(_outlines) > MOST_KEPT:
                del _outlines[next(iter(_outlines))]


def picture(formula: Formula, color: QColor, shown_in: QWidget) -> QImage | None:
    """Padded so that Qt, aligning it by its middle, sets it on the text's baseline."""
    if not (svg := _outlines.get(formula)):
        return None
    renderer = QSvgRenderer(svg.replace(b'"black"', f'"{color.name()}"'.encode()))
    box, scale = renderer.viewBoxF(), _SCALE * QFontInfo(theme.font()).pixelSize() / _POINTS
    above = -box.top() * scale - QFontMetricsF(theme.font()).xHeight() / 4
    width, half = box.width() * scale, max(above, box.height() * scale - above)
    if not 0 < width < LARGEST or not 0 < half < LARGEST:
        return None
    density = shown_in.devicePixelRatioF()
    size = (math.ceil(width * density), math.ceil(2 * half * density))
    image = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(density)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        renderer.render(painter, QRectF(0, half - above, width, box.height() * scale))
    return image


def _outline(tex: str, display: bool) -> bytes:
    with _one_at_a_time:
        from ziamath.config import config
        from ziamath.zmath import Latex

        config.svg2 = False  # Qt draws no <symbol>
        try:
            drawing = Latex(tex, size=_POINTS, inline=not display).svgxml()
        except Exception:  # its parser raises many kinds of error for TeX that is wrong or unknown
            return b""
    drawing.set("fill", "black")
    return tostring(drawing) if {it.tag for it in drawing.iter()} <= _SHAPES else b""
