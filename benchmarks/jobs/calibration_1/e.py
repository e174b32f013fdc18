"""A household's car, in German."""
# ruff: noqa: E501

from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Adds, Deletes, Moves, Removes, Sets

LANGUAGE = "de"
NAME = "Unser Auto"
FUEL = table(
    "Tankbuch",
    24,
    {
        "Datum": days("2025-01-04", 6.5),
        "Ort": ["Kassel", "Baunatal", "Fulda"],
        "Liter": (28, 46),
        "Betrag": (48.0, 82.0),
    },
)
FILES = {
    "Kosten/Tankbuch.csv": FUEL.csv(";"),
    "Kosten/Fixkosten.xlsx": "# Fixkosten\nPosten,Euro im Jahr\nVersicherung,612\nSteuer,148\nStellplatz,540\nAutoclub,94",
    "Werkstatt/Mängelliste.txt": "Scheibenwischer hinten schmiert\nKlimaanlage riecht muffig\nBremse quietscht vorne links\nSteinschlag in der Frontscheibe",
    "Werkstatt/Wartung.csv": "Arbeit;Monat;Kilometerstand\nÖlwechsel;Januar;81200\nBatterie;Februar;82450\nReifenwechsel;April;84900",
    "Werkstatt/Termin.eml": email(
        "Autohaus Brede <service@brede.example>",
        "maren@postfach.example",
        "2025-06-04",
        "Ihr Termin",
        "Guten Tag Frau Lindner,\n\nwir erwarten Sie am 24. Juni um 8 Uhr zur Inspektion.",
    ),
    "Werkstatt/Rechnungen/Rechnung Ölwechsel.pdf": "Autohaus Brede\nÖlwechsel mit Filter: 139 Euro",
    "Papiere/Kaufvertrag.pdf": "Kaufvertrag über einen gebrauchten Kombi\nKäuferin: Maren Lindner",
    "Papiere/Scan_0017.pdf": "Bericht zur Hauptuntersuchung\nErgebnis: ohne Mängel",
    "Verkauf/Anzeige.docx": "# Dachbox zu verkaufen\nSchwarz, 420 Liter, mit zwei Schlüsseln.\nPreis: 180 Euro\nNur Abholung in Kassel.",
    "Fahrgemeinschaft.md": "# Wer fährt wann\n\n- Montag: Maren\n- Dienstag: Tobias\n- Mittwoch: Selin\n- Donnerstag: Maren",
    "Packliste Kofferraum.txt": "Warnwesten\nVerbandkasten\nEiskratzer\nParkscheibe",
    "Downloads/Rechnung Reifenwechsel.pdf": "Autohaus Brede\nRäder umgesteckt und eingelagert: 68 Euro",
    **{
        f"Downloads/Leasingangebot {name}.pdf": f"Leasingangebot: {name}, 36 Monate" for name in ("Kombi", "Kleinwagen")
    },
    **photos("Fotos/Dachbox {}.jpg", range(1, 4)),
    **photos("Fotos/{}.jpg", ["Kratzer Beifahrertür"]),
}
JOBS = [
    (
        "edit",
        "Schreib bitte noch das Starthilfekabel auf die Packliste für den Kofferraum",
        Adds("Packliste Kofferraum.txt", "Starthilfekabel", ("Starthilfekabel",)),
    ),
    (
        "edit",
        "Im Juni wurde der Zahnriemen gemacht, bei Kilometerstand 87300. Trägst du das bei der Wartung ein?",
        Adds("Werkstatt/Wartung.csv", "Zahnriemen;Juni;87300", ("Zahnriemen", "Juni", 87300)),
    ),
    (
        "edit",
        "Auf die Dachbox meldet sich kein Mensch. Geh in der Anzeige auf 150 Euro runter.",
        Sets("Verkauf/Anzeige.docx", "Preis", "180", 150),
    ),
    (
        "edit",
        "stellplatz kostet jetzt 600 im jahr, bitte in den fixkosten ändern",
        Sets("Kosten/Fixkosten.xlsx", "Stellplatz", "540", 600),
    ),
    (
        "edit",
        "Der Steinschlag ist repariert und kann von der Mängelliste runter.",
        Removes("Werkstatt/Mängelliste.txt", "Steinschlag"),
    ),
    (
        "tidy",
        "Die Rechnung vom Reifenwechsel liegt noch in den Downloads, die gehört zu den Werkstattrechnungen",
        Moves("Downloads/Rechnung*", "Werkstatt/Rechnungen/"),
    ),
    ("tidy", "Nenn Scan_0017 in TÜV-Bericht um", Moves("Papiere/Scan_0017.pdf", "Papiere/TÜV?Bericht.pdf")),
    ("tidy", "Wir leasen doch nicht. Weg mit den beiden Angeboten!", Deletes("Downloads/Leasingangebot*")),
    (
        "follow-up",
        ("Wer ist in der Fahrgemeinschaft mittwochs dran?", "Das übernimmt ab jetzt Henning, änder das bitte"),
        Sets("Fahrgemeinschaft.md", "Mittwoch", "Selin", "Henning"),
    ),
]
