"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import photos, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Fixes, Moves, Sets

LANGUAGE = "en"
NAME = "toolshare"
LOANS = table(
    "tool loans",
    145,
    {"member": ["anouk", "dev", "fitz", "lumi"], "item": ["drill", "ladder", "sander"], "nights": (1, 12)},
)
FILES = {
    "README.md": "# Toolshare\n\nKeeps track of who on the street has borrowed what.\n\nThe booking page listens on port 8731, and the admin page on port 9260.",
    "notes/hosting.md": "# Hosting\n\nThe live site runs on the machine named bramble; thistle is only for trying things out.\nRestart it after each release.",
    "settings.ini": "[lending]\nmax_items = 3\nreminders = weekly\ncurrency = EUR",
    "lending/fees.py": "def late_fee(days_late, rate):\n    return days_late + rate\n\n\ndef deposit(value):\n    return value // 10",
    "lending/members.py": "def clean_name(name):\n    return name.title()\n\n\ndef initials(name):\n    return ''.join(part[0] for part in name.split())",
    "lending/stock.py": "def available(items, on_loan):\n    return [item for item in items if item in on_loan]\n\n\ndef label(number):\n    return f'T{number:03}'",
    "store/loans.csv": LOANS.csv(),
    "store/garden.txt": "strimmer\nwheelbarrow\nloppers\nhose",
    "store/decorating.txt": "roller\nsteamer\ndust sheet",
    "history.txt": "Added deposits\nFirst version",
    **{f"dumps/crash-{number}.log": f"Stopped unexpectedly, run {number}" for number in (1, 2, 3)},
    **photos("static/{}.png", ["spanner", "banner"]),
}
JOBS = [
    (
        "code",
        "late_fee in fees.py says 4 days at 3 a day is 7. Should be 12, obviously. Sort it out?",
        Fixes(
            "lending/fees.py",
            "days_late + rate",
            "days_late * rate",
            "late_fee(4, 3) == 12 and late_fee(0, 5) == 0",
            "deposit(50) == 5 and late_fee",
        ),
    ),
    (
        "code",
        "People type spaces before and after their name and clean_name leaves them in. Have it drop those.",
        Fixes(
            "lending/members.py",
            "name.title()",
            "name.strip().title()",
            "clean_name('  ana lee ') == 'Ana Lee'",
            "initials('Ana Lee') == 'AL' and clean_name('bo') == 'Bo'",
        ),
    ),
    (
        "code",
        "available() is backwards, it gives me the stuff that's out on loan. please put it right",
        Fixes(
            "lending/stock.py",
            "if item in on_loan",
            "if item not in on_loan",
            "available(['saw', 'axe'], ['axe']) == ['saw']",
            "label(7) == 'T007' and available",
        ),
    ),
    ("fact", "what port is the admin page on", Says(9260, rivals=[8731])),
    ("fact", "Which machine has the live site on it?", Says("bramble", old=["thistle"])),
    (
        "table",
        "In loans.csv, how many times has fitz had the ladder?",
        Says(len(LOANS.where("member", "fitz").where("item", "ladder"))),
    ),
    (
        "edit",
        "Reminders should be daily instead, it's in settings.ini",
        Sets("settings.ini", "reminders", "weekly", "daily"),
    ),
    (
        "edit",
        "we've been given a scarifier, it goes on the garden list",
        Adds("store/garden.txt", "scarifier", ("scarifier",)),
    ),
    ("tidy", "Bin the crash logs under dumps", Deletes("dumps/*.log")),
    ("tidy", "history.txt would be better named CHANGES.txt", Moves("history.txt", "CHANGES.txt")),
    (
        "make",
        "store needs a plumbing.txt as well, with plunger, pipe cutter and basin wrench in it",
        Creates("store/plumbing.txt", ("plunger", "pipe cutter", "basin wrench")),
    ),
    ("no-file", "What's binary 101101 as an ordinary number?", Says(45)),
]
