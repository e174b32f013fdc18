"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Adds, Creates, Deletes
from benchmarks.jobs.values import Day

LANGUAGE = "es"
NAME = "Olivar"
HARVEST = table(
    "aceituna",
    70,
    {"Fecha": days("2025-11-03", 0.6), "Parcela": ["La Loma", "El Cerro", "La Vega"], "Kilos": (280, 1900)},
)
FILES = {
    "campaña/pesadas.csv": HARVEST.csv(";"),
    "campaña/cuadrilla.txt": "Eusebio\nRocío\nNicanor\nAmparo",
    "papeles/comunidad de regantes.pdf": "Comunidad de regantes del Guadalén\nNúmero de socio: 2874\fTurnos\nLa Loma riega los martes y La Vega los viernes.",
    "papeles/almazara.eml": email(
        "oficina@almazara.example",
        "casilda@olivar.example",
        "2025-10-13",
        "Apertura",
        "Hola, Casilda:\n\nEste año empezamos a recibir aceituna el 27 de octubre.\nLa asamblea será el 16 de diciembre.",
    ),
    "tractor.md": "# Tractor\n\nEl aceite del motor se cambia cada 350 horas.\nEl filtro del aire se cambia cada 600 horas.",
    "presupuesto anulado.pdf": "Presupuesto de una vibradora de troncos, sin efecto.",
    "poda.docx": "# Poda\nQuitar primero los chupones.\nTriturar las ramas en la misma calle.",
    **photos("móvil/floración {}.jpg", range(1, 9)),
}
JOBS = [
    ("fact", "¿Cada cuántas horas le toca el cambio de aceite al tractor?", Says(350, rivals=[600])),
    (
        "edit",
        "Este año viene también Fermín, apúntalo en la cuadrilla",
        Adds("campaña/cuadrilla.txt", "Fermín", ("Fermín",)),
    ),
    ("tidy", "El presupuesto anulado ya no pinta nada ahí, tíralo", Deletes("presupuesto anulado.pdf")),
    (
        "two-step",
        "Mira qué día empieza la almazara a recibir aceituna y déjamelo escrito en un archivo nuevo, recogida.txt",
        Creates("recogida.txt", (Day(10, 27),)),
    ),
]
