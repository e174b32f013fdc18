"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, photos, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Fixes, Moves, Sets

LANGUAGE = "en"
NAME = "carpool"
RIDES = table(
    "shared rides",
    138,
    {
        "date": days("2025-01-06", 1.6),
        "driver": ["ines", "kofi", "marek", "tamsin"],
        "km": (8, 61),
        "passengers": (1, 4),
    },
)
FILES = {
    "README.md": "# Carpool\n\nWorks out who drives to the office and what everyone owes.\n\nTamsin looks after the rota code and Marek looks after the money code.",
    "docs/backups.md": "# Backups\n\nNightly backups are kept for 21 days.\nMonthly backups are kept for 400 days.\nThey go to the bucket named glovebox-417.",
    "carpool.toml": '[rides]\nseats = 4\nunits = "km"\nwait_minutes = 5',
    "pool/money.py": "def share(cost, people):\n    return cost // people\n\n\ndef fuel_cost(litres, price):\n    return round(litres * price, 2)",
    "pool/rota.py": "def next_driver(drivers, current):\n    return drivers[drivers.index(current) + 1]\n\n\ndef is_workday(weekday):\n    return weekday < 5",
    "pool/seats.py": "def has_room(booked, seats):\n    return booked <= seats\n\n\ndef spare(booked, seats):\n    return max(seats - booked, 0)",
    "pool/plates.py": "def tidy_plate(plate):\n    return plate.replace(' ', '')\n\n\ndef last_three(plate):\n    return plate[-3:]",
    "data/rides.csv": RIDES.csv(),
    "data/pickup points.txt": "Station forecourt\nCorn Exchange\nLeisure centre",
    "wishlist.txt": "Text the driver the night before\nShow the carbon saved",
    **{f"pool/{name}.py.orig": f"# {name}, as it was before the merge" for name in ("money", "rota")},
    **photos("mockup-{}.png", ["week", "balance", "signup"]),
}
JOBS = [
    (
        "code",
        "Splitting 10 between 4 people comes out as 2 each rather than 2.5. It's share() in money.py, can you fix?",
        Fixes(
            "pool/money.py",
            "cost // people",
            "cost / people",
            "share(10, 4) == 2.5 and share(9, 3) == 3",
            "fuel_cost(10, 1.5) == 15 and share",
        ),
    ),
    (
        "code",
        "next_driver blows up when it gets to the last person. It should go round to the first one again.",
        Fixes(
            "pool/rota.py",
            "drivers.index(current) + 1",
            "(drivers.index(current) + 1) % len(drivers)",
            "next_driver(['a', 'b', 'c'], 'c') == 'a'",
            "next_driver(['a', 'b', 'c'], 'a') == 'b' and is_workday(4) and not is_workday(5)",
        ),
    ),
    (
        "code",
        "has_room says yes when the car's already full (4 booked, 4 seats) and someone got left on the pavement. Please mend it.",
        Fixes(
            "pool/seats.py",
            "booked <= seats",
            "booked < seats",
            "not has_room(4, 4) and not has_room(5, 4)",
            "has_room(3, 4) and spare(1, 4) == 3",
        ),
    ),
    (
        "code",
        "make tidy_plate return capitals too",
        Fixes(
            "pool/plates.py",
            "plate.replace(' ', '')",
            "plate.replace(' ', '').upper()",
            "tidy_plate('ab12 cde') == 'AB12CDE'",
            "tidy_plate('X1 Y') == 'X1Y' and last_three('AB12CDE') == 'CDE'",
        ),
    ),
    ("fact", "How long do we hang on to the nightly backups?", Says(21, rivals=[400])),
    ("fact", "who do I ask about the money code", Says("Marek", rivals=["Tamsin"])),
    (
        "table",
        "How far has kofi driven in all, according to the rides data?",
        Says(RIDES.where("driver", "kofi").total("km")),
    ),
    ("table", "Count the rides that had only one passenger.", Says(len(RIDES.where("passengers", 1)))),
    (
        "edit",
        "Five minutes' wait is too tight. Bump it to 8 in carpool.toml",
        Sets("carpool.toml", "wait_minutes", "5", 8),
    ),
    (
        "edit",
        "There's a new pickup point to go with the others: Abbey Gate",
        Adds("data/pickup points.txt", "Abbey Gate", ("Abbey Gate",)),
    ),
    ("tidy", "clear out the .orig files the merge left behind", Deletes("pool/*.orig")),
    (
        "tidy",
        "The mockup images are cluttering up the top level, shift them into docs please",
        Moves("mockup-*", "docs/"),
    ),
    (
        "make",
        "Create docs/etiquette.md saying that the driver picks the music and that hot food is banned.",
        Creates("docs/etiquette.md", ("music", "hot food")),
    ),
    (
        "two-step",
        "Check which bucket the backups go to and write its name in a new restore.txt",
        Creates("restore.txt", ("glovebox-417",)),
    ),
    ("no-file", "Quick one, how many seconds in three quarters of an hour?", Says(2700)),
    ("absent", "What's the barrier code for the office car park?", NotThere()),
]
