"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import photos, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Fixes, Moves, Sets

LANGUAGE = "en"
NAME = "fellrace"
FINISHES = table(
    "fell race finishes",
    150,
    {
        "bib": lambda place: place + 1,
        "team": ["Crag Hares", "Mossdale", "Scree Runners", "Unattached"],
        "course": ["short", "medium", "long"],
        "minutes": (34, 215),
    },
)
FILES = {
    "README.md": "# Fellrace\n\nTimes our hill races and prints the results.\n\nIt can take up to 480 runners in a race, and up to 36 checkpoints.",
    "docs/race day.md": "# Race day\n\nThe finish line radio uses channel 23, and the summit radio uses channel 41.\nThe laptop is kept by Ysolde. The chip reader is kept by Fenwick.",
    "docs/releases.md": "# Releases\n\nThe release named Bilberry brought in team scores.\nThe release named Cottongrass brought in printed certificates.",
    "race.toml": '[results]\nunits = "miles"\nrefresh_seconds = 20\nshow_teams = true',
    "timing/clock.py": "def to_seconds(minutes, seconds):\n    return minutes * 100 + seconds\n\n\ndef elapsed(start, finish):\n    return finish - start",
    "timing/ranking.py": "def podium(times):\n    return sorted(times)[:2]\n\n\ndef slowest(times):\n    return max(times)",
    "timing/entries.py": "def is_veteran(age):\n    return age > 40\n\n\ndef bib_text(number):\n    return str(number).zfill(3)",
    "timing/summary.py": "def average_time(times):\n    return sum(times) / len(times)\n\n\ndef finishers(times):\n    return len(times)",
    "data/finishes.csv": FINISHES.csv(),
    "data/checkpoints.txt": "Sheepfold\nHigh Cairn\nBoggy Stile\nOld Mine",
    "elevation.csv": "point,metres\nstart,140\ntop,688\n",
    **{f"exports/trial-{number}.tmp": f"Trial export {number}, not real results" for number in (1, 2, 3)},
    "exports/winners.txt": "The winners are read out at the prize-giving.",
    **photos("art/{}.png", ["medal", "route"]),
}
JOBS = [
    (
        "code",
        "to_seconds in clock.py turns 2 minutes 5 seconds into 205, when it's 125. Can you mend it?",
        Fixes(
            "timing/clock.py",
            "* 100",
            "* 60",
            "to_seconds(2, 5) == 125 and to_seconds(10, 0) == 600",
            "elapsed(3, 10) == 7 and to_seconds",
        ),
    ),
    (
        "code",
        "whoever comes third keeps getting left out, podium() should give the fastest three",
        Fixes(
            "timing/ranking.py",
            "[:2]",
            "[:3]",
            "list(podium([9, 4, 7, 5, 8])) == [4, 5, 7]",
            "slowest([2, 6]) == 6 and podium",
        ),
    ),
    (
        "code",
        "Runners who are exactly 40 count as veterans too, but is_veteran says they don't. Correct that for me.",
        Fixes(
            "timing/entries.py",
            "age > 40",
            "age >= 40",
            "is_veteran(40) and not is_veteran(39)",
            "bib_text(8) == '008' and is_veteran(55)",
        ),
    ),
    (
        "code",
        "average_time blows up when nobody's finished yet. With an empty list it should just give 0.",
        Fixes(
            "timing/summary.py",
            "sum(times) / len(times)",
            "sum(times) / len(times) if times else 0",
            "average_time([]) == 0",
            "average_time([3, 4]) == 3.5 and finishers([1, 2]) == 2",
        ),
    ),
    ("fact", "how many runners can this thing cope with in one race", Says(480, rivals=[36])),
    ("fact", "Who's got the chip reader?", Says("Fenwick", rivals=["Ysolde"])),
    ("fact", "Which release was it that added the printed certificates?", Says("Cottongrass", rivals=["Bilberry"])),
    (
        "table",
        "Going by finishes.csv, how many Mossdale runners did the long course?",
        Says(len(FINISHES.where("team", "Mossdale").where("course", "long"))),
    ),
    (
        "table",
        "What was the slowest finish on the medium course, in minutes?",
        Says(max(FINISHES.where("course", "medium")["minutes"])),
    ),
    (
        "edit",
        "Results refresh too often. Make it every 90 seconds in race.toml",
        Sets("race.toml", "refresh_seconds", "20", 90),
    ),
    (
        "edit",
        "there's a new checkpoint this year, Raven Gully, tack it on to the others",
        Adds("data/checkpoints.txt", "Raven Gully", ("Raven Gully",)),
    ),
    ("tidy", "Wipe the .tmp leftovers in exports", Deletes("exports/*.tmp")),
    ("tidy", "elevation.csv is lying around loose, it should be in data", Moves("elevation.csv", "data/")),
    (
        "make",
        "Under docs, set up a thanks.md that names our marshals: Oriel, Bastian and Tamsin",
        Creates("docs/thanks.md", ("Oriel", "Bastian", "Tamsin")),
    ),
    ("no-file", "What's 2 to the power of 11?", Says(2048)),
    ("no-file", "What does the V stand for in CSV?", Says("value")),
]
