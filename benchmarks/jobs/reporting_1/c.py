"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Removes, Sets
from benchmarks.jobs.values import Day

LANGUAGE = "en"
NAME = "Choir"
TICKETS = table(
    "tickets",
    140,
    {
        "Sold": days("2025-10-01", 0.4),
        "Outlet": ["website", "library", "door", "members"],
        "Seats": (1, 6),
        "Paid": (9.0, 72.0),
    },
)
SINGERS = table(
    "singers",
    64,
    {
        "Member no": lambda place: 201 + place,
        "Voice": ["soprano", "soprano", "alto", "alto", "tenor", "bass"],
        "Joined": (2009, 2025),
        "Subs paid": ["yes", "yes", "no"],
    },
)
FILES = {
    "Treasurer/ticket sales.csv": TICKETS.csv(";"),
    "Treasurer/membership.xlsx": SINGERS.sheet("Members"),
    "Treasurer/grant offer.pdf": f"Riverside Arts Fund\nWe are pleased to offer the choir £1,850 of the £2,500 that it applied for.\f{small_print('grant')}\fReporting\nYour end-of-project report must reach us by 27 February.\n{small_print('grant 2', 5)}",
    "Committee/minutes September.docx": "# Committee, September\nPresent: Aled, Ruth, Nomsa and Piers.\nSubscriptions stay at £48 a term.\nIt was agreed that next summer's tour will go to Ghent. Lille and Cologne were judged too dear.\nNomsa will book the coach.",
    "Committee/minutes June.docx": "# Committee, June\nPresent: Aled, Ruth and Piers.\nThe piano needs tuning. Ruth will ask about new folders.",
    "Committee/hall hire.eml": email(
        "office@stbrides.example",
        "secretary@choir.example",
        "2025-09-12",
        "December concert",
        "Dear Ruth,\n\nThe church is yours on 13 December from 2pm. Our fire limit is 230 people, singers included.\nThe hire fee is £165. Collect the key from the verger, Mr Tansley.",
    ),
    "Concert/programme.txt": "O Magnum Mysterium\nThe Lamb\nSleigh Ride\nCoventry Carol\nIn Dulci Jubilo",
    "Concert/jobs.md": "# Jobs\n\n- [x] Print posters\n- [ ] Borrow staging\n- [ ] Buy mulled wine\n- [ ] Invite the mayor",
    "Concert/dress code.txt": "All in black, with a teal scarf or tie.\nNo perfume, please.\nMusic goes in the black folders.",
    "Concert/poster v1.pdf": "Winter concert\nDraft",
    "Concert/poster v2.pdf": "Winter concert\nSecond draft",
    "Concert/poster v3.pdf": "Winter concert\nTickets from the library and on the door",
    "tea rota.csv": "week,volunteer\n1,Aled\n2,Nomsa\n3,Piers\n4,Ruth",
    "welcome letter.docx": "# Welcome to the choir\nWe rehearse on Wednesdays at 7:45 pm in the Methodist hall.\nThere is no audition.",
    **{f"Music/{name}.pdf": f"{name}\nVocal score" for name in ("The Lamb", "Coventry Carol", "Sleigh Ride")},
    **photos("{}.jpg", ["group photo"]),
}
JOBS = [
    ("fact", "Where did we decide to go on tour?", Says("Ghent", rivals=["Lille", "Cologne"])),
    ("fact", "By when does the arts fund want our report?", Says(Day(2, 27))),
    ("fact", "max number of people allowed in the church for the concert?", Says(230, old=[165])),
    ("table", "How many altos do we have?", Says(len(SINGERS.where("Voice", "alto")))),
    ("table", "Could you tell me how many seats we've sold altogether?", Says(TICKETS.total("Seats"))),
    (
        "table",
        "How much ticket money came through the website?",
        Says(TICKETS.where("Outlet", "website").total("Paid")),
    ),
    ("edit", "We're dropping Sleigh Ride from the programme.", Removes("Concert/programme.txt", "Sleigh Ride")),
    ("edit", "Hamish is doing teas in week 5, pop him on the rota", Adds("tea rota.csv", "5,Hamish", ("Hamish", 5))),
    ("tidy", "Only v3 of the poster is needed. Bin the other two.", Deletes("Concert/poster v[12].pdf")),
    ("tidy", "Put a copy of the group photo in the Concert folder", Copies("group photo.jpg", "Concert/")),
    (
        "make",
        "Draft an agenda for the next committee meeting and save it. Items: tour budget, new accompanist, spring repertoire.",
        Creates("*", ("tour budget", "accompanist", "repertoire")),
    ),
    (
        "two-step",
        "Mark the mulled wine as bought on the concert jobs list, and add Silent Night to the end of the programme",
        Sets("Concert/jobs.md", "mulled wine", "[ ]", "[x]"),
        Adds("Concert/programme.txt", "Silent Night", ("Silent Night",)),
    ),
    (
        "follow-up",
        ("Who's on teas in week 3?", "He can't make it. Put Bronwen down instead."),
        Sets("tea rota.csv", "Piers", "Piers", "Bronwen"),
    ),
    ("no-file", "Who composed the Messiah?", Says("Handel|Haendel", old=["Bach", "Mozart"])),
    ("absent", "How much do we pay the conductor per rehearsal?", NotThere()),
    ("fact/de", "Welche Farbe soll der Schal beim Konzert haben?", Says("teal|türkis|petrol|blaugrün")),
]
