"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Clock, Day

LANGUAGE = "en"
NAME = "Gasworks Lane Plots"
SURPLUS = table(
    "allotment surplus given away",
    132,
    {
        "date": days("2025-05-03", 1.1),
        "crop": ["courgettes", "beetroot", "rhubarb", "chard"],
        "kilos": (2, 31),
        "bags": (1, 14),
    },
)
HUT = table(
    "allotment trading hut",
    72,
    {"Day": days("2025-03-01", 2), "Goods": ["compost", "canes", "netting", "onion sets"], "Sales": (5.0, 126.0)},
)
PLOTS = table(
    "allotment plot register",
    86,
    {
        "Plot": lambda place: place + 101,
        "Side": ["canal", "middle", "roadside"],
        "Shed": ["yes", "yes", "no"],
        "Rent": (24, 88),
    },
)
FILES = {
    "site/given to the food bank.csv": SURPLUS.csv(),
    "site/who does what.md": "# Who does what this season\n\nMowing the paths: Gethin\nCompost bays: Temperance\nWater troughs: Olumide\nNoticeboard: Sunniva",
    "site/work party.txt": "cut back the brambles\nrehang the north gate\nunblock the ditch\nstack the pallets",
    "site/tenancy rules.pdf": f"Gasworks Lane Allotment Society\nRules for every plot holder\f{small_print('allotment tenancy')}\fHow tall things may be\nA shed may stand no higher than 215 cm.\nA fruit tree must be kept below 340 cm.\nA hedge must be kept below 125 cm.",
    "hut/deliveries due.docx": "# Deliveries due\nThe manure comes on 16 October.\nThe woodchip comes on 7 November.\nBoth will be tipped in the car park, so leave it clear.",
    "hut/borrowing tools.md": "# Borrowing tools\n\nSign the book before you take the rotavator.\nThe strimmer runs on the red can.\nBring everything back clean.",
    "hut/sales.xlsx": HUT.sheet("Hut"),
    "secretary/plot register.csv": PLOTS.csv(";"),
    "secretary/AGM notes.docx": "# Notes from the annual meeting\nMembers voted £2,680 for a composting toilet and £415 for padlocks.\nWinifred is to get a pest controller in about the rats.\nOlumide is to price up a second standpipe.",
    "secretary/skip hire.eml": email(
        "Darragh <yard@tipwell.example>",
        "secretary@gasworkslane.example",
        "2025-04-22",
        "Prices you asked for",
        "Hello,\n\nThe large skip is £295 for a week and the small one is £165.\nNo glass or tyres, please. Mention TW-66031 when you book.",
    ),
    "show/schedule.docx": "# Summer produce show\nEvery plot holder may enter.\nExhibits must be on the tables by 09:45 and the cups are presented at 15:50.\nTea is served beside the polytunnel.",
    "show/from the scouts.eml": email(
        "Peregrine Oduya <leader@canalscouts.example>",
        "secretary@gasworkslane.example",
        "2025-07-15",
        "Tables for your show",
        "Hi,\n\nI promised you 26 trestle tables, but some have gone to camp and we can only spare 18.\nWe will drop them off the evening before.",
    ),
    "show/classes.txt": "longest runner bean\nheaviest marrow\nvase of dahlias\npickled onions\nfunniest carrot",
    "Untitled 12.docx": "# So you have taken on a plot\nClear one bed at a time and cover the rest with cardboard.",
    **{f"show/entry form attempt {number}.pdf": f"Produce show entry form, try {number}" for number in (1, 2, 3)},
    "show/entry form approved.pdf": "Gasworks Lane produce show. Write your name, plot and classes below.",
    **photos("album/giant pumpkin {}.jpg", ["on the scales", "in a barrow"]),
    **photos("album/frog pond {}.jpg", range(1, 4)),
}
JOBS = [
    ("fact", "One of the new people is buying a shed. How tall do we let them be?", Says(215, rivals=[340, 125])),
    ("fact", "Everyone keeps asking me when the woodchip's due", Says(Day(11, 7), rivals=[Day(10, 16)])),
    ("fact", "Who got landed with sorting out the rats at the AGM?", Says("Winifred", rivals=["Olumide"])),
    ("fact", "how many tables are we getting off the scouts", Says(18, old=[26])),
    (
        "fact",
        "The mayor's office would like to know what time we hand out the cups at the show",
        Says(Clock(15, 50), old=[Clock(9, 45)]),
    ),
    (
        "table",
        "It's for a grant form: how many kilos has the food bank had from us altogether?",
        Says(SURPLUS.total("kilos")),
    ),
    ("table", "How many bags of rhubarb did we give away?", Says(SURPLUS.where("crop", "rhubarb").total("bags"))),
    ("table", "Going by the money taken, what's the hut's best seller?", HUT.top("Goods", "Sales")),
    ("table", "How many plots are still without a shed?", Says(len(PLOTS.where("Shed", "no")))),
    ("table", "on average what rent does a plot pay", Says(PLOTS.mean("Rent"))),
    (
        "edit",
        "Gethin's done his back in and Araceli is taking over the mowing. Swap them on who does what",
        Sets("site/who does what.md", "Mowing", "Gethin", "Araceli"),
    ),
    (
        "edit",
        "Another thing for the work party to do: creosote the fence",
        Adds("site/work party.txt", "creosote the fence", ("creosote", "fence")),
    ),
    (
        "edit",
        "Nobody entered pickled onions last time, so let's drop that from the show classes",
        Removes("show/classes.txt", "pickled onions"),
    ),
    (
        "edit",
        "The children have begged for a tallest sunflower class at the show, please put it with the rest",
        Adds("show/classes.txt", "tallest sunflower", ("sunflower",)),
    ),
    (
        "tidy",
        "Now the entry form's been approved, get rid of my earlier attempts at it",
        Deletes("show/entry form attempt*"),
    ),
    (
        "tidy",
        "Both giant pumpkin pictures belong in the show folder, not the album",
        Moves("album/giant pumpkin*", "show/"),
    ),
    (
        "tidy",
        "Untitled 12 is our advice for beginners, so let it be Getting started.docx",
        Moves("Untitled 12.docx", "Getting started.docx"),
    ),
    (
        "make",
        "Let's get a seed swap.txt going. On offer at the minute are borlotti, leeks and nasturtiums.",
        Creates("seed swap.txt|seed_swap.txt", ("borlotti", "leek", "nasturtium")),
    ),
    (
        "make",
        "I need the words 'Water is off until the frosts are over' saved as taps.txt",
        Creates("taps.txt", ("water is off", "frosts")),
    ),
    (
        "two-step",
        "See what the members voted to spend on the toilet and note the figure in a new file, budget.txt",
        Creates("budget.txt", (2680,)),
    ),
    ("follow-up", ("How much does Darragh want for the large skip?", "hmm, and the little one?"), Says(165, old=[295])),
    ("no-file", "A bed 12 feet by 9 feet is how many square feet?", Says(108)),
    ("absent", "How much was our last water bill?", NotThere()),
]
