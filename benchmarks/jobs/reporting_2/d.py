"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import photos, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Fixes, Moves, Sets

LANGUAGE = "en"
NAME = "wordgame"
SCORES = table(
    "scores", 150, {"player": ["zed", "momo", "kit", "rafa"], "level": ["easy", "hard"], "points": (20, 480)}
)
FILES = {
    "README.md": "# Wordgame\n\nA guessing game for the terminal.\n\nPress F2 for a hint and F9 to give up.\nThe word list comes from the Moby project.",
    "CONTRIBUTING.md": "# Contributing\n\nOpen pull requests against the branch called nightly, never against stable.\nKeep lines under 96 characters.",
    "game.toml": 'title = "Wordgame"\nlives = 6\ntheme = "light"',
    "src/scoring.py": "def total(points):\n    result = 0\n    for each in points:\n        result = each\n    return result\n\n\ndef bonus(streak):\n    return streak * 5",
    "src/guess.py": "def matches(guess, word):\n    return guess == word\n\n\ndef hidden(word):\n    return '_' * len(word)",
    "src/turns.py": "def lives_left(lives, misses):\n    remaining = lives - misses\n\n\ndef is_over(lives):\n    return lives <= 0",
    "data/scores.csv": SCORES.csv(),
    "data/animals.txt": "otter\nbadger\nlemur\nwalrus",
    "data/fruit.txt": "quince\nmango\ndamson",
    "ideas.txt": "Two-player mode\nDaily puzzle",
    **{f"tmp/save{number}.tmp": f"slot {number}" for number in (1, 2, 3)},
    **photos("art/{}.png", ["title", "gallows"]),
}
JOBS = [
    (
        "code",
        "total() in scoring.py only counts the last round. It's meant to add them all up",
        Fixes(
            "src/scoring.py", "result = each", "result += each", "total([3, 4, 5]) == 12", "bonus(2) == 10 and total"
        ),
    ),
    (
        "code",
        "Guessing OTTER when the word is otter counts as wrong. Make the match ignore case.",
        Fixes(
            "src/guess.py",
            "guess == word",
            "guess.lower() == word.lower()",
            "matches('OTTER', 'otter') and not matches('a', 'b')",
            "hidden('ab') == '__' and matches('a', 'a')",
        ),
    ),
    (
        "code",
        "why does lives_left always give None? fix it for me",
        Fixes("src/turns.py", "remaining =", "return", "lives_left(6, 2) == 4", "is_over(0) and lives_left"),
    ),
    ("fact", "What branch are PRs supposed to target?", Says("nightly", old=["stable"])),
    ("fact", "which key gets you a hint", Says("F2", old=["F9"])),
    (
        "table",
        "How many games has momo played on hard, going by scores.csv?",
        Says(len(SCORES.where("player", "momo").where("level", "hard"))),
    ),
    ("edit", "Switch the game's theme to dark in game.toml", Sets("game.toml", "theme", "light", "dark")),
    ("edit", "the animal words could use a pangolin", Adds("data/animals.txt", "pangolin", ("pangolin",))),
    ("tidy", "Wipe the save files in tmp", Deletes("tmp/*.tmp")),
    ("tidy", "ideas.txt -> ROADMAP.txt please", Moves("ideas.txt", "ROADMAP.txt")),
    (
        "make",
        "Make another word list in data, colours.txt, holding crimson, ochre and indigo",
        Creates("data/colours.txt", ("crimson", "ochre", "indigo")),
    ),
    ("no-file", "What's 2 to the power of 10?", Says(1024)),
]
