"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Clock, Day

LANGUAGE = "en"
NAME = "Little Railway"
RIDES = table(
    "miniature railway rides",
    135,
    {
        "date": days("2025-04-05", 1.1),
        "engine": ["Bluebottle", "Duchess", "Firefly", "Samphire"],
        "adults": (4, 46),
        "children": (9, 88),
    },
)
KIOSK = table(
    "railway kiosk",
    70,
    {"Day": days("2025-04-05", 2), "Item": ["ice lollies", "whistles", "postcards", "badges"], "Takings": (6.0, 118.0)},
)
FRIENDS = table(
    "railway friends",
    84,
    {
        "Card": lambda place: place + 501,
        "Membership": ["single", "family", "junior"],
        "Renewed": ["yes", "yes", "no"],
        "Donation": (5, 75),
    },
)
FILES = {
    "running days/passengers.csv": RIDES.csv(),
    "running days/rota.md": "# Sunday rota\n\nDriver: Evander\nGuard: Philippa\nSignal box: Kwabena\nTicket hut: Rosalind",
    "running days/morning checks.txt": "walk the track\noil the points\ntest the brakes\nunlock the tunnel gates",
    "running days/rule book.pdf": f"Wrenfield Little Railway\nRules for running days\f{small_print('railway rules')}\fLoads and ages\nA train may carry at most 28 passengers.\nA driver must be at least 19 years old.\nA guard must be at least 17 years old.",
    "engines/boiler tests.docx": "# Boiler tests\nDuchess is next due on 12 September.\nFirefly is next due on 23 November.\nBluebottle and Samphire run on batteries and need no test.",
    "engines/paint.md": "# Liveries\n\nDuchess is painted maroon.\nSamphire is painted turquoise.\nThe carriages are cream.",
    "committee/kiosk takings.xlsx": KIOSK.sheet("Kiosk"),
    "committee/friends.csv": FRIENDS.csv(";"),
    "committee/May minutes.docx": "# Committee meeting in May\nWe agreed to spend £3,450 on the footbridge and £620 on sleepers.\nCornelius will write to the council about the fallen willow.\nRosalind will look into a card reader.",
    "committee/insurer.eml": email(
        "Marisol <cover@ironbark.example>",
        "secretary@wrenfield.example",
        "2025-03-18",
        "Cover renewed",
        "Dear Secretary,\n\nThe railway is covered for another year under policy IB-402718.\nThe premium is £1,145 and the excess is £350.",
    ),
    "events/lantern night.docx": "# Lantern night\nRide through the woods after dark.\nThe gates open at 17:15 and the last train leaves at 20:40.\nHot chocolate is served in the engine shed.",
    "events/birthday booking.eml": email(
        "Hesper Vane <hesper@family.example>",
        "secretary@wrenfield.example",
        "2025-06-03",
        "Party numbers",
        "Hello,\n\nI first said 14 children for Milo's party, but there will now be 22.\nWe will bring our own cake.",
    ),
    "events/raffle prizes.txt": "hamper\njigsaw\nbottle of sherry\ncab ride\ngarden voucher",
    "Document 7.docx": "# A history of the line\nThe first loop was laid round the duck pond by the park keepers.",
    **{f"events/poster draft {number}.pdf": f"Lantern night poster, attempt {number}" for number in (1, 2, 3)},
    "events/poster final.pdf": "Lantern night at Wrenfield Little Railway. All aboard!",
    **photos("snaps/Firefly {}.jpg", ["in steam", "on the turntable"]),
    **photos("snaps/platform {}.jpg", range(1, 4)),
}
JOBS = [
    ("fact", "What's the most people we're allowed to put on one train?", Says(28, rivals=[19, 17])),
    ("fact", "When does Firefly need her boiler testing next?", Says(Day(11, 23), rivals=[Day(9, 12)])),
    (
        "fact",
        "Who was it that said they'd write to the council about the willow?",
        Says("Cornelius", rivals=["Rosalind"]),
    ),
    ("fact", "how many kids are we expecting for Milo's party", Says(22, old=[14])),
    (
        "fact",
        "Someone's on the phone wanting the time of the last train on lantern night",
        Says(Clock(20, 40), old=[Clock(17, 15)]),
    ),
    ("table", "For the newsletter: how many children have we carried in all?", Says(RIDES.total("children"))),
    ("table", "How many adults rode behind Duchess?", Says(RIDES.where("engine", "Duchess").total("adults"))),
    ("table", "Which thing in the kiosk has brought in the most money overall?", KIOSK.top("Item", "Takings")),
    ("table", "How many of the friends haven't renewed?", Says(len(FRIENDS.where("Renewed", "no")))),
    ("table", "what does the average donation from our friends come to", Says(FRIENDS.mean("Donation"))),
    (
        "edit",
        "Philippa can't do Sunday. Anselm will be guard in her place, so fix the rota",
        Sets("running days/rota.md", "Guard", "Philippa", "Anselm"),
    ),
    (
        "edit",
        "One more for the morning checks: sweep the platform",
        Adds("running days/morning checks.txt", "sweep the platform", ("sweep", "platform")),
    ),
    (
        "edit",
        "We aren't allowed to raffle alcohol, so the sherry has to come off the prize list",
        Removes("events/raffle prizes.txt", "sherry"),
    ),
    (
        "edit",
        "The toy shop has donated a kite, please include it with the raffle prizes",
        Adds("events/raffle prizes.txt", "kite", ("kite",)),
    ),
    ("tidy", "Clear out the poster drafts, I only want to keep the final one", Deletes("events/poster draft*")),
    ("tidy", "The two snaps of Firefly ought to live in the engines folder", Moves("snaps/Firefly*", "engines/")),
    ("tidy", "Give Document 7 a proper name: Our history.docx", Moves("Document 7.docx", "Our history.docx")),
    (
        "make",
        "We need a lost property.txt. So far there's a red mitten, a teddy and a flask.",
        Creates("lost property.txt|lost_property.txt", ("mitten", "teddy", "flask")),
    ),
    (
        "make",
        "Write 'Volunteers wanted to repaint the signal box' in a new file, appeal.txt",
        Creates("appeal.txt", ("volunteers wanted", "signal box")),
    ),
    (
        "two-step",
        "Check how much we agreed to spend on the footbridge, then make a file treasurer.txt with that amount in it",
        Creates("treasurer.txt", (3450,)),
    ),
    ("follow-up", ("What are we paying for the insurance premium?", "ok and the excess?"), Says(350, old=[1145])),
    ("no-file", "How many inches make seven feet?", Says(84)),
    ("absent", "What did we pay for Bluebottle when we bought her?", NotThere()),
]
