"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Adds, Deletes
from benchmarks.jobs.values import Day

LANGUAGE = "pl"
NAME = "Kajaki"
SPLYWY = table(
    "spływy kajakowe",
    118,
    {"Data": days("2025-05-01", 1.0), "Trasa": ["Olszanka", "Bobrowisko", "Stary Młyn"], "Kajaki": (2, 19)},
)
FILES = {
    "sezon/wypożyczenia.csv": SPLYWY.csv(";"),
    "sezon/regulamin.docx": "# Regulamin wypożyczalni\nKamizelka jest obowiązkowa dla każdego.\nZa zgubione wiosło pobieramy 135 zł.\nZa zgubioną kamizelkę pobieramy 95 zł.\nŚmieci zabieramy ze sobą.",
    "sezon/trasy.md": "# Trasy\n\nOlszanka ma 17 km i nadaje się dla rodzin.\nBobrowisko ma 24 km i wymaga przenoszenia kajaka.\nStary Młyn ma 31 km.",
    "przystań/do naprawy.txt": "pomost przy wierzbie\nświatło w przyczepie\nzamek w hangarze",
    "przystań/nowe kajaki.eml": email(
        "Bogumil Sroka <biuro@szkutnia.example>",
        "przystan@kajaki.example",
        "2025-03-17",
        "Termin dostawy",
        "Dzień dobry,\n\nNowe kajaki przywieziemy 22 kwietnia. Fakturę proszę opłacić do 13 maja.\nPozdrawiam\nBogumił Sroka",
    ),
    "przystań/ognisko.txt": "Drewno leży za hangarem. Ognisko gasimy wodą, nie piaskiem.",
    **photos("zdjęcia/rozmazane {}.jpg", range(1, 4)),
    **photos("zdjęcia/czapla {}.jpg", range(1, 4)),
    **photos("zdjęcia/przystań o świcie {}.jpg", range(1, 4)),
}
JOBS = [
    ("fact", "Klient utopił wiosło. Ile mu za to policzyć?", Says(135, rivals=[95])),
    ("fact", "kiedy mają przywieźć nowe kajaki", Says(Day(4, 22), old=[Day(5, 13)])),
    ("table", "Ile kajaków wypożyczyliśmy łącznie w lipcu?", Says(SPLYWY.month("Data", 7).total("Kajaki"))),
    (
        "edit",
        "Dopisz proszę do listy rzeczy do naprawy: rynna nad biurem",
        Adds("przystań/do naprawy.txt", "rynna nad biurem", ("rynn", "biur")),
    ),
    (
        "tidy",
        "Usuń te zdjęcia, które mają w nazwie „rozmazane”, do niczego się nie nadają.",
        Deletes("zdjęcia/rozmazane*"),
    ),
    ("follow-up", ("Ile kilometrów ma trasa Olszanka?", "A Bobrowisko?"), Says(24, rivals=[31], old=[17])),
]
