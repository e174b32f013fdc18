"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Clock, Day

LANGUAGE = "en"
NAME = "Anselm"
CRUISES = table(
    "narrowboat cruising",
    118,
    {"date": days("2025-03-08", 1.6), "canal": ["Harbury", "Oxlode", "Tern Valley", "Wexcombe"], "locks": (1, 19)},
)
FUEL = table(
    "chandlery bills",
    58,
    {"Date": days("2025-01-06", 3), "Bought": ["coal", "diesel", "gas", "kindling"], "Cost": (6.0, 88.0)},
)
RECORDS = table(
    "jazz records",
    92,
    {
        "Sleeve": lambda place: f"LP{place + 501}",
        "Style": ["bebop", "swing", "ragtime", "bossa nova"],
        "Condition": ["mint", "good", "worn"],
        "Value": (4, 260),
    },
)
FILES = {
    "boat/cruising log.csv": CRUISES.csv(),
    "boat/chandlery spending.csv": FUEL.csv(";"),
    "boat/mooring agreement.pdf": f"Teasel Wharf mooring agreement\nMoorer: Anselm Okoro\nBoat: Second Wind\f{small_print('mooring')}\fCharges\nThe mooring costs £284 a month.\nA replacement gate fob costs £27.\nA visitor's boat may stay for £14 a night.",
    "boat/hull survey.pdf": "Hull survey of Second Wind\nSurveyor: Marguerite Ashby\nReport reference: HS58213\fMeasurements\nLength: 57 feet\nDraught: 26 inches\nHeight above the water: 71 inches",
    "boat/dry dock.eml": email(
        "Cuthbert <yard@coppersdock.example>",
        "anselm@post.example",
        "2025-06-09",
        "Blacking booked",
        "Anselm,\n\nWe take her out of the water on 22 September, and she goes back in on 3 October.\nEmpty the water tank beforehand if you can.\n\nCuthbert",
    ),
    "boat/before winter.txt": "lag the pipes\ntop up the antifreeze\nreseal the side hatch\ngrease the stern gland\nsweep the flue",
    "boat/wharf notes.md": "# At the wharf\n\nThe shower block code is 6193.\nThe bin store code is 2758.\nPost is collected from the office on Fridays.",
    "music/records.xlsx": RECORDS.sheet("Collection"),
    "music/trombone lessons.md": "# Trombone\n\nMy teacher is Philippa. Band practice is led by Osric.\nEach lesson costs £32.\nLong notes first, then scales.",
    "music/tunes to learn.txt": "Basin Street Blues\nMoonglow\nTiger Rag\nStardust",
    "family/reunion invitation.docx": "# The Okoro reunion\nEveryone is welcome, children too.\nWe are meeting at the Kingfisher for lunch.\nBring any old photographs you have.",
    "family/who eats what.docx": "# Cooking for the family\nAunt Ngozi is allergic to sesame.\nCousin Tobias is allergic to prawns.\nMum just dislikes celery.",
    "family/coach tickets.eml": email(
        "Swiftline <tickets@swiftline.example>",
        "anselm@post.example",
        "2025-05-28",
        "Your journey to Marlby",
        "Dear Mr Okoro,\n\nYour coach to Marlby leaves at 08:35. Your coach home leaves Marlby at 17:50.\nOne suitcase is included.",
    ),
    "Document7.pdf": "Boat safety examination of Second Wind: passed",
    **{
        f"inbox/marina newsletter {season}.pdf": f"News from the marina, {season} number"
        for season in ("spring", "summer", "autumn")
    },
    "inbox/stove leaflet.pdf": "Lighting and caring for your Squirrelwood stove",
    **photos("snaps/aqueduct {}.jpg", range(1, 4)),
    **photos("snaps/heron on the {}.jpg", ["roof", "towpath"]),
}
JOBS = [
    (
        "fact",
        "Dropped my gate fob in the canal. What will the wharf charge me for another?",
        Says(27, rivals=[284, 14]),
    ),
    ("fact", "standing here in a towel, shower block code??", Says(6193, rivals=[2758])),
    (
        "fact",
        "Could you tell me what day the boat comes out of the water for blacking?",
        Says(Day(9, 22), old=[Day(10, 3)]),
    ),
    (
        "fact",
        "I'm cooking for Aunt Ngozi tonight and I know there's something she's allergic to",
        Says("sesame", rivals=["prawn", "celery"]),
    ),
    ("fact", "What time's my coach back from Marlby?", Says(Clock(17, 50), rivals=[Clock(8, 35)])),
    (
        "fact",
        "Low bridge coming up. How high above the water did the survey say the boat is, in inches?",
        Says(71, rivals=[57, 26]),
    ),
    (
        "table",
        "How many locks have I been through on the Oxlode altogether?",
        Says(CRUISES.where("canal", "Oxlode").total("locks")),
    ),
    ("table", "Which canal turns up the most in my cruising log?", CRUISES.top("canal")),
    ("table", "I dread to think, but add up what I've spent on coal", Says(FUEL.where("Bought", "coal").total("Cost"))),
    ("table", "how many of my records are in mint condition", Says(len(RECORDS.where("Condition", "mint")))),
    (
        "table",
        "A dealer wants to buy all my bebop records. What do I have them valued at in total?",
        Says(RECORDS.where("Style", "bebop").total("Value")),
    ),
    (
        "edit",
        "Pipes are lagged at last! That can come off the before winter list.",
        Removes("boat/before winter.txt", "lag the pipes"),
    ),
    (
        "edit",
        "Put Honeysuckle Rose down as another tune I want to learn",
        Adds("music/tunes to learn.txt", "Honeysuckle Rose", ("Honeysuckle Rose",)),
    ),
    (
        "edit",
        "The Kingfisher is fully booked, so we're going to the Navigation instead. Please change the reunion invitation.",
        Sets("family/reunion invitation.docx", "for lunch", "Kingfisher", "Navigation"),
    ),
    (
        "edit",
        "bin store code is now 9046, fix it in my wharf notes",
        Sets("boat/wharf notes.md", "bin store", "2758", 9046),
    ),
    ("tidy", "I've read all the marina newsletters, they can be thrown out", Deletes("inbox/marina*")),
    (
        "tidy",
        "Would you gather the aqueduct pictures into a new folder called Wales, inside snaps?",
        Moves("snaps/aqueduct*", "snaps/Wales/"),
    ),
    ("tidy", "Rename Document7 to boat safety.pdf so I can find it again", Moves("Document7.pdf", "boat safety.pdf")),
    (
        "make",
        "Jot down a new note, spares.txt: fan belt, oil filter, shear pin",
        Creates("spares.txt", ("fan belt", "oil filter", "shear pin")),
    ),
    (
        "make",
        "I need a file called gig.txt in music, saying that we play the Corn Exchange and to wear a black waistcoat.",
        Creates("music/gig.txt", ("Corn Exchange", "waistcoat")),
    ),
    (
        "two-step",
        "The insurers want the reference from my hull survey. Find it and write it in a new note, for insurers.txt",
        Creates("*insurers.txt", ("HS58213",)),
    ),
    (
        "follow-up",
        ("Remind me who leads band practice?", "and my trombone teacher's name?"),
        Says("Philippa", old=["Osric"]),
    ),
    (
        "follow-up",
        ("Read me the jobs I have to do before winter", "One more for that: charge the batteries"),
        Adds("boat/before winter.txt", "charge the batteries", ("batter",)),
    ),
    ("no-file", "how many inches in 9 feet", Says(108)),
    ("absent", "Do I have the serial number of the boat's engine written down? What is it?", NotThere()),
]
