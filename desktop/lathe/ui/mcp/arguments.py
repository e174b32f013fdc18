"""The dialog that asks for the arguments of a prompt or a resource template."""

from typing import Any

from PySide6.QtWidgets import QWidget

from lathe.ui.schema_form import SchemaForm
from lathe.ui.widgets import Banner, Dialog, Label, show_dialog


async def ask_arguments(parent: QWidget, title: str, about: str, schema: dict[str, Any]) -> dict[str, Any] | None:
    """``None`` if the user cancels. With no arguments to give, nothing is shown."""
    form = SchemaForm(schema, prefilled=True)
    if not form.fields:
        return {}
    dialog, problem = Dialog(parent, title[:80]), Banner()
    for widget in (Label(about[:1000], tone="muted", wrap=True), form, problem):
        dialog.body.addWidget(widget)

    def accept() -> None:
        if form.checked_values(problem) is not None:
            dialog.accept()

    dialog.add_button("Cancel", dialog.reject)
    dialog.add_button("OK", accept, kind="primary", default=True)
    next(iter(form.fields.values())).editor.setFocus()
    return form.values() if await show_dialog(dialog) else None
