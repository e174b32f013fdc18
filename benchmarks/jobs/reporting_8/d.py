"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Fixes, Moves, Sets
from benchmarks.jobs.values import Day

LANGUAGE = "en"
NAME = "quiznight"
RESULTS = table(
    "pub quiz results",
    125,
    {
        "date": lambda place: days("2025-01-07", 7)(place // 5),
        "team": lambda place: ("Brainy Badgers", "Last Orders", "Wild Guesses", "Pencil Pushers", "Night Owls")[
            place % 5
        ],
        "points": (21, 68),
    },
)
QUESTIONS = table(
    "pub quiz bank",
    150,
    {
        "id": lambda place: f"Q{place + 1}",
        "topic": ["music", "history", "science", "sport", "film"],
        "difficulty": ["easy", "medium", "hard"],
    },
)
FILES = {
    "README.md": "# quiznight\n\nScores the Tuesday quiz at the Drowsy Ferret.\n\nThe scoreboard is served on port 8642. The marker's page is on port 8650.\nA tie is settled by a nearest-number question.\nMaintained by Fenwick.",
    "TODO.md": "# To do\n\n- bigger font on the scoreboard\n- half marks\n- print answer sheets",
    "settings.ini": "[quiz]\nrounds = 7\nquestions_per_round = 10\nbreak_minutes = 15\n\n[screen]\ntheme = dark",
    "scoring.py": 'def total(rounds, joker=None):\n    """A team\'s points. `joker` is the index of the round that counts double."""\n    points = sum(rounds)\n    if joker:\n        points += rounds[joker]\n    return points\n\n\ndef best_round(rounds):\n    return max(rounds)',
    "leaderboard.py": 'def ranking(scores):\n    """Team names in the order shown on the screen. `scores` maps each name to its points."""\n    return sorted(scores, key=scores.get)\n\n\ndef row(name, points):\n    return f"{name}: {points}"',
    "marking.py": "def is_correct(given, expected):\n    return given.strip() == expected.strip()\n\n\ndef count_correct(answers, key):\n    return sum(is_correct(given, expected) for given, expected in zip(answers, key))",
    "entry.py": "MAX_PLAYERS = 6\nFEE_PER_PLAYER = 2\n\n\ndef can_enter(players):\n    return 1 <= players <= MAX_PLAYERS\n\n\ndef fee(players):\n    return players * FEE_PER_PLAYER",
    "data/results.csv": RESULTS.csv(),
    "data/question bank.csv": QUESTIONS.csv(),
    "notes/prizes.txt": "First place: £45 bar tab\nSecond place: bottle of prosecco\nLast place: wooden spoon\nBest team name: box of fudge",
    "notes/setting up.md": "# Setting up at the pub\n\nThe wifi password is ferret-snooze-58.\nThe projector goes into the HDMI socket by the dartboard.\nAsk Morwenna for the microphone.",
    "notes/landlady.eml": email(
        "Morwenna <bar@drowsyferret.example>",
        "fenwick@quiznight.example",
        "2025-06-25",
        "Summer break",
        "Fenwick,\n\nThe back room is being redecorated, so the last quiz before the break is on 15 July. We start again on 19 August.\n\nMorwenna",
    ),
    **{
        f"logs/crash-{number}.log": f"scoreboard stopped during round {number}: projector unplugged"
        for number in (2, 4, 5)
    },
    "logs/scoreboard.log": "scoreboard started\nall rounds shown",
    **photos("flag {}.png", ["Nepal", "Peru", "Ghana"]),
    **photos("picture round/{}.png", ["skyline", "album cover"]),
}
JOBS = [
    ("fact", "which port is the scoreboard on", Says(8642, rivals=[8650])),
    (
        "fact",
        "What do we give the team that comes second?",
        Says("prosecco", rivals=["bar tab", "wooden spoon", "fudge"]),
    ),
    (
        "fact",
        "People keep asking me when the quiz is back after the summer break. What did Morwenna say?",
        Says(Day(8, 19), old=[Day(7, 15)]),
    ),
    ("table", "Adding up every week, which team has the most points?", RESULTS.top("team", "points")),
    (
        "table",
        "What's the best score the Night Owls have ever got?",
        Says(max(RESULTS.where("team", "Night Owls")["points"])),
    ),
    (
        "table",
        "how many hard science questions are in the bank?",
        Says(len(QUESTIONS.where("topic", "science").where("difficulty", "hard"))),
    ),
    (
        "edit",
        "The queue at the bar is too long for a 15 minute break. Make it 25 in the settings.",
        Sets("settings.ini", "break_minutes", "15", 25),
    ),
    ("edit", "one more for the todo list: countdown timer", Adds("TODO.md", "- countdown timer", ("countdown timer",))),
    ("tidy", "Clear out the crash logs but leave the scoreboard one", Deletes("logs/crash*")),
    (
        "tidy",
        "The three flag images are for the picture round, could you move them into that folder?",
        Moves("flag *", "picture round/"),
    ),
    (
        "make",
        "Make me a rules.md with two rules in it: no phones, and the quizmaster is always right",
        Creates("rules.md", ("phones", "always right")),
    ),
    (
        "code",
        "A team played their joker on the very first round and it didn't get doubled. Works fine on the other rounds. Can you fix scoring.py?",
        Fixes(
            "scoring.py",
            "if joker:",
            "if joker is not None:",
            "total([4, 7, 9], 0) == 24",
            "total([4, 7, 9]) == 20 and total([4, 7, 9], 2) == 29 and best_round([4, 9, 7]) == 9",
        ),
    ),
    (
        "code",
        "The leaderboard is upside down, it shows the team with the fewest points first. Highest should be at the top.",
        Fixes(
            "leaderboard.py",
            "key=scores.get)",
            "key=scores.get, reverse=True)",
            "list(ranking({'a': 30, 'b': 52, 'c': 41})) == ['b', 'c', 'a']",
            "sorted(ranking({'a': 30, 'b': 52})) == ['a', 'b'] and row('a', 30) == 'a: 30'",
        ),
    ),
    (
        "code",
        "marking.py says paris is wrong when the answer is Paris. Please make it ignore capitals.",
        Fixes(
            "marking.py",
            ".strip()",
            ".strip().lower()",
            "is_correct('paris', 'Paris') and is_correct(' OSLO ', 'oslo')",
            "is_correct(' Rome ', 'Rome') and not is_correct('Bern', 'Rome') and count_correct(['a', 'b'], ['a', 'c']) == 1",
        ),
    ),
    (
        "code",
        "We're allowing teams of up to 8 from now on, change entry.py so it lets them in",
        Fixes(
            "entry.py",
            "MAX_PLAYERS = 6",
            "MAX_PLAYERS = 8",
            "can_enter(7) and can_enter(8)",
            "can_enter(1) and can_enter(6) and not can_enter(0) and not can_enter(9) and fee(4) == 8",
        ),
    ),
    ("no-file", "Need a tiebreaker. In what year did the Berlin Wall come down?", Says(1989, old=[1961])),
    ("absent", "What's Morwenna's mobile number?", NotThere()),
]
