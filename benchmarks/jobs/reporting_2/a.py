"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Clock, Day

LANGUAGE = "en"
NAME = "Personal"
RUNS = table(
    "runs",
    135,
    {
        "date": days("2025-01-02", 1.6),
        "type": ["easy", "easy", "tempo", "long", "hills"],
        "km": (3.0, 21.0),
        "shoes": ["Pegasus", "Ghost", "Clifton"],
    },
)
WEDDING = table(
    "wedding",
    42,
    {
        "Paid on": days("2025-01-15", 5),
        "For": ["venue", "flowers", "clothes", "music", "stationery"],
        "Cost": (35.0, 1400.0),
    },
)
GUESTS = table(
    "guests",
    88,
    {
        "Invite": lambda place: place + 1,
        "Side": ["Arjun", "Nell"],
        "Reply": ["yes", "yes", "no", "waiting"],
        "People": (1, 4),
    },
)
FILES = {
    "running/log.csv": RUNS.csv(),
    "running/race pack.pdf": f"Harbour Half Marathon\nYour bib number is 4418.\nBag drop closes at 8:20. Your wave starts at 9:10.\fOn the course\nWater is at 5, 11 and 17 km.\nThe course closes after 210 minutes.\fWaiver\n{small_print('waiver')}",
    "wedding/payments.csv": WEDDING.csv(";"),
    "wedding/guest list.xlsx": GUESTS.sheet("Guests"),
    "wedding/songs.txt": "September\nDancing Queen\nMacarena\nMr Brightside\nValerie",
    "wedding/photographer.eml": email(
        "Ines <ines@lens.example>",
        "nell@mail.example",
        "2025-03-09",
        "Quote",
        "Hi Nell,\n\nA full day is $2,650 and a half day is $1,480. An album adds $390.\nYou get the edited pictures within 8 weeks.",
    ),
    "work/contract.pdf": f"Employment agreement\nPosition: Laboratory coordinator\nProbation lasts 3 months.\f{small_print('work')}\fLeave\nAnnual leave: 23 days\nPaid sick leave: 10 days\nParental leave: 16 weeks",
    "work/cover letter.docx": "# Application\nDear Ms Kowalski,\nI am applying for the post of senior technician.\nI can start in January.\nNell Avery",
    "dog/Pickle.md": "# Pickle\n\nMicrochip: 985112004573\nEats 140 g of kibble twice a day.\nScared of skateboards.\nThe kennel we like is Barkwood Lodge; never again Happy Tails.",
    "dog/vaccinations.docx": "# Vaccination record\nRabies is next due on 14 November.\nKennel cough is next due on 3 August.",
    "films to watch.txt": "Arrival\nPast Lives\nParasite",
    "plants.md": "# Watering\n\n- Monstera: every 9 days\n- Fern: every 3 days\n- Cactus: every 30 days",
    **{f"boarding pass {city}.pdf": f"Boarding pass to {city}" for city in ("Perth", "Hobart")},
    "dog/xray.pdf": "Hip radiograph: normal",
    **photos("camera/ring {}.jpg", range(1, 4)),
    **photos("camera/pickle {}.jpg", ["beach", "sofa"]),
}
JOBS = [
    ("fact", "vet's asking for Pickle's chip number, do I have it anywhere", Says("985112004573")),
    ("fact", "How many sick days does my contract give me?", Says(10, rivals=[23, 16])),
    ("fact", "What did the photographer quote for just half a day?", Says(1480, rivals=[2650, 390])),
    ("fact", "What's the latest I can drop my bag on race day?", Says(Clock(8, 20), old=[Clock(9, 10)])),
    ("table", "How far have I run in the Ghost shoes?", Says(RUNS.where("shoes", "Ghost").total("km"))),
    ("table", "ok how much has this wedding cost us so far", Says(WEDDING.total("Cost"))),
    (
        "table",
        "How many invitations are we still waiting to hear back on?",
        Says(len(GUESTS.where("Reply", "waiting"))),
    ),
    ("table", "What's the longest run in my log?", Says(max(RUNS["km"]))),
    (
        "edit",
        "Arjun has vetoed the Macarena. Strike it from the wedding songs",
        Removes("wedding/songs.txt", "Macarena"),
    ),
    (
        "edit",
        "Someone recommended Aftersun, save it with my films to watch",
        Adds("films to watch.txt", "Aftersun", ("Aftersun",)),
    ),
    (
        "edit",
        "My cover letter says I can start in January. Make that March.",
        Sets("work/cover letter.docx", "can start", "January", "March"),
    ),
    ("tidy", "Those boarding passes are old, erase both", Deletes("boarding pass*")),
    ("tidy", "Can the ring photos go in the wedding folder instead?", Moves("camera/ring*", "wedding/")),
    (
        "make",
        "new note called vows.txt, just put: I promise to always share my chips",
        Creates("vows.txt", ("share my chips",)),
    ),
    ("two-step", "Dig out my bib number and save it in race day.txt", Creates("race day.txt", (4418,))),
    ("follow-up", ("When's Pickle's rabies shot due?", "what about kennel cough"), Says(Day(8, 3), old=[Day(11, 14)])),
    ("no-file", "How many minutes is two and a half hours?", Says(150)),
    ("absent", "What size is Arjun's suit?", NotThere()),
]
