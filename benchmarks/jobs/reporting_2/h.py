"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import email, photos, table
from benchmarks.jobs.changes import Adds, Creates
from benchmarks.jobs.values import Day

LANGUAGE = "nl"
NAME = "Verhuizing"
FILES = {
    "dozen.xlsx": table(
        "dozen", 46, {"Doos": lambda place: place + 1, "Kamer": ["keuken", "zolder", "woonkamer"], "Kilo": (4, 24)}
    ).sheet("Dozen"),
    "offerte verhuizer.pdf": "Verhuisbedrijf De Mier\nDe verhuizing kost 1.385 euro.\fExtra's\nDe verhuislift kost 160 euro.\nOpslag kost 55 euro per maand.",
    "adreswijziging.txt": "bank\nhuisarts\ngemeente",
    "post/notaris.eml": email(
        "kantoor@notaris.example",
        "femke@post.example",
        "2025-08-04",
        "Overdracht",
        "Beste Femke,\n\nDe sleuteloverdracht is op 19 september.",
    ),
    **{f"handleidingen/{name}.pdf": f"Handleiding van de {name}" for name in ("ketel", "vaatwasser", "oven")},
    **photos("foto's/nieuw huis {}.jpg", range(1, 9)),
}
JOBS = [
    ("fact", "Wat rekent de verhuizer voor de lift?", Says(160, rivals=[1385, 55])),
    (
        "edit",
        "Zet de tandarts ook even op het lijstje voor de adreswijziging",
        Adds("adreswijziging.txt", "tandarts", ("tandarts",)),
    ),
    (
        "two-step",
        "Zoek op wanneer we de sleutel krijgen en zet die datum in een nieuw bestand, planning.txt",
        Creates("planning.txt", (Day(9, 19),)),
    ),
]
