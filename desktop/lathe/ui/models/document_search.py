"""The cards for document search: its embedding model, and its indexes."""

from PySide6.QtWidgets import QHBoxLayout, QWidget

from lathe.app import App
from lathe.app.models.embeddings import embedding_models
from lathe.app.search import document_search
from lathe.library.catalogue import embedding_listing
from lathe.library.units import size_text
from lathe.system.threads import in_thread
from lathe.ui.theme import XS, M
from lathe.ui.widgets import Button, Card, Label, column, confirm, listen, pick_file, pick_folder, row, set_tip


class EmbedderCard(Card):
    """Adds the catalogue's embedding model in one click, or a file, and removes it again."""

    def __init__(self, app: App, parent: QWidget) -> None:
        self._models = embedding_models(app)
        self._listing = embedding_listing()
        self._title = Label(bold=True)
        self._status = Label(size="small", wrap=True, selectable=True)
        self._file = Button("Use a file", self._add_file)
        self._button = Button("", self._act)
        super().__init__(
            _line([self._title, Label(self._listing.about, wrap=True), self._status], self._file, self._button)
        )
        self.setParent(parent)
        listen(app.models.changed, lambda _: self.refresh(), self)
        listen(self._models.downloads.changed, lambda _: self.refresh(), self)

    def refresh(self) -> None:
        entries, download = self._models.entries(), next(iter(self._models.downloads.items), None)
        title = entries[-1].name if entries and not download else self._listing.title
        if download:
            action, status = "Cancel" if download.active else "Try again", str(download.error or download.summary)
        elif entries:
            action, status = "Remove", "Search uses this model."
        else:
            action, status = "Download", f"{size_text(self._listing.size)}  ·  {self._listing.licence}"
        self._title.setText(title)
        self._status.setText(status)
        self._status.set_tone("danger" if download and download.error else "muted")
        self._file.setVisible(action == "Download")
        self._button.setText(action)
        self._button.setAccessibleName(f"{action}: {title}")

    async def _act(self) -> None:
        downloads = self._models.downloads
        if downloads.items and downloads.items[0].active:
            await downloads.cancel(downloads.items[0])
        elif downloads.items:
            downloads.resume(downloads.items[0])
        elif not self._models.entries():
            await self._models.pull()
        elif await confirm(self, "Remove this model?", "Search goes on working without it.", "Remove", danger=True):
            await self._models.remove()

    async def _add_file(self) -> None:
        if path := await pick_file(self, "Add an embedding model", "Models (*.gguf);;All files (*)"):
            await self._models.add(path)


class IndexesCard(Card):
    """Says how much room the search indexes take, deletes them, and takes consent to index a large folder."""

    def __init__(self, app: App, parent: QWidget) -> None:
        self._search = document_search(app)
        self._status = Label(tone="muted", size="small")
        self._delete = Button("Delete indexes", self._delete_all)
        about = "A folder is indexed when it is searched. Your home folder, or a huge one, only if you add it here."
        labels = [Label("Search indexes", bold=True), Label(about, wrap=True), self._status]
        super().__init__(_line(labels, Button("Index a folder", self._add_folder), self._delete))
        self.setParent(parent)

    def refresh(self) -> None:
        sizes = self._search.indexes.indexed()
        self._status.setText(
            f"{len(sizes):,} kept, in {size_text(sum(sizes.values()))}" if sizes else "No folder has one"
        )
        set_tip(self._status, "\n".join(map(str, sorted(sizes)[:20])))
        self._delete.setEnabled(bool(sizes))

    async def _add_folder(self) -> None:
        if folder := await pick_folder(self, "Index a folder"):
            self._search.indexes.consent(folder.resolve())
            await self._search.search("", folder.resolve())
            self.refresh()

    async def _delete_all(self) -> None:
        text = "Your files are not touched. A folder is indexed again when it is next searched."
        if await confirm(self, "Delete the search indexes?", text, "Delete", danger=True):
            await in_thread(lambda: list(map(self._search.indexes.delete, self._search.indexes.indexed())))
            self.refresh()


def _line(labels: list[Label], *buttons: Button) -> QHBoxLayout:
    layout = row(column(*labels, spacing=XS), *buttons, spacing=M)
    layout.setStretch(0, 1)
    return layout
