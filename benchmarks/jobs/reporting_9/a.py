"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Clock, Day

LANGUAGE = "en"
NAME = "Leofric"
SEARCHES = table(
    "metal detecting outings",
    126,
    {"date": days("2025-01-11", 1.6), "ground": ["stubble", "foreshore", "orchard", "paddock"], "finds": (1, 27)},
)
SIDECAR = table(
    "sidecar restoration receipts",
    56,
    {"Date": days("2025-01-20", 3.5), "Spent on": ["chrome", "paint", "electrics", "bearings"], "Cost": (4.0, 112.0)},
)
RECORDS = table(
    "shellac and vinyl shelves",
    92,
    {
        "Sleeve": lambda place: f"S{place + 401}",
        "Music": ["calypso", "skiffle", "ragtime", "tango"],
        "Came from": ["flea market", "auction", "a friend"],
        "Worth": (3, 290),
    },
)
FILES = {
    "detecting/outings.csv": SEARCHES.csv(),
    "detecting/permissions.md": "# Where I may dig\n\nThe gate at Cold Ash Farm opens with 7315. The one at Nether Grange opens with 2904.\nKeep off anything newly sown.\nFill in every hole.",
    "detecting/rucksack.txt": "trowel\nheadphones\nkneeling pad\nhand lens\nfinds pouch",
    "motorbike/receipts.csv": SIDECAR.csv(";"),
    "motorbike/classic insurance.pdf": f"Old Glory classic motorcycle insurance\nRider: Leofric Amadi\nPolicy number: OG518273\f{small_print('classic motorcycle')}\fThings you wear and carry\nA damaged helmet is replaced up to £275.\nLeathers are replaced up to £460.\nLuggage in the sidecar is covered up to £115.",
    "motorbike/ferry to Inishcarra.eml": email(
        "Sound Ferries <tickets@soundferries.example>",
        "leofric@postbox.example",
        "2025-05-14",
        "Your crossing",
        "Dear Mr Amadi,\n\nThe boat sails at 11:20. Motorcycles must be checked in by 10:35.\nPlease queue in lane 4.\nOur crew will strap the machine down for you.",
    ),
    "motorbike/servicing.md": "# Servicing the outfit\n\nGearbox oil: 570 ml\nFork oil: 185 ml a leg\nShe starts best with half choke.\nThe tool roll lives in the nose of the sidecar.",
    "records/collection.xlsx": RECORDS.sheet("Shelves"),
    "records/listening evening.docx": "# An evening of scratchy records\nLeofric invites you to hear some old dance bands.\nWe meet in the conservatory once supper is over.\nBring a favourite of your own.",
    "house/sweep and gutters.eml": email(
        "Topknot Roofcare <office@topknot.example>",
        "leofric@postbox.example",
        "2025-07-01",
        "Autumn dates",
        "Hello Leofric,\n\nWe will sweep the chimney on 19 September and clear the gutters on 28 October.\nPlease don't light the stove the night before.",
    ),
    "house/hearing aid plan.pdf": f"Clarion hearing aids\nYour aftercare plan\f{small_print('hearing aids')}\fIf you lose something\nA new charger costs £79.\nA new ear mould costs £43.",
    "house/Christmas.docx": "# Who is bringing what at Christmas\nAunt Zenobia is making the trifle.\nHoratio is bringing the ham.\nMarguerite has offered crackers.\nI am doing the sprouts, as ever.",
    "house/books to look for.txt": "The Salt Lantern - tip from Horatio\nHoards of the Fens - tip from Ignatius\nA Winter in Tromso - tip from Marguerite\nThree Wheels South - tip from Bronagh",
    "file_0918.pdf": "Receipt from the county museum for one bronze brooch, left for recording",
    **{
        f"downloads/tide table {month}.pdf": f"High and low water at Inishcarra, last {month}"
        for month in ("October", "November", "December")
    },
    **photos("phone pics/buckle {}.jpg", range(1, 4)),
    **photos("phone pics/sunset {}.jpg", ["harbour", "moor"]),
}
JOBS = [
    ("fact", "Stood outside Nether Grange like a lemon. What opens their gate?", Says(2904, rivals=[7315])),
    (
        "fact",
        "I've cracked my helmet. Up to how much will the bike insurance give me for another?",
        Says(275, rivals=[460, 115]),
    ),
    (
        "fact",
        "What's the latest I can roll up with the bike for the Inishcarra ferry?",
        Says(Clock(10, 35), old=[Clock(11, 20)]),
    ),
    ("fact", "drained the gearbox, how much oil goes back in", Says(570, rivals=[185])),
    ("fact", "Remind me which day they're coming to do the gutters", Says(Day(10, 28), rivals=[Day(9, 19)])),
    (
        "fact",
        "Whose idea was it that I read Hoards of the Fens?",
        Says("Ignatius", rivals=["Horatio", "Marguerite", "Bronagh"]),
    ),
    (
        "table",
        "Counting every outing, how many finds has the foreshore given me?",
        Says(SEARCHES.where("ground", "foreshore").total("finds")),
    ),
    ("table", "What sort of ground do I go detecting on the most?", SEARCHES.top("ground")),
    (
        "table",
        "dare I ask how much I've sunk into chrome for the motorbike",
        Says(SIDECAR.where("Spent on", "chrome").total("Cost")),
    ),
    ("table", "How many of my records are calypso?", Says(len(RECORDS.where("Music", "calypso")))),
    ("table", "If I sold the most valuable record I own, what's it worth?", Says(max(RECORDS["Worth"]))),
    (
        "edit",
        "Found The Salt Lantern in a charity shop! It can come off the books I'm looking for",
        Removes("house/books to look for.txt", "Salt Lantern"),
    ),
    (
        "edit",
        "Got bitten to bits yesterday. Midge spray needs to go on the rucksack list.",
        Adds("detecting/rucksack.txt", "midge spray", ("midge spray",)),
    ),
    (
        "edit",
        "It's too cold for the conservatory, so have the invitation to my listening evening say kitchen instead",
        Sets("records/listening evening.docx", "We meet", "conservatory", "kitchen"),
    ),
    (
        "edit",
        "I had the fork oil down wrong in my servicing notes, it's really 210 ml a leg. Put it right, would you",
        Sets("motorbike/servicing.md", "Fork oil", "185", 210),
    ),
    ("tidy", "Those tide tables are all last year's, they can go in the bin", Deletes("downloads/tide table*")),
    (
        "tidy",
        "The buckle shots are still in phone pics. Pop them over into detecting.",
        Moves("phone pics/buckle*", "detecting/"),
    ),
    (
        "tidy",
        "I'll never find file_0918 again under that name, make it museum receipt.pdf",
        Moves("file_0918.pdf", "museum receipt.pdf"),
    ),
    (
        "make",
        "Jot this down in a new file, gramophone.txt: order steel needles and grease the spring",
        Creates("gramophone.txt", ("steel needles", "spring")),
    ),
    (
        "make",
        "Can I have a spares.txt in with the motorbike things? Clutch cable, spark plug, inner tube.",
        Creates("motorbike/spares.txt", ("clutch cable", "spark plug", "inner tube")),
    ),
    (
        "two-step",
        "Hunt down the policy number for the bike and keep it for me in a fresh file named wallet.txt",
        Creates("wallet.txt", ("OG518273",)),
    ),
    (
        "follow-up",
        ("What would a new charger for my hearing aids set me back?", "and one of the ear moulds"),
        Says(43, old=[79]),
    ),
    (
        "follow-up",
        ("Read me out what I pack in the detecting rucksack", "Scrap the kneeling pad, it's fallen to pieces"),
        Removes("detecting/rucksack.txt", "kneeling pad"),
    ),
    ("no-file", "How many ounces are there in four and a half pounds?", Says(72)),
    ("absent", "What's the serial number of my metal detector?", NotThere()),
]
