import lathe
from lathe.app.chats.export import export_json, import_json
from lathe.core.events import Done, Lookup, Notice, Prompt, ToolResult
from lathe.core.messages import Document
from tests.support.chats import of_type
from tests.support.scripted import ScriptedModel, call, say


def read(model):
    return "\n".join(message.text for message in model.requests[-1].messages)


def remote(app, monkeypatch):
    monkeypatch.setattr(app.models, "remote_host", lambda name: "models.example" if name == "far/model" else None)
    model = ScriptedModel(say("One."), say("Two."))
    model.name = "far/model"
    return model


async def test_the_model_is_told_the_folder_its_notes_and_the_passages_before_its_first_step(app, ask, folder):
    (folder / "AGENTS.md").write_text("Answer in knots.")
    events = await ask("What is the mooring fee?", model := ScriptedModel(say("410.")))
    (shown,) = of_type(events, Lookup)
    assert read(model) == f"{shown.text}\n\nWhat is the mooring fee?"
    assert all(part in shown.text for part in (folder.name, "scans/logo.png", "Answer in knots.", "fee is 410"))
    assert {"path": str(folder / "notes" / "boat.txt"), "page": None} in shown.sources
    (entry,) = app.log.entries()
    assert (entry.id, entry.decision, entry.result.output, ask.questions) == (shown.id, "allow", shown.text, [])


async def test_a_later_turn_only_adds_to_the_prompt_and_repeats_nothing(ask):
    model = ScriptedModel(say("410."), say("153."))
    await ask("What is the mooring fee?", model)
    await ask("How many miles were the trips to Oban?", model, ask.chat)
    first, second = model.requests
    assert (second.messages[:1], second.tools) == (first.messages, first.tools)
    assert "miles (integer)" in second.messages[-1].text
    assert read(model).count("Files:") == 1


async def test_what_a_rule_denies_is_neither_named_nor_quoted(app, ask):
    app.control.add_rules([lathe.Rule("deny", path="./notes/**"), lathe.Rule("deny", path="./trips.csv")])
    await ask("What is the mooring fee, and how many miles to Oban?", model := ScriptedModel(say("No idea.")))
    assert "guests.md" in read(model)
    assert not any(part in read(model) for part in ("boat.txt", "410", "trips"))


async def test_nothing_is_looked_up_with_the_file_tools_off_or_for_chain(app, ask):
    await ask("mooring fee", model := ScriptedModel(say("?")), app.chats.new(workspace=".", tools=("core",)))
    assert read(model) == "mooring fee"
    async with lathe.get_async_model(model := ScriptedModel(say("?"))) as api:
        await api.chain("mooring fee", tools=["files"]).text()
    assert read(model) == "mooring fee"


async def test_a_provider_gets_no_default_file_tools_and_no_earlier_lookup(app, ask, monkeypatch):
    await ask("What is the mooring fee?", ScriptedModel(say("See your notes.")))
    await ask("And now?", model := remote(app, monkeypatch), ask.chat)
    assert not {"read_file", "search_documents", "query_table"} & {tool.name for tool in model.requests[0].tools}
    assert "410" not in read(model)
    await ask("Back home", model := ScriptedModel(say("Yes.")), ask.chat)
    assert "read_file" in [tool.name for tool in model.requests[0].tools]


async def test_a_provider_gets_the_folder_only_once_the_user_agrees_and_is_asked_once(app, ask, monkeypatch, tmp_path):
    for choice, sent in (("deny", False), ("chat", True)):
        model, chat = remote(app, monkeypatch), app.chats.new(workspace=".", tools=("files",))
        ask.questions.clear()
        for _ in range(2):
            await ask("What is the mooring fee?", model, chat, choice)
        assert ["models.example" in question.warnings[0] for question in ask.questions] == [True]
        assert ("410" in read(model)) == sent
    (tmp_path / "chat.json").write_text(export_json(app, chat))
    assert {event.host for event in of_type(import_json(app, tmp_path / "chat.json").events, Lookup)} == {None}


async def test_a_model_is_told_before_it_replaces_a_file_that_it_has_not_read(ask, folder):
    def write():
        return call("write_file", path="guests.md", content="- Bo")

    async def check():
        assert "Petra" in (folder / "guests.md").read_text()

    await ask("Add Bo", model := ScriptedModel(write(), [check, *write()], say("Done.")))
    assert [answer.ok for answer in model.answers] == [False, True]
    assert "append_file" in model.answers[0].text


async def test_the_model_is_told_once_of_an_undo(app, ask):
    await ask(prompt := Prompt("Add Bo"), ScriptedModel(call("append_file", path="guests.md", text="Bo"), say("Done.")))
    await app.control.undo(prompt.id)
    model = ScriptedModel(say("No."), say("Still no."))
    for _ in range(2):
        await ask("Is Bo there?", model, ask.chat)
    assert read(model).count("undone the changes that request 1 made to guests.md") == 1


async def test_an_attachment_that_is_too_long_is_searched_for_each_request(app, ask):
    pages = [
        f"[Page {n}]\nClause {n} covers {'ballast' if n == 150 else 'rigging' if n == 70 else 'nothing'}. "
        + "Filler text. " * 20
        for n in range(1, 201)
    ]
    model = ScriptedModel(say("150."), say("70."), context_size=4000)
    prompt = Prompt("Which covers ballast?", files=(Document("terms.pdf", "\n".join(pages)),))
    events = await ask(prompt, model, app.chats.new(tools=()))
    assert events[-1] == Done("answered")
    assert "[page 150]\nClause 150 covers ballast" in read(model)
    assert "terms.pdf is too long" in of_type(events, Notice)[0].text
    await ask("And rigging?", model, ask.chat)
    assert "Clause 70 covers rigging" in read(model)


async def test_an_attached_table_elsewhere_is_queried_without_a_question(ask, tmp_path):
    (table := tmp_path / "fuel.csv").write_text("litres\n20\n22\n")
    model = ScriptedModel(call("query_table", path=str(table), sql="SELECT sum(litres) FROM fuel"), say("42."))
    events = await ask(Prompt("Total?", files=(Document("fuel.csv", "litres", str(table)),)), model)
    assert ("42" in of_type(events, ToolResult)[0].result.text, ask.questions) == (True, [])


async def test_a_forty_step_job_finishes_in_a_small_context_and_earlier_turns_are_summed_up(ask, folder):
    await ask("Remember that the logbook must be in order. " + "Thanks. " * 1400, ScriptedModel(say("I will.")))
    steps = [call("write_file", path=f"log/{n}.txt", content=f"Day {n}") for n in range(40)]
    model = ScriptedModel(*steps, say("All written."), context_size=6000)
    events = await ask("Write the logbook", model, ask.chat)
    assert (events[-1], len(list((folder / "log").iterdir()))) == (Done("answered"), 40)
    assert "- User: Remember that the logbook must be in order." in model.requests[-1].messages[0].text


async def test_a_model_that_gets_nowhere_is_stopped_long_before_the_step_limit(ask):
    def attempt(number):
        return call("read_file", path="rota.txt") + call("edit_file", path="rota.txt", before=f"x{number}", after="y")

    events = await ask("Fix the rota", model := ScriptedModel(*map(attempt, range(6)), say("I could not.")))
    assert (events[-1], model.requests[-1].tool_choice) == (Done("repeating"), "none")
