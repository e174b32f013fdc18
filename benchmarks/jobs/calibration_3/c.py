"""The folder of an astronomy club's secretary."""
# ruff: noqa: E501

from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets

LANGUAGE = "en"
NAME = "Harrow Fell Stargazers"
METEORS = table(
    "meteor counts",
    70,
    {"night": days("2024-08-01", 3), "site": ["quarry", "cricket field", "reservoir"], "meteors": (0, 41)},
)
FILES = {
    "members.xlsx": "# Members\nName,Type,Subs\nAlbert Finch,adult,paid\nSunita Rao,family,paid\nGregor Muir,adult,owing\nYasmin Haddad,student,owing\nColm Devlin,adult,paid\nPru Lattimer,family,paid\nWen Zhao,student,paid",
    "equipment loans.csv": "Item,Borrower,Weeks\nDobsonian telescope,Sunita Rao,4\nSolar filter,Colm Devlin,2\nLarge binoculars,Wen Zhao,3\nStar tracker,Albert Finch,6",
    "talks programme.md": "# Talks\n\n- September: Moons of Saturn, Pru Lattimer\n- October: Grinding a mirror, Albert Finch\n- November: Chasing the aurora, Gregor Muir",
    "committee/agenda.docx": "# Agenda\nApologies\nTreasurer's report\nRepairs to the dome\nClub sweatshirts\nStreet lighting campaign",
    "committee/constitution.pdf": f"Constitution of the Harrow Fell Stargazers\f{small_print('stargazers')}",
    "committee/minutes/minutes January.docx": "# January meeting\nWe agreed to get two quotes for the dome.",
    "committee/minutes/minutes February.docx": "# February meeting\nThe cheaper quote was accepted.",
    "committee/hall hire.eml": email(
        "Maud <bookings@fellhall.example>",
        "secretary@stargazers.example",
        "2025-03-03",
        "Autumn bookings",
        "Hello,\n\nThe hall is yours on the first Friday of each month.\nPlease stack the chairs afterwards.",
    ),
    "minutes March.docx": "# March meeting\nWe agreed to hold an open night at the quarry.",
    "observing/meteor counts.csv": METEORS.csv(),
    "observing/targets.txt": "Ring Nebula\nDouble Cluster\nWhirlpool Galaxy\nAlbireo",
    "observing/observatory.md": "# Using the observatory\n\nThe padlock code is 4817.\nRed torches only after dusk.\nPark by the lower gate.\nClose the shutter before you leave.",
    "open night/flyer.docx": "# Come and see the stars\nJoin us at the quarry on the first clear Saturday in October.\nEntry is free.\nWrap up warm.",
    "open night/flyer OLD.docx": "# Open night\nDetails to follow.",
    "open night/refreshments.txt": "hot chocolate\ntomato soup\nflapjacks\npaper cups",
    "Downloads/dl_88213.pdf": "Chart of the autumn sky for northern observers",
    "Downloads/eyepiece catalogue.pdf": "Eyepieces and filters: spring catalogue",
    **photos("pictures/eclipse {}.jpg", range(1, 4)),
    **photos("pictures/test shot {}.jpg", range(1, 4)),
    **photos("pictures/{}", ["club logo.png", "Orion.jpg"]),
}
JOBS = [
    (
        "edit",
        "Harriet Vane joined last night as an adult member and has paid her subs. Would you enter her on the members sheet?",
        Adds("members.xlsx", "Harriet Vane,adult,paid", ("Harriet Vane", "adult", "paid")),
    ),
    (
        "edit",
        "log a loan: moon atlas, Yasmin Haddad, 5 weeks",
        Adds("equipment loans.csv", "Moon atlas,Yasmin Haddad,5", ("moon atlas", "Yasmin", 5)),
    ),
    (
        "edit",
        "At last I have a December speaker for the programme! Wen Zhao, and the title is Life on Europa.",
        Adds("talks programme.md", "- December: Life on Europa, Wen Zhao", ("December", "Life on Europa", "Wen Zhao")),
    ),
    (
        "edit",
        "Owl Nebula onto the observing targets please",
        Adds("observing/targets.txt", "Owl Nebula", ("Owl Nebula",)),
    ),
    (
        "edit",
        "Gregor has finally handed over his subs, mark him as paid",
        Sets("members.xlsx", "Gregor", "owing", "paid"),
    ),
    (
        "edit",
        "We reset the observatory padlock to 9053 and my notes still have the old code.",
        Sets("observing/observatory.md", "padlock", "4817", 9053),
    ),
    (
        "edit",
        "On the current open night flyer, swap quarry for reservoir. The quarry track has washed out.",
        Sets("open night/flyer.docx", "Join us", "quarry", "reservoir"),
    ),
    (
        "edit",
        "colm returned the solar filter, that row can come out of the loans",
        Removes("equipment loans.csv", "Solar filter"),
    ),
    (
        "edit",
        "Strike the sweatshirts from the committee agenda, we shan't have time.",
        Removes("committee/agenda.docx", "sweatshirts"),
    ),
    ("tidy", "Put the March minutes where the other minutes are.", Moves("minutes March.docx", "committee/minutes/")),
    (
        "tidy",
        "I'd like the eclipse photos in a folder of their own, called eclipse, inside pictures",
        Moves("pictures/eclipse *", "pictures/eclipse/"),
    ),
    (
        "tidy",
        "I'll never find dl_88213.pdf again under that name. Make it autumn sky chart.pdf",
        Moves("Downloads/dl_88213.pdf", "Downloads/autumn sky chart.pdf"),
    ),
    ("tidy", "copy the club logo into open night", Copies("pictures/club logo.png", "open night/")),
    (
        "tidy",
        "Those test shots were only for getting the focus right. They can all go.",
        Deletes("pictures/test shot*"),
    ),
    (
        "tidy",
        "Please delete the old version of the flyer before somebody prints it by mistake",
        Deletes("open night/flyer OLD.docx"),
    ),
    (
        "make",
        "Write a stewards.txt for me in the open night folder: Albert on the gate, Sunita on the telescopes, Colm on parking.",
        Creates("open night/stewards.txt", ("Albert", "gate", "Sunita", "telescope", "Colm", "parking")),
    ),
    (
        "make",
        "need a new note, dome.md, saying the shutter motor sticks in frost and the roof leaks on the north side",
        Creates("dome.md", ("shutter motor", "frost", "north")),
    ),
    (
        "follow-up",
        ("How many weeks is the star tracker out for?", "He's asked to keep it longer. Put 10."),
        Sets("equipment loans.csv", "Star tracker", "6", 10),
    ),
    (
        "follow-up",
        ("Is there an eyepiece catalogue somewhere in here?", "Right, get rid of it, the prices are out of date"),
        Deletes("Downloads/eyepiece catalogue.pdf"),
    ),
]
