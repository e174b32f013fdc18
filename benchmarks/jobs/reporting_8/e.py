"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Adds, Moves
from benchmarks.jobs.values import Day

LANGUAGE = "de"
NAME = "Tagesmutter"
STUNDEN = table(
    "Betreuungsstunden",
    132,
    {
        "Datum": lambda place: days("2025-02-03", 7)(place // 4),
        "Kind": lambda place: ("Jonte", "Malia", "Ferdinand", "Ylvi")[place % 4],
        "Stunden": (14, 38),
    },
)
FILES = {
    "Abrechnung/Betreuungsstunden.csv": STUNDEN.csv(";"),
    "Abrechnung/Betreuungsvertrag.pdf": "Betreuungsvertrag der Kindertagespflege Spatzennest\nTagesmutter: Heidrun Vogelsang\fAllgemeines\nKranke Kinder bleiben zu Hause.\nDie Eltern bringen Windeln und Wechselkleidung mit.\fKosten\nDas Essensgeld beträgt 68 Euro im Monat.\nFür Bastelmaterial werden einmal im Jahr 25 Euro fällig.",
    "Kinder/Allergien.md": "# Allergien\n\n- Jonte: Haselnüsse\n- Malia: Erdbeeren\n- Ferdinand: Hühnerei\n- Ylvi: Kuhmilch",
    "Kinder/Ausflugstasche.txt": "Feuchttücher\nPflaster\nTrinkflaschen\nPicknickdecke\nApfelschnitze",
    "Eltern/Einladung Sommerfest.docx": "# Sommerfest im Spatzennest\nWir feiern im Garten, bei Regen im Carport.\nGeschwister sind herzlich willkommen.",
    "Post/Jugendamt.eml": email(
        "Fachberatung <tagespflege@jugendamt.example>",
        "heidrun@spatzennest.example",
        "2025-08-18",
        "Termine im Herbst",
        "Liebe Frau Vogelsang,\n\nunser Hausbesuch findet am 23. September statt. Ihr Erste-Hilfe-Kurs ist am 18. Oktober.\n\nFreundliche Grüße\nIhre Fachberatung",
    ),
    **{f"Ausmalbild {tier}.pdf": f"Zum Ausmalen: {tier}" for tier in ("Igel", "Fuchs", "Eule")},
    "Basteln/Salzteig.txt": "Zwei Tassen Mehl, eine Tasse Salz und eine Tasse Wasser verkneten.",
    **photos("Fotos/Sandkasten {}.jpg", range(1, 4)),
    **photos("Fotos/Laternen {}.jpg", range(1, 4)),
}
JOBS = [
    ("fact", "Wogegen ist Malia noch mal allergisch?", Says("Erdbeer", rivals=["Haseln", "Hühnerei", "Kuhmilch"])),
    (
        "table",
        "Wie viele Stunden habe ich Ferdinand insgesamt betreut?",
        Says(STUNDEN.where("Kind", "Ferdinand").total("Stunden")),
    ),
    (
        "edit",
        "Schreib bitte noch Sonnencreme auf die Liste für die Ausflugstasche",
        Adds("Kinder/Ausflugstasche.txt", "Sonnencreme", ("Sonnencreme",)),
    ),
    (
        "tidy",
        "Die Ausmalbilder fliegen da lose rum, kannst du die in den Ordner Basteln schieben?",
        Moves("Ausmalbild*", "Basteln/"),
    ),
    (
        "follow-up",
        ("Wann kommt das Jugendamt zum Hausbesuch?", "Und wann ist mein Erste-Hilfe-Kurs?"),
        Says(Day(10, 18), old=[Day(9, 23)]),
    ),
    ("absent", "Ich bräuchte mal meine Steuernummer, wie lautet die?", NotThere()),
]
