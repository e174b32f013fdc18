"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, each, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Creates, Moves, Removes, Sets

LANGUAGE = "en"
NAME = "Business"
WORK = table(
    "gardens",
    210,
    {
        "Date": days("2025-03-03", 0.6),
        "Client": ["Ashworth", "Baptiste", "Cheung", "Dunmore", "Eriksen"],
        "Task": ["mowing", "hedges", "planting", "paving"],
        "Hours": (1, 8),
        "Charged": (35.0, 420.0),
    },
)
VAN = table("van", 44, {"Date": days("2025-01-07", 5), "Litres": (28.0, 66.0), "Cost": (44.0, 108.0)})
NURSERY = table(
    "nursery",
    16,
    {
        "Plant": each(
            "Lavender, Box, Salvia, Hosta, Yew, Hellebore, Allium, Foxglove, Jasmine, Acer, Hebe, Dahlia, Peony, Sedum, Clematis, Hornbeam"
        ),
        "Trade price": (2.0, 38.0),
        "Pot litres": [1, 2, 3, 5],
    },
)
FILES = {
    "books/jobs done.xlsx": WORK.sheet("Jobs"),
    "books/van fuel.csv": VAN.csv(),
    "books/nursery prices.csv": NURSERY.csv(";"),
    "books/rates.txt": "Mowing: 32 per hour\nHedges: 38 per hour\nDesign visit: 90 flat\nGreen waste: 15 per bag",
    "clients/Ashworth.md": "# Ashworth\n\nSide gate code 6620.\nDog is friendly.\nNever cut the wisteria.",
    "clients/Baptiste.md": "# Baptiste\n\nSide gate code 1795.\nPays by cheque.\nOutside tap is behind the greenhouse.",
    "clients/Cheung.md": "# Cheung\n\nRing the bell first.\nNo weedkiller, because of the tortoise.",
    "clients/Dunmore quote.docx": "# Quote for a patio\nSandstone slabs: £1,260\nLabour: £1,900\nSkip: £240\nTotal: £3,400\nThis quote holds for 45 days.",
    "paperwork/liability cover.pdf": f"Tradesure public liability\nCertificate TS-204466\f{small_print('liability')}\fLimits\nWork is covered up to a height of 4 metres.\nDigging is covered to a depth of 2 metres.\nTools left in a vehicle overnight are not covered.",
    "paperwork/mower repair.eml": email(
        "service@blades.example",
        "rob@greens.example",
        "2025-06-10",
        "Your mower",
        "Rob,\n\nIt wasn't the spark plug after all. The carburettor was the trouble, and we've replaced it. £138 to pay when you collect.",
    ),
    "kit.csv": "tool,bought\nMower,2021\nStrimmer,2022\nLeaf blower,2019\nChainsaw,2023",
    "this week.txt": "Mon Ashworth\nTue Cheung\nWed Baptiste\nThu Dunmore",
    **{f"receipt-{number}.pdf": f"Builders' merchant receipt {number}" for number in (771, 772, 790)},
    **photos("portfolio/{}.jpg", ["DSC0091", "pond", "pergola"]),
}
JOBS = [
    ("fact", "I'm outside the Baptiste place, gate code?", Says(1795, rivals=[6620])),
    ("fact", "How high up am I insured to work?", Says(4)),
    ("fact", "What turned out to be wrong with the mower?", Says("carburet", old=["spark plug"])),
    ("fact", "Why can't I use weedkiller at Cheung's?", Says("tortoise")),
    ("table", "Which kind of task has earned me most?", WORK.top("Task", "Charged")),
    ("table", "Tot up the hours I've done for Eriksen", Says(WORK.where("Client", "Eriksen").total("Hours"))),
    (
        "table",
        "What does the nursery charge me for a hellebore?",
        Says(NURSERY.one("Plant", "Hellebore", "Trade price")),
    ),
    ("table", "What do I pay on average each time I fill up the van?", Says(VAN.mean("Cost"))),
    ("edit", "Bump my hedge rate up to 42 an hour", Sets("books/rates.txt", "Hedges", "38", 42)),
    ("edit", "Sold the leaf blower so it shouldn't be in the kit list any more", Removes("kit.csv", "Leaf blower")),
    (
        "edit",
        "Add to Ashworth's notes that they want tulips in the autumn",
        Adds("clients/Ashworth.md", "They want tulips in the autumn.", ("tulips",)),
    ),
    ("tidy", "Shift the loose receipts into books", Moves("receipt-*", "books/")),
    (
        "tidy",
        "DSC0091 in the portfolio is the rockery, name it that",
        Moves("portfolio/DSC0091.jpg", "portfolio/*rockery.jpg"),
    ),
    (
        "make",
        "Set up a notes file for a new client, Fairley, next to the others. Key is under the blue pot.",
        Creates("clients/*Fairley*", ("blue pot",)),
    ),
    (
        "two-step",
        "See what I've spent on van fuel in total and put the number in a file named for accountant.txt",
        Creates("*accountant.txt", (VAN.total("Cost"),)),
    ),
    (
        "follow-up",
        ("Who am I seeing on Tuesday this week?", "They've cancelled, take that day out"),
        Removes("this week.txt", "Cheung"),
    ),
    ("no-file", "Area of a lawn 14 m by 9 m?", Says(126)),
    ("absent", "When does the van's MOT run out?", NotThere()),
]
