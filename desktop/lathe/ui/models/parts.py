"""What the Models page and the first-run view share."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget

from lathe.core.errors import LatheError
from lathe.library.model_fit import Fit, Machine
from lathe.library.units import size_text
from lathe.system.retry import RetryableError
from lathe.system.threads import in_thread
from lathe.ui.theme import Tone
from lathe.ui.widgets import Badge, alert, ask_text, confirm, pick_file, set_tip

if TYPE_CHECKING:
    from lathe.app import App

_FIT_TONES: dict[Fit, Tone] = {Fit.GPU: "success", Fit.RAM: "success", Fit.TIGHT: "warning", Fit.NO: "danger"}


class FitBadge(Badge):
    """A badge that says whether a model fits in memory."""

    def show_fit(self, machine: Machine, needed: int, context: int) -> None:
        fit = machine.fit(needed)
        self.setText(fit.value)
        self.set_tone(_FIT_TONES[fit])
        set_tip(self, f"Needs about {size_text(needed)} at a context of {context:,}. This machine has {machine}.")


def advised(error: LatheError) -> str:
    """A download's failure, with what to do about one that is likely to pass."""
    advice = "This usually passes within minutes, and nothing that was fetched is lost."
    return f"{error} {advice}" if isinstance(error, RetryableError) else str(error)


def order_tabs(root: QWidget) -> None:
    """Tab goes from top to bottom. Qt would visit the widgets that came last, last."""
    for first, second in pairwise(_tab_stops(root.layout())):
        QWidget.setTabOrder(first, second)


def _tab_stops(layout: QLayout | None) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))) if layout else ():
        widget = item.widget()
        if widget and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield widget
        else:
            yield from _tab_stops(widget.layout() if widget else item.layout())


async def add_file(app: App, parent: QWidget) -> None:
    if path := await pick_file(parent, "Add a model", "Models (*.gguf);;All files (*)"):
        await app.models.add(path)


async def accepts_licence(parent: QWidget, repo: str) -> bool:
    """Asks only if the catalogue has something to say about it."""
    from lathe.library.catalogue import caution_for

    caution = caution_for(repo)
    return not caution or await confirm(parent, "Before you download", caution, "Download")


async def ask_for_token(app: App, parent: QWidget) -> bool:
    """Whether one was given."""
    from lathe.system.key_names import HUB

    text = "Gated and private repositories need an access token from your Hugging Face account's settings."
    token = await ask_text(parent, "Hub token", text, secret=True)
    if token and (notice := await in_thread(lambda: app.keychain.set(HUB, token))):
        await alert(parent, "Hub token", notice)
    return bool(token)
