"""Colours, type and spacing. Everything that is drawn takes them from here."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from string import Template
from typing import Literal, cast

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

import lathe_resources

RESOURCES = Path(lathe_resources.__file__).parent
XS, S, M, L, XL = 4, 8, 12, 16, 24
"""The spacing scale, in pixels."""
COLUMN_WIDTH = 720

Mode = Literal["system", "light", "dark"]
Tone = Literal["text", "muted", "accent", "success", "warning", "danger", "on_fill"]
Size = Literal["small", "body", "title"]

ZOOM_STEP = 1.1
ZOOMS = range(-2, 7)
_Role = QPalette.ColorRole
_SCALES = {"small": 0.9, "body": 1.0, "title": 1.5}
_SCHEMES = {"system": Qt.ColorScheme.Unknown, "light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}


@dataclass(frozen=True, slots=True)
class Colors:
    """The palette of the light or the dark theme."""

    page: QColor
    surface: QColor
    """Cards and fields."""
    panel: QColor
    tint: QColor
    code: QColor
    hover: QColor
    border: QColor
    outline: QColor
    text: QColor
    muted: QColor
    disabled: QColor
    fill: QColor
    """The accent as a background, under ``on_fill``."""
    fill_hover: QColor
    on_fill: QColor
    accent: QColor
    success: QColor
    warning: QColor
    danger: QColor
    accent_tint: QColor
    success_tint: QColor
    warning_tint: QColor
    danger_tint: QColor

    @property
    def dark(self) -> bool:
        return self.page.lightness() < 128

    def of(self, tone: Tone) -> QColor:
        return cast(QColor, getattr(self, tone))


class _Theme(QObject):
    changed = Signal()
    mode: Mode = "system"
    zoom = 0


@cache
def notifier() -> _Theme:
    """Connect a widget's method to ``notifier().changed`` if the widget keeps colours of its own."""
    theme = _Theme()
    QApplication.styleHints().colorSchemeChanged.connect(_restyle)
    return theme


def apply(mode: Mode = "system") -> None:
    notifier().mode = mode
    if QApplication.font().family() == "Sans Serif" and not notifier().zoom:
        QApplication.setFont(QFont("Sans Serif", 10))  # the desktop names no font, and Qt's own choice is tiny
    QApplication.styleHints().setColorScheme(_SCHEMES[mode])
    _restyle()


def zoom_by(steps: int) -> None:
    set_zoom(notifier().zoom + steps)


def set_zoom(steps: int) -> None:
    """Makes all text this many steps larger than the system's."""
    if steps == notifier().zoom or steps not in ZOOMS:
        return
    factor, notifier().zoom = ZOOM_STEP ** (steps - notifier().zoom), steps

    def scaled(old: QFont) -> QFont:
        old.setPointSizeF(old.pointSizeF() * factor)
        return old

    own = [it for it in QApplication.allWidgets() if it.testAttribute(Qt.WidgetAttribute.WA_SetFont)]
    fonts = [scaled(widget.font()) for widget in own]
    QApplication.setFont(scaled(QApplication.font()))
    for widget, new in zip(own, fonts, strict=True):
        widget.setFont(new)
        widget.setProperty("_q_styleSheetWidgetFont", new)  # Qt 6.12 puts this one back whenever it restyles
    _restyle()


@cache
def colors() -> Colors:
    return _derive(QApplication.palette())


def font(size: Size = "body", *, bold: bool = False, fixed: bool = False) -> QFont:
    chosen = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont) if fixed else QApplication.font()
    chosen.setPointSizeF(QApplication.font().pointSizeF() * _SCALES[size] * (0.95 if fixed else 1))
    chosen.setWeight(QFont.Weight.DemiBold if bold or size == "title" else QFont.Weight.Normal)
    return chosen


def _restyle() -> None:
    mode = notifier().mode
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    QApplication.setPalette(_palette(dark=mode == "dark" or (mode == "system" and system_is_dark)))
    colors.cache_clear()
    application = cast(QApplication, QApplication.instance())
    values = {field.name: getattr(colors(), field.name).name() for field in fields(Colors)}
    application.setStyleSheet(_sheet().substitute(values, styles=(RESOURCES / "styles").as_posix()))
    notifier().changed.emit()


@cache
def _sheet() -> Template:
    names = ["lathe", "window", *(["fusion"] if QApplication.style().name() in ("fusion", "windowsvista") else [])]
    return Template("".join((RESOURCES / "styles" / f"{name}.qss").read_text(encoding="utf-8") for name in names))


def _palette(*, dark: bool) -> QPalette:
    names = ("#1b1b1f", "#232328", "#ececf1", "#a5adff") if dark else ("#ffffff", "#ffffff", "#1c1c22", "#474fd0")
    page, surface, text, link = map(QColor, names)
    palette = QPalette(surface, page)
    for color, roles in (
        (surface, (_Role.Base, _Role.ToolTipBase)),
        (text, (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText)),
        (link, (_Role.Link, _Role.LinkVisited)),
        (QColor("#535cdf"), (_Role.Accent, _Role.Highlight)),
        (QColor("#ffffff"), (_Role.HighlightedText,)),
        (_mix(surface, text, 0.03), (_Role.AlternateBase,)),
        (_mix(page, text, 0.62), (_Role.PlaceholderText,)),
    ):
        for role in roles:
            palette.setColor(role, color)
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, _mix(page, text, 0.45))
    return palette


def _derive(palette: QPalette) -> Colors:
    page, text, fill = palette.color(_Role.Window), palette.color(_Role.WindowText), palette.color(_Role.Accent)
    dark = page.lightness() < 128
    states = ("#62d192", "#efb95a", "#ff9189") if dark else ("#146c3a", "#855200", "#b3261e")
    success, warning, danger = map(QColor, states)
    return Colors(
        page=page,
        surface=palette.color(_Role.Base),
        panel=page.darker(122) if dark else _mix(page, text, 0.035),
        tint=_mix(page, text, 0.08 if dark else 0.055),
        code=page.darker(122) if dark else _mix(page, text, 0.035),
        hover=_mix(page, text, 0.1 if dark else 0.085),
        border=_mix(page, text, 0.12),
        outline=_mix(page, text, 0.2),
        text=text,
        muted=_mix(page, text, 0.68),
        disabled=_mix(page, text, 0.45),
        fill=fill,
        fill_hover=fill.darker(112),
        on_fill=palette.color(_Role.HighlightedText),
        accent=palette.color(_Role.Link),
        success=success,
        warning=warning,
        danger=danger,
        accent_tint=_mix(page, fill, 0.24 if dark else 0.12),
        success_tint=_mix(page, success, 0.12),
        warning_tint=_mix(page, QColor("#f0a820"), 0.15),
        danger_tint=_mix(page, danger, 0.1),
    )


def _mix(base: QColor, other: QColor, share: float) -> QColor:
    pairs = ((base.red(), other.red()), (base.green(), other.green()), (base.blue(), other.blue()))
    red, green, blue = (round(start + (end - start) * share) for start, end in pairs)
    return QColor(red, green, blue)
