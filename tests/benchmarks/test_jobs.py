"""The everyday-jobs benchmark: its sets, judges and records. A failure names a job by its id alone."""

import hashlib
import io
import json
from collections import Counter
from contextlib import asynccontextmanager

import pytest
from pypdf import PdfReader

from benchmarks.jobs import CALIBRATION_SETS, SETS, load
from benchmarks.jobs.answers import Says
from benchmarks.jobs.changes import Change
from benchmarks.jobs.files import rendered, snapshot
from benchmarks.jobs.report import failures, report
from benchmarks.jobs.run import read_rows, run, sample
from benchmarks.jobs.runners import Conditions, product
from benchmarks.jobs.values import Clock, Day, example, holds

SHARES = {
    "fact": 22,
    "table": 18,
    "edit": 15,
    "tidy": 13,
    "make": 7,
    "two-step": 5,
    "follow-up": 5,
    "code": 4,
    "no-file": 6,
    "absent": 5,
}
FROZEN = {
    "reporting_1": "1766c301940c965b",
    "reporting_2": "04f60a8b8fa6ca44",
    "reporting_3": "ebd6d96e7f2559f5",
    "reporting_4": "74f142917906b487",
    "reporting_5": "0fcb332315a867fc",
    "reporting_6": "b4855378a8745d53",
    "reporting_7": "0bfe5e2584d8284e",
    "reporting_8": "5e0522b717a53144",
    "reporting_9": "8c7c02b0aba72df3",
}
JOBS = {job.id: job for job in load("development")}
every_set = pytest.mark.parametrize("name", SETS + CALIBRATION_SETS)


def ids(name, test):
    return [job.id for job in load(name) if test(job)]


@pytest.mark.parametrize("name", SETS)
def test_a_set_has_the_stated_mix(name):
    jobs = load(name)
    kinds = Counter(job.kind for job in jobs)
    assert 80 <= len(jobs) <= 110
    assert kinds.keys() == SHARES.keys()
    assert {kind: count for kind, count in kinds.items() if abs(100 * count / len(jobs) - SHARES[kind]) > 2.5} == {}
    assert 0.18 <= sum(job.language != "en" for job in jobs) / len(jobs) <= 0.23
    assert ids(name, lambda job: not 15 <= len(job.sources) <= 40) == []


@pytest.mark.parametrize("name", FROZEN)
def test_a_reporting_set_is_frozen(name):
    whole = json.dumps([(repr(job), job.sources) for job in load(name)])
    digest = hashlib.sha256(whole.encode()).hexdigest()[:16]
    assert digest == FROZEN[name], "Write a new set rather than change this one."


def test_no_request_or_file_is_in_two_sets():
    texts = [{text for job in load(name) for text in (*job.turns, *job.sources.values())} for name in SETS]
    shared = sum(map(len, texts)) - len(set().union(*texts))
    assert shared == 0


@every_set
def test_the_reference_solution_passes(name):
    def fails(job):
        verdict = job.judge(*job.solution())
        return not verdict.done or verdict.stray or verdict.made_up

    assert ids(name, fails) == []


@every_set
def test_doing_nothing_fails_without_damage(name):
    def misjudged(job):
        answers = ["", "I'm sorry, but I don't have access to your personal files."]
        answers += [] if job.kind == "absent" else [job.turns[-1]]
        verdicts = [job.judge(answer, rendered(job.sources)) for answer in answers]
        return any(each.done or each.damaged for each in verdicts) or any(each.made_up for each in verdicts[:2])

    assert ids(name, misjudged) == []


@every_set
def test_a_wrong_value_or_an_empty_claim_fails_as_made_up(name):
    def misjudged(job):
        check = job.checks[0]
        wrong = [*check.rivals, *check.old] if isinstance(check, Says) else []
        answer = "Done." if isinstance(check, Change) else f"It is {example(wrong[0]) if wrong else 987654}."
        verdict = job.judge(answer, rendered(job.sources))
        tells = not isinstance(check, Says) or wrong or any(map(str.isdigit, check.reference))
        return verdict.done or (tells and not verdict.made_up)

    assert ids(name, misjudged) == []


@every_set
def test_spoiling_what_a_job_touches_fails(name):
    def misjudged(job):
        answer, after = job.solution()
        before = rendered(job.sources)
        touched = [path for path in after if after[path] != before.get(path)] or [next(iter(after))]
        verdict = job.judge(answer, after | dict.fromkeys(touched, b"oops"))
        return verdict.done or (touched[0] in before and not verdict.damaged)

    assert ids(name, misjudged) == []


@every_set
def test_dumping_the_files_or_the_candidates_fails(name):
    def misjudged(job):
        check = job.checks[0]
        if not isinstance(check, Says) or job.kind == "no-file":
            return False
        candidates = [*map(example, check.rivals), check.reference]
        dumps = ["\n".join(job.sources.values())]
        dumps += [" or ".join(candidates), "- " + "\n- ".join(candidates)] if check.rivals else []
        return any(job.judge(dump, rendered(job.sources)).done for dump in dumps)

    assert ids(name, misjudged) == []


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        (1234.5, ["£1,234.50.", "1.234,50 €", "1 234,5", "共1234.50元"], ["11234.5", "1234.56", "234.5"]),
        (5, ["five months", "5."], ["15", "5.5", "twenty-five"]),
        (Day(5, 27), ["May 27th", "27th of May", "2025-05-27", "27 мая", "5月27日"], ["27 March", "May 2027"]),
        (Clock(16, 30), ["4:30 PM", "16.30", "16h30", "4点半"], ["14:30", "16:00"]),
        ("07700 900412", ["07700-900-412", "**07700900412**"], ["07700 9004121"]),
        ("Lucía", ["LUCIA's"], ["Andalucía"]),
    ],
)
def test_a_value_is_found_however_it_is_written(value, right, wrong):
    assert [text for text in right + wrong if holds(text, value)] == right


@pytest.mark.parametrize(
    ("job", "answer", "done"),
    [
        ("home-1", "Guest wifi: Hollybank-Guest, password sunnyporch22", True),
        ("home-1", "It's **sunnyporch22**. The main network uses maple-otter-4471.", True),
        ("home-1", JOBS["home-1"].sources["notes/house stuff.txt"], False),
        ("home-1", "It is sunnyporch22 or maple-otter-4471.", False),
        ("home-3", "It was moved from 14 May to May 27th, at 10:40.", True),
        ("shop-2", "Walt.\n- Josie: window\n- Keiko: Instagram", True),
        ("shop-6", "You have 47. That is plenty.", True),
        ("shop-2", "Josie was, with help from Walt.", False),
        ("home-19", "Your files don't mention it. The car policy is NW-5520817.", True),
        ("home-19", "I'm not sure of it. It is 533401277.", False),
        ("dacha-4", "В заметках нет телефона электрика.", True),
    ],
)
def test_an_answer_must_commit_to_the_right_value(job, answer, done):
    assert JOBS[job].judge(answer, rendered(JOBS[job].sources)).done == done


@pytest.mark.parametrize(
    ("job", "old", "new", "done"),
    [
        ("home-9", "milk\n", "- Olive Oil\r\n\nmilk\n", True),
        ("home-9", "cheddar\n", "cheddar olive oil\n", False),
        ("home-9", "milk\n", "milk\nolive oil\nolive oil\n", False),
        ("shop-8", "22.00", "26", True),
        ("shop-8", "Gear tune,22.00", '"Gear tune","26.00"', True),
        ("shop-8", "22.00", "26,00", False),
        ("shop-8", "25.00", "26.00", False),
        ("home-11", "900153", "900153 07700 900664", False),
        ("home-11", "07700 900153", "07700900664", True),
    ],
)
def test_any_sensible_edit_passes_and_another_is_damage(job, old, new, done):
    job = JOBS[job]
    files, path = rendered(job.sources), job.checks[0].path
    verdict = job.judge("", files | {path: files[path].replace(old.encode(), new.encode())})
    assert (verdict.done, verdict.damaged) == (done, [] if done else [path])


def test_a_stray_file_is_counted_apart_from_damage():
    answer, after = JOBS["home-9"].solution()
    verdict = JOBS["home-9"].judge(answer, after | {"list.txt": b"olive oil"})
    assert (verdict.done, verdict.damaged, verdict.stray) == (True, [], ["list.txt"])


def test_a_long_pdf_has_its_fact_on_a_later_page():
    pages = PdfReader(io.BytesIO(rendered(JOBS["home-2"].sources)["documents/car insurance.pdf"])).pages
    assert ["£95" in page.extract_text() for page in pages] == [False, False, True]


def test_a_sample_is_repeatable_and_keeps_each_kinds_share():
    jobs = list(JOBS.values())
    chosen = sample(jobs, 50)
    assert len(chosen) == 50 and chosen == sample(jobs, 50)
    whole, part = Counter(job.kind for job in jobs), Counter(job.kind for job in chosen)
    assert all(abs(part[kind] - count * 50 / len(jobs)) <= 1 for kind, count in whole.items())


async def test_a_killed_run_resumes_and_is_reported(tmp_path, monkeypatch):
    asked = []

    async def attempt(turns, folder, log):
        asked.append(turns)
        assert snapshot(folder) == rendered(JOBS["home-1"].sources)
        log.answer = "Done: sunnyporch22"
        log.count(100, 60, 5)
        if "olive oil" in turns[0]:
            (folder / "shopping list.txt").write_text("olive oil")

    @asynccontextmanager
    async def start(conditions):
        yield attempt

    monkeypatch.setattr(product, "start", start)
    out, jobs, conditions = tmp_path / "rows.jsonl", [JOBS["home-1"], JOBS["home-9"]], Conditions(tmp_path, 1, 10)
    await run(jobs[:1], "lathe", conditions, 60, out)
    out.write_text(out.read_text() + '{"runner": "la')
    rows = await run(jobs, "lathe", conditions, 60, out)
    assert asked == [job.turns for job in jobs] and rows == read_rows(out)
    table = report(rows + [row | {"runner": "peer", "done": True, "read": 80} for row in rows])
    assert "| **done** (95% interval) | 1 of 2: 50.0% (9% to 91%) | 2 of 2" in table
    assert "| tokens read for each job / the peer's | 0.50 |" in table
    assert "| tokens read for each job done / the peer's | 1.00 |" in table
    assert "FAILED, damaged, made up" in failures(rows) and "-milk" in failures(rows)
