"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Clock, Day

LANGUAGE = "en"
NAME = "Windmill Trust"
VISITS = table(
    "mill visitors",
    64,
    {
        "Date": days("2025-03-29", 3),
        "Guide": ["Agnes", "Rafiq", "Colm", "Winifred"],
        "Adults": (4, 58),
        "Children": (0, 27),
    },
)
FLOUR = table(
    "mill flour",
    124,
    {
        "date": days("2025-02-08", 1.7),
        "flour": ["wholemeal", "rye", "spelt"],
        "buyer": ["gate", "deli", "pizzeria", "market"],
        "bags": (1, 22),
    },
)
GIFTS = table(
    "sail appeal",
    57,
    {"Received": days("2025-01-15", 4), "Paid by": ["cheque", "cash", "online"], "Gift": (5.0, 260.0)},
)
FILES = {
    "Open days/visitors.xlsx": VISITS.sheet("Visitors"),
    "Open days/guide's crib.docx": "# What to tell visitors\nThe tower was built in 1823.\nIt lost its sails in the gale of 1947.\nIt ground flour again in 1998.\nThe last miller by trade was Ezra Catchpole, who took over from Silas Thurlow.",
    "Open days/poster.docx": "# Harvest open day\nClimb the tower and watch the stones turn.\nTeas are served in the granary.\nDogs on leads are welcome.",
    "Open days/key holders.txt": "Agnes Mortlake\nRafiq Hussain\nDesmond Pye\nWinifred Oakes",
    "Open days/school trip.eml": email(
        "Mr Adeyemi <year5@fenside.example>",
        "secretary@windmill.example",
        "2025-05-13",
        "Our visit",
        "Good morning,\n\nOur coach will reach you at 09:50 and has to leave at 12:25.\nThere will be 31 pupils, and they will bring packed lunches.",
    ),
    "Milling/flour sold.csv": FLOUR.csv(),
    "Milling/running the mill.md": "# Running the mill\n\nGrease the neck bearing with tallow.\nRub the wooden cogs with beeswax.\nChain the sails before you go home.",
    "Milling/to order.txt": "paper sacks\nlabels\ntwine\nmouse traps",
    "Committee/sail appeal.csv": GIFTS.csv(),
    "Committee/grant offer.pdf": f"Fenland Heritage Fund\nOffer to the Windmill Trust, reference FH20964\nWe offer £14,500 towards new sails.\nThe Trust must raise £6,200 itself.\f{small_print('heritage grant')}\fReporting\nYour progress report is due by 21 October.\nThe work must be finished by 18 April.",
    "Committee/minutes June.docx": "# Minutes of the June meeting\nThree millwrights tendered for the sails: Garrod, Lusher and Pegg.\nAfter a vote, the work was given to Lusher.\nThe next meeting will be at Colm's house.",
    "Committee/subscriptions.csv": "Member,Kind,Subs\nOdile Marsh,single,due\nThe Fairweathers,family,paid\nHamish Teal,single,due\nBeata Nowak,life,paid",
    "Committee/Untitled 3.docx": "# Volunteer welcome\nThank you for joining us at the mill. Wear shoes with a good grip.",
    **{
        f"Committee/newsletter {season}.pdf": f"Sail and Stone, the {season} number"
        for season in ("spring", "summer", "autumn")
    },
    **photos("Pictures/scaffolding {}.jpg", range(1, 4)),
    **photos("Pictures/blurry {}.jpg", ["cap", "millstone"]),
    **photos("Pictures/{}.jpg", ["tower from the dyke"]),
}
JOBS = [
    (
        "fact",
        "A visitor has just asked me what year the mill lost its sails and I went completely blank",
        Says(1947, rivals=[1823, 1998]),
    ),
    ("fact", "Which millwright did we pick in the end?", Says("Lusher", old=["Garrod", "Pegg"])),
    ("fact", "Deadline for the progress report to the grant people, please.", Says(Day(10, 21), rivals=[Day(4, 18)])),
    ("fact", "what am I meant to put on the wooden cogs", Says("beeswax", rivals=["tallow"])),
    ("fact", "Do we know what time the school's coach gets here?", Says(Clock(9, 50), old=[Clock(12, 25)])),
    (
        "table",
        "For the annual report I'd like to say how many children came to our open days. What's the figure?",
        Says(VISITS.total("Children")),
    ),
    ("table", "Where has the sail appeal got to? Total of all the gifts, I mean.", Says(GIFTS.total("Gift"))),
    (
        "table",
        "How many bags of spelt has the deli had from us?",
        Says(FLOUR.where("flour", "spelt").where("buyer", "deli").total("bags")),
    ),
    ("table", "We want to thank whoever has been the guide on the most open days. Who's that?", VISITS.top("Guide")),
    ("table", "average size of a gift to the sail appeal?", Says(GIFTS.mean("Gift"))),
    (
        "edit",
        "Hamish Teal has paid his subs, would you mark him as such?",
        Sets("Committee/subscriptions.csv", "Hamish", "due", "paid"),
    ),
    (
        "edit",
        "Desmond handed his key back on Sunday, so he shouldn't be among the key holders any more.",
        Removes("Open days/key holders.txt", "Desmond"),
    ),
    ("edit", "add dust masks to the things to order", Adds("Milling/to order.txt", "dust masks", ("dust mask",))),
    (
        "edit",
        "The poster says teas are in the granary but we're using the cartshed. Can you correct it?",
        Sets("Open days/poster.docx", "Teas are", "granary", "cartshed|cart shed"),
    ),
    ("tidy", "Those two photos with blurry in the name can go.", Deletes("Pictures/blurry*")),
    (
        "tidy",
        "Would you mind gathering the newsletters into a Newsletters folder inside Committee?",
        Moves("Committee/newsletter *", "Committee/Newsletters/"),
    ),
    (
        "tidy",
        "Untitled 3 is really our volunteer welcome, so call it that",
        Moves("Committee/Untitled 3.docx", "Committee/*volunteer?welcome.docx"),
    ),
    (
        "make",
        "Draft a short agenda and save it as agenda.txt. We need to cover the car park, the fire drill and the Christmas raffle.",
        Creates("agenda.txt", ("car park", "fire drill", "raffle")),
    ),
    (
        "make",
        "I'd like a little spreadsheet, souvenirs.csv, with item and price: tea towel 7, postcard 1, mug 9",
        Creates("souvenirs.csv", ("tea towel", 7, "postcard", "mug", 9)),
    ),
    (
        "two-step",
        "Find out who still hasn't paid their subs and list just their names in a new file, chase.txt",
        Creates("chase.txt", ("Odile", "Hamish"), without=("Fairweather", "Beata")),
    ),
    (
        "follow-up",
        ("How much is the heritage fund offering us?", "And how much do we have to find ourselves?"),
        Says(6200, old=[14500]),
    ),
    ("no-file", "How many 1.5 kg bags can I fill from 84 kg of flour?", Says(56)),
    ("no-file", "Settle an argument: who wrote The Mill on the Floss?", Says("Eliot|Mary Ann Evans")),
    ("absent", "A form is asking for our registered charity number. What is it?", NotThere()),
]
