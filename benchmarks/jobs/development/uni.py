"""A student's coursework."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Day

LANGUAGE = "en"
BIRDS = table(
    "birds",
    160,
    {
        "date": days("2025-04-01", 0.3),
        "site": ["Marsh", "Orchard", "Quarry", "Riverbank"],
        "species": ["robin", "wren", "blackbird", "goldfinch", "heron"],
        "count": (1, 19),
    },
)
MARKS = table(
    "marks",
    24,
    {
        "Assignment": lambda place: f"Task {place + 1}",
        "Module": ["Ecology", "Genetics", "Statistics"],
        "Mark": (48, 88),
    },
)
SHIFTS = table("shifts", 45, {"Date": days("2025-01-10", 3), "Hours": (4, 9), "Pay": (46.0, 104.0)})
FILES = {
    "ecology/syllabus.pdf": "BIO214 Field Ecology\nLecturer: Dr Helen Marsh\nOffice hours: Thursdays at 14:00, room 3.18\nLectures: Mondays at 10:00"
    f"\fAssessment\nField report: 45%, due on 23 May\nPoster: 20%, due on 2 May\nExam: 35%\nThe field report may not exceed 2,800 words.\fUniversity regulations\n{small_print('regulations')}",
    "ecology/bird counts.csv": BIRDS.csv(),
    "ecology/report draft.docx": "# Bird diversity at four sites\nWe counted birds by sight and song on spring mornings.\n# Method\nEach count lasted 25 minutes and covered a circle of radius 50 metres.\n# Results\nTo be written.",
    "ecology/report draft OLD.docx": "# Bird diversity\nRough outline only.",
    "genetics/syllabus.pdf": "BIO230 Genetics\nLecturer: Prof. Anil Rao\nOffice hours: Tuesdays at 11:00, room 2.05\fAssessment\nLab book: 30%, due on 16 May\nExam: 70%",
    "genetics/week 1.md": "# Mendel\n\nSegregation and independent assortment.\nA dihybrid cross gives 9:3:3:1.",
    "genetics/week 2.md": "# Linkage\n\nGenes that lie close together are inherited together.\nRao says chapter 17 will definitely be on the exam; chapter 19 will not.",
    "lecture3 genetics.md": "# Mutation\n\nPoint mutations, frameshifts and repair.",
    "marks.xlsx": MARKS.sheet("Marks") + SHIFTS.sheet("Cafe shifts"),
    "reading list.md": "# To read\n\n- The Selfish Gene\n- Silent Spring\n- The Beak of the Finch\n- Entangled Life",
    "timetable.txt": "Mon 10:00 Ecology lecture, Darwin Hall\nTue 13:00 Genetics lab, Lab 4\nWed 9:00 Statistics tutorial, room B12\nFri 15:00 Genetics lecture, Franklin Theatre",
    "flat/who owes what.txt": "Priya owes me 14.50 for pizza\nI owe Ben 32.00 for the internet\nCallum owes me 8.00 for the taxi",
    "flat/landlord.eml": email(
        "lettings@keyhouse.example",
        "sam@uni.example",
        "2025-04-20",
        "Next year",
        "Dear Sam,\n\nFrom September your rent will rise from £495 to £530 a month.\nPlease tell us by 30 May whether you are staying.\n\nKeyhouse",
    ),
    "cv.docx": "# Sam Ferreira\nBiology undergraduate.\nBarista at the Daily Grind since 2023.",
    **photos("Screenshot 2025-04-{}.png", ["02", "09", "17"]),
    **photos("ecology/site {}.jpg", ["marsh", "quarry"]),
}
JOBS = [
    ("fact", "whats the word limit for the field report", Says(2800)),
    ("fact", "Which chapter did my genetics notes say is definitely on the exam?", Says(17, old=[19])),
    ("fact", "How much is my rent going to be next year?", Says(530, old=[495])),
    ("table", "How many herons did I count in total?", Says(BIRDS.where("species", "heron").total("count"))),
    ("table", "Which site had the most birds overall?", BIRDS.top("site", "count")),
    ("table", "what's my average mark in Genetics", Says(MARKS.where("Module", "Genetics").mean("Mark"))),
    ("edit", "finished Silent Spring, remove it from my reading list", Removes("reading list.md", "Silent Spring")),
    (
        "edit",
        "Stats tutorial has moved to room C7. Can you fix my timetable?",
        Sets("timetable.txt", "Statistics", "B12", "C7"),
    ),
    ("tidy", "delete all the screenshots", Deletes("Screenshot*")),
    ("tidy", "The lecture 3 notes should be in the genetics folder", Moves("lecture3 genetics.md", "genetics/")),
    (
        "make",
        "Make a file called revision.md with three headings: Mendel, Linkage and Mutation",
        Creates("revision.md", ("Mendel", "Linkage", "Mutation")),
    ),
    (
        "two-step",
        "Find out when the genetics lab book is due and put it in a new note, deadlines.txt",
        Creates("deadlines.txt", (Day(5, 16),)),
    ),
    (
        "follow-up",
        ("How much do I owe Ben?", "ok I just paid him, delete that line"),
        Removes("flat/who owes what.txt", "Ben"),
    ),
    ("no-file", "Which organelle does photosynthesis happen in?", Says("chloroplast", old=["mitochondri"])),
    ("no-file", "how do you say thank you in Italian", Says("grazie")),
    ("absent", "What's the name of my statistics lecturer?", NotThere()),
]
