"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Day

LANGUAGE = "en"
NAME = "Cloak and Swagger"
HIRES = table(
    "costume hires",
    140,
    {
        "Hire no": lambda place: f"H{place + 5101}",
        "Date": days("2025-01-04", 1.4),
        "Theme": ["pirate", "Tudor", "disco", "cowboy", "vampire"],
        "Days late": [0, 0, 0, 0, 0, 1, 2, 4],
        "Fee": (18.0, 85.0),
    },
)
WIGS = table(
    "wig shelves",
    58,
    {
        "Wig": lambda place: f"W{place + 101}",
        "Colour": ["blonde", "black", "auburn", "silver"],
        "Condition": ["good", "good", "fair", "worn out"],
        "Value": (15, 160),
    },
)
SEWING = table(
    "costume alterations",
    66,
    {"date": days("2025-01-09", 2.8), "sewn by": ["Bronagh", "Emeka", "Solveig"], "minutes": (15, 140)},
)
EMEKA = SEWING.where("sewn by", "Emeka")
AVERAGE = EMEKA.total("minutes") / len(EMEKA)
FILES = {
    "Accounts/hires 2025.xlsx": HIRES.sheet("Hires"),
    "Accounts/shop insurance.pdf": f"Pennant Mutual shop policy\nInsured: Cloak and Swagger Costume Hire\nPolicy number: PM4471093\f{small_print('costume shop policy', 14)}\fLimits\nCostumes on the premises are insured for £62,000.\nCostumes out on hire are insured for £8,500.\nThe shop window is insured for £3,200.",
    "Counter/accessory prices.csv": "Accessory,Hire price,Deposit\nTop hat,6.50,20\nFeather boa,3.00,10\nCutlass,4.00,15\nTiara,5.50,25\nWalking cane,3.50,12\n",
    "Counter/hire conditions.docx": "# Conditions of hire\nLate returns are charged at £7 a day.\nHeavy stains are charged at £28.\nBring photo identification when you collect.\nWe accept payment by cheque.\nNever wash a costume yourself.",
    "Counter/opening hours.txt": "Monday: closed\nTuesday to Thursday: 10:00 to 17:00\nFriday: 10:00 to 19:00\nSaturday: 9:00 to 16:00\nSunday: closed",
    "Counter/put aside.txt": "Mr Lindqvist - gorilla suit\nMrs Achterberg - flapper dress\nKwabena Osei - Roman centurion\nMiss Tremlett - mermaid",
    "Stock/wigs.csv": WIGS.csv(),
    "Stock/where things hang.md": "# Where things hang\n\n- Santa suits: attic\n- Armour: cellar\n- Ball gowns: mezzanine\n- Animal heads: garage",
    "Workroom/alterations.csv": SEWING.csv(),
    "Workroom/cleaning tips.md": "# Cleaning\n\nGreasepaint comes out with washing-up liquid.\nFake blood comes out with white vinegar.\nChewing gum comes off after a night in the freezer.\nSequins must never be ironed.",
    "Workroom/mending pile.txt": "dragon tail\nElvis cape\nmusketeer boots\nbee wings",
    "Emails/school play.eml": email(
        "Gareth Pomfret <drama@stoswin.example>",
        "hello@cloakandswagger.example",
        "2025-06-12",
        "Costumes for Oliver",
        "Hello,\n\nI asked for 24 orphan outfits last week, but more children have joined, so please make it 31.\nOur purchase order is PO-77215; the bursar needs it on the invoice.\n\nGareth Pomfret\nSt Oswin's School",
    ),
    "Emails/film company.eml": email(
        "Ines Varga <wardrobe@redkitefilms.example>",
        "hello@cloakandswagger.example",
        "2025-06-20",
        "Naval uniforms",
        "Hi there,\n\nOur driver will pick up the naval uniforms on 8 August. You will have them back on 29 August.\n\nInes Varga\nRed Kite Films",
    ),
    "Untitled 3.docx": "# Saturday assistant wanted\nMust be cheerful and handy with a needle. Ask at the counter.",
    "receipt steamer.pdf": "Receipt for one upright garment steamer. Paid by card, with thanks.",
    "receipt hangers.pdf": "Receipt for a box of wooden hangers. Paid by card, with thanks.",
    **photos("Website/{}.jpg", ["pirate rail", "disco rail", "masks", "masks blurry", "counter blurry"]),
    **photos("Website/{}.png", ["logo"]),
}
JOBS = [
    ("fact", "Got someone here bringing a costume back late, what do we charge per day?", Says(7, rivals=[28])),
    ("fact", "where are the santa suits kept", Says("attic", rivals=["cellar", "mezzanine", "garage"])),
    (
        "fact",
        "One of the shirts has come back covered in fake blood. What do we use to get that out?",
        Says("vinegar", rivals=["washing-up liquid", "freezer"]),
    ),
    ("fact", "How many orphan outfits does St Oswin's want now?", Says(31, old=[24])),
    (
        "fact",
        "Would you check how much the insurance covers for costumes while they're out on hire?",
        Says(8500, rivals=[62000, 3200]),
    ),
    ("fact", "When are Red Kite Films returning the uniforms?", Says(Day(8, 29), old=[Day(8, 8)])),
    ("table", "What did we take in hire fees in April?", Says(HIRES.month("Date", 4).total("Fee"))),
    ("table", "Thinking about what to buy more of. Which theme gets hired most often?", HIRES.top("Theme")),
    (
        "table",
        "How many of this year's hires came back late?",
        Says(len(HIRES.where("Days late", lambda late: late > 0))),
    ),
    ("table", "total value of all our wigs please", Says(WIGS.total("Value"))),
    (
        "table",
        "On average, how many minutes does Emeka take over an alteration?",
        Says("|".join(f"{AVERAGE:.{digits}f}" for digits in range(4))),
    ),
    ("edit", "Put the deposit on the tiara up to 40", Sets("Counter/accessory prices.csv", "Tiara", "25", 40)),
    (
        "edit",
        "We've stopped taking cheques. Could you remove that line from the hire conditions?",
        Removes("Counter/hire conditions.docx", "cheque"),
    ),
    (
        "edit",
        "New one for the accessory price list: Monocle, 2.50 to hire, deposit 8",
        Adds("Counter/accessory prices.csv", "Monocle,2.50,8", ("Monocle", 2.5, 8)),
    ),
    (
        "edit",
        "We moved the armour to the annexe at the weekend, so update the note of where things hang",
        Sets("Stock/where things hang.md", "Armour", "cellar", "annexe|annex"),
    ),
    (
        "tidy",
        "There are two receipts lying loose, they belong in Accounts. Move them there please.",
        Moves("receipt *", "Accounts/"),
    ),
    ("tidy", "bin the website pics that have blurry in the name", Deletes("Website/*blurry*")),
    ("tidy", "Untitled 3 ought to be called job advert", Moves("Untitled 3.docx", "job advert.docx")),
    (
        "make",
        "I need a file called fitting room.txt that says: Three costumes at a time, please, and mind the zips",
        Creates("fitting room.txt|fitting_room.txt", ("three costumes|3 costumes", "mind the zips")),
    ),
    (
        "make",
        "Can you start a list in the Stock folder called halloween.txt? So far it's fangs, cobwebs and witch hats.",
        Creates("Stock/halloween.txt", ("fangs", "cobwebs", "witch hats")),
    ),
    (
        "two-step",
        "Look up the purchase order number the school sent us and save it in a new file, school invoice.txt",
        Creates("school invoice.txt|school_invoice.txt", ("77215",)),
    ),
    (
        "two-step",
        "The bee wings are fixed so they can come off the mending pile. Also I want a copy of the logo in the Counter folder.",
        Removes("Workroom/mending pile.txt", "bee wings"),
        Copies("Website/logo.png", "Counter/"),
    ),
    (
        "follow-up",
        ("Who have we put the gorilla suit aside for?", "He's just phoned to cancel, take him off that list"),
        Removes("Counter/put aside.txt", "Lindqvist"),
    ),
    ("no-file", "What's £85 with 20% off?", Says(68)),
]
