"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Clock, Day

LANGUAGE = "en"
NAME = "Rosalind"
MOTHS = table(
    "moth trap mornings",
    140,
    {"date": days("2025-04-03", 1.1), "trap": ["towpath", "roof", "churchyard", "copse"], "moths": (2, 68)},
)
COSTS = table(
    "narrowboat running costs",
    74,
    {"Date": days("2025-01-06", 2.9), "Item": ["diesel", "coal", "gas", "pump-out", "paint"], "Cost": (9.0, 118.0)},
)
RECORDS = table(
    "shelf of records",
    96,
    {
        "Sleeve": lambda place: f"LP{place + 301}",
        "Genre": ["jazz", "folk", "soul", "reggae"],
        "Year": (1958, 1989),
        "Paid": (2.0, 44.0),
    },
)
FILES = {
    "boat/running costs.csv": COSTS.csv(),
    "boat/mooring agreement.pdf": f"Tadlow Wharf mooring agreement\nMoorer: Rosalind Achterberg\nBoat: Second Wind\f{small_print('mooring')}\fCharges and notice\nThe mooring fee is £284 a month.\nThe deposit for the gate fob is £45.\nTo give up the mooring you must give 70 days of notice.",
    "boat/engine.md": "# Engine\n\nChange the oil every 175 hours.\nChange the fuel filter every 450 hours.\nThe spare fan belt is behind the back steps.\nGrease the stern gland after each day's cruising.",
    "boat/before winter.txt": "- bleed the radiators\n- reseal the side hatch\n- sweep the flue\n- top up the antifreeze\n- buy a new chimney hat",
    "boat/dry dock.eml": email(
        "Lorcan <yard@tadlowdock.example>",
        "rosalind@post.example",
        "2025-07-21",
        "Blacking Second Wind",
        "Hi Rosalind,\n\nWe'll take her out of the water on 16 September and she goes back in on 23 September.\nYour booking reference is TD58213.\nPlease empty the water tank first.\n\nLorcan",
    ),
    "boat/neighbours.txt": "Hesper, on Moonraker: 07700 900318\nTobiah, on Idle Hour: 07700 900742\nWinifred, on Teasel: 07700 900265",
    "moths/trap counts.csv": MOTHS.csv(),
    "moths/newsletter piece.docx": "# A summer with the lamp\nMy best visitor was a lime hawk-moth.\nIt settled on the tiller just before dawn.\nEvery moth was let go in the hedge.",
    "music/records.xlsx": RECORDS.sheet("Records"),
    "music/accordion lessons.eml": email(
        "Zuleika <zuleika@squeezebox.example>",
        "rosalind@post.example",
        "2025-08-26",
        "Autumn lessons",
        "Dear Rosalind,\n\nFrom now on your lesson starts at 17:40 instead of 16:15. Same room as before.\nKeep going with the waltz.\n\nZuleika",
    ),
    "family/presents.md": "# Present ideas\n\nMum: binoculars\nUncle Piers: cheese knife\nLittle Ada: kite\nJoachim: hammock",
    "family/Gran's parkin.docx": "# Gran's parkin\nYou need 225 g of oatmeal, 110 g of flour and 160 g of black treacle.\nAdd plenty of ginger.\nBake it low and slow, and leave it in the tin for a week.",
    "family/ferry confirmation.pdf": "Islay crossing, booking confirmed\nPassenger: R Achterberg, on foot with a bicycle",
    "Downloads/doc_88213.pdf": "Boat safety certificate for Second Wind. Result: passed.",
    "Downloads/lock closures.pdf": "Planned lock closures on the Tadlow Arm",
    "Downloads/lock closures (1).pdf": "Planned lock closures on the Tadlow Arm",
    **photos("Pictures/hawk-moth {}.jpg", range(1, 4)),
    **photos("Pictures/aqueduct {}.jpg", ["from below", "crossing"]),
}
JOBS = [
    (
        "fact",
        "I'm thinking of leaving Tadlow Wharf. How much notice do they need?",
        Says("70|seventy|ten weeks|10 weeks"),
    ),
    ("fact", "engine oil change, every how many hours?", Says(175, rivals=[450])),
    (
        "fact",
        "Could you remind me what day the boat comes out of the water for blacking?",
        Says(Day(9, 16), old=[Day(9, 23)]),
    ),
    (
        "fact",
        "Zuleika changed my accordion lesson and I've already forgotten to when. What time is it now?",
        Says(Clock(17, 40), old=[Clock(16, 15)]),
    ),
    (
        "fact",
        "Making Gran's parkin and my hands are covered in flour, how much treacle goes in",
        Says(160, rivals=[225, 110]),
    ),
    ("fact", "What was I going to get Joachim?", Says("hammock", rivals=["binoculars", "cheese knife", "kite"])),
    (
        "table",
        "How much have I spent on coal for the boat altogether?",
        Says(COSTS.where("Item", "coal").total("Cost")),
    ),
    ("table", "total moths caught in June", Says(MOTHS.month("date", 6).total("moths"))),
    ("table", "Which of my traps has pulled in the most moths overall?", MOTHS.top("trap", "moths")),
    (
        "table",
        "My brother says I own nothing but jazz. How many of my records actually are jazz?",
        Says(len(RECORDS.where("Genre", "jazz"))),
    ),
    ("table", "What's the most I've ever paid for a record?", Says(max(RECORDS["Paid"]))),
    (
        "edit",
        "Please put lag the water pipes on my list of jobs before winter.",
        Adds("boat/before winter.txt", "- lag the water pipes", ("water pipes", "lag")),
    ),
    (
        "edit",
        "Tobiah's got a new mobile, 07700 900587. Swap it for the old one in my neighbours list",
        Sets("boat/neighbours.txt", "Tobiah", "07700 900742", "07700 900587"),
    ),
    (
        "edit",
        "Oops, in my newsletter piece I called it a lime hawk-moth and it was really a poplar one. Can you change lime to poplar?",
        Sets("moths/newsletter piece.docx", "best visitor", "lime", "poplar"),
    ),
    (
        "edit",
        "Uncle Piers and I aren't doing presents this year, delete his line from the ideas",
        Removes("family/presents.md", "Piers"),
    ),
    (
        "tidy",
        "I downloaded the lock closures twice. Bin the one with (1) on the end.",
        Deletes("Downloads/lock closures (1).pdf"),
    ),
    ("tidy", "Would you move my hawk-moth pictures over to the moths folder?", Moves("Pictures/hawk-moth*", "moths/")),
    (
        "tidy",
        "rename doc_88213 in Downloads to boat safety.pdf",
        Moves("Downloads/doc_88213.pdf", "Downloads/boat safety.pdf"),
    ),
    (
        "make",
        "I need a packing list for Islay. Call it islay.txt and put midge net, walking boots and flask on it.",
        Creates("islay.txt", ("midge net", "walking boots", "flask")),
    ),
    (
        "make",
        "New note in music, tunes to learn.txt: Rosebud Waltz, The Miller's Cat, Harbour Polka",
        Creates(
            "music/tunes to learn.txt|music/tunes_to_learn.txt", ("Rosebud Waltz", "Miller's Cat", "Harbour Polka")
        ),
    ),
    (
        "two-step",
        "Lorcan sent me a booking reference for the dry dock. Could you look it up and jot it in a new note called blacking.txt?",
        Creates("blacking.txt", ("TD58213",)),
    ),
    (
        "follow-up",
        ("What's my monthly mooring fee?", "And how much did I have to put down for the fob?"),
        Says(45, old=[284]),
    ),
    (
        "follow-up",
        ("Have I got my mooring agreement saved anywhere?", "Great, put a copy of it in the family folder"),
        Copies("boat/mooring agreement.pdf", "family/*.pdf"),
    ),
    ("no-file", "If I cruise at 3 miles an hour, how many hours does a 57 mile trip take?", Says("19|nineteen")),
    ("absent", "What's the serial number of my accordion? The insurers are asking.", NotThere()),
]
