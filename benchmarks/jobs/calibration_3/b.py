"""A primary school teacher's folder."""
# ruff: noqa: E501

from benchmarks.jobs.builders import email, photos
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Clock

LANGUAGE = "en"
NAME = "Kestrel class"
FILES = {
    "pupils/reading groups.csv": "Pupil,Group,Book band\nAmara,Otters,lime\nBilal,Badgers,gold\nCerys,Otters,lime\nDominik,Foxes,purple\nEsme,Badgers,white\nFinlay,Foxes,purple\nGita,Otters,brown\nHarvey,Badgers,gold",
    "pupils/times tables scores.xlsx": "# Spring\nPupil,Score\nAmara,23\nBilal,18\nCerys,25\nDominik,12\nEsme,20\nFinlay,14\nGita,24\nHarvey,17",
    "pupils/classroom jobs.txt": "Register: Cerys\nPencils: Finlay\nWatering the beans: Bilal\nBook corner: Gita",
    "planning/spellings week 5.txt": "island\nanswer\ncastle\nknight\nrhythm\nthumb",
    "planning/spellings week 4.txt": "station\nmotion\nfiction\nsection\nnation",
    "planning/volcano lesson.md": "# Volcano lesson\n\n## Steps\n\n- Show the eruption clip\n- Label the diagram in pairs\n- Do the word search\n- Erupt the model outside\n\nAllow 45 minutes.",
    "planning/lesson template.docx": "# Lesson plan\nObjective:\nStarter:\nMain task:\nPlenary:",
    "planning/notes for supply teacher.docx": "# Notes for the supply teacher\nMrs Adeyemi helps in the mornings.\nPE is on Tuesday in the hall.\nThe inhalers are in the red box.",
    "planning/Document3.docx": "# Harvest assembly\nNarrator: Welcome to our assembly.\nFarmer: The wheat is ready!",
    "aquarium trip/letter to parents.docx": "# Our visit to the aquarium\nDear families,\nThe coach leaves school at 9:15.\nWe ask for a contribution of £11.\nChildren may bring spending money for the gift shop.\nPlease send a packed lunch.\nMr Tennant",
    "aquarium trip/parent helpers.csv": "Helper,Child,Phone\nJoy Okafor,Amara,07700 900152\nPiotr Zielinski,Dominik,07700 900267\nLynne Baird,Finlay,07700 900731",
    "aquarium trip/coach.eml": email(
        "Marlow Coaches <hire@marlow.example>",
        "tennant@school.example",
        "2025-02-25",
        "Your booking",
        "Dear Mr Tennant,\n\nYour coach is booked. The reference is MC5526.\nPlease keep the school gates clear.",
    ),
    "stock to order.txt": "glue sticks\nsugar paper\nwhiteboard pens\nsplit pins",
    "risk assessment.pdf": "Risk assessment for the aquarium visit\nWet floors: walk at all times.",
    "worksheets/place value.pdf": "Worksheet: place value to a thousand",
    "worksheets/commas.pdf": "Worksheet: commas in lists",
    "Downloads/fractions halves.pdf": "Worksheet: finding halves",
    "Downloads/fractions quarters.pdf": "Worksheet: finding quarters",
    "Downloads/fractions tenths.pdf": "Worksheet: finding tenths",
    "Downloads/star certificate.pdf": "Star of the week",
    "Downloads/star certificate (1).pdf": "Star of the week",
    **photos("displays/{}.jpg", ["IMG_4471", "rivers wall", "poetry tree"]),
}
JOBS = [
    (
        "edit",
        "We have a new girl, Zofia. For reading she'll be in Foxes, on the turquoise band. Please add her to the groups.",
        Adds("pupils/reading groups.csv", "Zofia,Foxes,turquoise", ("Zofia", "Foxes", "turquoise")),
    ),
    ("edit", "add wrestle to week 5 spellings", Adds("planning/spellings week 5.txt", "wrestle", ("wrestle",))),
    (
        "edit",
        "My notes for the supply teacher ought to mention that the spare key is in the top drawer.",
        Adds(
            "planning/notes for supply teacher.docx", "The spare key is in the top drawer.", ("spare key", "top drawer")
        ),
    ),
    (
        "edit",
        "Dominik resat his times tables and got 19, bless him. Replace his old score.",
        Sets("pupils/times tables scores.xlsx", "Dominik", "12", 19),
    ),
    (
        "edit",
        "The aquarium letter has the wrong departure time, we're going at 8:40",
        Sets("aquarium trip/letter to parents.docx", "coach leaves", "9:15", Clock(8, 40)),
    ),
    (
        "edit",
        "On the classroom jobs, Harvey takes over pencils from Finlay",
        Sets("pupils/classroom jobs.txt", "Pencils", "Finlay", "Harvey"),
    ),
    (
        "edit",
        "Esme is ready to go up to the lime book band. Same group as before. Can you record that?",
        Sets("pupils/reading groups.csv", "Esme", "white", "lime"),
    ),
    (
        "edit",
        "Finlay's mum can't help on the trip after all, so drop her from the helpers.",
        Removes("aquarium trip/parent helpers.csv", "Lynne Baird"),
    ),
    (
        "edit",
        "volcano lesson always overruns. cut the word search step",
        Removes("planning/volcano lesson.md", "word search"),
    ),
    (
        "tidy",
        "Could you file all the fractions sheets I downloaded with my other worksheets?",
        Moves("Downloads/fractions*", "worksheets/"),
    ),
    (
        "tidy",
        "The risk assessment should be in the aquarium trip folder, not lying around loose.",
        Moves("risk assessment.pdf", "aquarium trip/"),
    ),
    (
        "tidy",
        "Document3 is really the harvest assembly script, so rename it harvest assembly",
        Moves("planning/Document3.docx", "planning/harvest assembly.docx"),
    ),
    ("tidy", "IMG_4471.jpg -> volcano wall.jpg", Moves("displays/IMG_4471.jpg", "displays/volcano wall.jpg")),
    (
        "tidy",
        "Duplicate my lesson template as magnets lesson.docx, same folder. I'll fill it in tonight.",
        Copies("planning/lesson template.docx", "planning/magnets lesson.docx"),
    ),
    (
        "tidy",
        "I seem to have downloaded the star certificate twice. Delete the one with (1) on the end.",
        Deletes("Downloads/star certificate (1).pdf"),
    ),
    (
        "make",
        "Week 6 spellings need their own file next to the other weeks, named the same way: famous, nervous, curious, jealous",
        Creates("planning/spellings week 6.txt", ("famous", "nervous", "curious", "jealous")),
    ),
    (
        "two-step",
        "Two things: split pins have arrived so take them off the stock order, and delete the week 4 spellings file.",
        Removes("stock to order.txt", "split pins"),
        Deletes("planning/spellings week 4.txt"),
    ),
    (
        "follow-up",
        ("How much does the trip letter ask parents for?", "The PTA is chipping in, so make it £7"),
        Sets("aquarium trip/letter to parents.docx", "contribution", "11", 7),
    ),
    (
        "follow-up",
        ("what stock have I got down to order?", "we need protractors too"),
        Adds("stock to order.txt", "protractors", ("protractor",)),
    ),
]
