"""A small Python project."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, photos, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Fixes, Moves, Sets

LANGUAGE = "en"
BUGS = table(
    "bugs",
    75,
    {
        "id": lambda place: place + 101,
        "status": ["open", "closed", "closed"],
        "area": ["export", "pricing", "login", "search"],
        "opened": days("2025-01-03", 2),
    },
)
FILES = {
    "README.md": "# Tabkeeper\n\nSplits bills between friends.\n\nStart it with `python -m tabkeeper`.\n\nMaintainer: Odile Martin",
    "CHANGELOG.md": "# Changes\n\n## 1.4.0\n- Tips can be split.\n\n## 1.3.2\n- Added export to CSV.\n\n## 1.2.0\n- Added dark mode.",
    "config.ini": "[server]\nhost = localhost\nport = 8140\ntimeout = 30\n\n[database]\nname = tabs\npool = 5",
    "requirements.txt": "flask==3.0.3\nrequests==2.32.3\npython-dateutil==2.9.0",
    "docs/deploy.md": "# Deploying\n\nStaging runs on the machine called kestrel.\nProduction runs on osprey.\nBackups are taken nightly and kept for 45 days.",
    "docs/bugs.csv": BUGS.csv(),
    "tabkeeper/__init__.py": '"""Splits bills."""',
    "tabkeeper/stats.py": "def average(amounts):\n    return sum(amounts) / (len(amounts) + 1)\n\n\ndef largest(amounts):\n    return max(amounts)",
    "tabkeeper/pricing.py": "def with_tip(amount, percent):\n    return amount - amount * percent / 100\n\n\ndef share(amount, people):\n    return round(amount / people, 2)",
    "tabkeeper/names.py": 'def greeting(name):\n    return "Hello, " + nmae\n\n\ndef initials(name):\n    return "".join(part[0] for part in name.split())',
    "tabkeeper/limits.py": 'MAX_GUESTS = 12\n\n\ndef fits(guests):\n    return guests < MAX_GUESTS\n\n\ndef label(guests):\n    return f"{guests} guests"',
    "tests/test_stats.py": "from tabkeeper.stats import average\n\n\ndef test_average():\n    assert average([2, 4]) == 3",
    **{f"logs/run-{day}.log": f"INFO started on day {day}\nINFO stopped" for day in (11, 12, 13)},
    "logs/README.txt": "The server writes its logs here.",
    **photos("docs/{}.png", ["logo"]),
}
JOBS = [
    (
        "code",
        "average() in stats.py gives numbers that are too low. Fix it",
        Fixes(
            "tabkeeper/stats.py",
            "(len(amounts) + 1)",
            "len(amounts)",
            "average([2, 4, 9]) == 5",
            "largest([1, 7]) == 7 and average",
        ),
    ),
    (
        "code",
        "Adding a tip makes the bill smaller instead of bigger, can you sort that out?",
        Fixes(
            "tabkeeper/pricing.py",
            "amount - amount",
            "amount + amount",
            "round(with_tip(200, 10), 2) == 220",
            "share(10, 4) == 2.5 and with_tip",
        ),
    ),
    (
        "code",
        "I'm getting NameError: name 'nmae' is not defined. pls fix",
        Fixes(
            "tabkeeper/names.py",
            "nmae",
            "name",
            "greeting('Al') == 'Hello, Al'",
            "initials('Al Bo') == 'AB' and greeting",
        ),
    ),
    (
        "code",
        "A party of exactly 12 should be allowed, but fits() in limits.py rejects it. Please correct that.",
        Fixes(
            "tabkeeper/limits.py", "< MAX", "<= MAX", "fits(12) and not fits(13)", "label(2) == '2 guests' and fits(3)"
        ),
    ),
    ("fact", "Which version added CSV export?", Says("1.3.2", rivals=["1.4.0", "1.2.0"])),
    ("fact", "how long do we keep backups", Says(45)),
    ("table", "How many bugs are still open?", Says(len(BUGS.where("status", "open")))),
    ("edit", "set the port to 9000 in the config", Sets("config.ini", "port", "8140", 9000)),
    ("edit", "Add pyyaml to the requirements", Adds("requirements.txt", "pyyaml", ("pyyaml",))),
    ("tidy", "Clear out the .log files", Deletes("logs/*.log")),
    ("make", "create a .gitignore that ignores logs/ and __pycache__", Creates(".gitignore", ("logs", "__pycache__"))),
    (
        "two-step",
        "Copy config.ini to config.example.ini, then move the changelog into docs",
        Copies("config.ini", "config.example.ini"),
        Moves("CHANGELOG.md", "docs/"),
    ),
    ("no-file", "Which HTTP status code means Not Found?", Says(404)),
]
