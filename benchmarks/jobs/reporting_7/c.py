"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Clock, Day

LANGUAGE = "en"
NAME = "Town Twinning"
TAKINGS = table(
    "twinning fundraisers",
    68,
    {
        "Date": days("2025-01-11", 3.5),
        "Event": ["raffle", "boules night", "crepe stall", "book sale"],
        "Raised": (14.0, 260.0),
    },
)
MEMBERS = table(
    "twinning members",
    124,
    {
        "member": lambda place: f"T{place + 701}",
        "ward": ["Eastgate", "Millbrook", "Priory", "Larkhill"],
        "joined": (2004, 2025),
        "can_host": ["yes", "no", "no"],
    },
)
EXCHANGES = table(
    "past exchanges",
    19,
    {"Year": lambda place: 2001 + place, "Travellers": (21, 79), "Coach cost": (1400, 3900)},
)
FILES = {
    "money/fundraising.csv": TAKINGS.csv(),
    "money/council grant.pdf": f"Harlbury Town Council\nOffer of a grant to the Twinning Association\f{small_print('twinning grant')}\fThe award\nYou applied for £2,400. The council has awarded £1,650.\nYour report on how it was spent is due by 28 November.",
    "committee/members.csv": MEMBERS.csv(),
    "committee/minutes March.docx": "# Committee meeting, March\nPresent: Marguerite, Osric, Delphine and Hamish.\nOsric will book the ceilidh band.\nDelphine will choose the gift for the mayor.\nHamish will translate the speeches.\nThe subscription stays at £17 for one person and £29 for a household.",
    "committee/next agenda.md": "# Agenda\n\n- Apologies\n- Treasurer's report\n- Pen friends for the primary school\n- Repainting the road sign",
    "committee/rules.pdf": f"Harlbury and Saint-Aubrac Twinning Association\nRules\f{small_print('twinning rules')}\fMeetings\nA general meeting needs 26 members present to take a vote.\nIt must be announced 35 days ahead.",
    "history/exchanges.xlsx": EXCHANGES.sheet("Exchanges"),
    "visit/programme.docx": "# Programme for our guests\nFriday: welcome supper at the Drill Hall.\nSaturday: outing to Cragwell Caverns.\nSunday: farewell picnic on the Castle Green.",
    "visit/hosts.csv": "Guest,Host,Nights\nMme Roussel,Marguerite,3\nM. Benali,Osric,3\nThe Fabre family,Hamish,2\nMlle Guichard,Delphine,3",
    "visit/from Saint-Aubrac.eml": email(
        "Solene Roussel <jumelage@saint-aubrac.example>",
        "secretary@harlburytwinning.example",
        "2025-08-18",
        "Our journey",
        "Dear friends,\n\nWe shall be 43 people. Our coach reaches Harlbury on Friday at 18:20, and leaves on Sunday at 14:45.\nM. Benali is allergic to walnuts, and Mlle Guichard to shellfish.\n\nAmitiés,\nSolene",
    ),
    "visit/caverns.eml": email(
        "Cragwell Caverns <groups@cragwell.example>",
        "secretary@harlburytwinning.example",
        "2025-08-04",
        "Group rates",
        "Hello,\n\nThe group rate is £11.40 for an adult and £6.80 for a child.\nIt is chilly underground, so bring coats.",
    ),
    "visit/welcome bags.txt": "town map\nfudge\ntea towel\nbus timetable\npostcard",
    "minutes January.docx": "# Committee meeting, January\nWe thanked the school for the bunting.\nThe accounts were accepted.",
    "minutes February.docx": "# Committee meeting, February\nWe agreed to invite Saint-Aubrac for the autumn.",
    "poster OLD do not use.pdf": "Boules night on the Castle Green. All welcome, last year's poster.",
    "poster.pdf": "Come and meet our friends from Saint-Aubrac!",
    **photos("history/charter signing {}.jpg", range(1, 4)),
}
JOBS = [
    ("fact", "How much did the council actually give us in the end?", Says(1650, old=[2400])),
    (
        "fact",
        "Hello! I missed the March meeting. Who's sorting out the present for the mayor?",
        Says("Delphine", rivals=["Osric", "Hamish", "Marguerite"]),
    ),
    ("fact", "what time does the French coach get in on Friday", Says(Clock(18, 20), old=[Clock(14, 45)])),
    (
        "fact",
        "Osric is cooking for M. Benali and wants to know what he's allergic to.",
        Says("walnut", rivals=["shellfish"]),
    ),
    ("fact", "Deadline for the grant report?", Says(Day(11, 28))),
    (
        "table",
        "What have the crepe stalls raised between them?",
        Says(TAKINGS.where("Event", "crepe stall").total("Raised")),
    ),
    (
        "table",
        "We're deciding what to drop next year. Which kind of fundraiser has brought in the least money in total?",
        TAKINGS.top("Event", "Raised", -1),
    ),
    (
        "table",
        "How many of our members in Priory ward are able to host?",
        Says(len(MEMBERS.where("ward", "Priory").where("can_host", "yes"))),
    ),
    ("table", "number of members who joined before 2010", Says(len(MEMBERS.where("joined", lambda year: year < 2010)))),
    (
        "table",
        "For my speech: how many people travelled on the 2013 exchange?",
        Says(EXCHANGES.one("Year", 2013, "Travellers")),
    ),
    (
        "edit",
        "Could you kindly add Christmas market stall to the next agenda?",
        Adds("committee/next agenda.md", "- Christmas market stall", ("Christmas market",)),
    ),
    (
        "edit",
        "Hamish has builders in, so the Fabre family will stay with Prudence instead. Update the hosts list.",
        Sets("visit/hosts.csv", "Fabre", "Hamish", "Prudence"),
    ),
    (
        "edit",
        "no tea towels after all, too dear. take them off the welcome bag list",
        Removes("visit/welcome bags.txt", "tea towel"),
    ),
    (
        "edit",
        "One more for the hosts list: M. Carpentier is staying with Barnabas for 2 nights",
        Adds("visit/hosts.csv", "M. Carpentier,Barnabas,2", ("Carpentier", "Barnabas", 2)),
    ),
    (
        "tidy",
        "January's and February's minutes ought to be in the committee folder with March's. Can you see to it?",
        Moves("minutes *.docx", "committee/"),
    ),
    ("tidy", "Throw away the old poster before somebody prints it", Deletes("poster OLD*")),
    (
        "make",
        "Please start a list called raffle prizes.txt in the money folder. So far we have a hamper, a bottle of cider and a jigsaw.",
        Creates("money/raffle prizes.txt|money/raffle_prizes.txt", ("hamper", "cider", "jigsaw")),
    ),
    (
        "make",
        "make drivers.csv with columns name and seats. Ambrose has 4, Philippa has 6",
        Creates("drivers.csv", ("name", "seats", "Ambrose", 4, "Philippa", 6)),
    ),
    (
        "two-step",
        "Check how many people are coming over from Saint-Aubrac, then write that in a new file, caterer.txt, for me to pass on.",
        Creates("caterer.txt", (43,)),
    ),
    (
        "follow-up",
        (
            "Where are we holding the welcome supper?",
            "That's fallen through. Change it to the Guildhall in the programme.",
        ),
        Sets("visit/programme.docx", "welcome supper", "Drill Hall", "Guildhall"),
    ),
    ("no-file", "How do you say Thursday in French?", Says("jeudi")),
    ("no-file", "A bill of £486 shared equally by 18 people comes to what each?", Says(27)),
    ("absent", "Can you find me the association's bank sort code?", NotThere()),
]
