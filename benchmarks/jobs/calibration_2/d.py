"""A screen printing shop."""
# ruff: noqa: E501

from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets

LANGUAGE = "en"
NAME = "Squeegee and Co"
TAKINGS = table(
    "print shop takings",
    75,
    {
        "date": days("2025-01-07", 2),
        "product": ["t-shirts", "hoodies", "tote bags", "posters"],
        "amount": (24.0, 610.0),
    },
)
FILES = {
    "orders/open orders.csv": "customer,item,quantity,stage\nHarbour Rowing Club,hoodies,35,proof\nMoth Records,tote bags,120,printing\nAlder Primary,t-shirts,210,proof\nPepper Cafe,aprons,12,packed\nDunlin Festival,posters,300,proof",
    "orders/takings.csv": TAKINGS.csv(),
    "orders/Moth Records.eml": email(
        "Jude <jude@moth.example>",
        "shop@squeegee.example",
        "2025-06-09",
        "Where to send the totes",
        "Hi both,\n\nPlease send the bags to our warehouse at 46 Tanpit Lane, Corley, and not to the shop.\n\nJude",
    ),
    "orders/terms.docx": "# Our terms\nThe minimum order is 20 pieces.\nWe take a deposit of 40% before making screens.\nWe accept cheques.\nScreens are kept for six months.",
    "workshop/inks.xlsx": "# Inks\nColour,Base,Tubs\nOpaque white,plastisol,9\nJet black,plastisol,7\nSunflower,water,3\nTeal,water,5\nNeon pink,plastisol,1",
    "workshop/exposure times.md": "# Exposure\n\nCoarse mesh: 95 seconds\nMedium mesh: 70 seconds\nFine mesh: 45 seconds\n\nLet the emulsion dry overnight.",
    "workshop/to buy.txt": "emulsion\nmasking tape\nspray adhesive\nnitrile gloves\nmixing sticks",
    "workshop/rules.md": "# Workshop rules\n\n- No food near the inks\n- Run the extractor while the dryer is on\n- Wash screens straight after a run",
    "workshop/dryer manual.pdf": f"Conveyor dryer: instructions and warranty\f{small_print('dryer')}",
    "classes/Saturday class.csv": "name,shirt size\nMarisol Vega,M\nOwen Tate,XL\nBex Hallam,S\nKwame Boateng,L\nIris Fontaine,M",
    "classes/flyer.docx": "# Print your own shirt\nA Saturday class for beginners.\nYour tutor is Rafi.\nThe fee is £55, shirt included.",
    "classes/old flyer.docx": "# Print your own cards\nLast winter's evening class.\nBring an apron.",
    "website/about us.txt": "Two people, one carousel press and a lot of ink.",
    "downloads/emulsion safety sheet.pdf": "Safety data sheet: photo emulsion\nWear gloves and eye protection.",
    "downloads/courier label 7731.pdf": "Parcel label 7731",
    "downloads/courier label 7748.pdf": "Parcel label 7748",
    "downloads/courier prices.pdf": "Parcel prices for business customers",
    **photos("downloads/{}.png", ["rowing club crest"]),
    **photos("artwork/{}.png", ["moth logo", "alder tree", "final FINAL v3", "pepper mill"]),
    **photos("photos/{}.jpg", ["press in action", "drying rack", "class group"]),
}
JOBS = [
    (
        "edit",
        "New order just in from Bramble Brewery: 60 caps, at proof stage. Get it into open orders.",
        Adds("orders/open orders.csv", "Bramble Brewery,caps,60,proof", ("Bramble", "cap", 60, "proof")),
    ),
    (
        "edit",
        "we need to buy degreaser and lint rollers, add them to the list",
        Adds("workshop/to buy.txt", "degreaser\nlint rollers", ("degreaser", "lint roller")),
    ),
    (
        "edit",
        "After yesterday's near miss I'd like another workshop rule: long hair must be tied back.",
        Adds("workshop/rules.md", "- Long hair must be tied back", ("hair",)),
    ),
    (
        "edit",
        "Alder Primary rang, they want 240 shirts rather than 210",
        Sets("orders/open orders.csv", "Alder", "210", 240),
    ),
    (
        "edit",
        "Fine mesh keeps coming out underexposed. Bump it to 55 seconds in our notes.",
        Sets("workshop/exposure times.md", "Fine mesh", "45", 55),
    ),
    ("edit", "Change the deposit in our terms to 50%", Sets("orders/terms.docx", "deposit", "40", 50)),
    ("edit", "ink sheet is wrong, we're down to 2 tubs of teal", Sets("workshop/inks.xlsx", "Teal", "5", 2)),
    (
        "edit",
        "Owen can't make the Saturday class after all. Can you take him off?",
        Removes("classes/Saturday class.csv", "Owen"),
    ),
    (
        "edit",
        "Pepper Cafe have collected their aprons, so that row shouldn't be in the open orders any longer.",
        Removes("orders/open orders.csv", "Pepper"),
    ),
    (
        "edit",
        "Found a whole box of masking tape under the bench, knock it off the to buy list",
        Removes("workshop/to buy.txt", "masking tape"),
    ),
    ("tidy", "move the rowing club's crest to artwork", Moves("downloads/rowing club crest.png", "artwork/")),
    (
        "tidy",
        "That safety sheet I downloaded should live in the workshop folder, not downloads.",
        Moves("downloads/emulsion*", "workshop/"),
    ),
    (
        "tidy",
        "Rafi saved the festival artwork as 'final FINAL v3', honestly. Please call it dunlin poster.png",
        Moves("artwork/final FINAL v3.png", "artwork/dunlin poster.png"),
    ),
    ("tidy", "Copy the press in action photo over to website", Copies("photos/press in action.jpg", "website/")),
    ("tidy", "Both parcels arrived, so the courier labels can be deleted.", Deletes("downloads/courier label*")),
    ("tidy", "trash the old flyer in classes", Deletes("classes/old flyer.docx")),
    (
        "make",
        "Customers always ask how to wash their shirts. Make a washing.txt that says: inside out, cold water, never iron the print.",
        Creates("washing.txt", ("inside out", "cold", "iron")),
    ),
    (
        "two-step",
        "Get the delivery address out of Jude's email and save it as moth address.txt in orders",
        Creates("orders/moth address.txt", ("46 Tanpit Lane", "Corley")),
    ),
    (
        "follow-up",
        (
            "What size shirt is Kwame down for on Saturday?",
            "Thanks. His friend Lena Novak is coming too, same size. Sign her up.",
        ),
        Adds("classes/Saturday class.csv", "Lena Novak,L", ("Lena Novak", "L")),
    ),
]
