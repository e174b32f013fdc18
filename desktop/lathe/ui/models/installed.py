"""One model on this machine, and what can be done with it."""

from functools import partial

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from lathe.app import App
from lathe.core.errors import ModelError
from lathe.library.gguf_header import GgufFacts
from lathe.library.index import LibraryEntry
from lathe.library.model_fit import Machine
from lathe.library.units import size_text
from lathe.system.memory_estimate import memory_needed
from lathe.ui.models.model_check import ModelCheckDialog
from lathe.ui.models.parts import FitBadge
from lathe.ui.models.settings import SettingsDialog
from lathe.ui.widgets import (
    STRETCH,
    Badge,
    Button,
    Card,
    ElidedLabel,
    IconButton,
    Label,
    confirm,
    row,
    set_tip,
    show_dialog,
)


class InstalledCard(Card):
    """The card of an installed model: its fit, and buttons to load, test, configure and remove it."""

    def __init__(self, app: App, entry: LibraryEntry, parent: QWidget) -> None:
        self._app = app
        self._entry = entry
        self._loading = False
        self._default = Badge("Default", "accent")
        self._loaded = Badge("Loaded", "success")
        self._fit = FitBadge()
        self._about = Label(size="small", wrap=True)
        self._load = Button("Load", self._load_or_unload)
        self._test = Button("Test this model", lambda: show_dialog(ModelCheckDialog(app, entry.name, self)))
        self._make_default = Button("Make default", partial(app.models.set_default, entry.name))
        settings = IconButton(
            "settings", f"Settings for {entry.name}", lambda: show_dialog(SettingsDialog(app, entry.name, self))
        )
        about = row(self._fit, self._about)
        about.setStretch(1, 1)
        actions = row(self._load, self._test, self._make_default, STRETCH, settings)
        if entry.plan:
            actions.addWidget(IconButton("delete", f"Delete {entry.name}", self._remove))
        elif not entry.found_in:
            actions.addWidget(IconButton("close", f"Remove {entry.name} from the list", self._remove))
        super().__init__(row(ElidedLabel(entry.name, bold=True), self._loaded, self._default), about, actions)
        self.setParent(parent)
        self._fit.hide()
        set_tip(self._about, str(entry.path))

    def refresh(self, facts: GgufFacts | ModelError, machine: Machine | None, context: int) -> None:
        """``context`` is used unless the model's settings name their own."""
        entry, models = self._entry, self._app.models
        is_default = models.portable_name(models.default() or "") == entry.name
        usable = isinstance(facts, GgufFacts)
        self._default.setVisible(is_default)
        self._make_default.setVisible(usable and not is_default)
        self._load.setVisible(usable)
        self._test.setVisible(usable)
        self._fit.setVisible(usable and machine is not None)
        self._about.set_tone("muted" if usable else "danger")
        self._show_loaded()
        if not isinstance(facts, GgufFacts):
            self._about.setText(str(facts))
            return
        self._about.setText(f"{size_text(facts.size)}  ·  {entry.source}")
        own = self._app.settings.load().models.get(entry.name)
        context = (own and own.context_size) or min(context, facts.trained_context or context)
        if machine:
            self._fit.show_fit(machine, memory_needed(facts.size, facts.cache_per_token * context), context)

    def _show_loaded(self) -> None:
        loaded = self._entry.name in self._app.models.loaded
        self._loaded.setVisible(loaded)
        self._load.setText("Unload" if loaded else "Loading…" if self._loading else "Load")

    async def _load_or_unload(self) -> None:
        if self._entry.name in self._app.models.loaded:
            await self._app.models.unload(self._entry.name)
        elif not self._loading:
            self._loading = True
            self._show_loaded()
            try:
                await self._app.models.load(self._entry.name)
            finally:
                self._loading = False
                if isValid(self):
                    self._show_loaded()

    async def _remove(self) -> None:
        name, plan = self._entry.name, self._entry.plan
        if plan:
            text = f"This deletes {name} and frees {size_text(plan.size)}. You can download it again."
            if not await confirm(self, "Delete this model?", text, "Delete", danger=True):
                return
        await self._app.models.remove(name)
