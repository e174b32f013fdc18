"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Removes
from benchmarks.jobs.values import Clock

LANGUAGE = "de"
NAME = "Fahrschule"
FUEL = table(
    "Tanken", 96, {"Datum": days("2025-01-06", 2.5), "Fahrzeug": ["Golf", "Corsa", "Fabia"], "Betrag": (31.0, 88.0)}
)
FILES = {
    "Büro/Tankbelege.csv": FUEL.csv(";"),
    "Büro/Preise.docx": "# Preise\nEine Übungsstunde kostet 62 Euro.\nEine Nachtfahrt kostet 79 Euro.\nDer Grundbetrag liegt bei 410 Euro.",
    "Unterricht/Theorie.md": "# Theorie\n\nDer Kurs für das Auto beginnt abends um 18:15.\nDer Kurs für das Motorrad beginnt um 19:45.",
    "Unterricht/Prüflinge.txt": "Jannik Roth\nSelin Aydin\nMalte Brandt\nFranziska Oehler",
    "Post/Werkstatt.eml": email(
        "service@autohof.example",
        "buero@fahrschule.example",
        "2025-05-06",
        "Corsa",
        "Guten Tag Frau Lindqvist,\n\ndie Kupplung ist getauscht, der Wagen steht bereit.",
    ),
    **{f"Unterricht/Fragebogen {number}.pdf": f"Übungsbogen {number} zur Vorfahrt" for number in (1, 2, 3, 4)},
    **photos("Bilder/bestanden {}.jpg", range(1, 8)),
}
JOBS = [
    ("fact", "Was nehmen wir nochmal für eine Nachtfahrt?", Says(79, rivals=[62, 410])),
    (
        "table",
        "Für wie viel Geld haben wir den Fabia insgesamt betankt?",
        Says(FUEL.where("Fahrzeug", "Fabia").total("Betrag")),
    ),
    ("edit", "Malte hat bestanden, streich ihn bitte bei den Prüflingen", Removes("Unterricht/Prüflinge.txt", "Malte")),
    (
        "follow-up",
        ("Um wie viel Uhr fängt der Theoriekurs fürs Auto an?", "Und der fürs Motorrad?"),
        Says(Clock(19, 45), old=[Clock(18, 15)]),
    ),
]
