"""Showing a result according to its type."""

import re
from typing import assert_never

from PySide6.QtWidgets import QWidget

from lathe.core.messages import Call
from lathe.core.results import Code, Diff, File, Html, Image, Result, Table, View
from lathe.ui.views.files import FileView, ImageView
from lathe.ui.views.html import HtmlView
from lathe.ui.views.table import TableView
from lathe.ui.views.table_panel import TablePanel
from lathe.ui.views.tree import JsonTree
from lathe.ui.widgets import CodeView, column, holding

_DOCUMENT = re.compile(r"\s*(<!doctype html|<html[\s>])", re.IGNORECASE)


def view_widget(view: View) -> QWidget:
    match view:
        case Html():
            return HtmlView(view.html)
        case Table():
            return TablePanel(view) if view.chart else TableView(view)
        case Image():
            return ImageView(view)
        case File():
            return FileView(view)
        case Diff():
            return CodeView(view.diff, "diff")
        case Code():
            return CodeView(view.code, view.language)
        case _:
            assert_never(view)


def result_views(result: Result) -> tuple[View, ...]:
    """Its own views or, where its output is a whole HTML document, that."""
    if not result.views and isinstance(result.output, str) and _DOCUMENT.match(result.output):
        return (Html(result.output),)
    return result.views


def result_view(result: Result) -> QWidget:
    """The whole result: its output, unless a view already shows the same, and then its views."""
    views = result_views(result)
    widgets = [TablePanel(view) if isinstance(view, Table) else view_widget(view) for view in views]
    if not result.ok or not any(isinstance(view, Html | Table | File) for view in views):
        structured = result.ok and result.output and isinstance(result.output, dict | list)
        widgets.insert(0, JsonTree(result.output) if structured else CodeView(result.error or result.text, wrap=True))
    return holding(column(*widgets))


def call_html(call: Call) -> Html | None:
    """The HTML in a call's arguments: one named ``html``, or any that is a whole document."""
    for name, value in call.arguments.items():
        if isinstance(value, str) and value.strip() and (name == "html" or _DOCUMENT.match(value)):
            return Html(value)
    return None
