"""A stand-in for the person, and short ways to make calls."""

import inspect
import tomllib

from lathe.app.chats.run_spec import TurnOptions
from lathe.core.approval import Decision
from lathe.core.results import Result
from lathe.core.rules import Rule
from lathe.core.tools import Definition, Plan, Tool
from lathe.system.settings_rules import rules_text
from tests.support.chats import chat_with
from tests.support.scripted import ScriptedModel, say

GROUPS = ("core", "files", "shell", "code", "web")


class Person:
    """Gives its answers in order, and then the last again. An answer is a choice, a Decision or a function."""

    def __init__(self, *answers):
        self.answers = list(answers) or ["once"]
        self.questions = []

    async def __call__(self, question):
        self.questions.append(question)
        answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        if callable(answer):
            answer = answer(question)
            answer = await answer if inspect.isawaitable(answer) else answer
        return Decision(answer) if isinstance(answer, str) else answer


def allow(**keys):
    return Rule("allow", **keys)


def ask(**keys):
    return Rule("ask", **keys)


def deny(**keys):
    return Rule("deny", **keys)


def set_rules(app, *rules):
    app.paths.settings.write_text(rules_text(rules))


def saved_rules(app):
    return tomllib.loads(app.paths.settings.read_text())["rules"]


def new_chat(app, *functions):
    return chat_with(app, None, *functions, tools=GROUPS)


async def turn(chat, *replies, person=None):
    """Runs a turn, and returns its events."""
    chat.model = ScriptedModel(*replies, say("Done."))
    options = TurnOptions(person) if person else TurnOptions()
    start = len(chat.events)
    done = await chat.start("Go", options)
    assert done.reason != "error", chat.events[-2]
    return chat.events[start:]


def fake_tool(name, *effects, group="custom", description="", run=None, **fields):
    """Declares these effects without having them."""

    async def plan(arguments, context):
        async def work():
            return await run(context) if run else Result("ran")

        return Plan(work, effects)

    return Tool(Definition(name, description, {"type": "object"}), plan, group, **fields)
