"""A folder of a calibration set."""
# ruff: noqa: E501

from benchmarks.jobs.builders import email, photos
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets

LANGUAGE = "en"
NAME = "14 Tanners Row"
FILES = {
    "budget.csv": "Item,Room,Estimate\nRewiring,whole house,5400\nWorktops,kitchen,1850\nUnderfloor heating,bathroom,920\nSash repairs,front bedroom,1300\nSkylight,loft,1475\nPlastering,hall,780",
    "trades.csv": "Name,Trade,Phone\nDermot Falk,plumber,07700 900412\nShreya Lunt,electrician,07700 900655\nKit Marwood,plasterer,07700 900238\nGus Pennock,roofer,07700 900871",
    "to do.md": "# Before the plasterer comes\n\n- [x] Strip the hall wallpaper\n- [ ] Book the skip\n- [ ] Take the radiators off\n- [ ] Warn next door about the noise\n- [ ] Cover the stair carpet",
    "hardware shop.txt": "sugar soap\nwood filler\nmasking tape\nrubble sacks\nwhite spirit",
    "kitchen/snags.md": "# Kitchen snags\n\n- Corner cupboard door catches\n- Mixer tap drips\n- Plinth loose under the oven\n- Extractor rattles",
    "kitchen/paint.txt": "Walls: Oatcake, matt\nCeiling: Chalk, matt\nUnits: Juniper, eggshell",
    "kitchen/layout.pdf": "Kitchen layout, agreed\nSink under the window, range on the chimney wall.",
    "kitchen/layout OLD.pdf": "Kitchen layout, first attempt\nSink on the island.",
    "bathroom/snags.md": "# Bathroom snags\n\n- Grout cracked behind the basin\n- Door lock sticks\n- Shower screen leaks at the hinge",
    "bathroom/paint.txt": "Walls: Seafoam, satin\nCeiling: Chalk, matt\nWoodwork: Linen, gloss",
    "letters/note to neighbours.docx": "# Building work at number 14\nThe scaffolding goes up on Monday.\nIt should be down again within 3 weeks.\nWe are sorry about the dust.\nImogen and Tobias",
    "letters/window order.eml": email(
        "Harkle Joinery <orders@harkle.example>",
        "imogen@post.example",
        "2025-04-08",
        "Your sash windows",
        "Dear Imogen,\n\nYour order reference is HJ58214. Your customer account is C9073.\nWe will ring a week before delivery.",
    ),
    "quotes/roof Pennock.pdf": "Pennock Roofing\nQuote for new slates: £6,200",
    "quotes/roof Slatewise.pdf": "Slatewise Ltd\nQuote for new slates: £8,950",
    "quotes/rewiring Lunt.pdf": "Lunt Electrical\nQuote for a full rewire: £5,400",
    "invoices/skip hire March.pdf": "Invoice for skip hire in March: £240",
    "Downloads/invoice Falk plumbing.pdf": "Falk Plumbing\nInvoice for moving the boiler: £1,120",
    "Downloads/doc_88213.pdf": "Borough council\nPlanning permission granted for a loft conversion at 14 Tanners Row",
    "Downloads/tile catalogue.pdf": "Wall and floor tiles, spring range",
    "for the builder/access.txt": "Use the side gate.\nPark on the left of the drive.",
    **photos("photos/loft before {}.jpg", range(1, 4)),
    **photos("photos/hall before {}.jpg", range(1, 3)),
}
JOBS = [
    (
        "edit",
        "we're out of sandpaper again, put it on the hardware shop list",
        Adds("hardware shop.txt", "sandpaper", ("sandpaper|sand paper",)),
    ),
    (
        "edit",
        "Finally found a tiler! Noor Haddow, 07700 900194. Could she go in with the other trades?",
        Adds("trades.csv", "Noor Haddow,tiler,07700 900194", ("Noor Haddow", "tiler", "900194")),
    ),
    (
        "edit",
        "Another one for the bathroom snags: towel rail is wonky",
        Adds("bathroom/snags.md", "- Towel rail is wonky", ("towel rail", "wonky")),
    ),
    (
        "edit",
        "We never budgeted for insulation in the loft. Allow 640 for it.",
        Adds("budget.csv", "Insulation,loft,640", ("insulation", "loft", 640)),
    ),
    ("edit", "Skip's booked, tick it off", Sets("to do.md", "Book the skip", "[ ]", "[x]")),
    (
        "edit",
        "The worktops are going to be 2100 now, ouch. Budget needs to reflect that.",
        Sets("budget.csv", "Worktops", "1850", 2100),
    ),
    (
        "edit",
        "Tobias has won the argument and the kitchen walls will be Buttermilk instead of Oatcake. Would you update the paint note?",
        Sets("kitchen/paint.txt", "Walls", "Oatcake", "Buttermilk"),
    ),
    ("edit", "We can't afford the underfloor heating so drop it from the budget", Removes("budget.csv", "Underfloor")),
    (
        "edit",
        "Dermot fixed the dripping tap this morning, that can come off the kitchen snags.",
        Removes("kitchen/snags.md", "Mixer tap"),
    ),
    (
        "edit",
        "found half a tub of wood filler in the shed so it doesnt need to be on the shopping list",
        Removes("hardware shop.txt", "wood filler"),
    ),
    (
        "tidy",
        "The plumber's invoice is still sitting in Downloads. It belongs with the other invoices.",
        Moves("Downloads/invoice Falk*", "invoices/"),
    ),
    (
        "tidy",
        "Give the loft pictures their own folder called loft, inside photos",
        Moves("photos/loft before*", "photos/loft/"),
    ),
    (
        "tidy",
        "doc_88213 is our planning permission, can you name it planning permission.pdf so I can find it again",
        Moves("Downloads/doc_88213.pdf", "Downloads/planning permission.pdf"),
    ),
    (
        "tidy",
        "Put a copy of the agreed kitchen layout (not the old one) in the folder for the builder",
        Copies("kitchen/layout.pdf", "for the builder/"),
    ),
    ("tidy", "We're going with Pennock for the roof. Bin the Slatewise quote.", Deletes("quotes/roof Slatewise.pdf")),
    (
        "tidy",
        "I keep opening the OLD kitchen layout by mistake, please get rid of it",
        Deletes("kitchen/layout OLD.pdf"),
    ),
    (
        "make",
        "Can I have a new note, meter readings.txt, with gas 4417 and electric 20863",
        Creates("meter readings.txt", (4417, 20863)),
    ),
    (
        "two-step",
        "What's the order reference the joinery sent for our windows? Save it as window ref.txt, they ask for it every time I ring.",
        Creates("window ref.txt", ("HJ58214",)),
    ),
    (
        "follow-up",
        ("Which day did we tell the neighbours the scaffolding goes up?", "It's slipped to Wednesday, fix the note"),
        Sets("letters/note to neighbours.docx", "scaffolding", "Monday", "Wednesday"),
    ),
]
