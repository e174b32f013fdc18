"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Creates, Sets

LANGUAGE = "it"
NAME = "Gelateria"
VASCHETTE = table(
    "vaschette di gelato",
    105,
    {
        "Giorno": days("2025-04-01", 0.8),
        "Gusto": ["pistacchio", "nocciola", "limone", "stracciatella"],
        "Chili": (3, 19),
    },
)
FILES = {
    "laboratorio/produzione.xlsx": VASCHETTE.sheet("Produzione"),
    "laboratorio/base bianca.md": "# Base bianca\n\nPer ogni litro di latte: 235 g di zucchero e 160 g di panna.\nLasciar riposare una notte in frigo.",
    "banco/turni.txt": "Lunedì: Ottavia\nMercoledì: Gualtiero\nVenerdì: Ermanno\nDomenica: Fiammetta",
    "banco/cartello allergeni.docx": "# Allergeni\nLe creme contengono latte e possono contenere frutta a guscio.\nChiedete pure al banco.",
    "carte/assistenza.eml": email(
        "Tancredi <assistenza@brinafredda.example>",
        "info@gelatonuvola.example",
        "2025-05-20",
        "Guasto alla vetrina",
        "Buongiorno,\n\nabbiamo aperto la pratica BF-61937 per la vostra vetrina.\nLa citi quando ci telefona.",
    ),
    "carte/permesso tavolini.pdf": "Comune di Valfiorita\nSi autorizza la Gelateria Nuvola a tenere tavolini sul marciapiede.",
    "carte/catalogo coni.pdf": "Cialde e coni artigianali, catalogo per le gelaterie",
    **photos("foto/coppa {}.jpg", range(1, 6)),
    **photos("foto/insegna {}.jpg", range(1, 4)),
}
JOBS = [
    ("fact", "Quanto zucchero ci va per ogni litro di latte nella nostra base bianca?", Says(235, rivals=[160])),
    (
        "table",
        "Quanti chili di nocciola abbiamo prodotto finora?",
        Says(VASCHETTE.where("Gusto", "nocciola").total("Chili")),
    ),
    (
        "edit",
        "Il venerdì al posto di Ermanno viene Ludovica, me lo cambi nei turni?",
        Sets("banco/turni.txt", "Venerdì", "Ermanno", "Ludovica"),
    ),
    (
        "two-step",
        "Cerca il numero della pratica per la vetrina guasta e segnamelo in un file nuovo, guasto.txt",
        Creates("guasto.txt", ("BF-61937",)),
    ),
    ("no-file", "Quanti grammi sono due chili e tre quarti?", Says(2750)),
]
