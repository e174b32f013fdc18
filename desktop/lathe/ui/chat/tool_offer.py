"""One-click offers to switch on tools that a chat has off."""

from collections.abc import Callable

from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.core.tools import Tool
from lathe.core.words import search_terms
from lathe.ui.widgets import Banner, Button, IconButton, listen

LONGEST_REQUEST = 2000


class ToolOffer(Banner):
    """Switches a group on, and asks again."""

    def __init__(self, chat: Chat, group: str, ask_again: Callable[[], object]) -> None:
        super().__init__(f"This may need the {group} tools, which are off in this chat.", "accent")

        def accept() -> object:
            switch_on(chat, group)
            self.hide()
            return ask_again()

        self.buttons.addWidget(Button("Switch on and ask again", accept))


class NewSourceOffer(Banner):
    """Appears when a server or plugin is added, until it is switched on or dismissed."""

    def __init__(self, app: App, chat: Callable[[], Chat]) -> None:
        super().__init__()
        self._sources = app.tools.sources
        self._chat = chat
        self._known = {source.name for source in self._sources.all()}
        self._new: list[str] = []
        self.buttons.addWidget(Button("Switch on in this chat", self._accept))
        self.buttons.addWidget(IconButton("close", "Dismiss", lambda: self._offer([])))
        listen(self._sources.changed, self._look, self)

    def _look(self, _: object) -> None:
        names = [source.name for source in self._sources.known]
        self._offer([name for name in names if name in self._new or name not in self._known])
        self._known.update(names)

    def _offer(self, names: list[str]) -> None:
        self._new = names
        self.show_message(f"New tools: {', '.join(names)}." if names else "", "accent")

    def _accept(self) -> None:
        switch_on(self._chat(), *self._new)
        self._offer([])


def switch_on(chat: Chat, *groups: str) -> None:
    if missing := [group for group in groups if group not in chat.setup.tools]:
        chat.configure(tools=(*chat.setup.tools, *missing))


async def missing_group(app: App, chat: Chat, request: str, refused: list[str]) -> str | None:
    """The group, now off, of a tool that the model called, or that the request names by each word of its name."""
    await app.tools.load_built_in()
    catalogue, disabled = app.tools.catalogue(), set(app.settings.load().tools.disabled)
    on = catalogue.is_on(chat.setup.tools)
    off = [
        it
        for it in catalogue.items
        if isinstance(it, Tool) and it.name not in on and not {it.name, it.group} & disabled
    ]
    terms = set(search_terms(request[:LONGEST_REQUEST]))
    wanted = [*refused, *["read_page"] * ("http://" in request or "https://" in request)]

    def is_named(name: str) -> bool:
        own = set(search_terms(name.replace("_", " ")))
        return bool(own) and own <= terms

    groups = [
        *(tool.group for tool in off if tool.name in wanted),
        *(tool.group for tool in off if "_" in tool.name and is_named(tool.name)),
        *(it.name for it in app.tools.sources.known if it.state != "disabled" and is_named(it.name)),
    ]
    return next((group for group in groups if group not in chat.setup.tools), None)
