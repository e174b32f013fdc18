"""A folder of a calibration set."""
# ruff: noqa: E501

from benchmarks.jobs.builders import email, photos
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets

LANGUAGE = "de"
NAME = "Umbau Alte Schmiede"
FILES = {
    "Kosten.csv": "Gewerk;Firma;Betrag\nDach;Zimmerei Obholzer;18400\nFenster;Glaserei Tietz;9650\nEstrich;Bau Kranich;4200\nKaminofen;Ofenbau Sedlak;5300",
    "Aufgaben.md": "# Aufgaben\n\n- [x] Bauantrag abgeben\n- [ ] Gerüst bestellen\n- [ ] Fliesen aussuchen\n- [ ] Baustrom anmelden",
    "Baumarkt.txt": "Tiefengrund\nAbdeckfolie\nDübel\nSpachtelmasse",
    "Geliehenes Werkzeug.txt": "Bohrhammer von Jörn\nTapeziertisch von Wiebke\nRüttelplatte von Onkel Hartmut\nLeiter von Familie Aydin",
    "Angebote/Fenster Tietz.pdf": "Glaserei Tietz\nAngebot für elf Holzfenster: 9.650 Euro",
    "Angebote/Fenster Lohmann.pdf": "Fensterbau Lohmann\nAngebot für elf Holzfenster: 12.900 Euro",
    "Angebote/Dach Obholzer.pdf": "Zimmerei Obholzer\nAngebot für den Dachstuhl: 18.400 Euro",
    "Pläne/Grundriss Erdgeschoss.pdf": "Grundriss Erdgeschoss\nKüche, Diele, Werkstatt",
    "Pläne/Grundriss Obergeschoss.pdf": "Grundriss Obergeschoss\nBad und zwei Zimmer",
    "Bank/Förderung.eml": email(
        "Förderstelle <post@foerderung.example>",
        "svenja@schmiede.example",
        "2025-03-18",
        "Ihr Antrag",
        "Guten Tag Frau Rehbein,\n\nIhr Antrag läuft unter dem Aktenzeichen FZ40718. Ihre Kundennummer lautet 55302.",
    ),
    "Bank/Dokument1.docx": "# Eigenleistungen\nPutz abschlagen, Dielen schleifen, Wände streichen.",
    "Schäden/Notizen.txt": "Die Nordwand im Keller ist nach Regen feucht.",
    **photos("Fotos/Schimmel Keller {}.jpg", range(1, 4)),
    **photos("Fotos/Richtfest {}.jpg", range(1, 3)),
}
JOBS = [
    ("edit", "Schreib bitte noch Silikon auf den Baumarktzettel", Adds("Baumarkt.txt", "Silikon", ("Silikon",))),
    ("edit", "Gerüst ist bestellt, kannst du abhaken", Sets("Aufgaben.md", "Gerüst", "[ ]", "[x]")),
    (
        "edit",
        "Der Estrich wird natürlich teurer, jetzt 4750. Passt du das in den Kosten an?",
        Sets("Kosten.csv", "Estrich", "4200", 4750),
    ),
    (
        "edit",
        "Jörn hat seinen Bohrhammer wieder, der kann also raus aus der Liste mit dem geliehenen Werkzeug.",
        Removes("Geliehenes Werkzeug.txt", "Bohrhammer"),
    ),
    (
        "tidy",
        "Die Schimmelfotos gehören eigentlich in den Ordner Schäden, schieb sie mal rüber",
        Moves("Fotos/Schimmel*", "Schäden/"),
    ),
    ("tidy", "Dokument1 soll Eigenleistungen heißen", Moves("Bank/Dokument1.docx", "Bank/Eigenleistungen.docx")),
    (
        "tidy",
        "Die Bank will den Grundriss vom Obergeschoss sehen. Leg mir bitte eine Kopie davon in den Bank-Ordner.",
        Copies("Pläne/Grundriss Obergeschoss.pdf", "Bank/"),
    ),
    ("tidy", "Lohmann ist uns zu teuer, das Angebot kann gelöscht werden", Deletes("Angebote/Fenster Lohmann.pdf")),
    (
        "two-step",
        "Such mir das Aktenzeichen von der Förderung raus und speichere es in einer neuen Datei Aktenzeichen.txt",
        Creates("Aktenzeichen.txt", ("FZ40718",)),
    ),
]
