"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Day

LANGUAGE = "en"
NAME = "Tack and Tuft"
WORK = table(
    "upholstery work",
    120,
    {
        "Ticket": lambda place: place + 3001,
        "Finished": days("2025-01-06", 1.5),
        "Piece": ["armchair", "sofa", "footstool", "headboard"],
        "Done by": ["Isambard", "Noor", "Thaddeus"],
        "Charged": (60.0, 980.0),
    },
)
CLOTH = table(
    "cloth rolls",
    64,
    {
        "Roll": lambda place: f"R{place + 11}",
        "Cloth": ["velvet", "linen", "tweed", "damask"],
        "Colour": ["ochre", "navy", "moss", "rust"],
        "Metres left": (2, 38),
    },
)
RUNS = table(
    "delivery runs",
    75,
    {"date": days("2025-01-07", 2.3), "town": ["Ashwick", "Brindle", "Corrow", "Eskby"], "miles": (6, 84)},
)
FILES = {
    "office/finished work.xlsx": WORK.sheet("Tickets"),
    "office/deliveries.csv": RUNS.csv(),
    "office/labour prices.csv": "Service,Price\nDrop-in seat,48\nRe-springing,155\nDeep buttoning,190\nCane repair,85\n",
    "office/unit lease.pdf": f"Lease of Unit 6, Tanner's Court\nTenant: Tack and Tuft Upholstery\f{small_print('unit lease')}\fSums payable\nThe rent is £740 a month.\nThe service charge is £92 a month.\nThe landlord holds a deposit of £2,220.",
    "office/customer terms.docx": "# How we work\nWe ask for a deposit before any cloth is cut.\nQuotes hold good for 30 days.\nFinished pieces are stored free for 21 days.\nWe do not take on car seats.",
    "workshop/cloth stock.xlsx": CLOTH.sheet("Rolls"),
    "workshop/opening up.md": "# Opening up\n\nThe alarm code is 5082. The yard padlock is 6619.\nDrain the compressor before switching it on.\nLast one out unplugs the glue pot.",
    "workshop/to reorder.txt": "hessian\njute webbing\ngimp pins\ncalico\nlaid cord",
    "workshop/who we use.md": "# Who we use\n\n- Foam: Pillory Foam\n- French polishing: Mr Oyelaran\n- Frame repairs: Mrs Dunstable\n- Scissor sharpening: Keen and Sons",
    "customers/waiting list.txt": "Mrs Fothergill - chaise longue\nDr Anand - wing chair\nMr Brackenbury - piano stool\nMs Okoro - ottoman",
    "customers/hotel quote.docx": "# Quote for the Halcyon Hotel\nOur reference: TT-8846\nRecovering the bar stools comes to £1,380.\nRecovering the lobby benches comes to £2,150.\nThe cloth will be a navy velvet.",
    "mail/from the mill.eml": email(
        "Larkspur Mill <orders@larkspur.example>",
        "shop@tackandtuft.example",
        "2025-06-09",
        "Delay to your order",
        "Good morning,\n\nA loom has broken down. Your tweed, due on 16 June, will now arrive on 3 July.\nWe are sorry for the trouble.",
    ),
    "mail/Fothergill.eml": email(
        "Araminta Fothergill <araminta@letters.example>",
        "shop@tackandtuft.example",
        "2025-06-11",
        "My chaise longue",
        "Dear Noor,\n\nI have slept on the samples. The ochre is too loud for the room, so I will have the moss.\nRing me on 07700 900871 when you can collect.",
    ),
    "fire label guidance.pdf": "Every recovered piece must carry a fire label, sewn under the seat.",
    **{f"office/old flyer {year}.pdf": f"Spring offers at Tack and Tuft, {year}" for year in (2021, 2022)},
    **photos("pictures/chesterfield {}.jpg", ["before", "stripped", "after"]),
    **photos("pictures/{}.jpg", ["shopfront", "workbench"]),
}
JOBS = [
    ("fact", "First one in today and the alarm's beeping at me, what's the code?", Says(5082, rivals=[6619])),
    ("fact", "How much is the service charge on the unit each month?", Says(92, rivals=[740, 2220])),
    ("fact", "When is the mill saying our tweed will turn up now?", Says(Day(7, 3), old=[Day(6, 16)])),
    ("fact", "Which colour did Mrs Fothergill settle on in the end?", Says("moss", old=["ochre"])),
    ("fact", "what did we quote the Halcyon for their bar stools", Says(1380, rivals=[2150])),
    (
        "fact",
        "A customer's asking how long we'll hang on to a finished piece without charging. What do we say?",
        Says(21, rivals=[30]),
    ),
    (
        "table",
        "What have we charged for sofas, all added together?",
        Says(WORK.where("Piece", "sofa").total("Charged")),
    ),
    ("table", "Out of the three of us, who has finished the most pieces?", WORK.top("Done by")),
    (
        "table",
        "How many metres of linen have we got left across all the rolls?",
        Says(CLOTH.where("Cloth", "linen").total("Metres left")),
    ),
    ("table", "I need the total delivery miles for March", Says(RUNS.month("date", 3).total("miles"))),
    ("table", "how many deliveries have we made to Eskby", Says(len(RUNS.where("town", "Eskby")))),
    (
        "edit",
        "Cane repair is going up to 95, change it in the labour prices",
        Sets("office/labour prices.csv", "Cane repair", "85", 95),
    ),
    (
        "edit",
        "Mr Pennywhistle rang about a rocking chair. Put him on the waiting list.",
        Adds("customers/waiting list.txt", "Mr Pennywhistle - rocking chair", ("Pennywhistle", "rocking chair")),
    ),
    (
        "edit",
        "The calico's come in so it needn't be on the reorder list any more",
        Removes("workshop/to reorder.txt", "calico"),
    ),
    (
        "edit",
        "In our customer terms, have quotes hold good for 45 days rather than 30",
        Sets("office/customer terms.docx", "Quotes hold", "30", 45),
    ),
    ("tidy", "Both of the old flyers can be thrown away", Deletes("office/old flyer*")),
    (
        "tidy",
        "Gather the chesterfield pictures into a new folder called portfolio",
        Moves("pictures/chesterfield*", "*portfolio/"),
    ),
    (
        "tidy",
        "Put a copy of the fire label guidance in the workshop folder, and leave the original where it is",
        Copies("fire label guidance.pdf", "workshop/"),
    ),
    (
        "make",
        "Could you do a door.txt for me saying: Out collecting a sofa, back after lunch",
        Creates("door.txt", ("collecting a sofa", "after lunch")),
    ),
    (
        "two-step",
        "Mrs Fothergill gave her phone number in her email. Find it and put it in a new file, ring back.txt",
        Creates("ring back.txt|ring_back.txt", ("07700 900871",)),
    ),
    (
        "two-step",
        "Dr Anand has cancelled, so strike him off the waiting list. And rename shopfront.jpg to sign.jpg while you're at it.",
        Removes("customers/waiting list.txt", "Anand"),
        Moves("pictures/shopfront.jpg", "pictures/sign.jpg"),
    ),
    (
        "follow-up",
        ("Who do we send French polishing to?", "And if it's the frame that needs mending?"),
        Says("Dunstable", old=["Oyelaran"]),
    ),
    ("no-file", "quick one, what's 15% of 640", Says(96)),
    ("absent", "What's our VAT registration number?", NotThere()),
]
