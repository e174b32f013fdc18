"""Saved jobs and their blanks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lathe.app.jobs.saved import SavedJob, template_of
from lathe.core.errors import LatheError
from lathe.store.setup import Setup


def test_blanks_are_filled_once_and_other_braces_stay():
    job = SavedJob("Spend", 'In {月} and {who}, as {"a": 1} or {{who}}, for {who}', Setup())
    assert job.blanks == ["月", "who"]
    assert job.filled({"月": "{who}", "who": r"\1"}) == r'In {who} and \1, as {"a": 1} or {who}, for \1'
    with pytest.raises(LatheError, match="needs a value for: who"):
        job.filled({"月": "May"})
    with pytest.raises(LatheError, match="no blank 'whom'"):
        job.filled({"whom": "x"})


@given(st.lists(st.sampled_from(["{", "}", "a", "{a}", " "])).map("".join))
def test_a_saved_turn_sends_the_same_text_again(text):
    assert SavedJob("Job", template_of(text), Setup()).filled({}) == text


async def test_a_job_keeps_its_setup_and_never_overwrites_another(app, workspace):
    setup = Setup("some-model", "Be brief", ("files",), str(workspace))
    app.jobs.save(SavedJob("Report", "Sum {month}", setup))
    app.chats.presets.save("Old preset", Setup(system="Rhyme"))
    with pytest.raises(LatheError, match="already a job"):
        app.jobs.save(SavedJob("Old preset", "x", setup), replaces="Report")
    app.jobs.save(SavedJob("Monthly", "Total {month}", setup), replaces="Report")
    assert [(job.name, job.request) for job in app.jobs.all()] == [
        ("Monthly", "Total {month}"),
        ("Old preset", "{request}"),
    ]
    assert app.jobs.new_chat(app.jobs.get("monthly")).setup == setup
    with pytest.raises(LatheError, match="Did you mean Monthly"):
        app.jobs.get("Montly")
    app.jobs.delete("monthly")
    app.chats.presets.save("Monthly", setup)
    assert app.jobs.get("Monthly").request == "{request}"


async def test_a_job_whose_folder_is_gone_says_so(app, workspace):
    with pytest.raises(LatheError, match="no longer there"):
        app.jobs.new_chat(SavedJob("Job", "Go", Setup(workspace=str(workspace / "gone"))))
