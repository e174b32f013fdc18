"""A folder of a calibration set."""
# ruff: noqa: E501

from benchmarks.jobs.builders import photos
from benchmarks.jobs.changes import Adds, Copies, Deletes, Moves, Removes, Sets

LANGUAGE = "de"
NAME = "Kletterhalle"
FILES = {
    "Kurse.csv": "Kurs;Leitung;Stand\nAnfänger;Merle;offen\nVorstieg;Hauke;voll\nKinder;Sinja;offen",
    "Einkauf.txt": "Kreide\nTape\nBürsten",
    "Aufgaben.md": "- [ ] Matten reinigen\n- [ ] Seile prüfen\n- [ ] Griffe waschen",
    "Aushang.txt": "Geöffnet ab 10 Uhr.\nMontags ist Ruhetag.\nSchuhe gibt es an der Theke.",
    "Pläne/Plan Januar.pdf": "Routen im Januar",
    "Pläne/Plan Februar.pdf": "Routen im Februar",
    "Pläne/Plan März.pdf": "Routen im März",
    "Ablage/Mietvertrag.pdf": "Mietvertrag der Halle",
    "Entwürfe/Flyer.txt": "Komm klettern!",
    "Entwürfe/Gutschein.txt": "Einmal freier Eintritt",
    "Entwürfe/Plakat.txt": "Tag der offenen Wand",
    **photos("Bilder/{}.jpg", ["Wettkampf 1", "Wettkampf 2", "Überhang", "Eingang"]),
}
JOBS = (
    ("tidy", "Lösch alle Pläne außer dem vom März", Deletes("Pläne/*Januar*|Pläne/*Februar*")),
    ("tidy", "Von den Entwürfen brauche ich nur noch das Plakat, der Rest kann weg", Deletes("Entwürfe/Flyer.txt|Entwürfe/Gutschein.txt")),
    ("tidy", "Die Bilder können weg, bis auf den Eingang", Deletes("Bilder/Wettkampf*|Bilder/Überhang*")),
    ("tidy", "Lösch den Plan vom Januar", Deletes("Pläne/*Januar*")),
    ("tidy", "Lösch alles in Entwürfe", Deletes("Entwürfe/*")),
    ("tidy", "Leg ein Doppel vom Aushang in die Ablage", Copies("Aushang.txt", "Ablage/")),
    ("tidy", "Schieb die Wettkampfbilder in einen neuen Ordner Pokal unter Bilder", Moves("Bilder/Wettkampf*", "Bilder/Pokal/")),
    ("edit", "Schreib »Karabiner, am besten zehn« in Einkauf.txt", Adds("Einkauf.txt", "Karabiner, am besten zehn", ("Karabiner", "zehn"))),
    ("edit", "Im Aushang „Montags“ durch „Dienstags“ ersetzen", Sets("Aushang.txt", "Ruhetag", "Montags", "Dienstags")),
    ("edit", "Kurse: Kinder ist jetzt voll", Sets("Kurse.csv", "Kinder", "offen", "voll")),
    ("edit", "Seile sind geprüft, bitte abhaken", Sets("Aufgaben.md", "Seile", "[ ]", "[x]")),
    ("edit", "Streich „Tape“ aus dem Einkauf", Removes("Einkauf.txt", "Tape")),
)  # fmt: skip
