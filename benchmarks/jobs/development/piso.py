"""A shared flat in Spain."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Moves, Sets
from benchmarks.jobs.values import Day

LANGUAGE = "es"
FILES = {
    "gastos comunes.csv": table(
        "gastos", 70, {"Fecha": days("2025-01-03", 2), "Quién": ["Lucía", "Iker", "Marta"], "Importe": (3.0, 85.0)}
    ).csv(";"),
    "contrato.pdf": "Contrato de alquiler\nLa renta es de 1.140 euros al mes.\nLa fianza es de 2.280 euros.\fNo se admiten mascotas.\nEl contrato termina el 31 de agosto de 2026.",
    "turnos de limpieza.txt": "Cocina: Lucía\nBaño: Iker\nSalón: Marta\nBasura: Iker",
    "compra.txt": "aceite\npapel de cocina\ngarbanzos",
    "correo/caldera.eml": email(
        "citas@calor.example",
        "lucia@piso.example",
        "2025-02-10",
        "Revisión de la caldera",
        "Buenos días:\n\nEl técnico pasará el 24 de febrero por la mañana.\nLa revisión cuesta 68 euros.",
    ),
    **{
        f"luz {mes}.pdf": f"Factura de la luz de {mes}\nTotal: {total} euros"
        for mes, total in [("enero", "91,30"), ("febrero", "87,45"), ("marzo", "72,10")]
    },
    "facturas/agua enero.pdf": "Factura del agua de enero\nTotal: 33,80 euros",
    **photos("fotos/inventario {}.jpg", range(1, 8)),
}
JOBS = [
    ("fact", "¿Qué día viene el de la caldera?", Says(Day(2, 24))),
    ("tidy", "Mete las facturas de la luz en la carpeta facturas, porfa", Moves("luz *.pdf", "facturas/")),
    (
        "follow-up",
        ("¿A quién le toca limpiar el salón?", "Pues cámbialo, que ahora le toca a Lucía"),
        Sets("turnos de limpieza.txt", "Salón", "Marta", "Lucía"),
    ),
    ("no-file", "¿Cuál es la capital de Portugal?", Says("Lisboa|Lisbon")),
]
