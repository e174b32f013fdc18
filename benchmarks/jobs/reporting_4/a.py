"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Clock, Day

LANGUAGE = "en"
NAME = "Perpetua"
SWIMS = table(
    "open water swims",
    130,
    {"date": days("2025-03-02", 1.5), "place": ["lido", "cove", "tarn", "weir"], "minutes": (8, 55)},
)
VAN = table(
    "minibus trips",
    52,
    {"Date": days("2025-02-14", 4), "For": ["campsite", "petrol", "tolls", "parking"], "Paid": (3.0, 96.0)},
)
FOSSILS = table(
    "fossil drawers",
    88,
    {
        "Specimen": lambda place: f"F{place + 201}",
        "Type": ["ammonite", "belemnite", "crinoid", "trilobite"],
        "Found at": ["Skarrow Bay", "Dunmere", "Pellick Point"],
        "Grams": (12, 940),
    },
)
FILES = {
    "swimming/swims.csv": SWIMS.csv(),
    "swimming/lido.md": "# Lido\n\nMy locker is number 218. Ottoline has 347.\nThe water is unheated from the autumn.\nHats must be worn in the deep lanes.",
    "swimming/kit bag.txt": "tow float\ngoggles\nneoprene gloves\nnose clip\nchanging robe",
    "minibus/trip spending.csv": VAN.csv(";"),
    "minibus/breakdown cover.pdf": f"Wayfarer Rescue breakdown cover\nMember: Perpetua Quill\nMembership number: WR730946\f{small_print('breakdown')}\fIf you are stranded\nWe pay up to £135 a night for a hotel.\nWe pay up to £65 a day for a hire car.\nLost keys are covered up to £210.",
    "minibus/Fernhollow campsite.eml": email(
        "Barnaby <hello@fernhollow.example>",
        "perpetua@inbox.example",
        "2025-05-06",
        "See you soon",
        "Hello Perpetua,\n\nYou are on pitch 37, beside the stream. You can arrive from 14:30.\nThe barrier is locked for the night at 21:45.\nDogs on leads, please.",
    ),
    "minibus/quirks.md": "# Things to know about the minibus\n\nFront tyres: 47 psi\nRear tyres: 54 psi\nThe sliding door needs a shove.\nThe spare fuses are under the passenger seat.",
    "fossils/drawers.xlsx": FOSSILS.sheet("Specimens"),
    "fossils/library talk.docx": "# Reading the cliffs\nA talk by Perpetua Quill.\nIt takes place on Tuesday evening in the upstairs room.\nChildren may handle the specimens.",
    "flat/optician.eml": email(
        "Lumen Opticians <desk@lumen.example>",
        "perpetua@inbox.example",
        "2025-06-02",
        "Your visits",
        "Dear Ms Quill,\n\nYour eye test is on 17 July. Your contact lens fitting is on 4 August.\nPlease bring the glasses you wear now.",
    ),
    "flat/dishwasher guarantee.pdf": f"Brightwell dishwasher\nCertificate of guarantee\f{small_print('dishwasher')}\fHow long you are covered\nThe pump is guaranteed for 60 months.\nThe racks are guaranteed for 18 months.",
    "flat/while I am away.docx": "# For whoever is minding the flat\nThe iguana is called Gladstone and eats dandelions.\nThe stopcock is behind the washing machine.\nThe fuse box is in the pantry.\nMr Abernathy downstairs has the spare key.",
    "flat/lent out.txt": "fondue set - Ottoline\ntent - Caspar\nsewing machine - Wilhelmina\natlas - Dov",
    "scan0042.pdf": "Certificate of attendance: cold water safety course",
    **{
        f"downloads/takeaway menu {name}.pdf": f"Menu of the {name} takeaway"
        for name in ("Pagoda", "Vesuvio", "Saffron")
    },
    **photos("camera roll/ammonite {}.jpg", range(1, 4)),
    **photos("camera roll/Gladstone {}.jpg", ["asleep", "eating"]),
}
JOBS = [
    ("fact", "Mind's gone blank. Which locker is mine at the lido?", Says(218, rivals=[347])),
    (
        "fact",
        "If the minibus breaks down and I have to stay in a hotel, how much a night will they cover?",
        Says(135, rivals=[65, 210]),
    ),
    (
        "fact",
        "We're running late for Fernhollow, when do they lock the barrier?",
        Says(Clock(21, 45), old=[Clock(14, 30)]),
    ),
    ("fact", "at the air pump now, what do the minibus's back tyres take", Says(54, rivals=[47])),
    ("fact", "What date did the optician give me for the eye test?", Says(Day(7, 17), rivals=[Day(8, 4)])),
    ("fact", "Who did I lend my tent to?", Says("Caspar", rivals=["Ottoline", "Wilhelmina", "Dov"])),
    (
        "table",
        "All told, how many minutes have I swum in the tarn?",
        Says(SWIMS.where("place", "tarn").total("minutes")),
    ),
    ("table", "Where have I been swimming most often?", SWIMS.top("place")),
    ("table", "what has petrol cost me on the minibus trips so far", Says(VAN.where("For", "petrol").total("Paid"))),
    ("table", "How many trilobites are there in my fossil drawers?", Says(len(FOSSILS.where("Type", "trilobite")))),
    ("table", "Curious what my heaviest fossil weighs, in grams", Says(max(FOSSILS["Grams"]))),
    (
        "edit",
        "Wilhelmina brought the sewing machine back, so take that off the things I've lent out",
        Removes("flat/lent out.txt", "Wilhelmina"),
    ),
    (
        "edit",
        "I keep forgetting earplugs. Stick them on my swimming kit list.",
        Adds("swimming/kit bag.txt", "earplugs", ("earplug|ear plug",)),
    ),
    (
        "edit",
        "My library talk has been shifted from Tuesday to Thursday, can you make the notice for it say so?",
        Sets("fossils/library talk.docx", "upstairs room", "Tuesday", "Thursday"),
    ),
    (
        "edit",
        "They've given me a different locker at the lido, 162. Update my note please",
        Sets("swimming/lido.md", "My locker", "218", 162),
    ),
    ("tidy", "I never use those takeaway menus I downloaded. Get shot of them.", Deletes("downloads/takeaway*")),
    (
        "tidy",
        "Shift the ammonite photos off the camera roll and into my fossils folder",
        Moves("camera roll/ammonite*", "fossils/"),
    ),
    ("tidy", "scan0042 means nothing to me, call it safety course.pdf", Moves("scan0042.pdf", "safety course.pdf")),
    (
        "make",
        "Start me a file named iguana.txt with this in it: weigh Gladstone and change his heat lamp",
        Creates("iguana.txt", ("Gladstone", "heat lamp")),
    ),
    (
        "make",
        "In the minibus folder I'd like a new list, picnic.txt. Kettle, matches, tin opener.",
        Creates("minibus/picnic.txt", ("kettle", "matches", "tin opener")),
    ),
    (
        "two-step",
        "Dig out my breakdown membership number and save it in a new file called glovebox.txt",
        Creates("glovebox.txt", ("WR730946",)),
    ),
    (
        "follow-up",
        ("How many months is the dishwasher's pump guaranteed for?", "what about the racks"),
        Says(18, old=[60]),
    ),
    (
        "follow-up",
        ("What's on my swimming kit list at the moment?", "Lose the nose clip, I never wear it"),
        Removes("swimming/kit bag.txt", "nose clip"),
    ),
    ("no-file", "How many minutes is three and a quarter hours?", Says(195)),
    ("absent", "What's the number on my driving licence?", NotThere()),
]
