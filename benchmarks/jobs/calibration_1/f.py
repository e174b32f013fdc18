"""Looking after a grandmother, in Spanish."""
# ruff: noqa: E501

from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets

LANGUAGE = "es"
NAME = "Cosas de la abuela"
PRESSURE = table("tensión de la abuela", 30, {"Fecha": days("2025-04-01", 2), "Alta": (118, 152), "Baja": (68, 90)})
FILES = {
    "salud/tensión.csv": PRESSURE.csv(";"),
    "salud/tarjeta sanitaria.pdf": "Tarjeta sanitaria\nTitular: Amparo Beltrán Ruiz",
    "salud/análisis marzo.pdf": "Análisis de sangre de marzo\nHierro algo bajo.",
    "salud/cita audífonos.eml": email(
        "Centro Auditivo Sol <citas@auditivosol.example>",
        "lucia@correo.example",
        "2025-06-05",
        "Revisión de audífonos",
        "Buenos días:\n\nDoña Amparo tiene revisión el 19 de junio.\nEl código de la cita es AU6384; se lo pedirán en recepción.",
    ),
    "casa/lista de la compra.txt": "galletas maría\nmerluza\nmanzanilla\npilas para el mando\nlejía",
    "casa/turnos.csv": "Día;Quién va\nLunes;Lucía\nMartes;Andrés\nMiércoles;Pilar\nJueves;Lucía\nViernes;Ramón",
    "casa/gastos.xlsx": "# Gastos\nConcepto,Pagó,Euros\nAndador,Pilar,89\nFarmacia,Lucía,34\nFontanero,Andrés,70\nPeluquería,Ramón,22",
    "casa/para la cuidadora.docx": "# Para la cuidadora\nDesayuna a las nueve, con café descafeinado.\nPor la tarde le gusta bajar a la plaza.\nHay que ponerle la crema en el tobillo.\nLas gafas suelen estar en el costurero.",
    "papeles/pensión.pdf": "Carta de revalorización de la pensión para 2025",
    "cumpleaños/invitados.txt": "tía Pilar\nAndrés y Marta\nRamón\nConchita, la vecina",
    "descargas/análisis mayo.pdf": "Análisis de sangre de mayo\nValores normales.",
    **{
        f"descargas/folleto residencia {name}.pdf": f"Residencia {name}: servicios y precios"
        for name in ("Los Olmos", "El Pinar")
    },
    **photos("fotos/{}.jpg", ["boda 1961", "en el pueblo", "con los bisnietos", "Nochebuena"]),
}
JOBS = [
    (
        "edit",
        "apunta membrillo en la lista de la compra, que se le ha antojado",
        Adds("casa/lista de la compra.txt", "membrillo", ("membrillo",)),
    ),
    (
        "edit",
        "Pilar ha pagado 28 euros del podólogo. ¿Lo añades a los gastos?",
        Adds("casa/gastos.xlsx", "Podólogo,Pilar,28", ("podólogo", "Pilar", 28)),
    ),
    (
        "edit",
        "Los viernes ya no va Ramón, va Marta. Cámbialo en los turnos.",
        Sets("casa/turnos.csv", "Viernes", "Ramón", "Marta"),
    ),
    (
        "edit",
        "Ya tiene bien el tobillo, así que quita lo de la crema de las notas para la cuidadora",
        Removes("casa/para la cuidadora.docx", "crema"),
    ),
    (
        "tidy",
        "Pasa el análisis de mayo a la carpeta donde está el de marzo",
        Moves("descargas/análisis mayo.pdf", "salud/"),
    ),
    (
        "tidy",
        "Quiero una copia de la foto de la boda en la carpeta del cumpleaños, para la tarta",
        Copies("fotos/boda 1961.jpg", "cumpleaños/*boda*.jpg"),
    ),
    ("tidy", "Al final se queda en su casa. Borra los folletos de las residencias.", Deletes("descargas/folleto*")),
    (
        "make",
        "Hazme un archivo regalos.txt con estas ideas: bata, radio y álbum de fotos",
        Creates("regalos.txt", ("bata", "radio", "álbum")),
    ),
    (
        "two-step",
        "Busca el código de la cita de los audífonos y guárdamelo en una nota nueva, recordatorio.txt",
        Creates("recordatorio.txt", ("AU6384",)),
    ),
]
