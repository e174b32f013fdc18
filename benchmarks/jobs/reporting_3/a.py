"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Clock, Day

LANGUAGE = "en"
NAME = "Gwil"
BIRDS = table(
    "bird counts",
    140,
    {
        "day": days("2025-02-03", 1.4),
        "site": ["estuary", "reservoir", "quarry", "heath"],
        "species": ["curlew", "lapwing", "teal", "redshank", "snipe"],
        "seen": (1, 34),
    },
)
BOAT = table(
    "narrowboat",
    46,
    {
        "When": days("2025-01-09", 6),
        "Spent on": ["diesel", "coal", "paint", "pump-out", "engine"],
        "Amount": (14.0, 320.0),
    },
)
RECORDS = table(
    "vinyl",
    92,
    {
        "No": lambda place: place + 101,
        "Genre": ["jazz", "folk", "soul", "blues"],
        "Condition": ["mint", "good", "good", "scratched"],
        "Worth": (4.0, 140.0),
    },
)
FILES = {
    "birding/counts.csv": BIRDS.csv(),
    "birding/hides.md": "# Hides\n\nThe reservoir hide opens with 7194 on the keypad.\nThe estuary hide opens with 3358.\nTake wellingtons to the quarry after rain.",
    "narrowboat/outgoings.csv": BOAT.csv(";"),
    "narrowboat/mooring agreement.pdf": f"Tixall Basin mooring agreement\nVessel: Marigold\nBerth: C12\f{small_print('mooring')}\fLeaving and visitors\nTo give up the berth, give 45 days of notice.\nA visiting boat may stay for 14 days.\nArrears are chased after 28 days.",
    "narrowboat/survey.docx": "# Hull survey of Marigold\nThe hull is sound, with light pitting near the stern.\nThe safety certificate runs out on 19 October.\nThe canal licence runs out on 6 June.",
    "narrowboat/boatyard.eml": email(
        "Oksana <yard@drydock.example>",
        "gwil@post.example",
        "2025-04-14",
        "Your estimate",
        "Dear Gwil,\n\nBlacking the hull comes to £865. New anodes would be £240, and the crane is £175.\nWe have room in the autumn.",
    ),
    "narrowboat/spares aboard.txt": "fan belt\nstern grease\noil filter\nshear pins\nwindlass",
    "hobbies/vinyl.xlsx": RECORDS.sheet("Collection"),
    "hobbies/quiz team.txt": "Maureen\nTobias\nClive\nSunita\nHoward",
    "family/reunion invitation.docx": "# Pritchard reunion\nEveryone is welcome, cousins included.\nWe will meet at the Talbot for lunch.\nBring any old albums you have.",
    "family/ferry booking.pdf": f"Holyhead to Dublin\nBooking reference: QX58213\nCheck-in shuts at 13:25. The ship sails at 14:15.\fOn board\nThe lounge is on deck 7.\fConditions of carriage\n{small_print('ferry')}",
    "family/Aunt Bronwen.md": "# Bronwen\n\nBorn in Corwen, married in Bala.\nWorked as a telephonist.",
    **{f"tide table {month}.pdf": f"High and low water for {month}" for month in ("January", "February", "March")},
    **photos("phone/heron {}.jpg", range(1, 4)),
    **photos("phone/aqueduct {}.jpg", ["morning", "dusk"]),
}
JOBS = [
    ("fact", "stood outside the reservoir hide and I've forgotten the keypad number", Says(7194, rivals=[3358])),
    ("fact", "If I wanted to give up my mooring, how much notice would they need?", Says(45, rivals=[14, 28])),
    ("fact", "Remind me what the boatyard wants for blacking the hull", Says(865, rivals=[240, 175])),
    ("fact", "By what time do I have to be checked in for the ferry?", Says(Clock(13, 25), old=[Clock(14, 15)])),
    ("table", "How many lapwings have I counted altogether?", Says(BIRDS.where("species", "lapwing").total("seen"))),
    ("table", "go on then, what do the boat's outgoings add up to", Says(BOAT.total("Amount"))),
    (
        "table",
        "How many of my vinyl records are down as scratched?",
        Says(len(RECORDS.where("Condition", "scratched"))),
    ),
    ("table", "What's the most any one record in my collection is worth?", Says(max(RECORDS["Worth"]))),
    ("edit", "Clive's moved to Spain so he comes off the quiz team", Removes("hobbies/quiz team.txt", "Clive")),
    (
        "edit",
        "Just bought an impeller, jot it down with the spares I keep aboard",
        Adds("narrowboat/spares aboard.txt", "impeller", ("impeller",)),
    ),
    (
        "edit",
        "The reunion invitation still says the Talbot. It should be the Wynnstay.",
        Sets("family/reunion invitation.docx", "for lunch", "Talbot", "Wynnstay"),
    ),
    ("tidy", "All three tide tables are out of date, chuck them", Deletes("tide table*")),
    ("tidy", "The heron pictures belong under birding, would you pop them there?", Moves("phone/heron*", "birding/")),
    (
        "make",
        "I want a file called winter.txt that says: drain the water tank before the first frost",
        Creates("winter.txt", ("water tank", "frost")),
    ),
    (
        "two-step",
        "Look out the ferry booking reference and write it into a new file, Dublin.txt",
        Creates("Dublin.txt", ("QX58213",)),
    ),
    (
        "follow-up",
        ("When does the boat's safety certificate run out?", "and the canal licence?"),
        Says(Day(6, 6), old=[Day(10, 19)]),
    ),
    ("no-file", "How many days are there in nine weeks?", Says(63)),
    ("absent", "What's my blood group?", NotThere()),
]
