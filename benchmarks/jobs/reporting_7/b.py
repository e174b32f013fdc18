"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, each, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Clock, Day

LANGUAGE = "en"
NAME = "Middle C Pianos"
VISITS = table(
    "piano visits",
    165,
    {
        "Invoice": lambda place: f"MC{place + 4101}",
        "Date": days("2025-01-07", 1.2),
        "Technician": ["Imogen", "Kwabena", "Stellan"],
        "Work": ["tuning", "voicing", "repair", "valuation"],
        "Fee": (55.0, 240.0),
        "Status": ["paid", "paid", "paid", "paid", "unpaid"],
    },
)
PARTS = table(
    "piano parts",
    9,
    {
        "Part": each(
            "hammer heads, tuning pins, key tops, damper felts, castors, bridle straps, hinges, pedal rods, bass strings"
        ),
        "In stock": (17, 390),
        "Unit cost": (0.4, 19.0),
    },
)
HIRES = table(
    "pianos out on hire",
    48,
    {
        "Piano": lambda place: f"H{place + 501}",
        "Town": ["Ashby Cross", "Nethercote", "Wexmoor", "Oldhaven"],
        "Kind": ["upright", "upright", "grand", "digital"],
        "Monthly rent": (28, 165),
    },
)
FILES = {
    "accounts/visits 2025.csv": VISITS.csv(),
    "accounts/pianos on hire.csv": HIRES.csv(";"),
    "accounts/transit insurance.pdf": f"Harbinger goods in transit insurance\nInsured: Middle C Pianos\nPolicy number: HG-4471902\f{small_print('piano transit')}\fLimits\nWe pay up to £38,500 for any one instrument.\nWe pay up to £2,750 for tools.\nThe excess on each claim is £325.",
    "workshop/parts.xlsx": PARTS.sheet("Parts"),
    "workshop/to order.txt": "hide glue\ncentre pins\nbushing cloth\nbrass polish",
    "workshop/how we do things.md": "# How we do things\n\nKeep the workshop at 48% humidity.\nRestringing goes to Stellan.\nCase repairs go to Kwabena.\nPlayer pianos go to Imogen.\nThe skate and the ramps live in the lean-to.",
    "workshop/string maker.eml": email(
        "Odalys <orders@copperwound.example>",
        "office@middlec.example",
        "2025-07-02",
        "Your bass set is delayed",
        "Hello,\n\nWe promised your bass strings for 11 July, but our copper came late. They will now reach you on 29 July.\nWith apologies,\nOdalys",
    ),
    "customers/Corn Exchange.eml": email(
        "Leopold Varga <stage@cornexchange.example>",
        "office@middlec.example",
        "2025-07-08",
        "Saturday's recital",
        "Good morning,\n\nThe soloist wants the grand tuned to 442 Hz. You can have the stage from 13:15, and you must be finished by 15:50.\nIf the stage door is shut, ring me on 07700 900936.\n\nLeopold",
    ),
    "customers/prices.csv": "Service,Price\nStandard tuning,78\nPitch raise,115\nWritten valuation,62\nLocal move,190",
    "customers/care leaflet.docx": "# Looking after your piano\nKeep it away from radiators and sunny windows.\nAfter a move, wait 21 days before having it tuned.\nWipe the keys with a damp cloth.\nOur showroom is closed on Mondays.",
    "customers/call backs.txt": "Mrs Okonjo - sticking key\nSt Bride's School - quote for two uprights\nMr Lindqvist - buzzing note\nThe Anchor - beer in the action",
    "customers/hire terms.pdf": f"Middle C Pianos terms of hire\f{small_print('piano hire')}\fLength of hire\nThe shortest hire of an upright is 9 months.\nThe shortest hire of a grand is 15 months.",
    "quote template.docx": "# Quotation\nThank you for asking Middle C Pianos to quote.\nThe work we suggest is set out below.",
    **{
        f"adverts/spring advert draft {number}.txt": f"Is your piano sulking? Wording, attempt {number}."
        for number in (1, 2, 3)
    },
    "adverts/spring advert final.txt": "Is your piano sulking? We can cheer it up.",
    **photos("showroom/walnut upright {}.jpg", ["front", "keys", "inside"]),
    **photos("showroom/baby grand {}.jpg", ["front", "lid up"]),
}
JOBS = [
    (
        "fact",
        "Stellan's scraped a lid in the van. What's the excess on our transit insurance?",
        Says(325, rivals=[38500, 2750]),
    ),
    ("fact", "when are the bass strings turning up now", Says(Day(7, 29), old=[Day(7, 11)])),
    ("fact", "What pitch does the Corn Exchange want for the recital?", Says(442, rivals=[440])),
    (
        "fact",
        "Customer on the phone has just moved house. How long do we tell people to wait before a tuning?",
        Says("21|twenty-one|three weeks|3 weeks"),
    ),
    ("fact", "Who handles the player pianos here?", Says("Imogen", rivals=["Stellan", "Kwabena"])),
    (
        "fact",
        "By what time do we have to be off the stage for Leopold on Saturday?",
        Says(Clock(15, 50), old=[Clock(13, 15)]),
    ),
    (
        "table",
        "Please could you add up the fees for all the visits that are still unpaid?",
        Says(VISITS.where("Status", "unpaid").total("Fee")),
    ),
    ("table", "Which technician has made the most visits this year?", VISITS.top("Technician")),
    ("table", "how many damper felts in stock", Says(PARTS.one("Part", "damper felts", "In stock"))),
    (
        "table",
        "How much rent comes in each month from the pianos we've hired out in Wexmoor?",
        Says(HIRES.where("Town", "Wexmoor").total("Monthly rent")),
    ),
    (
        "table",
        "What's our average fee for a repair visit, to the penny?",
        Says(VISITS.where("Work", "repair").mean("Fee")),
    ),
    (
        "edit",
        "A standard tuning is going up to £84. Change the price list, would you?",
        Sets("customers/prices.csv", "Standard tuning", "78", 84),
    ),
    (
        "edit",
        "add graphite powder to the things to order",
        Adds("workshop/to order.txt", "graphite powder", ("graphite powder",)),
    ),
    (
        "edit",
        "Just got off the phone with Mr Lindqvist, so he can come off the call backs.",
        Removes("customers/call backs.txt", "Lindqvist"),
    ),
    (
        "edit",
        "The care leaflet still says we're closed on Mondays. It's Wednesdays these days, please put that right.",
        Sets("customers/care leaflet.docx", "showroom is closed", "Mondays", "Wednesday"),
    ),
    (
        "tidy",
        "The spring advert's gone to print, so delete the drafts and just keep the final.",
        Deletes("adverts/spring advert draft*"),
    ),
    (
        "tidy",
        "We sold the walnut upright! Put its photos in a new folder called sold, inside showroom.",
        Moves("showroom/walnut*", "showroom/sold/"),
    ),
    (
        "tidy",
        "Make a duplicate of the quote template and name it quote St Brides.docx",
        Copies("quote template.docx", "*quote St Brides.docx"),
    ),
    (
        "make",
        "Write a note for Kwabena, saved as kwabena.txt, telling him the van is booked for its MOT on Friday",
        Creates("kwabena.txt", ("van", "MOT", "Friday")),
    ),
    (
        "two-step",
        "Count up how many grands we have out on hire and save the number in grands.txt",
        Creates("grands.txt", (len(HIRES.where("Kind", "grand")),)),
    ),
    (
        "two-step",
        "Two things: the hide glue has arrived so remove it from the order list, and move the quote template into customers.",
        Removes("workshop/to order.txt", "hide glue"),
        Moves("quote template.docx", "customers/"),
    ),
    (
        "follow-up",
        ("How many visits has Imogen done this year?", "How many of those were tunings?"),
        Says(len(VISITS.where("Technician", "Imogen").where("Work", "tuning"))),
    ),
    ("no-file", "Who composed the Moonlight Sonata?", Says("Beethoven")),
    ("absent", "What's Mrs Okonjo's postcode?", NotThere()),
]
