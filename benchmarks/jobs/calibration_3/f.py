"""The folder of a korfball club's youth coach, in Dutch."""
# ruff: noqa: E501

from benchmarks.jobs.builders import email, photos
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets

LANGUAGE = "nl"
NAME = "Korfbal"
FILES = {
    "team/spelers.xlsx": "# Spelers\nNaam,Rugnummer,Shirtmaat\nFenna,4,152\nJoris,7,164\nLieke,9,152\nSem,11,158\nNoor,3,146\nThijmen,8,164\nYara,6,158",
    "team/wasbeurten.txt": "september: Joris\noktober: Lieke\nnovember: Sem\ndecember: Noor",
    "team/brief aan ouders.docx": "# Beste ouders\nWe trainen dit seizoen op dinsdag.\nGeef uw kind een bidon mee.\nAfmelden kan bij Maaike.",
    "wedstrijden/rijschema.csv": "Tegenstander;Datum;Chauffeur\nDe Kievit;13.09.2025;Wouter\nOranje Wit;27.09.2025;Samira\nDuinvogels;11.10.2025;Bert\nSnel en Zeker;01.11.2025;Annelies",
    "wedstrijden/spelregels.pdf": "Spelregels voor de jeugd\nEen wedstrijd duurt twee keer 25 minuten.",
    "training/oefeningen.md": "# Oefeningen\n\n- doorloopballen\n- strafworpen\n- tikkertje met bal\n- afstandsschoten\n- estafette",
    "training/materiaal.txt": "ballen\nhesjes\npionnen\nfluitje",
    "kamp/boerderij.eml": email(
        "Geertje <info@hooizolder.example>",
        "maaike@korfbal.example",
        "2025-04-15",
        "Jullie kampweekend",
        "Beste Maaike,\n\nDe slaapzaal is voor jullie vastgelegd. Het reserveringsnummer is HZ4083.\nNeem zelf slaapzakken mee.",
    ),
    "kamp/programma.docx": "# Kamp\nVrijdag: spooktocht\nZaterdag: zeskamp\nZondag: pannenkoeken",
    "Downloads/paklijst kamp.pdf": "Paklijst: slaapzak, zaklamp, regenjas",
    "Downloads/poule-indeling 2022.pdf": "Poule-indeling van 2022",
    "Downloads/poule-indeling 2023.pdf": "Poule-indeling van 2023",
    "Downloads/poule-indeling 2025.pdf": "Poule-indeling van 2025",
    **photos("beeld/{}.jpg", ["teamfoto", "toernooi 1", "toernooi 2", "nieuwe shirts"]),
}
JOBS = [
    (
        "edit",
        "Yara doet in januari de was, zet je dat even bij de wasbeurten?",
        Adds("team/wasbeurten.txt", "januari: Yara", ("januari", "Yara")),
    ),
    (
        "edit",
        "Bert kan niet rijden naar Duinvogels, Hanneke neemt het over. Graag aanpassen in het schema.",
        Sets("wedstrijden/rijschema.csv", "Duinvogels", "Bert", "Hanneke"),
    ),
    ("edit", "noor is flink gegroeid, haar shirtmaat moet 158 worden", Sets("team/spelers.xlsx", "Noor", "146", 158)),
    (
        "edit",
        "Voor tikkertje vinden ze zich inmiddels te groot, dus dat mag uit de oefeningen.",
        Removes("training/oefeningen.md", "tikkertje"),
    ),
    (
        "tidy",
        "De paklijst staat nog bij de downloads maar hoort in de map kamp",
        Moves("Downloads/paklijst kamp.pdf", "kamp/"),
    ),
    ("tidy", "Zet een kopie van de teamfoto in de map team.", Copies("beeld/teamfoto.jpg", "team/")),
    (
        "tidy",
        "gooi de oude poule-indelingen maar weg, alleen die van 2025 wil ik houden",
        Deletes("Downloads/*2022.pdf|Downloads/*2023.pdf"),
    ),
    (
        "two-step",
        "Zoek het reserveringsnummer van de kampboerderij op en bewaar het in een nieuw bestand, reservering.txt",
        Creates("reservering.txt", ("HZ4083",)),
    ),
    (
        "follow-up",
        ("Welke trainingsdag staat er in de brief aan de ouders?", "O, dat klopt niet meer. Maak er donderdag van."),
        Sets("team/brief aan ouders.docx", "We trainen", "dinsdag", "donderdag"),
    ),
]
