"""Putting together what a tool is handed."""

import getpass
import os

from lathe.app import App
from lathe.app.chat import Chat
from lathe.core.context import CallScope, Context, Files


class Contexts:
    def __init__(self, app: App) -> None:
        self._app = app

    def make(self, chat: Chat, scope: CallScope, files: Files) -> Context:
        return Context(chat.workspace, scope, files, os.environ, chat.state, getpass.getuser())
