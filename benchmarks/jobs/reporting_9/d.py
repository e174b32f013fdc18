"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import photos, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Fixes, Moves, Sets

LANGUAGE = "en"
NAME = "pedalo-desk"
HIRES = table(
    "boating lake hires",
    145,
    {
        "hire": lambda place: place + 1,
        "boat": ["swan", "dragon", "flamingo", "skiff"],
        "payment": ["cash", "card", "token"],
        "minutes": (15, 170),
    },
)
FILES = {
    "README.md": "# Pedalo desk\n\nKeeps track of who is out on the boating lake and what they owe.\n\nIt remembers hires for 270 days, and can follow 44 boats at a time.",
    "notes/jetty.md": "# On the jetty\n\nThe ticket printer takes rolls 57 mm wide, and the wristband printer takes rolls 25 mm wide.\nThe tablet is charged by Anouk. The loudhailer is charged by Crispin.",
    "notes/versions.md": "# Versions\n\nThe version called Moorhen added family tickets.\nThe version called Grebe added rain refunds.",
    "desk.ini": "[lake]\ncurrency = GBP\nwarning_minutes = 10\nprint_tickets = yes",
    "desk/money.py": "def change_due(price, handed_over):\n    return price - handed_over\n\n\ndef in_pence(pounds):\n    return round(pounds * 100)",
    "desk/waiting.py": "def next_in_line(names):\n    return names[-1]\n\n\ndef line_length(names):\n    return len(names)",
    "desk/safety.py": "def fits(people, seats):\n    return people < seats\n\n\ndef jackets_needed(adults, children):\n    return adults + children",
    "desk/closing.py": "def longest_hire(minutes):\n    return max(minutes)\n\n\ndef time_afloat(minutes):\n    return sum(minutes)",
    "records/hires.csv": HIRES.csv(),
    "records/no-go areas.txt": "Heron Island\nThe Sluice\nAnglers' Bank\nLily Corner",
    "tariff.csv": "length,pounds\nhalf hour,9\nhour,16\n",
    **{f"printouts/jam-{number}.log": f"The printer jammed on test ticket {number}" for number in (1, 2, 3)},
    "printouts/footer.txt": "Thank you for pedalling with us. Mind the step.",
    **photos("icons/{}.png", ["lifebelt", "paddle"]),
}
JOBS = [
    (
        "code",
        "Someone hands over 20 for a 16 pound hire and change_due in money.py says -4 rather than 4. Sort it out please",
        Fixes(
            "desk/money.py",
            "price - handed_over",
            "handed_over - price",
            "change_due(16, 20) == 4 and change_due(9, 10) == 1",
            "in_pence(2.5) == 250 and change_due",
        ),
    ),
    (
        "code",
        "people are cross because next_in_line() picks whoever joined last, it ought to be the first name in the list",
        Fixes(
            "desk/waiting.py",
            "names[-1]",
            "names[0]",
            "next_in_line(['Ada', 'Bo', 'Cy']) == 'Ada'",
            "line_length(['Ada', 'Bo']) == 2 and next_in_line",
        ),
    ),
    (
        "code",
        "A family of 4 gets turned away from a boat with 4 seats. A full boat is fine, so make fits() allow it.",
        Fixes(
            "desk/safety.py",
            "people < seats",
            "people <= seats",
            "fits(4, 4) and not fits(5, 4)",
            "jackets_needed(2, 3) == 5 and fits(1, 4)",
        ),
    ),
    (
        "code",
        "On wet days with no hires at all, longest_hire crashes. I'd like 0 back when the list is empty.",
        Fixes(
            "desk/closing.py",
            "max(minutes)",
            "max(minutes, default=0)",
            "longest_hire([]) == 0",
            "longest_hire([20, 65, 30]) == 65 and time_afloat([20, 30]) == 50",
        ),
    ),
    ("fact", "how far back does this program remember hires", Says(270, rivals=[44])),
    ("fact", "The loudhailer's flat. Whose job is it to charge it?", Says("Crispin", rivals=["Anouk"])),
    ("fact", "What was the name of the version where we got rain refunds?", Says("Grebe", rivals=["Moorhen"])),
    (
        "table",
        "In hires.csv, how many of the dragon hires were paid in cash?",
        Says(len(HIRES.where("boat", "dragon").where("payment", "cash"))),
    ),
    (
        "table",
        "What's the longest anyone has kept a flamingo out, in minutes?",
        Says(max(HIRES.where("boat", "flamingo")["minutes"])),
    ),
    (
        "edit",
        "The warning comes too late for people to pedal back. Put it up to 15 minutes in desk.ini",
        Sets("desk.ini", "warning_minutes", "10", 15),
    ),
    (
        "edit",
        "coots are nesting at Willow Inlet so that's a no-go area now as well, get it on the list",
        Adds("records/no-go areas.txt", "Willow Inlet", ("Willow Inlet",)),
    ),
    ("tidy", "Chuck out all the .log files under printouts", Deletes("printouts/*.log")),
    ("tidy", "tariff.csv got saved at the top by mistake, its place is in records", Moves("tariff.csv", "records/")),
    (
        "make",
        "Give me a staff.md in notes listing this summer's lot: Idris, Philomena and Joaquin",
        Creates("notes/staff.md", ("Idris", "Philomena", "Joaquin")),
    ),
    ("no-file", "How many seconds go by in 45 minutes?", Says(2700)),
    ("no-file", "In PDF, what's the P short for?", Says("portable")),
]
