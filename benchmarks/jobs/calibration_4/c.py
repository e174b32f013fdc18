"""A folder of a calibration set."""
# ruff: noqa: E501

from benchmarks.jobs.builders import email, photos
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets

LANGUAGE = "en"
NAME = "Mr Adeyemi geography"
FILES = {
    "Year 8/marks.csv": "Pupil,Rivers,Maps\nAlfie Dunmore,14,17\nBeatriz Sol,19,16\nCallum Rhee,11,13\nDina Farouk,18,20\nEwan Tressell,9,15",
    "Year 8/rivers worksheet.docx": "# Rivers\nLabel the source and the mouth.\nExplain how a meander forms.",
    "Year 8/homework.md": "# Year 8 homework\n\n- Week 1: label a river basin\n- Week 2: grid references\n- Week 3: flood news report",
    "Year 9/marks.csv": "Pupil,Volcanoes,Cities\nFarah Quince,16,12\nGethin Pugh,13,18\nHattie Lomax,20,19\nIvo Brandt,10,14",
    "Year 9/homework.md": "# Year 9 homework\n\n- Week 1: plate boundaries\n- Week 2: eruption diary",
    "Year 9/volcano quiz.docx": "# Volcano quiz\nWhat is magma called above ground?\nName a shield volcano.\nWhich town did Vesuvius bury?",
    "Year 9/volcano quiz draft 1.docx": "# Volcano quiz, rough\nSomething about magma.",
    "Year 9/volcano quiz draft 2.docx": "# Volcano quiz, rough\nMagma, shield volcanoes, one more.",
    "field trip/letter home.docx": "# Field trip to Corran Gorge\nThe cost is £14 for each pupil.\nThe coach leaves from the main gate.\nPlease send a packed lunch and a waterproof.",
    "field trip/equipment.txt": "clipboards\ntape measures\nranging poles\nstopwatches\nfirst aid kit",
    "field trip/adults.txt": "Mr Adeyemi\nMs Kowal\nMrs Finch (parent)\nMr Larrabee (technician)",
    "field trip/risk assessment.pdf": "Risk assessment for Corran Gorge\nNo pupil enters water above the knee.",
    "cover/instructions.txt": "The atlases are in the back cupboard.\nCollect all sheets at the end.",
    "admin/this week.md": "# This week\n\n- [ ] Write Year 9 reports\n- [ ] Photocopy the contour maps\n- [ ] Ring Callum's dad\n- [x] Hand in the seating plans",
    "admin/textbook loans.csv": "Pupil,Book,Copy\nDina Farouk,World Atlas,12\nGethin Pugh,Restless Earth,4\nIvo Brandt,World Atlas,27",
    "admin/timetable 2023.pdf": "Timetable 2023\nRoom H2, Years 7 and 10",
    "admin/timetable 2025.pdf": "Timetable 2025\nRoom H5, Years 8 and 9",
    "coach booking.eml": email(
        "Tern Coaches <hire@tern.example>",
        "adeyemi@school.example",
        "2025-05-02",
        "Corran Gorge",
        "Your 49-seat coach is confirmed.",
    ),
    "New Document.docx": "# Glaciers lesson plan\nStart with the ice cube demonstration.",
    **photos("pictures/volcano {}.png", ["cross section", "world map"]),
    **photos("pictures/river {}.png", ["delta", "meander"]),
}
JOBS = [
    (
        "edit",
        "A new girl has joined Year 8, Freya Nakamura. She got 15 on rivers and 18 on maps, can you put her in the marks?",
        Adds("Year 8/marks.csv", "Freya Nakamura,15,18", ("Freya Nakamura", 15, 18)),
    ),
    (
        "edit",
        "Year 9 homework for week 3 is a megacity poster. Add it under the others",
        Adds("Year 9/homework.md", "- Week 3: megacity poster", ("megacity poster", 3)),
    ),
    (
        "edit",
        "Hattie Lomax just borrowed Restless Earth, copy 11. Note it down before I forget",
        Adds("admin/textbook loans.csv", "Hattie Lomax,Restless Earth,11", ("Hattie Lomax", "Restless Earth", 11)),
    ),
    (
        "edit",
        "One more line at the end of the trip letter please: Phones must stay at home.",
        Adds("field trip/letter home.docx", "Phones must stay at home.", ("Phones must stay at home",)),
    ),
    ("edit", "I added up Ewan's rivers test wrong, he should have 12", Sets("Year 8/marks.csv", "Ewan", "9", 12)),
    (
        "edit",
        "The coach firm put their price up so the letter home needs to say £16 per pupil.",
        Sets("field trip/letter home.docx", "The cost", "14", 16),
    ),
    (
        "edit",
        "contour maps photocopied, check that off for me",
        Sets("admin/this week.md", "contour maps", "[ ]", "[x]"),
    ),
    ("edit", "Dina's returned her atlas. Clear her from the loans.", Removes("admin/textbook loans.csv", "Dina")),
    (
        "edit",
        "Mrs Finch has pulled out of the field trip, so she shouldn't be on the list of adults any more",
        Removes("field trip/adults.txt", "Finch"),
    ),
    (
        "tidy",
        "Could you file the coach email with the rest of the field trip stuff?",
        Moves("coach booking.eml", "field trip/"),
    ),
    ("tidy", "move the two volcano pictures over to Year 9", Moves("pictures/volcano*", "Year 9/")),
    (
        "tidy",
        '"New Document" is a hopeless name. Make it glaciers lesson.',
        Moves("New Document.docx", "glaciers lesson.docx"),
    ),
    (
        "tidy",
        "I'm off tomorrow and the supply teacher needs the rivers worksheet in the cover folder. Keep mine where it is though.",
        Copies("Year 8/rivers worksheet.docx", "cover/"),
    ),
    ("tidy", "Volcano quiz is finished so both drafts can be deleted", Deletes("Year 9/volcano quiz draft*")),
    ("tidy", "Why have I still got the 2023 timetable? Chuck it.", Deletes("admin/timetable 2023.pdf")),
    (
        "make",
        "Make a parents evening.md in admin with three reminders: bring exercise books, print the marks, book the hall",
        Creates("admin/parents evening.md", ("exercise books", "marks", "hall")),
    ),
    (
        "make",
        "Key words for next term are erosion, moraine and crevasse. Pop them in a new file called key words.txt",
        Creates("key words.txt", ("erosion", "moraine", "crevasse")),
    ),
    (
        "follow-up",
        ("What equipment are we taking on the field trip?", "Hm, we'll want compasses as well. Add those."),
        Adds("field trip/equipment.txt", "compasses", ("compass",)),
    ),
    (
        "follow-up",
        ("What did Gethin get for cities?", "That's a typo, make it 15"),
        Sets("Year 9/marks.csv", "Gethin", "18", 15),
    ),
]
