"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Moves, Sets
from benchmarks.jobs.values import Day

LANGUAGE = "sv"
NAME = "Julgranar"
SALES = table(
    "sålda julgranar",
    90,
    {"Datum": days("2024-11-30", 0.26), "Sort": ["rödgran", "kungsgran", "blågran"], "Antal": (2, 24)},
)
FILES = {
    "försäljning/sålda granar.csv": SALES.csv(";"),
    "försäljning/priser.txt": "Rödgran: 320 kr\nKungsgran: 540 kr\nBlågran: 460 kr\nGranris: 60 kr\nHemkörning: 150 kr",
    "försäljning/skylt.docx": "# Hugg din egen gran\nSåg finns att låna i ladan.\nVi bjuder på glögg och pepparkakor.",
    "odling/skötsel.md": "# Skötsel\n\nRöj gräset mellan raderna före midsommar.\nSe över viltstängslet efter varje storm.",
    "odling/plantskolan.eml": email(
        "Tallmo plantskola <order@tallmo.example>",
        "gunvor@granbacken.example",
        "2025-03-17",
        "Din beställning",
        "Hej Gunvor!\n\nPlantorna skulle ha kommit den 22 april, men tjälen ligger kvar. Vi levererar i stället den 13 maj.\n\nHälsningar\nTallmo plantskola",
    ),
    "papper/torgplats.pdf": "Tillstånd för försäljning av julgranar på Stortorget\nPlatsen ska sopas varje kväll.",
    **{f"faktura {sak}.pdf": f"Faktura till Granbacken för {sak}. Betald." for sak in ("grannät", "gödsel")},
    **photos("bilder/plantering {}.jpg", range(1, 5)),
    **photos("bilder/julmarknad {}.jpg", range(1, 4)),
}
JOBS = [
    ("fact", "Vilket datum kommer plantorna nu då?", Says(Day(5, 13), old=[Day(4, 22)])),
    ("table", "Hur många kungsgranar sålde vi sammanlagt?", Says(SALES.where("Sort", "kungsgran").total("Antal"))),
    (
        "edit",
        "Höj hemkörningen till 195 kr i prislistan, är du snäll",
        Sets("försäljning/priser.txt", "Hemkörning", "150", 195),
    ),
    ("tidy", "Kan du lägga båda fakturorna i mappen papper?", Moves("faktura *", "papper/")),
    ("no-file", "Hur många centimeter är 2,4 meter?", Says(240)),
]
