"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import photos, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Fixes, Moves, Sets

LANGUAGE = "en"
NAME = "homebrew"
BATCHES = table(
    "home brew batches",
    112,
    {
        "batch": lambda place: f"B{place + 101}",
        "style": ["stout", "saison", "porter", "lager"],
        "litres": (9, 27),
        "days_fermenting": (8, 39),
    },
)
FILES = {
    "README.md": "# Homebrew\n\nSums and records for brewing beer in the garage.\n\nThe dashboard is served on port 8642, and the probe reports to port 5170.",
    "notes/equipment.md": "# Equipment\n\nThe kettle holds 38 litres and the mash tun holds 52 litres.\nThe probe must be calibrated in iced water.",
    "notes/thanks.md": "# Who did what\n\nThe label printing was written by Anouk.\nThe temperature graphs were written by Dmitri.\nThe recipe import was written by Folasade.",
    "notes/wishlist.md": "# Wishlist\n\n- warn when the yeast is out of date\n- export a recipe as a card",
    "fridge.ini": "[fridge]\ntarget_celsius = 19\ncheck_every_minutes = 5\nalarm = on",
    "brew/units.py": "def to_fahrenheit(celsius):\n    return celsius * 9 / 5 - 32\n\n\ndef to_grams(kilos):\n    return kilos * 1000",
    "brew/bottling.py": "def full_bottles(millilitres, size):\n    return round(millilitres / size)\n\n\ndef caps_needed(bottles):\n    return bottles + 5",
    "brew/labels.py": 'def label(name, strength):\n    return f"{name} ({strength})"\n\n\ndef shout(name):\n    return name.upper()',
    "brew/readings.py": "def latest(readings):\n    return readings[0]\n\n\ndef warmest(readings):\n    return max(readings)",
    "records/batches.csv": BATCHES.csv(),
    "recipes/oatmeal stout.txt": "pale malt, flaked oats, roasted barley\nFuggles for the whole boil",
    "recipes/untitled2.txt": "pilsner malt, wheat, a little orange peel\nLet it ferment warm.",
    **{
        f"logs/probe-{month}.log": f"The probe ran through {month} without a fault."
        for month in ("april", "may", "june")
    },
    "logs/about.txt": "The fridge probe writes one log a month here.",
    **photos("labels/{} bottle.png", ["stout", "saison"]),
}
JOBS = [
    (
        "code",
        "Something's off in units.py, to_fahrenheit(20) gives me 4 and it ought to be 68. Please fix.",
        Fixes(
            "brew/units.py",
            "- 32",
            "+ 32",
            "to_fahrenheit(20) == 68 and to_fahrenheit(100) == 212",
            "to_grams(2) == 2000 and to_fahrenheit",
        ),
    ),
    (
        "code",
        "full_bottles is counting a nearly full bottle as a full one. Make it always round down.",
        Fixes(
            "brew/bottling.py",
            "round(millilitres / size)",
            "millilitres // size",
            "full_bottles(1900, 500) == 3 and full_bottles(990, 500) == 1",
            "caps_needed(10) == 15 and full_bottles(2000, 500) == 4",
        ),
    ),
    (
        "code",
        "I'd like label() to put a percent sign after the strength, so I get Stout (5.2%) rather than Stout (5.2)",
        Fixes(
            "brew/labels.py",
            "{strength})",
            "{strength}%)",
            "label('Stout', 5.2) == 'Stout (5.2%)' and label('Mild', 3.4) == 'Mild (3.4%)'",
            "shout('ale') == 'ALE' and label",
        ),
    ),
    (
        "code",
        "latest() in readings.py returns the first reading in the list, should be the last one",
        Fixes(
            "brew/readings.py",
            "[0]",
            "[-1]",
            "latest([18, 21, 17, 19]) == 19 and latest([20, 16]) == 16",
            "warmest([18, 21, 19]) == 21 and latest([7]) == 7",
        ),
    ),
    ("fact", "what port's the dashboard on", Says(8642, rivals=[5170])),
    (
        "fact",
        "I've a question about the temperature graphs. Who wrote that part?",
        Says("Dmitri", rivals=["Anouk", "Folasade"]),
    ),
    ("fact", "How big is my mash tun?", Says(52, rivals=[38])),
    (
        "table",
        "Out of interest, how many litres of porter have I brewed over all my batches?",
        Says(BATCHES.where("style", "porter").total("litres")),
    ),
    (
        "table",
        "How many batches took more than 30 days to ferment?",
        Says(len(BATCHES.where("days_fermenting", lambda count: count > 30))),
    ),
    (
        "edit",
        "Lager's going in tonight, so set the target in the fridge settings to 11 degrees",
        Sets("fridge.ini", "target_celsius", "19", 11),
    ),
    (
        "edit",
        "Idea for the wishlist: track empty kegs. Pop it in there for me?",
        Adds("notes/wishlist.md", "- track empty kegs", ("empty keg",)),
    ),
    ("tidy", "delete all the probe logs, they're no use to me", Deletes("logs/*.log")),
    (
        "tidy",
        "That untitled2 recipe is my saison. Give it the name saison.txt.",
        Moves("recipes/untitled2.txt", "recipes/saison.txt"),
    ),
    (
        "make",
        "Save a new recipe with the others as ginger beer.txt - root ginger, lemons, sugar, champagne yeast",
        Creates(
            "recipes/ginger beer.txt|recipes/ginger_beer.txt", ("root ginger", "lemon", "sugar", "champagne yeast")
        ),
    ),
    (
        "two-step",
        "Work out which style I've brewed the most batches of and write just its name in favourite.txt",
        Creates("favourite.txt", BATCHES.top("style").right, without=BATCHES.top("style").rivals),
    ),
    ("no-file", "how many 750 ml bottles would 21 litres fill", Says(28)),
]
