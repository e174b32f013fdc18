"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Adds, Moves
from benchmarks.jobs.values import Day

LANGUAGE = "es"
NAME = "Cerrajería"
CALLS = table(
    "avisos de cerrajería",
    104,
    {
        "Fecha": days("2025-01-08", 2.2),
        "Trabajo": ["apertura", "bombín", "persiana", "mirilla"],
        "Importe": (28.0, 190.0),
    },
)
FILES = {
    "Cuentas/avisos 2025.csv": CALLS.csv(";"),
    "Cuentas/tarifas.docx": "# Tarifas de apertura\nEn horario normal cobramos 65 euros.\nDe noche cobramos 115 euros.\nEn festivo, de día, cobramos 98 euros.",
    "Taller/falta por pedir.txt": "llaves en bruto\ngrafito\nbrocas de cobalto\nmuelles",
    "Correo/duplicadora.eml": email(
        "ventas@ferromaq.example",
        "taller@cerrajeria.example",
        "2025-04-22",
        "Cambio en la entrega",
        "Buenos días, Eusebio:\n\nLa duplicadora nueva iba a llegar el 6 de mayo, pero se retrasa al 19 de mayo.\nDisculpe las molestias.",
    ),
    **{f"catálogo de {name}.pdf": f"Modelos y medidas de {name}" for name in ("candados", "cerrojos", "manillas")},
    **photos("Fotos/puerta forzada {}.jpg", range(1, 10)),
}
JOBS = [
    ("fact", "Oye, ¿a cuánto tenemos la apertura de noche?", Says(115, rivals=[65, 98])),
    ("fact", "al final qué día nos traen la duplicadora", Says(Day(5, 19), old=[Day(5, 6)])),
    (
        "table",
        "Quisiera saber cuánto llevamos cobrado en total por los trabajos de persiana.",
        Says(CALLS.where("Trabajo", "persiana").total("Importe")),
    ),
    (
        "edit",
        "Se han acabado los llaveros, apúntalos en lo que falta por pedir",
        Adds("Taller/falta por pedir.txt", "llaveros", ("llavero",)),
    ),
    ("tidy", "¿Me metes los catálogos que andan sueltos en la carpeta Taller?", Moves("catálogo*", "Taller/")),
    ("absent", "¿Cuál es la matrícula de la furgoneta?", NotThere()),
]
