"""A family with three children."""
# ruff: noqa: E501

from benchmarks.jobs.builders import email, photos
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Clock

LANGUAGE = "en"
NAME = "Family stuff"
FILES = {
    "School/clubs.csv": "Child,Club,Day,Fee\nNora,Chess,Monday,20\nNora,Gymnastics,Thursday,48\nFelix,Drama,Wednesday,35\nFelix,Football,Saturday,30\nMabel,Ballet,Saturday,42",
    "School/supplies.txt": "glue sticks\nprotractor\ncolored pencils\ntwo ring binders\nlunch box for Mabel",
    "School/absence note.docx": "# Absence note\nDear Mrs. Alvarez,\nFelix will miss class on Friday for a dental appointment.\nHe will catch up on his reading at home.\nThank you,\nDana Whitlock",
    "School/aquarium trip.eml": email(
        "Maple Hill Elementary <office@maplehill.example>",
        "dana@inbox.example",
        "2025-05-12",
        "Fourth grade aquarium trip",
        "Dear families,\n\nThe trip costs $17 per child.\nEach child must bring a raincoat, a sack lunch and a clipboard.\n\nThe school office",
    ),
    "School/Reports/Nora spring.pdf": "Spring report card\nNora Whitlock, grade 4\nA careful and curious student.",
    "Felix spring.pdf": "Spring report card\nFelix Whitlock, grade 2\nReading has come a long way.",
    "Party/guest list.txt": "Mabel's party\n\nAnika\nTheo\nJuniper\nMateo\nHarriet\nOwen",
    "Party/invitation.docx": "# Mabel is turning five!\nJoin us at Riverside Park on Saturday, July 12.\nThe fun starts at 2:00 pm.\nCome dressed as your favorite animal.",
    "Party/budget.xlsx": "# Budget\nItem,Cost\nCake,45\nBalloons,18\nMagician,150\nPizza,70\nGoody bags,32",
    "Home/babysitter.md": "# For the babysitter\n\n- Nora is allergic to cashews\n- Mabel sleeps with the hall light on\n- Screen time is 30 minutes at most\n- Spare pajamas are in the linen closet",
    "Home/allowance.xlsx": "# Allowance\nChild,Dollars per week,Saving for\nNora,6,roller skates\nFelix,4,walkie-talkies\nMabel,2,stickers",
    "Home/birthdays.csv": "Name,Birthday\nGrandma Ruth,March 9\nUncle Pete,April 27\nAunt Simone,August 15\nGrandpa Lou,November 3",
    "Home/chore chart.docx": "# Chores\nNora empties the dishwasher.\nFelix sets the table.\nMabel matches the socks.",
    "Home/Untitled.txt": "Summer ideas: berry picking, backyard camping, the science museum",
    "Health/vaccinations.pdf": "Immunization record\nNora, Felix and Mabel Whitlock\nAll up to date as of February 2025.",
    "Camp/registration.pdf": "Pine Lake day camp\nNora and Felix are registered for the week of July 21.",
    **{f"Downloads/lunch menu {month}.pdf": f"School lunches in {month}" for month in ("March", "April", "May")},
    **photos("Pictures/recital {}.jpg", range(1, 5)),
    **photos("Pictures/{}.jpg", ["IMG_4417", "beach day"]),
}
JOBS = [
    ("edit", "Mabel wants Santiago at her party too", Adds("Party/guest list.txt", "Santiago", ("Santiago",))),
    (
        "edit",
        "Signed Felix up for karate, it's on Tuesday and the fee is 55. Please add it to the clubs table.",
        Adds("School/clubs.csv", "Felix,Karate,Tuesday,55", ("karate", "Felix", "Tue", 55)),
    ),
    (
        "edit",
        "The babysitter notes should also say that Felix's inhaler is in the kitchen drawer.",
        Adds("Home/babysitter.md", "- Felix's inhaler is in the kitchen drawer", ("inhaler", "kitchen")),
    ),
    (
        "edit",
        "Nora drove a hard bargain. Her allowance is now 8 a week, fix the sheet.",
        Sets("Home/allowance.xlsx", "Nora", "6", 8),
    ),
    (
        "edit",
        "push the start time on the invitation back to 3:30 pm",
        Sets("Party/invitation.docx", "fun starts", "2:00 pm", Clock(15, 30)),
    ),
    (
        "edit",
        "The dentist rescheduled us, so Felix's absence note needs to say Monday.",
        Sets("School/absence note.docx", "dental", "Friday", "Monday"),
    ),
    (
        "edit",
        "Oops, I have Uncle Pete's birthday wrong. It's April 21, not the 27th.",
        Sets("Home/birthdays.csv", "Pete", "27", 21),
    ),
    (
        "edit",
        "We're not getting the magician after all. Take him out of the party budget.",
        Removes("Party/budget.xlsx", "Magician"),
    ),
    ("edit", "nora quit chess, remove it from clubs", Removes("School/clubs.csv", "Chess")),
    (
        "tidy",
        "File Felix's spring report card in the same place as Nora's",
        Moves("Felix spring.pdf", "School/Reports/"),
    ),
    (
        "tidy",
        "Can the recital photos have a folder of their own under Pictures? Call it Recital.",
        Moves("Pictures/recital*", "Pictures/Recital/"),
    ),
    (
        "tidy",
        "IMG_4417 is Felix with his first missing tooth! Name it first tooth.jpg",
        Moves("Pictures/IMG_4417.jpg", "Pictures/first tooth.jpg"),
    ),
    (
        "tidy",
        "That Untitled file in Home should be called summer ideas",
        Moves("Home/Untitled.txt", "Home/summer?ideas.txt"),
    ),
    (
        "tidy",
        "Camp needs the kids' vaccination record. Copy it to the Camp folder.",
        Copies("Health/vaccinations.pdf", "Camp/"),
    ),
    ("tidy", "School's out, so trash all the lunch menus", Deletes("Downloads/lunch menu*")),
    (
        "make",
        "I need a new list, sleepover.txt, with sleeping bag, toothbrush and flashlight on it",
        Creates("sleepover.txt", ("sleeping bag", "toothbrush", "flashlight")),
    ),
    (
        "make",
        "Jot down musical chairs, sack race and treasure hunt as games.md in the Party folder, before I forget them",
        Creates("Party/games.md", ("musical chairs", "sack race", "treasure hunt")),
    ),
    (
        "two-step",
        "Check what the school says kids have to bring on the aquarium trip and put those things in a new file, backpack.txt",
        Creates("backpack.txt", ("raincoat", "lunch", "clipboard")),
    ),
    (
        "follow-up",
        ("What school supplies do we still need?", "Found a protractor in the junk drawer, so that one can come off"),
        Removes("School/supplies.txt", "protractor"),
    ),
]
