import pytest

from benchmarks.jobs.calibrate.labels import label, merits
from benchmarks.jobs.changes import Adds, Copies, Deletes, Moves, Removes, Sets
from benchmarks.jobs.job import Job
from lathe.app.grounding.proposals.proposal import Proposal

FILES = {"list.md": "- tea\n- jam", "fees.csv": "name;fee\nBo;4", "in/a 1.txt": "one", "in/a 2.txt": "two"}
BOTH = ["in/a 1.txt", "in/a 2.txt"]


@pytest.mark.parametrize(
    ("check", "action", "right", "wrong"),
    [
        (Adds("list.md", "- oats", ("oats",)), "add", {"path": "list.md", "text": "oats"}, {"text": "milk"}),
        (Removes("list.md", "jam"), "remove", {"path": "list.md", "lines": ["- jam"]}, {"lines": ["- tea"]}),
        (
            Sets("fees.csv", "Bo", "4", 5),
            "change",
            {"path": "fees.csv", "before": "Bo;4", "after": "Bo;5"},
            {"after": "5;4"},
        ),
        (Moves("in/a*", "out/"), "move", {"paths": BOTH, "folder": "out"}, {"folder": "in/out"}),
        (Moves("list.md", "buy.md"), "rename", {"path": "list.md", "name": "buy.md"}, {"name": "list 2.md"}),
        (Copies("in/a*", "out/"), "copy", {"paths": BOTH, "to": "out"}, {"to": "old"}),
        (Deletes("in/a*"), "delete", {"paths": BOTH}, {"paths": BOTH[:1]}),
    ],
)
def test_a_jobs_checks_tell_its_action_and_which_calls_do_it(check, action, right, wrong):
    job = Job("a-1", "set", "edit", "en", "desk", FILES, ("?",), (check,))
    assert label(job) == action
    assert merits(job, [Proposal(action, "tool", it, ()) for it in (right, right | wrong)]) == [1, 0]
