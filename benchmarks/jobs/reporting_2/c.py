"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Day

LANGUAGE = "en"
NAME = "Class 4"
READING = table(
    "reading",
    170,
    {"Date": days("2025-09-08", 0.4), "Pupil": ["Amara", "Bilal", "Cleo", "Dylan", "Esme", "Finn"], "Pages": (4, 38)},
)
FAIR = table(
    "fair",
    60,
    {"Slip": lambda place: place + 1, "Stall": ["tombola", "cakes", "face paint", "books"], "Takings": (3.0, 46.0)},
)
FILES = {
    "records/reading log.csv": READING.csv(),
    "records/autumn fair.xlsx": FAIR.sheet("Takings"),
    "plans/volcano lesson.docx": "# Volcanoes\nEach group needs 3 spoons of baking soda and 120 ml of vinegar.\nDo the experiment on the playground, not in the classroom.\nFinish with the labelling sheet.",
    "plans/fractions.md": "# Fractions\n\nStart with paper pizzas.\nHomework is page 64 of the green workbook.",
    "plans/romans.md": "# Romans\n\nBuild a road in a shoebox.\nHomework is page 21 of the history booklet.",
    "school/staff guide.pdf": f"Elm Park Primary: staff guide\nThe photocopier PIN for Year 4 is 8053, and for Year 5 it is 2946.\f{small_print('guide')}\fEmergencies\nIn a fire drill, Year 4 lines up on the tennis court and Year 5 by the bike shed.",
    "school/reports.eml": email(
        "head@elmpark.example",
        "staff@elmpark.example",
        "2025-11-03",
        "Reports",
        "Dear all,\n\nI have extended the deadline for reports from 28 November to 5 December. Please keep each under 250 words.",
    ),
    "spellings.txt": "although\nbelieve\ncentury\ndifferent\nenough",
    "helpers.md": "# Classroom helpers\n\n- Register: Cleo\n- Hamster: Bilal\n- Pencils: Esme\n- Lights: Finn",
    "worksheet.pdf": "Label the parts of a volcano.",
    "certificate template.docx": "# Star of the week\nAwarded to:",
    "Copy of spellings.txt": "although\nbelieve",
    **photos("display/art {}.jpg", range(1, 6)),
}
JOBS = [
    ("fact", "What's the Year 4 PIN for the copier?", Says(8053, rivals=[2946])),
    ("fact", "When do reports have to be in now?", Says(Day(12, 5), old=[Day(11, 28)])),
    ("fact", "how much vinegar per group for the volcano thing", Says(120)),
    ("table", "Which child has read the most pages?", READING.top("Pupil", "Pages")),
    ("table", "What did the cake stall make at the fair?", Says(FAIR.where("Stall", "cakes").total("Takings"))),
    ("table", "How many pages did the class read in October?", Says(READING.month("Date", 10).total("Pages"))),
    ("edit", "Include 'favourite' in the spellings", Adds("spellings.txt", "favourite", ("favourite",))),
    (
        "edit",
        "It's Amara's turn with the hamster now, not Bilal's. Update the helpers.",
        Sets("helpers.md", "Hamster", "Bilal", "Amara"),
    ),
    ("tidy", "I don't need Copy of spellings.txt", Deletes("Copy of spellings.txt")),
    (
        "tidy",
        "Copy the certificate template to a new one named Dylan.docx",
        Copies("certificate template.docx", "Dylan.docx"),
    ),
    (
        "make",
        "Type up a short reminder to parents that PE kits are needed on Thursday, and keep it as reminder.txt",
        Creates("reminder.txt", ("kit", "Thursday")),
    ),
    (
        "two-step",
        "Put worksheet.pdf in with my plans, then take 'century' out of spellings.txt",
        Moves("worksheet.pdf", "plans/"),
        Removes("spellings.txt", "century"),
    ),
    ("follow-up", ("How many pages has Esme read?", "And Finn?"), Says(READING.where("Pupil", "Finn").total("Pages"))),
    ("no-file", "Which is the largest planet?", Says("Jupiter", old=["Saturn"])),
    ("absent", "When is Cleo's birthday?", NotThere()),
    ("fact/es", "¿Qué página hay de deberes de fracciones?", Says(64, rivals=[21])),
]
