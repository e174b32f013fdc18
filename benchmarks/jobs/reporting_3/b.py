"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, each, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Creates, Moves, Removes, Sets
from benchmarks.jobs.values import Day

LANGUAGE = "en"
NAME = "Kiln Yard"
SALES = table(
    "pots sold",
    165,
    {
        "Date": days("2025-03-01", 1.1),
        "Piece": ["mug", "bowl", "vase", "teapot", "planter"],
        "Outlet": ["market", "gallery", "online"],
        "Paid": (12.0, 95.0),
    },
)
FIRINGS = table(
    "kiln firings",
    58,
    {"Fired": days("2025-01-07", 4), "Type": ["bisque", "glaze", "raku"], "Pieces": (9, 48), "kWh": (22.0, 71.0)},
)
MATERIALS = table(
    "raw materials",
    8,
    {
        "Material": each("kaolin, silica, whiting, feldspar, rutile, dolomite, bentonite, talc"),
        "Shelf": ["top", "middle", "floor"],
        "Price per kg": (2.0, 29.0),
    },
)
FILES = {
    "takings/pots sold.csv": SALES.csv(),
    "workshop/firings.xlsx": FIRINGS.sheet("Firings"),
    "workshop/materials.xlsx": MATERIALS.sheet("Materials"),
    "workshop/kiln handbook.pdf": f"Vulcan top loader\nLeave room around the kiln on every side.\f{small_print('kiln')}\fService\nThe elements are guaranteed for 18 months.\nThe controller is guaranteed for 36 months.\nThe brickwork is guaranteed for 60 months.",
    "glazes/celadon.md": "# Celadon\n\nFire to 1260 degrees.\nDip once, and wipe the foot well.",
    "glazes/tenmoku.md": "# Tenmoku\n\nFire to 1285 degrees.\nIt runs if it is put on thickly.",
    "classes/evening class.docx": "# Evening class\nTaster session: £38\nSix-week course: £195\nPrivate lesson: £64\nAprons are provided.",
    "classes/waiting list.txt": "Imogen Achebe\nRoss Tierney\nYusuf Demir\nPaloma Reyes",
    "classes/bookings.md": "# Private lessons\n\n- Monday: Harriet\n- Wednesday: Kofi\n- Saturday: Leopold",
    "messages/craft fair.eml": email(
        "stalls@makersfair.example",
        "thandi@kilnyard.example",
        "2025-08-11",
        "New date",
        "Hello Thandi,\n\nThe hall is being rewired, so the makers' fair is no longer on 13 September but on 4 October.\nYour pitch is still by the main door.",
    ),
    "messages/restaurant.eml": email(
        "Matteo <matteo@saltroom.example>",
        "thandi@kilnyard.example",
        "2025-07-22",
        "Plates",
        "Thandi,\n\nWe loved the samples. We'd like the dinner plates in the oatmeal glaze, rather than the cobalt.\nNo rush on them.",
    ),
    "stockists.txt": "Fennel & Fig\nThe Lantern Shop\nMoorside Gallery",
    **{f"courier label {number}.pdf": f"Fragile. Parcel {number} of this week." for number in (1, 2, 3)},
    **photos("shots/P10400{}.jpg", range(21, 26)),
}
JOBS = [
    ("fact", "One of the kiln elements has gone. How long are they guaranteed for?", Says(18, rivals=[36, 60])),
    ("fact", "what temp does the tenmoku go up to", Says(1285, rivals=[1260])),
    ("fact", "They shifted the makers' fair, didn't they? To when?", Says(Day(10, 4), old=[Day(9, 13)])),
    ("fact", "Which glaze did Matteo settle on for his plates?", Says("oatmeal", old=["cobalt"])),
    (
        "table",
        "Of all the pots I've sold, what sort of piece has brought in the most money?",
        SALES.top("Piece", "Paid"),
    ),
    (
        "table",
        "Give me the total for everything sold through the gallery",
        Says(SALES.where("Outlet", "gallery").total("Paid")),
    ),
    ("table", "How much is a kilo of rutile costing me?", Says(MATERIALS.one("Material", "rutile", "Price per kg"))),
    ("table", "On average, how many kWh does one firing use?", Says(FIRINGS.mean("kWh"))),
    (
        "edit",
        "Taster sessions are going up to £42, so the evening class sheet needs to say that",
        Sets("classes/evening class.docx", "Taster", "38", 42),
    ),
    ("edit", "Ross has got a place, he can come off the waiting list", Removes("classes/waiting list.txt", "Ross")),
    (
        "edit",
        "Juniper House is one of my stockists as of today, get them on the list",
        Adds("stockists.txt", "Juniper House", ("Juniper House",)),
    ),
    ("tidy", "Tuck those courier labels away in takings", Moves("courier label*", "takings/")),
    ("tidy", "P1040023 in shots ought to be called moon jar", Moves("shots/P1040023.jpg", "shots/moon jar.jpg")),
    (
        "make",
        "Start a page for a new glaze, shino, alongside my other glazes. It fires to 1240 and needs two dips.",
        Creates("glazes/shino*", (1240,)),
    ),
    (
        "two-step",
        "Work out what I've taken from teapots in all, and leave the figure in a file called teapots.txt",
        Creates("teapots.txt", (SALES.where("Piece", "teapot").total("Paid"),)),
    ),
    (
        "follow-up",
        ("Who has the Wednesday private lesson?", "He can't come any more, scrub that booking"),
        Removes("classes/bookings.md", "Kofi"),
    ),
    ("no-file", "If I split 18 kg of clay into 750 g lumps, how many do I get?", Says(24)),
    ("absent", "What's the phone number of the electrician who wired the kiln?", NotThere()),
]
