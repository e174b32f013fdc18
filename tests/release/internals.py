"""Everything private that these tests reach for. When the code moves, change this file and not the tests."""

import json
from dataclasses import fields
from typing import get_args

from click.testing import CliRunner

from lathe.app import App
from lathe.app.chats.export import import_json
from lathe.app.chats.run_spec import TurnOptions
from lathe.app.doctor import Finding
from lathe.app.models.model_check import Outcome
from lathe.cli import cli
from lathe.core.events import Event, to_json
from lathe.server.service import ApiServer
from lathe.system.settings import Settings

__all__ = ["ApiServer", "App", "Settings", "cli", "import_json", "to_json"]


def run_lathe(*arguments):
    result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def lathe_json(*arguments):
    return json.loads(run_lathe(*arguments, "--json").stdout)


def events_of(chat):
    return [to_json(event) for event in chat.events]


async def go_on(chat, model, prompt, *functions, app, approver=None):
    """Runs one more turn, and returns why it ended."""
    chat.model, chat.functions = model, app.tools.own(functions)
    return (await chat.start(prompt, TurnOptions(approver) if approver else TurnOptions())).reason


def event_classes():
    return {event.type: event for event in get_args(Event)}


def costly_json_fields():
    """Of the commands that would need a real model or the engine to print them."""
    rows = {"doctor": Finding, "models test": Outcome}
    return {command: [field.name for field in fields(row)] for command, row in rows.items()}
