"""The chart viewer: bar, line and scatter charts, painted in the theme's colours."""

import math
from collections.abc import Callable

from PySide6.QtCore import QBuffer, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QImageWriter, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from lathe.core.results import ChartKind
from lathe.ui import theme
from lathe.ui.theme import XS, L, M, S
from lathe.ui.views.chart_data import ChartData, number_text, ticks

PLOT_HEIGHT = 300
_LIGHT = ("#535cdf", "#d9730d", "#0f8f7b", "#c2408a", "#7a8594", "#9a8700")
_DARK = ("#8d96ff", "#f2a04e", "#45c7b0", "#ee82bb", "#a3adba", "#d6c64a")
_Align = Qt.AlignmentFlag
Scale = Callable[[float], float]


class ChartView(QWidget):
    """Bars lie on their sides when their labels are words, so that each can be read."""

    def __init__(self, data: ChartData, kind: ChartKind) -> None:
        super().__init__()
        self.data, self.kind = data, kind
        self._font = theme.font("small")
        self._metrics = QFontMetricsF(self._font)
        self._line = math.ceil(self._metrics.height())
        self._sideways = kind == "bar" and data.places is None
        self._band = max(self._line + M, len(data.series) * self._line + S)
        self.setAccessibleName(f"{kind.capitalize()} chart of {', '.join(data.series)}")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(len(data.labels) * self._band + self._line + M if self._sideways else PLOT_HEIGHT)

    def sizeHint(self) -> QSize:
        return QSize(320, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._draw(painter, QRectF(self.rect()))

    def png(self) -> bytes:
        """At twice the size, on the page's colour."""
        area = QRectF(L, L, max(self.width(), theme.COLUMN_WIDTH), self.height())
        image = QImage(2 * (int(area.width()) + 2 * L), 2 * (self.height() + 2 * L), QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(2)
        image.fill(theme.colors().page)
        with QPainter(image) as painter:
            self._draw(painter, area)
        QImageWriter(buffer := QBuffer(), b"png").write(image)
        return bytes(buffer.data().data())

    def _draw(self, painter: QPainter, area: QRectF) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._font)
        self._legend(painter, QRectF(area.left(), area.top(), area.width(), self._line))
        values = [value for series in self.data.series.values() for value in series if value is not None] or [0]
        low, high = min(values), max(values)
        if self.kind == "bar" or 0 < low < high / 2:
            low, high = min(low, 0), max(high, 0)
        area = area.adjusted(0, self._line + M, 0, 0 if self._sideways else -self._line - S)
        (self._draw_sideways if self._sideways else self._draw_upright)(painter, area, low, high)

    def _legend(self, painter: QPainter, area: QRectF) -> None:
        names, left = list(self.data.series), area.left()
        for at, name in enumerate(names):
            if len(names) > 1:
                painter.fillRect(QRectF(left, area.center().y() - 5, 10, 10), _color(at))
                left += 10 + XS
            width = min(self._width(name), area.width() / len(names) - 2 * L)
            self._text(painter, QRectF(left, area.top(), width, self._line), name, _Align.AlignLeft, strong=True)
            left += width + L

    def _draw_sideways(self, painter: QPainter, area: QRectF, low: float, high: float) -> None:
        margin = min(max(map(self._width, self.data.labels)), area.width() * 0.35)
        values = [value for series in self.data.series.values() for value in series if value is not None]
        before = max((self._width(number_text(value)) + XS for value in values if value < 0), default=0)
        after = max((self._width(number_text(value)) + XS for value in values if value >= 0), default=0)
        plot = area.adjusted(margin + S + before, 0, -after, 0)
        across = _scale(low, high, plot.left(), plot.right())
        _rule(painter, across(0), plot.top(), across(0), plot.bottom(), True)
        thick = (self._band - S) / len(self.data.series)
        for row, label in enumerate(self.data.labels):
            top = plot.top() + row * self._band
            self._text(painter, QRectF(area.left(), top, margin, self._band), label, _Align.AlignRight, strong=True)
            for at, series in enumerate(self.data.series.values()):
                if (value := series[row]) is not None:
                    bar = QRectF(across(0), top + XS + at * thick, across(value) - across(0), thick - 1).normalized()
                    painter.fillRect(bar, _color(at))
                    width = self._width(text := number_text(value))
                    left = bar.right() + XS if value >= 0 else bar.left() - XS - width
                    self._text(painter, QRectF(left, bar.top(), width, bar.height()), text, _Align.AlignLeft)

    def _draw_upright(self, painter: QPainter, area: QRectF, low: float, high: float) -> None:
        marks = ticks(low, high, 6)
        margin = max(map(self._width, _tick_texts(marks)))
        plot = area.adjusted(margin + S, 0, -S, -self._line - XS)
        up = _scale(marks[0], marks[-1], plot.bottom(), plot.top())
        for mark, text in zip(marks, _tick_texts(marks), strict=True):
            _rule(painter, plot.left(), up(mark), plot.right(), up(mark), mark == 0)
            self._text(painter, QRectF(area.left(), up(mark) - L, margin, 2 * L), text, _Align.AlignRight)
        places = self._axis(painter, plot, area)
        below = QRectF(plot.left(), area.bottom() + XS, plot.width(), self._line)
        self._text(painter, below, self.data.axis, _Align.AlignHCenter, strong=True)
        wide = min(plot.width() / len(places) * 0.75 / len(self.data.series), 56)
        for at, series in enumerate(self.data.series.values()):
            pairs = sorted(zip(places, series, strict=True), key=lambda pair: pair[0])
            points = [QPointF(place, up(value)) for place, value in pairs if value is not None]
            color = _color(at)
            if self.kind == "bar":
                for point in points:
                    left = point.x() + (at - len(self.data.series) / 2) * wide
                    painter.fillRect(
                        QRectF(QPointF(left, point.y()), QPointF(left + wide * 0.95, up(0))).normalized(), color
                    )
                continue
            if self.kind == "line":
                pen = QPen(color, 2 if len(points) < 200 else 1)
                pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
                painter.setPen(pen)
                painter.drawPolyline(points)
            if self.kind == "scatter" or len(points) <= 40:
                color.setAlphaF(0.65 if len(points) > 40 else 1)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(color)
                for point in points:
                    painter.drawEllipse(point, 3, 3)

    def _axis(self, painter: QPainter, plot: QRectF, area: QRectF) -> list[float]:
        """Draws as many labels below the plot as fit, and gives each row's place across it."""
        labels, places = self.data.labels, None if self.kind == "bar" else self.data.places
        if places and self.kind == "scatter" and not self.data.is_dated:
            widest = max(self._width(number_text(it)) for it in (min(places), max(places)))
            marks = ticks(min(places), max(places), int(plot.width() / (widest + 2 * L + M)))
            across = _scale(marks[0], marks[-1], plot.left(), plot.right() - widest / 2)
            for mark, text in zip(marks, _tick_texts(marks), strict=True):
                _rule(painter, across(mark), plot.top(), across(mark), plot.bottom(), mark == 0)
                self._text(painter, QRectF(across(mark) - 80, plot.bottom() + XS, 160, self._line), text)
            return list(map(across, places))
        widest = min(max(map(self._width, labels)), 110)
        if places and min(places) < max(places):
            spots = list(map(_scale(min(places), max(places), plot.left() + L, plot.right() - widest / 2), places))
        else:
            spots = [plot.left() + (at + 0.5) * plot.width() / len(labels) for at in range(len(labels))]
        free = area.left()
        for spot, label in sorted(zip(spots, labels, strict=True)):
            if spot - widest / 2 >= free and spot + widest / 2 <= area.right() + 1:
                self._text(painter, QRectF(spot - widest / 2, plot.bottom() + XS, widest, self._line), label)
                free = spot + widest / 2 + M
        return spots

    def _text(
        self, painter: QPainter, box: QRectF, text: str, align: _Align = _Align.AlignHCenter, strong: bool = False
    ) -> None:
        painter.setPen(theme.colors().text if strong else theme.colors().muted)
        fitted = self._metrics.elidedText(text, Qt.TextElideMode.ElideRight, box.width())
        painter.drawText(box, align | _Align.AlignVCenter | Qt.TextFlag.TextDontClip, fitted)

    def _width(self, text: str) -> float:
        return self._metrics.horizontalAdvance(text) + 2


def _color(series: int) -> QColor:
    return QColor((_DARK if theme.colors().dark else _LIGHT)[series])


def _scale(low: float, high: float, start: float, end: float) -> Scale:
    return lambda value: start + (value - low) / ((high - low) or 1) * (end - start)


def _tick_texts(marks: list[float]) -> list[str]:
    """With as many decimal places as the step between them needs."""
    step = marks[1] - marks[0] if len(marks) > 1 else 1
    places = max(0, -math.floor(math.log10(step) + 1e-6))
    return [f"{mark:,.{places}f}" if places < 7 and abs(mark) < 1e12 else f"{mark:.6g}" for mark in marks]


def _rule(painter: QPainter, x1: float, y1: float, x2: float, y2: float, is_zero: bool) -> None:
    painter.setPen(theme.colors().disabled if is_zero else theme.colors().border)
    painter.drawLine(QPointF(round(x1) + 0.5, round(y1) + 0.5), QPointF(round(x2) + 0.5, round(y2) + 0.5))
