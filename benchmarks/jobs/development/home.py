"""A family's papers."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Moves, Sets
from benchmarks.jobs.values import Clock, Day

LANGUAGE = "en"
SPENDING = table(
    "spending",
    220,
    {
        "date": days("2025-01-02", 0.82),
        "category": ["groceries", "groceries", "fuel", "eating out", "kids", "pharmacy", "clothes"],
        "paid by": ["Dana", "Marcus"],
        "amount": (4.0, 140.0),
    },
)
METER = table("meter", 52, {"Week starting": days("2024-01-01", 7), "Electricity kWh": (48, 130), "Gas kWh": (20, 410)})
FILES = {
    "shopping list.txt": "milk\nbrown bread\n6 eggs\nwashing-up liquid\nbananas\ncat litter\ncheddar",
    "todo.md": "# To do\n\n- [ ] Book the chimney sweep\n- [x] Renew library books\n- [ ] Return the drill to Pete\n- [ ] Order school shoes\n- [ ] Clear the gutters",
    "notes/house stuff.txt": "Wifi: Hollybank, password maple-otter-4471\nGuest wifi: Hollybank-Guest, password sunnyporch22\n"
    "The stopcock is behind the washing machine.\nThe fuse box is in the garage, left of the door.\nBins go out on Tuesday, recycling on Friday.\nShed padlock: 3862",
    "notes/contacts.txt": "Plumber (Ray) 07700 900412\nElectrician (Sunita) 07700 900877\nBabysitter (Chloe) 07700 900153\nVet 01632 960228\nSchool office 01632 960701",
    "notes/christmas ideas.md": "# Presents\n\n- Mum: gardening gloves\n- Marcus: espresso grinder\n- Ella: roller skates\n- Noah: telescope",
    "recipes/banana bread.md": "# Banana bread\n\n- 3 ripe bananas\n- 225 g flour\n- 110 g butter\n- 150 g sugar\n\nMash, mix and pour into a lined tin.\nBake at 175 C for 55 minutes.",
    "recipes/lasagne.md": "# Lasagne\n\n- 500 g mince\n- 12 pasta sheets\n- 700 ml passata\n\nSimmer the sauce and layer it up.\nBake at 190 C for 40 minutes.",
    "money/spending 2025.csv": SPENDING.csv(),
    "money/energy use 2024.xlsx": METER.sheet("Weekly"),
    "documents/car insurance.pdf": "Northway Motor Insurance\nPolicy number: NW-5520817\nVehicle: Skoda Octavia estate\nCover runs from 12 March 2025 to 11 March 2026.\nAnnual premium: £612.40"
    f"\f{small_print('car')}\fExcesses\nAccidental damage: £350\nWindscreen replacement: £95\nTheft: £250\n{small_print('excess', 5)}",
    "documents/home insurance.pdf": f"Oakshield Home Cover\nPolicy number: OH-9034412\nBuildings and contents, renewing on 1 September 2025.\nAnnual premium: £288.15\nEscape of water excess: £400\f{small_print('home')}",
    "documents/school trip letter.docx": "# Year 5 visit to Castleton\nDear parents and carers,\nThe class will visit the caverns on 19 June. The coach leaves at 8:15 and we expect to be back at 16:30.\n"
    "We ask for a contribution of £17.50, payable by 6 June.\nChildren need a packed lunch and a waterproof coat.\nMrs Whitlock",
    "mail/dentist.eml": email(
        "Bridge Dental <desk@bridge.example>",
        "dana@home.example",
        "2025-05-02",
        "Your appointment has moved",
        "Dear Dana,\n\nDr Okafor is away on 14 May, so your check-up is now on 27 May at 10:40.\n\nBridge Dental",
    ),
    "mail/cottage booking.eml": email(
        "stay@cottages.example",
        "dana@home.example",
        "2025-04-11",
        "Booking confirmed",
        "Gull Cottage is yours from 2 August for a week.\nCheck-in is from 4pm. The key safe code is 7295.\nThe balance of £540 is due by 1 July.",
    ),
    "Downloads/scan0042.pdf": "Washing machine receipt\nBrightline Electrical\nPaid £429.00 on 3 February 2025",
    "Downloads/takeaway menu.pdf": "Golden Lotus\nSpring rolls £4.20\nChow mein £8.90",
    "Downloads/takeaway menu (1).pdf": "Golden Lotus\nSpring rolls £4.20\nChow mein £8.90",
    **photos("Downloads/IMG_{}.jpg", range(2041, 2045)),
    **photos("photos/{}.jpg", ["ella birthday", "garden in may", "noah first bike"]),
}
JOBS = [
    ("fact", "whats the guest wifi password again", Says("sunnyporch22", rivals=["maple-otter-4471"])),
    (
        "fact",
        "A stone cracked the windscreen. How much do I have to pay myself to get it replaced?",
        Says(95, rivals=[350, 250, 400]),
    ),
    ("fact", "When's my dentist appointment?", Says(Day(5, 27), old=[Day(5, 14)])),
    ("fact", "What time does the coach leave for the school trip?", Says(Clock(8, 15), old=[Clock(16, 30)])),
    ("fact", "Water everywhere!! where do I turn it off", Says("washing machine", rivals=["garage"])),
    (
        "table",
        "How much have we spent on groceries in 2025 so far?",
        Says(SPENDING.where("category", "groceries").total("amount")),
    ),
    (
        "table",
        "What did eating out cost us in March?",
        Says(SPENDING.where("category", "eating out").month("date", 3).total("amount")),
    ),
    ("table", "total gas we used over 2024, from the energy spreadsheet", Says(METER.total("Gas kWh"))),
    ("edit", "Put olive oil on my shopping list", Adds("shopping list.txt", "olive oil", ("olive oil",))),
    ("edit", "I gave Pete his drill back, can you tick that off?", Sets("todo.md", "drill", "[ ]", "[x]")),
    (
        "edit",
        "The babysitter has a new number, 07700 900664. Update my contacts please.",
        Sets("notes/contacts.txt", "Babysitter", "07700 900153", "07700 900664"),
    ),
    ("tidy", "Move the pictures in Downloads over to my photos folder", Moves("Downloads/*.jpg", "photos/")),
    (
        "tidy",
        "rename scan0042.pdf to washing machine receipt.pdf",
        Moves("Downloads/scan0042.pdf", "Downloads/washing machine receipt.pdf"),
    ),
    (
        "tidy",
        "I downloaded the takeaway menu twice. Get rid of the one with (1) in the name.",
        Deletes("Downloads/*(1).pdf"),
    ),
    (
        "make",
        "Start a packing list for me with sun cream, towels, phone charger and wellies",
        Creates("*pack*", ("sun cream", "towels", "charger", "wellies")),
    ),
    (
        "two-step",
        "Look up what I was going to get Noah for Christmas and add it to the shopping list",
        Adds("shopping list.txt", "telescope", ("telescope",)),
    ),
    ("follow-up", ("How long does the banana bread need in the oven?", "and the lasagne?"), Says(40, old=[55])),
    ("no-file", "How many millilitres are in 3 litres?", Says(3000)),
    ("absent", "What's my passport number?", NotThere()),
    ("fact/fr", "C'est quoi le code de la boîte à clés du cottage qu'on a réservé ?", Says(7295, rivals=[3862])),
]
