"""The parts that every page is built from. Text given to any of them stays text."""

from lathe.ui.widgets.buttons import Button, CopyButton, IconButton, menu_text
from lathe.ui.widgets.code import CodeView
from lathe.ui.widgets.dialogs import (
    Dialog,
    alert,
    ask_text,
    confirm,
    pick_file,
    pick_files,
    pick_folder,
    pick_save_path,
    show_dialog,
    show_failure,
)
from lathe.ui.widgets.flow import FlowLayout
from lathe.ui.widgets.fold import Fold
from lathe.ui.widgets.labels import Badge, ElidedLabel, IconLabel, Label, elided, set_tip
from lathe.ui.widgets.layout import STRETCH, Card, Divider, centred, clear, column, discard, holding, restyle, row
from lathe.ui.widgets.page import Banner, EmptyState, Page
from lathe.ui.widgets.tasks import failed, listen, perform, spawn

failed.connect(show_failure)

__all__ = [
    "STRETCH",
    "Badge",
    "Banner",
    "Button",
    "Card",
    "CodeView",
    "CopyButton",
    "Dialog",
    "Divider",
    "ElidedLabel",
    "EmptyState",
    "FlowLayout",
    "Fold",
    "IconButton",
    "IconLabel",
    "Label",
    "Page",
    "alert",
    "ask_text",
    "centred",
    "clear",
    "column",
    "confirm",
    "discard",
    "elided",
    "holding",
    "listen",
    "menu_text",
    "perform",
    "pick_file",
    "pick_files",
    "pick_folder",
    "pick_save_path",
    "restyle",
    "row",
    "set_tip",
    "show_dialog",
    "spawn",
]
