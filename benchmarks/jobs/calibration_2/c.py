"""The front office of a firm of surveyors."""
# ruff: noqa: E501

from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets

LANGUAGE = "en"
NAME = "Front office"
POST = table(
    "franked post",
    80,
    {"Date": days("2025-02-03", 1.6), "Team": ["Valuations", "Surveys", "Accounts"], "Postage": (0.9, 14.0)},
)
FILES = {
    "reception/extensions.csv": "name,team,extension\nAlan Whitlock,Valuations,201\nPriya Raman,Surveys,204\nTom Beckwith,Surveys,207\nGrace Adeyemi,Accounts,212\nTom Lindqvist,Valuations,215\nHelen Marsh,Reception,200",
    "reception/visitor guide.docx": "# Visiting Whitlock Surveyors\nWe are on the second floor of Corn Exchange House.\nPlease sign in at the desk.\nVisitors may park in bay 14.",
    "reception/lost property.txt": "green umbrella\nreading glasses\ntartan scarf\nphone charger",
    "reception/post log.csv": POST.csv(),
    "supplies/stationery order.txt": "A4 paper x10\nblack toner x2\nwindow envelopes x500\nsticky notes x12",
    "supplies/kitchen rota.md": "# Kitchen rota\n\n- Monday: Priya\n- Tuesday: Alan\n- Wednesday: Grace\n- Thursday: Helen\n- Friday: whoever is last out",
    "supplies/equipment.xlsx": "# Equipment\nTag,Item,Kept by\nW01,Laser measure,Priya\nW02,Damp meter,Alan\nW03,Projector,Helen\nW04,Fax machine,Grace\nW05,Telescopic ladder,Priya",
    "building/contractors.md": "# Who to call\n\nCleaning: Sparrow Services\nLift: Ascent Engineering\nPhotocopier: Inkwell Leasing\nPlants: Fern and Frond",
    "building/lease.pdf": f"Lease of the second floor, Corn Exchange House\f{small_print('office lease')}",
    "building/fire procedure.pdf": "In case of fire\nLeave by the back stairs and gather at the war memorial.",
    "building/window cleaning.eml": email(
        "Sparrow Services <office@sparrow.example>",
        "helen@whitlock.example",
        "2025-06-05",
        "Windows",
        "Dear Helen,\n\nWe will do the windows on 24 June. Please have the sills cleared.",
    ),
    "meetings/July agenda.docx": "# Staff meeting, July\nApologies\nHoliday cover\nNew expenses form\nSummer outing",
    "meetings/minutes 2024-11.docx": "# Minutes, November 2024\nThe office will close between Christmas and New Year.",
    "meetings/minutes 2024-12.docx": "# Minutes, December 2024\nThe photocopier lease was renewed.",
    "meetings/minutes 2025-05.docx": "# Minutes, May 2025\nA graduate will join in the summer.",
    "meetings/Untitled 3.docx": "# Minutes, June 2025\nGrace will draw up a new expenses form.",
    "archive/minutes 2023-12.docx": "# Minutes, December 2023\nThe new telephones are working.",
    "new starters/first day.md": "# First day\n\n- Door pass\n- Tour of the floor\n- Desk assessment",
    "scans/SKM_0091.pdf": "Electrical safety report\nAll portable appliances passed.",
    "scans/test page.pdf": "Printer test page",
    "scans/lift inspection.pdf": "Lift inspection\nNo defects were found.",
    **photos("photos/{}.jpg", ["team lunch", "boardroom", "ceiling leak"]),
}
JOBS = [
    (
        "edit",
        "Yusuf Demir starts in Surveys on Monday and will be on extension 218. Please add him to the phone list.",
        Adds("reception/extensions.csv", "Yusuf Demir,Surveys,218", ("Yusuf Demir", "Surveys", 218)),
    ),
    (
        "edit",
        "stationery order needs whiteboard markers x6",
        Adds("supplies/stationery order.txt", "whiteboard markers x6", ("whiteboard", "x6|6")),
    ),
    (
        "edit",
        "Alan has just collared me in the corridor and wants bike storage discussed at the July meeting. Pop it on the agenda, would you?",
        Adds("meetings/July agenda.docx", "Bike storage", ("bike storage",)),
    ),
    (
        "edit",
        "Someone's left a silver bracelet in the boardroom. One more for the lost property list.",
        Adds("reception/lost property.txt", "silver bracelet", ("bracelet",)),
    ),
    (
        "edit",
        "Tom in Valuations has moved desks, his extension is 209 now",
        Sets("reception/extensions.csv", "Lindqvist", "215", 209),
    ),
    (
        "edit",
        "Put Yusuf down for Thursday on the kitchen rota instead of Helen.",
        Sets("supplies/kitchen rota.md", "Thursday", "Helen", "Yusuf"),
    ),
    (
        "edit",
        "We're sending people to the wrong parking space! The visitor guide should say bay 9.",
        Sets("reception/visitor guide.docx", "may park", "14", 9),
    ),
    (
        "edit",
        "The fax machine has at long last gone for recycling. Take its row out of the equipment spreadsheet.",
        Removes("supplies/equipment.xlsx", "Fax"),
    ),
    ("edit", "scarf's been claimed, remove from lost property", Removes("reception/lost property.txt", "scarf")),
    (
        "tidy",
        "Both sets of 2024 minutes can go to the archive folder now.",
        Moves("meetings/minutes 2024*", "archive/"),
    ),
    (
        "tidy",
        "I scanned the lift inspection earlier, could you file it under building?",
        Moves("scans/lift inspection.pdf", "building/"),
    ),
    (
        "tidy",
        "Untitled 3 is actually the June 2025 minutes. Name it the same way as the other minutes.",
        Moves("meetings/Untitled 3.docx", "meetings/minutes 2025-06.docx"),
    ),
    (
        "tidy",
        "SKM_0091.pdf -> electrical safety report.pdf",
        Moves("scans/SKM_0091.pdf", "scans/electrical safety report.pdf"),
    ),
    (
        "tidy",
        "The new starters folder ought to have the fire procedure in it too. Leave the original where it is.",
        Copies("building/fire procedure.pdf", "new starters/"),
    ),
    ("tidy", "No idea why we kept the printer test page in scans. Throw it away.", Deletes("scans/test page.pdf")),
    (
        "make",
        "Write a little notice, fridge.txt, saying the fridge is emptied every Friday and food must be labelled",
        Creates("fridge.txt", ("Friday", "label")),
    ),
    (
        "make",
        "under meetings, create outing ideas.md with bowling, river cruise and pottery class",
        Creates("meetings/outing ideas.md", ("bowling", "river cruise", "pottery")),
    ),
    (
        "follow-up",
        ("Who has the damp meter, according to the equipment sheet?", "He's handed it over to Grace, so change that"),
        Sets("supplies/equipment.xlsx", "Damp meter", "Alan", "Grace"),
    ),
    (
        "follow-up",
        ("Which contractor looks after our plants?", "We don't use them any more. Take that line out."),
        Removes("building/contractors.md", "Frond"),
    ),
]
