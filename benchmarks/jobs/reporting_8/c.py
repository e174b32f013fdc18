"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Clock, Day

LANGUAGE = "en"
NAME = "Talking Newspaper"
LISTENERS = table(
    "talking newspaper listeners",
    118,
    {
        "Listener": lambda place: f"L{place + 301}",
        "Village": ["Harbury Cross", "Oxlode", "Stennet", "Wickmere"],
        "Format": ["memory stick", "memory stick", "CD", "online"],
        "Age": (52, 98),
    },
)
GIFTS = table(
    "talking newspaper donations",
    61,
    {
        "Date": days("2025-01-08", 3.6),
        "Source": ["collecting tin", "raffle", "coffee morning", "standing order"],
        "Amount": (5.0, 180.0),
    },
)
EDITIONS = table(
    "talking newspaper editions",
    44,
    {
        "edition": lambda place: place + 1412,
        "recorded": days("2024-10-03", 7),
        "editor": ["Winifred", "Cormac", "Yasmin"],
        "minutes": (54, 96),
    },
)
FILES = {
    "listeners/register.xlsx": LISTENERS.sheet("Listeners"),
    "listeners/welcome letter.docx": "# Welcome to the Fenside Talking Newspaper\nYour recording comes each week in a yellow pouch.\nTurn the address card over and post it back; no stamp is needed.\nIf your player stops working, ask for Desmond.\nThere is never anything to pay.",
    "listeners/players on loan.csv": "Player,Borrower,Village\nP14,Mrs Ogilvie,Oxlode\nP15,Mr Szabo,Stennet\nP17,Miss Harkaway,Wickmere\nP21,Mr Bellweather,Oxlode\n",
    "money/donations.csv": GIFTS.csv(),
    "money/grant letter.pdf": f"The Ellery Foundation\nTo the Fenside Talking Newspaper\nWe are pleased to offer you a grant. Please quote EF-20936 when you write.\f{small_print('foundation grant', 10)}\fThe award\nWe give £1,650 towards microphones.\nWe give £720 towards postal pouches.\nYour report on the spending must reach us by 14 November.",
    "studio/editions.csv": EDITIONS.csv(),
    "studio/how to record.md": "# Recording night\n\nThe key safe code is 7394.\nThe computer's PIN is 2861.\nSit a hand's width from the microphone.\nKeep each news item under 90 seconds.\nRead the death notices last.",
    "studio/readers.txt": "Agatha Plume\nRafferty Cole\nSunita Rao\nBertram Voss\nLiesel Hart",
    "studio/running order.txt": "Welcome\nLocal news\nLetters\nSport\nHoroscopes\nChemists' rota\nDeath notices",
    "committee/minutes June.docx": "# Committee meeting, June\nPresent: Winifred, Cormac, Yasmin, Desmond and Philippa.\nCormac stood down as treasurer, and Philippa was elected in his place.\nFor the summer outing the seaside and a steam fair were discussed, but we voted for the lavender farm.\nYasmin will ask the library to display our leaflet.",
    "committee/agenda September.docx": "# Agenda for September\nApologies for absence\nReport on the summer outing\nFinding new listeners",
    "committee/coach.eml": email(
        "Tern Coaches <bookings@terncoaches.example>",
        "secretary@fensidetn.example",
        "2025-07-02",
        "Summer outing confirmed",
        "Dear Winifred,\n\nThe coach will leave the market square at 9:40 and set off for home at 16:20.\nThe price is £385, which includes the wheelchair lift.\n\nTern Coaches",
    ),
    "leaflet.pdf": "Finding print hard to read? Hear the local news every week, free, from the Fenside Talking Newspaper.",
    "leaflet DRAFT.docx": "# Leaflet, first go\nLocal news read aloud. Wording to be agreed.",
    "minutes March.docx": "# Committee meeting, March\nWe agreed to apply for a grant and to replace the studio kettle.",
    **photos("pictures/anniversary tea {}.jpg", range(1, 5)),
    **photos("pictures/{}.jpg", ["mixing desk", "IMG_5530"]),
}
JOBS = [
    (
        "fact",
        "I'm opening up the studio tonight and can't for the life of me remember the code for the key safe",
        Says(7394, rivals=[2861]),
    ),
    ("fact", "Who took over as treasurer?", Says("Philippa", old=["Cormac"])),
    ("fact", "By when does the Ellery Foundation want our report?", Says(Day(11, 14))),
    (
        "fact",
        "Good morning. A listener is asking what time the coach leaves the market square for the outing. Do we know?",
        Says(Clock(9, 40), old=[Clock(16, 20)]),
    ),
    (
        "fact",
        "Where did the committee decide to go for the summer outing?",
        Says("lavender", old=["seaside", "steam fair"]),
    ),
    ("table", "How many of our listeners still get it on CD?", Says(len(LISTENERS.where("Format", "CD")))),
    (
        "table",
        "For the grant report I need the number of listeners aged 85 or over",
        Says(len(LISTENERS.where("Age", lambda age: age >= 85))),
    ),
    ("table", "What's the biggest single donation we've had?", Says(max(GIFTS["Amount"]))),
    (
        "table",
        "who was the editor for edition 1437",
        Says(editor := EDITIONS.one("edition", 1437, "editor"), rivals=sorted(set(EDITIONS["editor"]) - {editor})),
    ),
    (
        "edit",
        "We have a new reader, Ignatius Bloom. Would you put him down with the others?",
        Adds("studio/readers.txt", "Ignatius Bloom", ("Ignatius Bloom",)),
    ),
    (
        "edit",
        "Mr Szabo has handed his player back, so he can come off the loans list",
        Removes("listeners/players on loan.csv", "Szabo"),
    ),
    (
        "edit",
        "The new pouches are purple, not yellow. Please correct the welcome letter.",
        Sets("listeners/welcome letter.docx", "pouch", "yellow", "purple"),
    ),
    (
        "edit",
        "add Christmas party to the September agenda",
        Adds("committee/agenda September.docx", "Christmas party", ("Christmas party",)),
    ),
    (
        "tidy",
        "The March minutes have ended up in the wrong place. Put them in the same folder as June's.",
        Moves("minutes March.docx", "committee/"),
    ),
    (
        "tidy",
        "We don't need the draft of the leaflet now that the real one's done, please delete it",
        Deletes("leaflet DRAFT.docx"),
    ),
    (
        "tidy",
        "Copy the listener register into a new folder called backup, just in case",
        Copies("listeners/register.xlsx", "*backup/"),
    ),
    (
        "make",
        "Write a short thank-you to Mrs Ogilvie for the shortbread she sent in and save it as thanks.txt",
        Creates("thanks.txt", ("Ogilvie", "shortbread", "thank|grateful")),
    ),
    (
        "two-step",
        "Work out how much the raffles have brought in altogether and put the figure in a new file called raffle total.txt",
        Creates("raffle total.txt|raffle_total.txt", (GIFTS.where("Source", "raffle").total("Amount"),)),
    ),
    (
        "two-step",
        "Two little jobs: drop Horoscopes from the running order, and rename the picture IMG_5530 to volunteers",
        Removes("studio/running order.txt", "Horoscopes"),
        Moves("pictures/IMG_5530.jpg", "pictures/volunteers.jpg"),
    ),
    ("follow-up", ("How much of the grant is for microphones?", "And for the pouches?"), Says(720, old=[1650])),
    (
        "follow-up",
        ("How many listeners do we have in Oxlode?", "Thanks. Same for Stennet?"),
        Says(len(LISTENERS.where("Village", "Stennet"))),
    ),
    (
        "no-file",
        "We're reading a bit of Middlemarch this week. Who wrote it, again?",
        Says("Eliot|Mary Ann Evans", old=["Austen", "Dickens"]),
    ),
    ("absent", "A form is asking for our registered charity number, can you find it?", NotThere()),
]
