"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Adds, Moves

LANGUAGE = "de"
NAME = "Fähre"
FAHRTEN = table(
    "Überfahrten",
    98,
    {"Datum": days("2025-04-01", 1), "Fährmann": ["Hinnerk", "Swantje", "Okke"], "Fahrräder": (4, 86)},
)
FILES = {
    "Betrieb/Überfahrten.csv": FAHRTEN.csv(";"),
    "Betrieb/Hochwasser.md": "# Hochwasser\n\nAb einem Pegel von 485 cm nehmen wir keine Autos mehr mit.\nAb einem Pegel von 560 cm wird der Betrieb ganz eingestellt.",
    "Betrieb/Besorgungen.txt": "Schmierfett\nBonrollen\nRostschutzfarbe\nArbeitshandschuhe",
    "Betrieb/Aushang.docx": "# Liebe Fahrgäste\nBitte läuten Sie die Glocke, wenn die Fähre am anderen Ufer liegt.\nHunde fahren umsonst mit.",
    "Büro/Werft.eml": email(
        "Werft Brodersen <buero@brodersen.example>",
        "swantje@faehre.example",
        "2025-05-14",
        "Unser Angebot",
        "Moin Swantje,\n\ndas neue Seil kostet 2.380 Euro, der Anstrich der Rampe 1.140 Euro.\nSag einfach Bescheid.",
    ),
    "Büro/Pacht Anleger.pdf": "Pachtvertrag über den Anleger Süderhörn\fDie Pächterin hält die Rampe frei von Schlamm und Eis.",
    **{f"Rechnung Diesel {monat}.pdf": f"Rechnung über Schiffsdiesel für {monat}" for monat in ("April", "Mai")},
    **photos("Bilder/Anleger {}.jpg", range(1, 5)),
    **photos("Bilder/Eisgang {}.jpg", range(1, 4)),
}
JOBS = [
    ("fact", "Das Wasser steigt. Ab welchem Pegel müssen wir ganz aufhören zu fahren?", Says(560, rivals=[485])),
    (
        "table",
        "Wie viele Fahrräder hat Okke insgesamt rübergebracht?",
        Says(FAHRTEN.where("Fährmann", "Okke").total("Fahrräder")),
    ),
    (
        "edit",
        "Schreib bitte noch Glühbirnen zu den Besorgungen dazu",
        Adds("Betrieb/Besorgungen.txt", "Glühbirnen", ("Glühbirne",)),
    ),
    (
        "tidy",
        "Die beiden Dieselrechnungen fliegen lose rum, die gehören in den Ordner Büro",
        Moves("Rechnung Diesel*", "Büro/"),
    ),
    ("follow-up", ("Was will die Werft für das neue Seil haben?", "und für den Anstrich?"), Says(1140, old=[2380])),
    ("absent", "Wie lautet eigentlich unsere Steuernummer?", NotThere()),
]
