"""A second-year archaeology student's folder."""
# ruff: noqa: E501

from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Day

LANGUAGE = "en"
NAME = "Year two"
HOURS = table(
    "revision hours",
    64,
    {"date": days("2025-01-13", 1.4), "module": ["Roman Towns", "Osteology", "Survey"], "minutes": (20, 150)},
)
FILES = {
    "deadlines.csv": "assignment,module,due,status\nBathhouse essay,Roman Towns,2025-03-14,submitted\nSkeleton report,Osteology,2025-03-28,drafting\nMagnetometry poster,Survey,2025-04-29,planning\nCoin commentary,Roman Towns,2025-05-09,planning",
    "marks.xlsx": "# Marks\nAssessment,Module,Mark\nStreet plan quiz,Roman Towns,71\nDentition test,Osteology,58\nLevelling practical,Survey,66\nInscription exercise,Roman Towns,63",
    "revision hours.csv": HOURS.csv(),
    "to do.txt": "renew railcard\nemail Dr Farrant about the extension\nbook a microscope slot\npay library fine\nprint the poster draft",
    "study group.md": "# Study group\n\nWe meet on Mondays in the map room.\n\n- Idris\n- Bronagh\n- Teodor\n- Mei-Lin",
    "Roman Towns/reading list.md": "# Reading list\n\n- Halloran, Water and the City\n- Petrakis, Markets of the North\n- Osgood, Walls and Gates\n- Yelland, Small Change",
    "Roman Towns/bathhouse essay final.docx": "# Who paid for the baths?\nInscriptions credit local magistrates with most repairs.\nThe evidence for entry fees is thinner than is often claimed.",
    "Roman Towns/bathhouse essay draft 1.docx": "# Baths\nRough ideas: magistrates, fuel, fees.",
    "Roman Towns/bathhouse essay draft 2.docx": "# Paying for the baths\nInscriptions name the magistrates.\nFind more on fuel.",
    "Roman Towns/lecture 1.pdf": "Roman Towns, lecture 1: laying out the grid",
    "Osteology/glossary.txt": "diaphysis - shaft of a long bone\nforamen - opening for a nerve or vessel\nsuture - joint between skull bones\ncondyle - rounded end that meets another bone",
    "Osteology/skeleton report.docx": "# Report on burial 46\nThe remains are those of an adult.\nStature is estimated at 164 cm.\nThe left ulna shows a healed fracture.\nThe teeth are heavily worn.",
    "Osteology/untitled.txt": "Lab safety\nWear gloves.\nHandle bones over a padded tray.\nNo food in the lab.",
    "summer dig/packing.txt": "trowel\nsteel toe boots\nsleeping bag\nsun hat\ncamping stove\nwaterproofs",
    "summer dig/joining instructions.eml": email(
        "Rhoda Farrant <farrant@uni.example>",
        "niamh@uni.example",
        "2025-03-20",
        "Thorley Mound field school",
        "Dear Niamh,\n\nYou are in trench D. Your supervisor is Anselm Pike, on 07700 900418.\nAll meals are provided.",
    ),
    "summer dig/insurance.pdf": f"Fieldwork insurance for students\f{small_print('fieldwork')}",
    "admin/CV.docx": "# Niamh Corrigan\nBA Archaeology, second year\nWeekend guide at the town museum",
    "admin/enrolment letter.pdf": "This confirms that Niamh Corrigan is a full-time student.",
    "Downloads/lecture 2.pdf": "Roman Towns, lecture 2: the forum",
    "Downloads/lecture 3.pdf": "Roman Towns, lecture 3: drains and aqueducts",
    "Downloads/bone atlas.pdf": "A student's atlas of the human skeleton",
    "Downloads/freshers fair map.pdf": "Map of the stalls at the freshers' fair",
    **photos("photos/whiteboard {}.jpg", range(1, 4)),
}
JOBS = [
    (
        "edit",
        "Dr Farrant recommended Daily Bread by Mossop, can that go on my reading list?",
        Adds("Roman Towns/reading list.md", "- Mossop, Daily Bread", ("Mossop", "Daily Bread")),
    ),
    (
        "edit",
        "got 74 on the pelvis spotter for Osteology!! put it in with my other marks",
        Adds("marks.xlsx", "Pelvis spotter,Osteology,74", ("pelvis", "Osteology", 74)),
    ),
    (
        "edit",
        "New one for the glossary: fossa, a shallow hollow.",
        Adds("Osteology/glossary.txt", "fossa - a shallow hollow", ("fossa", "shallow hollow")),
    ),
    (
        "edit",
        "Everyone says I'll regret it if knee pads aren't on my packing list for the dig",
        Adds("summer dig/packing.txt", "knee pads", ("knee pad|kneepad",)),
    ),
    (
        "edit",
        "I got the extension. The skeleton report is now due 18 April, so fix my deadlines.",
        Sets("deadlines.csv", "Skeleton report", "2025-03-28", Day(4, 18)),
    ),
    (
        "edit",
        "I botched the stature sum in my skeleton report, it should come out at 169 cm",
        Sets("Osteology/skeleton report.docx", "Stature", "164", 169),
    ),
    (
        "edit",
        "study group is wednesdays from now on, change the note",
        Sets("study group.md", "map room", "Mondays", "Wednesday"),
    ),
    ("edit", "Library fine's paid, delete it from my to do list", Removes("to do.txt", "library fine")),
    (
        "edit",
        "They feed us on the dig, so I needn't pack the stove. Take it off.",
        Removes("summer dig/packing.txt", "stove"),
    ),
    (
        "edit",
        "The coin commentary has been scrapped for the whole year group. I don't want to see it among my deadlines any more.",
        Removes("deadlines.csv", "Coin commentary"),
    ),
    (
        "tidy",
        "The two lectures sitting in Downloads belong in Roman Towns",
        Moves("Downloads/lecture*", "Roman Towns/"),
    ),
    ("tidy", "move the bone atlas to osteology", Moves("Downloads/bone atlas.pdf", "Osteology/")),
    (
        "tidy",
        "There's an untitled text file in Osteology. Could you name it lab safety?",
        Moves("Osteology/untitled.txt", "Osteology/lab safety.txt"),
    ),
    (
        "tidy",
        "I want a copy of my enrolment letter in the summer dig folder as well as where it is now.",
        Copies("admin/enrolment letter.pdf", "summer dig/"),
    ),
    (
        "tidy",
        "Bathhouse essay is handed in, so the drafts can be deleted. Keep the final one obviously",
        Deletes("Roman Towns/*draft*"),
    ),
    ("tidy", "bin the freshers fair map", Deletes("Downloads/freshers*")),
    (
        "make",
        "Start a file called dissertation ideas.txt. So far I've got salt making, infant burials and roadside shrines.",
        Creates("dissertation ideas.txt", ("salt making|salt-making", "infant burials", "roadside shrines")),
    ),
    (
        "two-step",
        "Find who my supervisor on the dig is and save their name and phone number in a new file, for mum.txt",
        Creates("*mum.txt", ("Anselm Pike", "07700 900418|07700900418")),
    ),
    (
        "follow-up",
        ("Who's in my study group?", "Teodor's switched courses, take him out"),
        Removes("study group.md", "Teodor"),
    ),
]
