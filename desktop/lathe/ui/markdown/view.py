"""A reply: prose, with each piece of code in a box of its own."""

from itertools import groupby

from PySide6.QtWidgets import QFrame, QLayout, QWidget

from lathe.ui.markdown.blocks import Block, Fence, Grid, IncrementalParser, Paragraph, ThematicBreak
from lathe.ui.markdown.diagrams import diagram_page
from lathe.ui.markdown.prose import Prose
from lathe.ui.theme import XS, M, Tone, notifier
from lathe.ui.widgets import Button, CodeView, CopyButton, Divider, ElidedLabel, IconButton, column, discard, row

Section = list[Paragraph] | Fence | Grid | ThematicBreak
MOST_LINES = 500
_SAVED_AS = {"html": "page.html", "svg": "picture.svg", "mermaid": "diagram.mmd"}


class MarkdownView(QWidget):
    """The widget that renders streamed Markdown."""

    def __init__(self, tone: Tone = "text") -> None:
        super().__init__()
        self._tone = tone
        self._reader = IncrementalParser()
        self._parts: list[tuple[Section, QWidget]] = []
        self._column = column(spacing=M)
        # Otherwise each new line would first squeeze all that is above it, until the timeline made room.
        self._column.setSizeConstraint(QLayout.SizeConstraint.SetMinimumSize)
        self.setLayout(self._column)

    def show_text(self, text: str) -> None:
        """Each call's text must begin with the one before."""
        sections = _sections(self._reader.read(text))
        for index, section in enumerate(sections):
            if index < len(self._parts) and type(self._parts[index][0]) is not type(section):
                self._drop_from(index)
            if index == len(self._parts):
                self._add(section)
            elif self._parts[index][0] != section:
                self._parts[index] = (section, _fill(self._parts[index][1], section))
        self._drop_from(len(sections))

    def finish(self) -> None:
        """The text is whole, so code that arrived in pieces can be coloured as one, and diagrams can be drawn."""
        for block in self.findChildren(CodeBlock):
            block.finish()

    def _add(self, section: Section) -> None:
        widget: QWidget
        if isinstance(section, Fence):
            widget = CodeBlock(section)
        else:
            widget = Divider() if isinstance(section, ThematicBreak) else _fill(Prose(self._tone), section)
        self._column.addWidget(widget)
        widget.show()
        self._parts.append((section, widget))

    def _drop_from(self, index: int) -> None:
        for _, widget in self._parts[index:]:
            discard(widget)
        del self._parts[index:]


class CodeBlock(QFrame):
    """A reply's box of highlighted code. HTML and SVG can be previewed and saved, and Mermaid is drawn."""

    def __init__(self, fence: Fence) -> None:
        super().__init__()
        self._fence = fence
        self._language = ElidedLabel(fence.language, tone="muted", size="small")
        self.view = CodeView(fence.code, fence.language, max_lines=MOST_LINES)
        self._page: QWidget | None = None
        self._finished = False
        self._preview = Button("Preview", self._toggle_preview, kind="flat")
        self._preview.setCheckable(True)
        self._save = IconButton("save", "Save code", self._save_as)
        heading = row(
            self._language, self._preview, self._save, CopyButton(lambda: self._fence.code, "Copy code"), spacing=0
        )
        heading.setContentsMargins(9, 0, 0, 0)  # in line with the code
        self._column = column(heading, self.view, spacing=0, margin=XS)
        self.setLayout(self._column)
        self._show_buttons()
        notifier().changed.connect(self._redraw)

    def show_fence(self, fence: Fence) -> None:
        before, self._fence = self._fence, fence
        if fence.language == before.language and fence.code.startswith(before.code):
            self.view.append_text(fence.code[len(before.code) :])
        elif fence.language == before.language and before.code.startswith(fence.code):  # the closing ticks
            self.view.remove_last(len(before.code) - len(fence.code))
        else:
            self._language.setText(fence.language)
            self.view.set_text(fence.code, fence.language)
        self._show_buttons()

    def finish(self) -> None:
        self.view.recolour()
        if self._page_kind == "mermaid" and not self._finished:
            self._preview.click()
        self._finished = True

    @property
    def _page_kind(self) -> str:
        language, start = self._fence.language.lower(), self._fence.code[:400]
        if language in _SAVED_AS:
            return language
        return "svg" if language in ("xml", "") and "<svg" in start else ""

    def _show_buttons(self) -> None:
        self._preview.setVisible(bool(self._page_kind))
        self._save.setVisible(bool(self._page_kind))

    def _redraw(self) -> None:
        if self._page and self._page_kind == "mermaid":
            self._toggle_preview()

    def _toggle_preview(self) -> None:
        """In the sandbox that a tool's page gets. The model's own scripts run only when the user asks."""
        from lathe.ui.views.html import HtmlView

        discard(self._page)
        self._page = None
        if self._preview.isChecked():
            code = self._fence.code
            self._page = HtmlView(diagram_page(code) if self._page_kind == "mermaid" else code, has_source=False)
        self.view.setVisible(self._page is None)
        if self._page:
            self._column.addWidget(self._page)

    async def _save_as(self) -> None:
        from lathe.ui.views.files import save_as

        await save_as(self, _SAVED_AS[self._page_kind], self._fence.code.encode(errors="replace"))


def _sections(blocks: list[Block]) -> list[Section]:
    """Neighbouring paragraphs share a widget, so that a selection can span them."""
    sections: list[Section] = []
    for is_prose, run in groupby(blocks, lambda block: isinstance(block, Paragraph)):
        if is_prose:
            sections.append([block for block in run if isinstance(block, Paragraph)])
        else:
            sections += [block for block in run if not isinstance(block, Paragraph)]
    return sections


def _fill(widget: QWidget, section: Section) -> QWidget:
    if isinstance(widget, CodeBlock) and isinstance(section, Fence):
        widget.show_fence(section)
    elif isinstance(widget, Prose) and isinstance(section, Grid):
        widget.show_grid(section)
    elif isinstance(widget, Prose) and isinstance(section, list):
        widget.show_paragraphs(section)
    return widget
