"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Clock

LANGUAGE = "en"
NAME = "Food bank"
GIFTS = table(
    "food donations",
    175,
    {
        "Received": days("2025-04-01", 0.6),
        "Donor": ["Brightways", "Gurdwara", "Scouts", "Rotary", "Orchard Farm"],
        "Kilos": (3, 64),
    },
)
PARCELS = table(
    "parcels out",
    66,
    {
        "Round": lambda place: place + 1,
        "Area": ["Northgate", "Millbrook", "Canalside", "Highfield"],
        "Parcels": (2, 19),
    },
)
FILES = {
    "figures/donations in.csv": GIFTS.csv(),
    "figures/deliveries.xlsx": PARCELS.sheet("Rounds"),
    "volunteers/induction.pdf": f"Welcome to Larkfield Food Bank\nWear closed shoes, and sign in at the desk.\f{small_print('induction')}\fExpenses\nDrivers can claim 42p a mile, and cyclists 17p a mile.\nHand claims to the treasurer.",
    "volunteers/who does what.md": "# Who does what\n\n- Front desk: Marguerite\n- Sorting: Idris\n- Tea urn: Wendell\n- Locking up: Shirin",
    "volunteers/thank you letter.docx": "# With our thanks\nDear friend,\nYour gift has kept our shelves full.",
    "packing/family box.md": "# Family box\n\nPut in 8 tins of vegetables, with rice and cereal.\nAsk about nappies.",
    "packing/single box.md": "# Box for one\n\nPut in 3 tins of vegetables, with noodles and tea.\nAsk whether they have a cooker.",
    "premises/hall hire.docx": "# Hire of the Methodist hall\nWe may let ourselves in from 8:45.\nThe doors open to the public at 10:15.\nThe chairs are to be stacked afterwards.",
    "premises/grant.eml": email(
        "awards@countyfund.example",
        "dolores@larkfield.example",
        "2025-05-19",
        "Your application",
        "Dear Dolores,\n\nYou applied for £7,500. The panel has awarded £5,850, to be spent on a walk-in fridge.",
    ),
    "running low.txt": "long-life milk\ntinned fish\ntoothpaste\nlentils\nwashing powder",
    "fridge warranty.pdf": "Keep this card with the proof of purchase.",
    "poster DRAFT.docx": "# Harvest appeal\nWording still to come.",
    **photos("publicity/shelves {}.jpg", range(1, 6)),
}
JOBS = [
    ("fact", "A new driver's asking what she can claim per mile", Says("42|0.42", rivals=["17|0.17"])),
    ("fact", "How much did we actually get from that grant in the end?", Says(5850, old=[7500])),
    ("fact", "how many tins of veg go in a family box again", Says(8, rivals=[3])),
    ("fact", "What's the earliest we're allowed into the hall?", Says(Clock(8, 45), old=[Clock(10, 15)])),
    ("table", "Who's our biggest donor by weight?", GIFTS.top("Donor", "Kilos")),
    (
        "table",
        "How many parcels have gone out to Millbrook?",
        Says(PARCELS.where("Area", "Millbrook").total("Parcels")),
    ),
    (
        "table",
        "I need the kilos of food donated in May, for the trustees",
        Says(GIFTS.month("Received", 5).total("Kilos")),
    ),
    (
        "edit",
        "We're running low on porridge oats too, note it with the rest",
        Adds("running low.txt", "porridge oats", ("oats",)),
    ),
    (
        "edit",
        "Benedikt is taking over the sorting from Idris. Can you fix the who does what?",
        Sets("volunteers/who does what.md", "Sorting", "Idris", "Benedikt"),
    ),
    ("tidy", "That draft poster can go, we never used it", Deletes("poster DRAFT.docx")),
    (
        "tidy",
        "I'd like a duplicate of the thank you letter in the same place, called Rotary.docx",
        Copies("volunteers/thank you letter.docx", "volunteers/Rotary.docx"),
    ),
    (
        "make",
        "Write a couple of lines for the door saying we're shut on Monday for the stocktake. Call it door sign.txt",
        Creates("door sign.txt", ("Monday", "stock")),
    ),
    (
        "two-step",
        "Two things: the fridge warranty should live in premises, and lentils can come off the running low list",
        Moves("fridge warranty.pdf", "premises/"),
        Removes("running low.txt", "lentils"),
    ),
    (
        "follow-up",
        ("How many kilos have the Scouts donated?", "Same for the Gurdwara?"),
        Says(GIFTS.where("Donor", "Gurdwara").total("Kilos")),
    ),
    ("no-file", "What pulse is hummus made from?", Says("chickpea|chick pea|garbanzo", old=["lentil"])),
    ("absent", "What's our registered charity number?", NotThere()),
]
