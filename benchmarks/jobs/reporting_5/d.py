"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import photos, table
from benchmarks.jobs.changes import Creates, Deletes, Fixes, Moves, Removes, Sets

LANGUAGE = "en"
NAME = "stitchcount"
YARNS = table(
    "yarn stash",
    136,
    {
        "lot": lambda place: place + 3001,
        "fibre": ["alpaca", "merino", "cotton", "mohair"],
        "colour": ["rust", "teal", "cream"],
        "metres": (45, 420),
    },
)
FILES = {
    "README.md": "# Stitchcount\n\nWorks out stitches and yarn for knitting patterns.\n\nA chart can be up to 260 stitches wide and up to 900 rows tall.",
    "notes/helpers.md": "# Who helps\n\nAnnika draws the chart symbols.\nThaddeus translates the patterns.\nMarisol answers the forum.",
    "notes/running it.md": "# Running it\n\nThe chart preview is served on port 8431.\nThe pattern library is served on port 9127.",
    "notes/ideas.txt": "sock heel calculator\ndark theme\nprint on two pages\ncrochet charts",
    "settings.ini": "[charts]\nsquare_size = 14\npaper = letter\nrow_numbers = yes",
    "knit/gauge.py": "def stitches_for(width_cm, per_ten_cm):\n    return round(width_cm * per_ten_cm)\n\n\ndef inches_to_cm(inches):\n    return inches * 2.54",
    "knit/yarn.py": "def balls_needed(metres, per_ball):\n    return metres // per_ball\n\n\ndef cost(balls, price):\n    return balls * price",
    "knit/rows.py": "def row_numbers(count):\n    return list(range(1, count))\n\n\ndef is_right_side(row):\n    return row % 2 == 1",
    "knit/sizes.py": 'CHEST = {"s": 88, "m": 96, "l": 108}\n\n\ndef chest_for(size):\n    return CHEST[size]\n\n\ndef with_ease(chest):\n    return chest + 5',
    "samples/stash.csv": YARNS.csv(),
    "samples/ribbed hat.txt": "Cast on 96 and rib until it fits.",
    "cable scarf.txt": "Cast on 42 and cross the cable every sixth row.",
    **{f"knit/{name}.py.bak": f"# An earlier try at {name}" for name in ("gauge", "yarn")},
    **photos("symbols/{}.png", ["purl", "yarn over", "cable left"]),
}
JOBS = [
    (
        "code",
        "stitches_for is out by a factor of ten: 50 cm at 22 stitches per ten cm ought to be 110 and I get 1100. Please sort it out.",
        Fixes(
            "knit/gauge.py",
            "width_cm * per_ten_cm",
            "width_cm * per_ten_cm / 10",
            "stitches_for(50, 22) == 110 and stitches_for(20, 30) == 60",
            "inches_to_cm(1) == 2.54 and stitches_for",
        ),
    ),
    (
        "code",
        "People are running out of wool because balls_needed rounds down. Make it round up.",
        Fixes(
            "knit/yarn.py",
            "metres // per_ball",
            "-(-metres // per_ball)",
            "balls_needed(410, 100) == 5 and balls_needed(400, 100) == 4",
            "cost(3, 4) == 12 and balls_needed",
        ),
    ),
    (
        "code",
        "in rows.py row_numbers(4) stops at 3, the last row should be in there too",
        Fixes(
            "knit/rows.py",
            "range(1, count)",
            "range(1, count + 1)",
            "list(row_numbers(4)) == [1, 2, 3, 4] and list(row_numbers(1)) == [1]",
            "is_right_side(3) and not is_right_side(2) and row_numbers",
        ),
    ),
    (
        "code",
        "Could you get chest_for to accept capital letters as well? 'm' is fine but 'M' crashes it.",
        Fixes(
            "knit/sizes.py",
            "CHEST[size]",
            "CHEST[size.lower()]",
            "chest_for('M') == 96 and chest_for('L') == 108",
            "chest_for('s') == 88 and with_ease(90) == 95",
        ),
    ),
    ("fact", "Someone on the forum is asking how wide a chart can be. What do I tell them?", Says(260, rivals=[900])),
    ("fact", "which port is the chart preview on", Says(8431, rivals=[9127])),
    ("fact", "Who does our pattern translations?", Says("Thaddeus", rivals=["Annika", "Marisol"])),
    (
        "table",
        "How many metres of alpaca does the stash come to?",
        Says(YARNS.where("fibre", "alpaca").total("metres")),
    ),
    (
        "table",
        "Count the lots in stash.csv that are teal merino",
        Says(len(YARNS.where("fibre", "merino").where("colour", "teal"))),
    ),
    (
        "edit",
        "The chart squares are too small to read. Bump their size to 22 in the settings.",
        Sets("settings.ini", "square_size", "14", 22),
    ),
    (
        "edit",
        "dark theme's finished, strike it from the ideas list completely",
        Removes("notes/ideas.txt", "dark theme"),
    ),
    ("tidy", "Clear out the .bak files, I don't need them now", Deletes("knit/*.bak")),
    ("tidy", "The cable scarf pattern ought to live in samples with the hat", Moves("cable scarf.txt", "samples/")),
    (
        "make",
        "Add an abbreviations.md to notes explaining that k is knit, p is purl and yo is yarn over",
        Creates("notes/abbreviations.md", ("knit", "purl", "yarn over")),
    ),
    (
        "two-step",
        "Find out who draws the chart symbols, then credit them by name in a new credits.txt",
        Creates("credits.txt", ("Annika",)),
    ),
    ("no-file", "What's the remainder when you divide 250 by 18?", Says(16)),
]
