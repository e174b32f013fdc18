"""A small bicycle shop."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, each, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Moves, Removes, Sets
from benchmarks.jobs.values import Day

LANGUAGE = "en"
SALES = table(
    "sales",
    340,
    {
        "date": days("2025-01-06", 0.26),
        "type": ["repair", "repair", "parts", "accessories", "hire"],
        "staff": ["Imran", "Josie", "Walt", "Keiko"],
        "payment": ["card", "card", "cash"],
        "total": (6.0, 210.0),
    },
)
ITEMS = "Inner tube, Brake pads, Chain, Bell, Front light, Rear light, Helmet, Floor pump, Saddle, Bar tape, Pedals, Mudguards, Pannier, Bottle cage, Cable lock, Kickstand, Cassette, Multitool, Gloves, Rim tape, Tyre levers, Child seat"
STOCK = table(
    "stock",
    22,
    {
        "Item": each(ITEMS),
        "In stock": (13, 96),
        "Unit cost": (1.0, 60.0),
        "Supplier": ["Velotrade", "Spokeworks", "Ridgeline"],
    },
)
HOURS = table(
    "hours", 90, {"Day": days("2025-03-01", 0.34), "Name": ["Imran", "Josie", "Walt", "Keiko"], "Hours": (3.0, 9.0)}
)
FILES = {
    "sales q1.csv": SALES.csv(),
    "stock.xlsx": STOCK.sheet("Stock"),
    "staff/timesheet march.csv": HOURS.csv(";"),
    "price list.csv": "service,price\nPuncture repair,12.00\nBrake adjustment,18.00\nGear tune,22.00\nWheel truing,25.00\nBasic service,55.00\nFull service,110.00",
    "opening hours.txt": "Monday: closed\nTuesday to Friday: 9:00 - 17:30\nSaturday: 9:00 - 16:00\nSunday: closed",
    "waiting list.txt": "Mrs Adeyemi - child seat fitting\nTom Brandt - wheel rebuild\nLucy Farrow - e-bike check\nMr Singh - full service",
    "staff/handbook.docx": "# Staff handbook\nPlease arrive ten minutes before opening.\n# Holidays\nFull-time staff get 26 days of paid leave a year. Ask at least 3 weeks ahead.\n# Discount\n"
    "Staff get 35% off parts and 15% off new bikes.\n# Cashing up\nLeave a float of £120 in the till. The rest goes in the safe.\n# Returns\nCustomers may return unused goods within 28 days with a receipt.",
    "staff/meeting 4 march.md": "# Team meeting\n\n- Josie will redo the window display before Easter.\n- Walt is going to get quotes for a new compressor.\n- Keiko takes over the Instagram account.\n- Imran orders the spring stock.",
    "premises/lease.pdf": f"Lease of 14 Foundry Lane\nLandlord: Harcourt Estates\nTenant: Freewheel Cycles\nThe rent is £1,475 a month.\nA deposit of £4,425 is held.\f{small_print('lease')}\f{small_print('lease 2', 6)}\n"
    f"Break clause: the tenant may end this lease by giving 5 months' written notice.\f{small_print('lease 3')}",
    "mail/velotrade delay.eml": email(
        "orders@velotrade.example",
        "shop@freewheel.example",
        "2025-03-18",
        "Order 88213",
        "Hello,\n\nThe helmets are held up at the port. We now expect to deliver them on 9 April.\nThe rest of the order left today.\n\nMarta",
    ),
    "mail/accountant.eml": email(
        "neil@ledger.example",
        "shop@freewheel.example",
        "2025-03-25",
        "VAT",
        "Hi,\n\nYour VAT for the quarter comes to £2,318.60, due on 7 May.\nMy own fee is £180 as usual.\n\nNeil",
    ),
    **{
        f"invoices/{name} {month}.pdf": f"{name.title()} Ltd\nInvoice for {month}\nAmount due: £{amount}\nPayable within 30 days."
        for name, month, amount in [
            ("velotrade", "2024-11", "731.20"),
            ("spokeworks", "2024-12", "264.75"),
            ("velotrade", "2025-01", "918.35"),
            ("spokeworks", "2025-02", "342.10"),
            ("ridgeline", "2025-02", "577.90"),
        ]
    },
    "flyer draft.txt": "Spring tune-up offer! Ask in store.",
    "flyer final.txt": "Spring tune-up: book in April and get a free bell.",
    **photos("website/{}.jpg", ["shopfront", "workshop", "team"]),
}
JOBS = [
    ("fact", "How much notice do we have to give to get out of the lease?", Says(5)),
    ("fact", "who was supposed to be getting compressor quotes", Says("Walt", rivals=["Josie", "Keiko", "Imran"])),
    ("fact", "What discount do staff get on parts?", Says(35, rivals=[15])),
    ("table", "What were our total takings in Q1?", Says(SALES.total("total"))),
    ("table", "Who brought in the most money in sales q1.csv?", SALES.top("staff", "total")),
    ("table", "how many helmets have we got left", Says(STOCK.one("Item", "Helmet", "In stock"))),
    (
        "table",
        "I'm doing payroll. How many hours did Josie work in March?",
        Says(HOURS.where("Name", "Josie").total("Hours")),
    ),
    (
        "edit",
        "Gear tune is going up to 26 quid, change the price list",
        Sets("price list.csv", "Gear tune", "22.00", 26.0),
    ),
    ("edit", "Take Tom Brandt off the waiting list, he's gone elsewhere", Removes("waiting list.txt", "Tom Brandt")),
    (
        "edit",
        "We do tubeless setup now, for 30. Add it to our prices.",
        Adds("price list.csv", "Tubeless setup,30.00", ("tubeless", 30)),
    ),
    ("edit", "In the staff handbook, change the till float to £150", Sets("staff/handbook.docx", "float", "120", 150)),
    ("tidy", "Put the 2024 invoices in their own folder, invoices/2024", Moves("invoices/*2024*", "invoices/2024/")),
    ("tidy", "make a backup copy of the stock spreadsheet before I mess with it", Copies("stock.xlsx", "*.xlsx")),
    (
        "make",
        "Write a sign for the door saying we're closed on 21 April for stocktaking, and save it as sign.txt",
        Creates("sign.txt", ("closed", Day(4, 21))),
    ),
    (
        "two-step",
        "Work out the total of the cash sales in Q1 and save the figure in cash.txt",
        Creates("cash.txt", (SALES.where("payment", "cash").total("total"),)),
    ),
    (
        "follow-up",
        ("How many repairs did we ring up in the Q1 sales?", "And what did they come to altogether?"),
        Says(SALES.where("type", "repair").total("total")),
    ),
    ("no-file", "What's 15% off 640?", Says("544|96")),
    ("absent", "When is the fire extinguisher inspection due?", NotThere()),
]
