"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Creates, Sets

LANGUAGE = "de"
NAME = "Ballonfahrten"
FAHRTEN = table(
    "Fahrten im Heißluftballon",
    104,
    {
        "Tag": days("2025-04-06", 1.4),
        "Startplatz": ["Klosterwiese", "Erlenau", "Sportplatz", "Mühlenfeld"],
        "Kilometer": (7, 46),
    },
)
FILES = {
    "Ballon/Fahrtenbuch.xlsx": FAHRTEN.sheet("Fahrten"),
    "Ballon/Gewichte.md": "# Gewichte\n\nDer leere Korb wiegt 148 kg, die Hülle mit Sack 173 kg.\nDie Hülle nie feucht einpacken.",
    "Mannschaft/Einteilung.txt": "Pilotin: Roswitha\nVerfolgerauto: Korbinian\nGebläse: Henrike\nSekt und Urkunden: Volkmar",
    "Mannschaft/Hinweise für Gäste.docx": "# Hinweise für Gäste\nBitte feste Schuhe und eine Mütze mitbringen.\nBei der Landung gehen alle in die Knie.",
    "Büro/Versicherung.eml": email(
        "Gundula <schaden@aufwind.example>",
        "post@wolkenbummler.example",
        "2025-06-24",
        "Landung am Weidezaun",
        "Guten Tag,\n\nwir führen den beschädigten Weidezaun unter der Schadennummer AW-83504.\nBitte geben Sie diese bei Rückfragen an.",
    ),
    "Büro/Starterlaubnis.pdf": "Gemeinde Erlenau\nDie Wolkenbummler dürfen von der Wiese hinter dem Freibad starten.",
    "Büro/Prospekt Brenner.pdf": "Leise Doppelbrenner und Zubehör für Ballonfahrer",
    **photos("Bilder/Morgennebel {}.jpg", range(1, 6)),
    **photos("Bilder/Ballontaufe {}.jpg", range(1, 4)),
}
JOBS = [
    ("fact", "Wie schwer ist unser Korb noch mal, wenn keiner drinsteht?", Says(148, rivals=[173])),
    (
        "table",
        "Wie viele Kilometer kommen bei den Fahrten ab Klosterwiese zusammen?",
        Says(FAHRTEN.where("Startplatz", "Klosterwiese").total("Kilometer")),
    ),
    (
        "edit",
        "Korbinian fällt aus, das Verfolgerauto übernimmt Annegret. Trägst du das in der Einteilung ein?",
        Sets("Mannschaft/Einteilung.txt", "Verfolgerauto", "Korbinian", "Annegret"),
    ),
    (
        "two-step",
        "Such mir mal die Schadennummer wegen dem Weidezaun raus und schreib sie in eine neue Datei Zaun.txt",
        Creates("Zaun.txt", ("AW-83504",)),
    ),
    ("no-file", "Wie viele Stunden sind dreieinhalb Tage?", Says(84)),
]
