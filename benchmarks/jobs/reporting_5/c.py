"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Clock, Day

LANGUAGE = "en"
NAME = "Picture Club"
SHOWS = table(
    "village screenings",
    104,
    {
        "Date": days("2024-01-05", 5),
        "Genre": ["comedy", "thriller", "musical", "documentary", "western"],
        "Tickets": (14, 118),
    },
)
KIOSK = table(
    "kiosk takings",
    84,
    {"date": days("2025-01-10", 2), "item": ["popcorn", "choc ices", "lemonade", "toffee"], "takings": (7.0, 64.0)},
)
MEMBERS = table(
    "film club members",
    125,
    {"card": lambda place: f"C{place + 1001}", "type": ["adult", "student", "senior"], "renewed": ["yes", "yes", "no"]},
)
FILES = {
    "figures/screenings.xlsx": SHOWS.sheet("Screenings"),
    "figures/kiosk.csv": KIOSK.csv(),
    "figures/membership.csv": MEMBERS.csv(";"),
    "committee/May minutes.docx": "# Minutes of the May meeting\nHesper took the chair.\nLorcan agreed to get quotes for blackout curtains.\nBernadette agreed to write to the parish magazine.\nWe voted to spend £640 on cushions and £215 on a new sign.",
    "committee/ushers.csv": "night,usher\nMonday,Lorcan\nWednesday,Sunniva\nFriday,Bernadette\nSaturday,Idris",
    "committee/screening licence.pdf": f"Reelrights community licence\nHeld by Nether Stowe Picture Club\f{small_print('screening licence')}\fLimits on audiences\nAn indoor screening may admit up to 140 people.\nAn outdoor screening may admit up to 325 people.",
    "committee/grant.eml": email(
        "Arts Fund <awards@artsfund.example>",
        "hesper@pictureclub.example",
        "2025-04-22",
        "Your application",
        "Dear Hesper,\n\nYou asked us for £3,200, and we are pleased to award you £2,450.\nYour report on how it was spent is due by 28 November.",
    ),
    "booth/projector.md": "# Projector\n\nThe lamp we use is part LX4470. The air filter is part FT2085.\nSwitch the amplifier on last.\nLet the fan run for 10 minutes before unplugging.",
    "booth/locking up.txt": "rewind the screen\nturn off the urn\nreturn the key to the pub\nstack the chairs\ncheck the fire door",
    "programme/suggestions.txt": "The Salt Road\nMidnight at Marlow's\nA Goat for Gregor\nPaper Lanterns",
    "programme/autumn poster.docx": "# Autumn at the Picture Club\nAdmission is £6 on the door.\nThere is level access at the side entrance.\nBring your own mug.",
    "programme/guest speaker.eml": email(
        "Zoltan Reeve <zoltan@reevefilms.example>",
        "hesper@pictureclub.example",
        "2025-06-05",
        "My visit",
        "Hello Hesper,\n\nMy train gets into Stowe Halt at 16:25, and my last train back is at 22:10.\nI am happy to take questions after the film.\n\nZoltan",
    ),
    "programme/new text document.txt": "Round one: name the film from its last line.\nRound two: theme tunes.",
    **{
        f"programme/listings {year} {half}.pdf": f"What we showed in the {half} of {year}"
        for year in (2023, 2025)
        for half in ("spring", "winter")
    },
    **photos("pictures/foyer {}.jpg", range(1, 3)),
    **photos("pictures/foyer {} blurry.jpg", range(3, 5)),
    **photos("pictures/{}.png", ["club badge"]),
}
JOBS = [
    (
        "fact",
        "Who was it that said they'd get quotes for the blackout curtains?",
        Says("Lorcan", rivals=["Bernadette", "Hesper"]),
    ),
    (
        "fact",
        "Hello! We're hoping to show a film outdoors on the green. How many people does our licence let us have?",
        Says(325, rivals=[140]),
    ),
    ("fact", "How much did the Arts Fund actually give us in the end?", Says(2450, old=[3200])),
    ("fact", "projector lamp's blown, which part do I order", Says("LX4470", rivals=["FT2085"])),
    ("fact", "I'm fetching Zoltan from the station. When does he get in?", Says(Clock(16, 25), rivals=[Clock(22, 10)])),
    ("table", "Adding up the tickets, which genre has sold the most?", SHOWS.top("Genre", "Tickets")),
    ("table", "What's the most tickets we have ever sold for one screening?", Says(max(SHOWS["Tickets"]))),
    ("table", "Total popcorn takings at the kiosk, please", Says(KIOSK.where("item", "popcorn").total("takings"))),
    (
        "table",
        "I've got to chase up the members who haven't renewed. How many is that?",
        Says(len(MEMBERS.where("renewed", "no"))),
    ),
    (
        "edit",
        "Fergal is taking over from Sunniva as Wednesday's usher. Could you update the ushers list?",
        Sets("committee/ushers.csv", "Wednesday", "Sunniva", "Fergal"),
    ),
    (
        "edit",
        "Somebody's suggested a film called Winter Ferry, pop it in with the other suggestions",
        Adds("programme/suggestions.txt", "Winter Ferry", ("Winter Ferry",)),
    ),
    (
        "edit",
        "The autumn poster has the wrong admission price on it. Should be £8.",
        Sets("programme/autumn poster.docx", "Admission", "6", 8),
    ),
    (
        "edit",
        "We have our own key now, so cut the bit about returning it to the pub from the locking up list",
        Removes("booth/locking up.txt", "return the key"),
    ),
    (
        "tidy",
        "Make a folder named archive in programme and move the 2023 listings into it",
        Moves("programme/listings 2023*", "programme/archive/"),
    ),
    ("tidy", "no point keeping the foyer photos marked blurry, bin them", Deletes("pictures/*blurry*")),
    (
        "tidy",
        "'new text document' in programme is really our quiz. Please give it the name quiz.txt",
        Moves("programme/new text document.txt", "programme/quiz.txt"),
    ),
    (
        "make",
        "Can you begin a June agenda.txt in the committee folder? Three items: heating, subtitles, Christmas raffle.",
        Creates("committee/June agenda.txt", ("heating", "subtitles", "raffle")),
    ),
    (
        "make",
        "New spreadsheet please, donations.csv, with a name and an amount column. So far it's Winifred 40 and Casimir 75.",
        Creates("donations.csv", ("Winifred", 40, "Casimir", 75)),
    ),
    (
        "two-step",
        "Check when our report to the Arts Fund is due and leave me the date in a file called deadline.txt",
        Creates("deadline.txt", (Day(11, 28),)),
    ),
    ("follow-up", ("What did we vote to spend on cushions?", "And how much for the sign?"), Says(215, old=[640])),
    ("no-file", "If something starts at 19:40 and lasts 95 minutes, what time does it finish?", Says(Clock(21, 15))),
    ("no-file", "Settle an argument: who directed Jaws?", Says("Spielberg")),
    ("absent", "What's the club's bank account number? Someone wants to pay by transfer.", NotThere()),
]
