"""A glazier's workshop, in Polish."""
# ruff: noqa: E501

from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Moves, Removes, Sets

LANGUAGE = "pl"
NAME = "Zakład szklarski"
UTARG = table(
    "utarg szklarza",
    66,
    {"Data": days("2025-01-07", 2.3), "Usługa": ["szyba", "lustro", "oprawa", "kabina"], "Kwota": (40.0, 1400.0)},
)
FILES = {
    "warsztat/do kupienia.txt": "kit szklarski\nnafta do noża\nrękawice\npapier ścierny",
    "warsztat/magazyn.xlsx": "# Magazyn\nSzkło,Regał,Tafle\nBezbarwne,A,26\nMleczne,B,8\nZbrojone,B,5\nLustrzane,C,12",
    "warsztat/zasady.md": "# Zasady\n\nDuże tafle nosimy we dwóch.\nStłuczkę wrzucamy do zielonego kontenera.",
    "klienci/zlecenia.csv": "Klient;Praca;Cena\nWrona;lustro do przedpokoju;380\nApteka Pod Lipą;witryna;2400\nSikora;szyba do kominka;210\nMazurek;półki szklane;330",
    "klienci/cennik.docx": "# Cennik usług\nDojazd do klienta: 60 zł\nWiercenie otworu: 15 zł\nSzlifowanie krawędzi: 25 zł za metr\nMontaż lustra: 120 zł",
    "klienci/pomiary.txt": "poniedziałek - pani Kruk\nwtorek - przedszkole\nśroda - pan Zięba\npiątek - kwiaciarnia",
    "klienci/hurtownia.eml": email(
        "Hurtownia Tafla <biuro@tafla.example>",
        "zaklad@szklarz.example",
        "2025-06-02",
        "Reklamacja",
        "Dzień dobry,\n\nprzyjęliśmy reklamację porysowanych luster. Jej numer to RK70352.\nOdpowiemy w ciągu dwóch tygodni.",
    ),
    "biuro/utarg.csv": UTARG.csv(";"),
    "biuro/skan003.pdf": "Umowa najmu lokalu przy ulicy Polnej",
    "biuro/polisa.pdf": "Polisa OC firmy na rok 2025",
    "faktury/faktura hurtownia kwiecień.pdf": "Faktura, Hurtownia Tafla: 3120 PLN",
    "dla księgowej/uwagi.txt": "Dokumenty oddajemy do dziesiątego dnia miesiąca.",
    "pobrane/faktura paliwo.pdf": "Faktura za paliwo: 310 PLN",
    "pobrane/faktura telefon.pdf": "Faktura za telefon: 75 PLN",
    "pobrane/katalog luster.pdf": "Katalog luster i ram",
    **photos("zdjęcia/{}.jpg", ["witryna apteki", "kabina 1", "kabina 2", "szyld"]),
}
JOBS = [
    (
        "edit",
        "skończył się silikon, dopisz go do listy zakupów",
        Adds("warsztat/do kupienia.txt", "silikon", ("silikon",)),
    ),
    (
        "edit",
        "Mam nowe zlecenie: klient Borowik, balustrada, cena 1850. Wpiszesz do tabeli?",
        Adds("klienci/zlecenia.csv", "Borowik;balustrada;1850", ("Borowik", "balustrada", 1850)),
    ),
    (
        "edit",
        "Paliwo znowu podrożało, więc dojazd w cenniku ma być po 80 zł.",
        Sets("klienci/cennik.docx", "Dojazd", "60", 80),
    ),
    ("edit", "Kwiaciarnia odwołała pomiar, usuń ją z listy", Removes("klienci/pomiary.txt", "kwiaciarnia")),
    ("tidy", "Przerzuć obie faktury z pobranych do folderu faktury", Moves("pobrane/faktura*", "faktury/")),
    (
        "tidy",
        "Ten skan003 to umowa na lokal. Niech się nazywa umowa najmu.pdf",
        Moves("biuro/skan003.pdf", "biuro/umowa najmu.pdf"),
    ),
    (
        "tidy",
        "Księgowa prosi o polisę. Wrzuć kopię do jej folderu, oryginał niech zostanie w biurze.",
        Copies("biuro/polisa.pdf", "dla księgowej/"),
    ),
    (
        "two-step",
        "Znajdź w mailu z hurtowni numer reklamacji i zapisz mi go w nowym pliku reklamacja.txt",
        Creates("reklamacja.txt", ("RK70352",)),
    ),
]
