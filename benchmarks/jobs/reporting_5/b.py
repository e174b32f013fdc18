"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, each, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Clock, Day

LANGUAGE = "en"
NAME = "Soot and Sons"
SWEEPS = table(
    "chimneys swept",
    140,
    {
        "date": days("2025-01-07", 1.25),
        "village": ["Aldwick", "Birchover", "Colne End", "Drayfold"],
        "appliance": ["open fire", "woodburner", "range"],
        "charged": (55, 145),
    },
)
HOURS = table(
    "sweeps' timesheets", 76, {"Day": days("2025-02-03", 1.4), "Who": ["Rufus", "Imelda", "Kwame"], "Hours": (3, 10)}
)
PARTS = table(
    "cowls and parts",
    8,
    {
        "part": each(
            "bird guard, spinning cowl, rain cap, rope seal, fire brick, smoke pellets, stove glass, register plate"
        ),
        "in stock": [11, 17, 23, 29, 34],
        "price": [18.5, 24.0, 39.5, 46.0],
    },
)
FILES = {
    "books/chimneys swept.csv": SWEEPS.csv(),
    "books/timesheets.xlsx": HOURS.sheet("Hours"),
    "stores/parts.csv": PARTS.csv(),
    "stores/to order.txt": "dust sheets\nvacuum filters\nrod joints\nface masks",
    "customers/price list.csv": "service,price\nNest removal,95.00\nCamera inspection,120.00\nSmoke test,35.00\nWedding appearance,160.00",
    "customers/before we come.docx": "# Before the sweep comes\nLet the fire go out 12 hours before your appointment.\nClear any ornaments from the mantelpiece.\nKeep pets in another room.",
    "customers/waiting list.txt": "Mrs Pennefather, Aldwick\nDr Lindqvist, Drayfold\nMr Szabo, Birchover\nMiss Thackeray, Colne End",
    "customers/getting in.md": "# Getting into houses\n\nThe Old Rectory: the key is under the boot scraper.\nMill Cottage: the key is in the greenhouse.\nLarch House: the key is with the postmistress.",
    "mail/Harrowgate Hall.eml": email(
        "Lavinia Crake <steward@harrowgatehall.example>",
        "office@sootandsons.example",
        "2025-05-19",
        "Our chimneys",
        "Good morning,\n\nThe main house has 17 chimneys to be swept, and the stable flats have 6.\nPlease quote purchase order PO77418 on your invoice.\n\nLavinia Crake",
    ),
    "mail/ladder inspection.eml": email(
        "Upright Testing <visits@upright.example>",
        "office@sootandsons.example",
        "2025-06-03",
        "Change of date",
        "Hello,\n\nWe can no longer inspect your ladders on 9 July. Our engineer will come on 21 July instead.\nSorry for the trouble.",
    ),
    "mail/lucky sweep.eml": email(
        "Posy Hartnell <posy@letters.example>",
        "office@sootandsons.example",
        "2025-06-11",
        "Lucky sweep for our wedding",
        "Dear Rufus,\n\nThe service begins at 13:15, but we only need you at the church door at 14:20.\nTop hat, please!\n\nPosy",
    ),
    "paperwork/liability policy.pdf": f"Hearthside Mutual\nTrade liability policy for Soot and Sons\f{small_print('sweeps liability')}\fWhat you pay towards a claim\nFor damage to carpets and furniture, the excess is £175.\nFor damage to roofs, the excess is £450.\nFor stolen tools, the excess is £90.",
    "paperwork/lockup lease.pdf": f"Lease of lockup 8, Tanners Yard\f{small_print('lockup')}\fEnding the lease\nThe tenant must give 45 days of notice.\nThe landlord must give 120 days of notice.",
    "paperwork/guild.docx": "# Guild of Country Sweeps\nRufus has member number 40817.\nImelda has member number 52964.\nKwame is still an apprentice.",
    "paperwork/blank certificate.docx": "# Certificate of sweeping\nAddress:\nAppliance:\nSwept by:",
    **{f"receipt brushes {month}.pdf": f"Receipt for brushes bought in {month}" for month in ("March", "May")},
    "leaflet/flyer final.docx": "# Soot and Sons\nClean chimneys and clean carpets, for three generations.",
    **{f"leaflet/flyer draft {number}.docx": f"# Soot and Sons\nRough wording, attempt {number}." for number in (1, 2)},
    **photos("site photos/jackdaw nest {}.jpg", range(1, 4)),
    **photos("site photos/cracked pot {}.jpg", range(1, 3)),
}
JOBS = [
    ("fact", "Kwame's got soot all over a customer's carpet. What's our excess for that?", Says(175, rivals=[450, 90])),
    (
        "fact",
        "Nobody home at Mill Cottage. Where do they leave the key?",
        Says("greenhouse", rivals=["scraper", "postmistress"]),
    ),
    ("fact", "when are the ladders being inspected now", Says(Day(7, 21), old=[Day(7, 9)])),
    (
        "fact",
        "We're thinking of giving up the lockup. How many days' notice would we have to give?",
        Says(45, rivals=[120]),
    ),
    ("fact", "Imelda's guild number, please.", Says(52964, rivals=[40817])),
    ("fact", "What time does Posy want me at the church door?", Says(Clock(14, 20), old=[Clock(13, 15)])),
    (
        "table",
        "What did we charge in total for the chimneys we swept in March?",
        Says(SWEEPS.month("date", 3).total("charged")),
    ),
    ("table", "Which village has brought in the most money?", SWEEPS.top("village", "charged")),
    (
        "table",
        "number of woodburners we've swept in Drayfold",
        Says(len(SWEEPS.where("village", "Drayfold").where("appliance", "woodburner"))),
    ),
    (
        "table",
        "I'm doing the wages. Can you tot up all of Kwame's hours on the timesheets?",
        Says(HOURS.where("Who", "Kwame").total("Hours")),
    ),
    ("table", "How many rain caps have we got left in stock?", Says(PARTS.one("part", "rain cap", "in stock"))),
    (
        "edit",
        "Nest removal goes up to £110 from today. Price list needs to show that.",
        Sets("customers/price list.csv", "Nest removal", "95.00", 110.0),
    ),
    (
        "edit",
        "Mr Szabo has found someone else, so he needn't be on the waiting list any more",
        Removes("customers/waiting list.txt", "Szabo"),
    ),
    (
        "edit",
        "we're out of knee pads, add to the things to order",
        Adds("stores/to order.txt", "knee pads", ("knee pad|kneepad",)),
    ),
    (
        "edit",
        "Our 'before we come' sheet tells people 12 hours for letting the fire go out. I'd rather it said 24.",
        Sets("customers/before we come.docx", "fire go out", "12", 24),
    ),
    (
        "tidy",
        "Those two brush receipts belong in books. File them there for me, would you?",
        Moves("receipt brushes*", "books/"),
    ),
    ("tidy", "Delete the flyer drafts but keep the final one.", Deletes("leaflet/flyer draft*")),
    (
        "tidy",
        "I'd like a copy of the blank certificate in the customers folder, leaving the original where it is",
        Copies("paperwork/blank certificate.docx", "customers/*.docx"),
    ),
    (
        "make",
        "Write a reminder for Kwame and save it as kwame.txt: he has to empty the vacuum and lock the roof rack",
        Creates("kwame.txt", ("vacuum", "roof rack")),
    ),
    (
        "two-step",
        "Harrowgate Hall gave us a purchase order number. Look it out and put it in a new file, hall invoice.txt",
        Creates("hall invoice.txt", ("77418",)),
    ),
    (
        "two-step",
        "Work out how many hours Imelda has done in all and save the figure to imelda hours.txt",
        Creates("imelda hours.txt", (HOURS.where("Who", "Imelda").total("Hours"),)),
    ),
    (
        "follow-up",
        ("How many chimneys have we swept in Aldwick?", "Birchover?"),
        Says(len(SWEEPS.where("village", "Birchover"))),
    ),
    ("no-file", "What's £85 with 20% added on?", Says(102)),
    ("absent", "I need Dr Lindqvist's phone number", NotThere()),
]
