"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Day

LANGUAGE = "en"
NAME = "Soggy Spaniel"
GROOMS = table(
    "doorstep dog grooms",
    124,
    {
        "Booking": lambda place: place + 7101,
        "Day": days("2025-01-08", 1.4),
        "Breed": ["cockapoo", "schnauzer", "collie", "westie"],
        "Groomer": ["Delphine", "Kasimir", "Oona"],
        "Paid": (28.0, 94.0),
    },
)
BOTTLES = table(
    "grooming shampoo deliveries",
    62,
    {
        "Order": lambda place: f"D{place + 31}",
        "Shampoo": ["oatmeal", "whitening", "puppy", "deodorising"],
        "Size": ["small", "large", "trade"],
        "Bottles": (2, 24),
    },
)
ROUNDS = table(
    "grooming van rounds",
    78,
    {
        "date": days("2025-01-09", 2.2),
        "village": ["Nettlecombe", "Upper Sallow", "Haxted", "Pinfold"],
        "water litres": (45, 190),
    },
)
FILES = {
    "books/grooms done.xlsx": GROOMS.sheet("Bookings"),
    "books/rounds.csv": ROUNDS.csv(),
    "books/extras.csv": "Extra,Price\nNail trim,12\nTeeth clean,17\nDe-matting,26\nHand stripping,58\n",
    "books/van finance.pdf": f"Hire purchase of one converted van\nHirer: Soggy Spaniel Mobile Grooming\f{small_print('van finance')}\fWhat you pay\nEach monthly instalment is £386.\nA missed instalment costs a further £34.\nThe final payment, to keep the van, is £4,750.",
    "books/for new owners.docx": "# Before we visit\nWe need somewhere level to park and a socket to plug into.\nPlease give 48 hours' warning if you cancel.\nPuppies may have a first bath from 14 weeks old.\nWe do not groom cats.",
    "van/shampoo orders.xlsx": BOTTLES.sheet("Orders"),
    "van/settings.md": "# Settings\n\nBath water: 36 degrees. Drying cabinet: 29 degrees.\nEmpty the hair trap after each dog.\nNever drive off with the hose out.",
    "van/running low.txt": "blade oil\ncotton wool\nbandanas\nliver treats\nstyptic powder",
    "van/who to ring.md": "# Who to ring\n\n- Blunt clipper blades: Mr Szabo\n- Water pump: Mrs Ravenscroft\n- Towel laundry: Fluff and Fold\n- Emergency vet: Dr Imrie",
    "dogs/nervous ones.txt": "Pickle - hates the dryer\nMontgomery - snaps at clippers\nWaffles - scared of the ramp\nJuno - ticklish paws",
    "dogs/rescue centre offer.docx": "# Our offer to Second Chance Rescue\nReference: SS-2957\nWashing all the greyhounds would be £315.\nClipping all the terriers would be £540.\nWe would come on a quiet weekday.",
    "inbox/garage.eml": email(
        "Tolliver Motors <service@tolliver.example>",
        "woof@soggyspaniel.example",
        "2025-07-07",
        "Your van's slot",
        "Morning,\n\nOur ramp is out of action, so we can't take the van on 22 July after all. Bring it in on 6 August.\nApologies for messing you about.",
    ),
    "inbox/Mr Achterberg.eml": email(
        "Lucan Achterberg <lucan@homemail.example>",
        "woof@soggyspaniel.example",
        "2025-07-09",
        "Truffle's haircut",
        "Dear Oona,\n\nI know I asked for a lion cut, but my wife won't hear of it, so please give Truffle a teddy cut.\nWe have moved, by the way, and are now at 63 Quince Walk.",
    ),
    "dog first aid.pdf": "If a nail bleeds, press powder on the tip and keep the dog still.",
    **{f"books/expired voucher {name}.pdf": f"A free paw balm this {name}" for name in ("Easter", "Halloween")},
    **photos("gallery/newfoundland {}.jpg", ["muddy", "lathered", "fluffy"]),
    **photos("gallery/{}.jpg", ["side of van", "rosette"]),
}
JOBS = [
    ("fact", "Got a wet westie shivering here, how warm do we run the drying cabinet?", Says(29, rivals=[36])),
    ("fact", "What's the lump we have to pay at the end if we want to keep the van?", Says(4750, rivals=[386, 34])),
    ("fact", "So which day does the garage actually want the van?", Says(Day(8, 6), old=[Day(7, 22)])),
    ("fact", "What haircut is Truffle meant to be getting, after all that?", Says("teddy", old=["lion"])),
    ("fact", "what price did we give the rescue for doing their terriers", Says(540, rivals=[315])),
    (
        "fact",
        "A lady's just got a puppy and wants to know how old he has to be before we'll bath him",
        Says(14, rivals=[48]),
    ),
    (
        "table",
        "How much money have schnauzers brought us, start to finish?",
        Says(GROOMS.where("Breed", "schnauzer").total("Paid")),
    ),
    ("table", "Settle an argument: which of us has groomed the most dogs?", GROOMS.top("Groomer")),
    (
        "table",
        "Over all the orders, how many bottles of the oatmeal shampoo have we bought?",
        Says(BOTTLES.where("Shampoo", "oatmeal").total("Bottles")),
    ),
    (
        "table",
        "Work out the litres of water we got through on April's rounds",
        Says(ROUNDS.month("date", 4).total("water litres")),
    ),
    ("table", "how many times has the van been round Haxted", Says(len(ROUNDS.where("village", "Haxted")))),
    (
        "edit",
        "We're undercharging for de-matting. Make it 33 on the list of extras",
        Sets("books/extras.csv", "De-matting", "26", 33),
    ),
    (
        "edit",
        "Turns out Bramble is frightened of the hose. She'd better go in with the nervous ones.",
        Adds("dogs/nervous ones.txt", "Bramble - frightened of the hose", ("Bramble", "hose")),
    ),
    (
        "edit",
        "Picked up a big bag of cotton wool, so cross it off what we're running low on",
        Removes("van/running low.txt", "cotton wool"),
    ),
    (
        "edit",
        "The sheet for new owners asks for 48 hours' warning to cancel. From now on it should be 72",
        Sets("books/for new owners.docx", "if you cancel", "48", 72),
    ),
    ("tidy", "No point hanging on to the two expired vouchers, delete them", Deletes("books/expired voucher*")),
    (
        "tidy",
        "I want the newfoundland photos moved to a folder of their own, name it makeovers",
        Moves("gallery/newfoundland*", "*makeovers/"),
    ),
    (
        "tidy",
        "The dog first aid sheet should be in the van folder too. Copy it, don't move it",
        Copies("dog first aid.pdf", "van/"),
    ),
    (
        "make",
        "Knock up a windscreen.txt that reads: Dog in the bath, please tap gently",
        Creates("windscreen.txt", ("dog in the bath", "tap gently")),
    ),
    (
        "two-step",
        "Mr Achterberg wrote to say he's moved. Get his address out of that and save it as next stop.txt",
        Creates("next stop.txt|next_stop.txt", ("63 Quince Walk",)),
    ),
    (
        "two-step",
        "Waffles is good as gold now, so take him off the nervous ones. Oh, and rosette.jpg should be called award.jpg.",
        Removes("dogs/nervous ones.txt", "Waffles"),
        Moves("gallery/rosette.jpg", "gallery/award.jpg"),
    ),
    (
        "follow-up",
        ("Who do we ring when the clipper blades go blunt?", "What about when the pump packs up?"),
        Says("Ravenscroft", old=["Szabo"]),
    ),
    ("no-file", "what's left of 85 quid once you knock 20% off", Says(68)),
    ("absent", "What's the sort code for our business account?", NotThere()),
]
