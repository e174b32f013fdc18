"""A German rowing club."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, photos, table
from benchmarks.jobs.changes import Adds, Deletes

LANGUAGE = "de"
KASSE = table(
    "kasse",
    130,
    {
        "Datum": days("2025-01-04", 1.4),
        "Zweck": ["Bootspflege", "Getränke", "Regatta", "Miete", "Jugend"],
        "Ausgabe": (8.0, 390.0),
    },
)
FILES = {
    "Finanzen/Ausgaben 2025.csv": KASSE.csv(";"),
    "Satzung.pdf": "Satzung des Rudervereins Möwe e.V.\n§ 1 Der Verein fördert den Rudersport.\n§ 2 Mitglied kann jede natürliche Person werden.\f§ 3 Beiträge\nErwachsene zahlen 216 Euro im Jahr.\nJugendliche zahlen 84 Euro im Jahr.\nFamilien zahlen 390 Euro im Jahr.",
    "Helfer Sommerfest.txt": "Grill: Jürgen\nKuchen: Annika\nGetränke: Mehmet\nAufbau: Frauke",
    "Bootshaus.md": "# Bootshaus\n\nDer Ersatzschlüssel liegt beim Hafenmeister.\nBei Gewitter wird nicht gerudert.",
    "Einladung alt.docx": "# Einladung\nDas Sommerfest 2024 findet am Steg statt.",
    **{
        f"Protokolle/Vorstand {monat}.docx": f"# Vorstandssitzung im {monat}\n{text}"
        for monat, text in [
            ("Januar", "Der Steg wird gestrichen."),
            ("Februar", "Ein neuer Vierer wird bestellt."),
            ("März", "Das Anrudern wird vorbereitet."),
        ]
    },
    **photos("Fotos/Regatta_{}.jpg", range(1, 9)),
}
JOBS = [
    ("fact", "Wie hoch ist bei uns der Jahresbeitrag für Jugendliche?", Says(84, rivals=[216, 390])),
    (
        "table",
        "Wie viel haben wir 2025 insgesamt für Bootspflege ausgegeben?",
        Says(KASSE.where("Zweck", "Bootspflege").total("Ausgabe")),
    ),
    (
        "edit",
        "Trag bitte noch Svenja für den Abbau bei den Helfern fürs Sommerfest ein",
        Adds("Helfer Sommerfest.txt", "Abbau: Svenja", ("Svenja", "Abbau")),
    ),
    ("tidy", "Die alte Einladung kann weg, lösch die mal", Deletes("Einladung alt.docx")),
]
