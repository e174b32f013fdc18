async def test_a_key_is_masked_before_it_is_remembered(app, user, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-111222333444")
    assert "hidden" in await user.output("remember", key="sk-111222333444 note", value="use sk-111222333444 here")
    assert app.contexts.memory.all() == {"[key hidden] note": "use [key hidden] here"}


async def test_recall_puts_the_rare_word_first_in_any_script(user):
    notes = {"a": "the boiler is in the cellar", "b": "the car is red", "c": "the bike is blue", "d": "我的狗叫小白"}
    for key, value in notes.items():
        await user.output("remember", key=key, value=value)
    assert next(iter(await user.output("recall", query="where is the boiler"))) == "a"
    assert list(await user.output("recall", query="狗叫什么")) == ["d"]
