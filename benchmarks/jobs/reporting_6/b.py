"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Clock, Day

LANGUAGE = "en"
NAME = "Highpole Marquees"
HIRES = table(
    "marquee hires",
    132,
    {
        "Invoice": lambda place: 5201 + place,
        "Date": days("2025-03-01", 1.5),
        "Occasion": ["wedding", "birthday", "fete", "corporate"],
        "Price": (280.0, 2400.0),
        "Status": ["paid", "paid", "paid", "owing"],
    },
)
CREW = table(
    "marquee crew",
    88,
    {"Day": days("2025-04-01", 1.3), "Name": ["Bartek", "Ffion", "Lorcan", "Priya"], "Hours": (3, 11)},
)
TRIPS = table("lorry trips", 48, {"Date": days("2025-03-03", 4), "Vehicle": ["lorry", "pickup"], "Miles": (9, 146)})
FILES = {
    "Accounts/hires 2025.xlsx": HIRES.sheet("Hires"),
    "Accounts/crew hours.csv": CREW.csv(),
    "Accounts/mileage.csv": TRIPS.csv(),
    "Accounts/extras.csv": "Extra,Price\nDance floor,215\nFestoon lights,85\nSpace heater,110\nCoconut matting,160",
    "Customers/conditions of hire.pdf": f"Highpole Marquees\nConditions of hire\f{small_print('marquee hire')}\fWeather\nWe do not put a marquee up in wind above 28 mph.\nA standing marquee must be cleared of people in wind above 42 mph.",
    "Customers/Ashworth wedding.docx": "# Ashworth wedding\nThe site is the paddock behind Glebe House.\nThe crew arrive at 08:40 and the florist at 13:10.\nThe lining is to be ivory.\nGo in by the farm track, because the front drive is too narrow.",
    "Customers/Ashworth numbers.eml": email(
        "Hester Ashworth <hester@glebe.example>",
        "office@highpole.example",
        "2025-06-11",
        "More of us than we thought",
        "Hello Ray,\n\nI told you 110 guests in the spring, but the final number is 134.\nI hope we still fit!",
    ),
    "Customers/blank quote.docx": "# Quotation from Highpole Marquees\nCustomer:\nSize of marquee:\nPrice, with delivery:",
    "Customers/to ring back.txt": "Mrs Delacroix\nUpton cricket club\nSanjay Mehra\nRotary treasurer",
    "Yard/sizes.md": "# Our marquees\n\nThe Petal seats 48.\nThe Pavilion seats 96.\nThe Grand seats 175.",
    "Yard/loading list.txt": "king poles\nguy ropes\nsledgehammer\nground stakes\nside walls",
    "Yard/who does what.txt": "Canvas repairs go to Tremlett.\nWashing goes to Brightfold.\nGenerators come from Voltway.",
    "Yard/lease.pdf": f"Lease of Barn 3, Cold Ash Farm\nThe rent is £740 a month.\nThe deposit held is £1480.\f{small_print('barn lease')}\fDates\nThe rent is reviewed on 12 February.\nThe lease ends on 30 November.",
    "Yard/canvas quote.eml": email(
        "Tremlett <loft@tremlett.example>",
        "office@highpole.example",
        "2025-07-02",
        "Torn roof",
        "Ray,\n\nWe can patch the roof for £395. A whole new roof would be £2150.\nQuote reference TR8846 if you go ahead.",
    ),
    **{f"risk assessment {site}.pdf": f"Hazards noted at the {site}" for site in ("showground", "vicarage", "school")},
    **{
        f"Customers/leaflet draft {number}.docx": f"# Under canvas\nLeaflet wording, attempt {number}"
        for number in (1, 2)
    },
    "Customers/leaflet final.docx": "# Under canvas\nA roof for your day, up in a morning.",
    **photos("Gallery/marquee at night {}.jpg", range(1, 4)),
}
JOBS = [
    ("fact", "Forecast looks rough. Above what wind speed do we refuse to put one up?", Says(28, old=[42])),
    ("fact", "How many guests did the Ashworths end up with?", Says(134, old=[110])),
    ("fact", "customer on the phone, how many does the Pavilion seat", Says(96, rivals=[48, 175])),
    ("fact", "Who is it we send the washing to?", Says("Brightfold", rivals=["Tremlett", "Voltway"])),
    (
        "fact",
        "I'd be grateful if you could check when the lease on the barn finishes.",
        Says(Day(11, 30), rivals=[Day(2, 12)]),
    ),
    (
        "fact",
        "What time are our crew due on site for the Ashworth wedding?",
        Says(Clock(8, 40), rivals=[Clock(13, 10)]),
    ),
    (
        "table",
        "How much money is still owing on this year's hires?",
        Says(HIRES.where("Status", "owing").total("Price")),
    ),
    ("table", "Tot up Ffion's hours for me", Says(CREW.where("Name", "Ffion").total("Hours"))),
    ("table", "Which sort of occasion has brought in the most money?", HIRES.top("Occasion", "Price")),
    (
        "table",
        "The accountant is after the total miles for the lorry, not counting the pickup.",
        Says(TRIPS.where("Vehicle", "lorry").total("Miles")),
    ),
    ("table", "what was the price on invoice 5268", Says(HIRES.one("Invoice", 5268, "Price"))),
    (
        "edit",
        "Festoon lights are going up to 95. Change it on the extras.",
        Sets("Accounts/extras.csv", "Festoon", "85", 95),
    ),
    (
        "edit",
        "We've forgotten the stake puller twice now. Stick it on the loading list.",
        Adds("Yard/loading list.txt", "stake puller", ("stake puller",)),
    ),
    (
        "edit",
        "I've spoken to Sanjay, you can take him off the people to ring back",
        Removes("Customers/to ring back.txt", "Sanjay"),
    ),
    (
        "edit",
        "Hester wants a navy lining instead of ivory, could you alter the Ashworth wedding sheet?",
        Sets("Customers/Ashworth wedding.docx", "lining", "ivory", "navy"),
    ),
    (
        "tidy",
        "Make a Safety folder next to Accounts and Yard, and put the risk assessments in it",
        Moves("risk assessment*", "Safety/"),
    ),
    (
        "tidy",
        "The leaflet's gone to the printer. Delete the drafts and just keep the final.",
        Deletes("Customers/leaflet draft*"),
    ),
    (
        "tidy",
        "I need a copy of the blank quote, same folder, called Delacroix quote.docx",
        Copies("Customers/blank quote.docx", "Customers/Delacroix quote.docx"),
    ),
    (
        "make",
        "Start a file, end of season.txt, with three jobs in it: dry the canvas, varnish the poles, count the pegs",
        Creates("end of season.txt", ("canvas", "varnish", "pegs")),
    ),
    (
        "two-step",
        "See what Tremlett want for patching the torn roof, then put that price in a new note called roof.txt",
        Creates("roof.txt", (395,)),
    ),
    (
        "follow-up",
        ("How many weddings are there in this year's hires?", "What about fetes?"),
        Says(len(HIRES.where("Occasion", "fete"))),
    ),
    (
        "follow-up",
        ("What do we charge for a space heater?", "Make it 125 from now on, please."),
        Sets("Accounts/extras.csv", "Space heater", "110", 125),
    ),
    ("no-file", "what's 15% off 860 pounds leave", Says(731)),
    ("absent", "When is the lorry's MOT due?", NotThere()),
]
