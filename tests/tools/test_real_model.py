import sqlite3
from contextlib import closing

import pytest

from lathe.app.chats.run_spec import TurnOptions
from lathe.core.events import Prompt, ToolResult
from lathe.core.messages import Text

pytestmark = pytest.mark.model


async def ask(user, granite, text, *tools):
    """The turn's id, its results and its answer."""
    user.chat.configure(model=str(granite), tools=tools, options={"temperature": 0, "max_tokens": 200})
    prompt = Prompt(text)
    events = [event async for event in user.chat.ask(prompt, TurnOptions(user.approver, max_steps=4))]
    results = [event.result for event in events if isinstance(event, ToolResult)]
    return prompt.id, results, "".join(event.text for event in events if isinstance(event, Text))


async def test_a_real_model_reads_edits_and_runs_and_the_lot_is_undone(app, user, workspace, granite):
    note = workspace / "note.txt"
    note.write_bytes(original := b"The meeting is on Monday.\r\n")
    tools = ("read_file", "edit_file", "run_command")

    _, results, _ = await ask(user, granite, "Read the file note.txt.", *tools)
    assert results[0].output == "The meeting is on Monday.\n" and not user.questions

    edit, _, _ = await ask(user, granite, "In note.txt, replace Monday with Friday.", *tools)
    assert note.read_bytes() == b"The meeting is on Friday.\r\n"
    assert "+The meeting is on Friday." in user.questions[0].preview.diff

    command, _, _ = await ask(user, granite, "Run the command: cp note.txt copy.txt", *tools)
    assert (workspace / "copy.txt").read_bytes() == note.read_bytes()

    for turn in (command, edit):
        await app.control.undo(turn)
    assert list(workspace.iterdir()) == [note] and note.read_bytes() == original


async def test_a_real_model_answers_from_a_sqlite_file(user, workspace, granite):
    with closing(sqlite3.connect(workspace / "work.db")) as connection:
        connection.executescript("create table staff (name, salary); insert into staff values ('Bo', 43), ('Cy', 39)")
    question = "Use SQL to find the salary of Cy in the staff table."
    _, results, answer = await ask(user, granite, question, 'SQLite("work.db")')
    assert results[-1].output == [{"salary": 39}]
    assert "39" in answer
