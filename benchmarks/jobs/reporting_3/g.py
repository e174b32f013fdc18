"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, photos, table
from benchmarks.jobs.changes import Creates, Sets

LANGUAGE = "pl"
NAME = "Schronisko"
NIGHTS = table(
    "noclegi", 120, {"Data": days("2025-06-01", 0.8), "Pokój": ["poddasze", "sala", "dwójka"], "Goście": (1, 11)}
)
FILES = {
    "rozliczenia/noclegi.csv": NIGHTS.csv(";"),
    "szlaki.md": "# Szlaki\n\nNa przełęcz idzie się 55 minut.\nDo wodospadu idzie się 35 minut.\nZimą żółty szlak jest zamknięty.",
    "kuchnia/dyżury.txt": "śniadania: Halina\nobiady: Wojtek\nzmywanie: Kasia",
    "kuchnia/jadłospis.docx": "# Jadłospis\nKwaśnica z żeberkiem\nPierogi z jagodami\nSzarlotka na ciepło",
    "regulamin.docx": "# Regulamin schroniska\nButy zostawiamy w sieni.\nPsy śpią tylko na werandzie.",
    **{f"rozliczenia/opał {number}.txt": f"Dostawa drewna numer {number} opłacona." for number in (1, 2, 3)},
    **photos("zdjęcia/grań {}.jpg", range(1, 8)),
}
JOBS = [
    ("fact", "Turysta pyta, ile się idzie od nas do wodospadu", Says(35, rivals=[55])),
    ("table", "Ilu gości łącznie nocowało w lipcu?", Says(NIGHTS.month("Data", 7).total("Goście"))),
    (
        "edit",
        "W dyżurach obiady przejmuje Bartek zamiast Wojtka, popraw to",
        Sets("kuchnia/dyżury.txt", "obiady", "Wojtek", "Bartek"),
    ),
    (
        "make",
        "Załóż plik apteczka.txt i wpisz tam: plastry, bandaż, termometr",
        Creates("apteczka.txt", ("plastry", "bandaż", "termometr")),
    ),
]
