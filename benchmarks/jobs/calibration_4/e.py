"""A folder of a calibration set."""
# ruff: noqa: E501

from benchmarks.jobs.builders import email, photos
from benchmarks.jobs.changes import Adds, Creates, Deletes, Moves, Removes, Sets

LANGUAGE = "es"
NAME = "Churrería Maruja"
FILES = {
    "carta/precios.csv": "Producto;Cantidad;Precio\nChurros;ración;2,80\nPorras;ración;3,20\nChocolate;taza;2,50\nHorchata;vaso;2,90\nCafé con leche;taza;1,60",
    "carta/cartel de horarios.docx": "# Churrería Maruja\nAbrimos a las siete.\nCerramos los lunes por descanso.",
    "cocina/lista de la compra.txt": "harina\naceite de girasol\nazúcar\ncucuruchos de papel\nsal",
    "cocina/masa de churros.md": "# Masa de churros\n\n1 kg de harina\n1 litro de agua\n20 g de sal",
    "cocina/masa de porras.md": "# Masa de porras\n\n1 kg de harina\n10 g de bicarbonato\nReposar media hora.",
    "encargos.csv": "Cliente;Día;Docenas\nPeña El Candil;sábado;12\nColegio Las Acacias;viernes;20\nAmparo Roldán;domingo;3",
    "facturas/harinera marzo.pdf": "Harinera del Tajuña\nFactura de marzo: 318 euros",
    "facturas/harinera abril.pdf": "Harinera del Tajuña\nFactura de abril: 342 euros",
    "descargas/factura del gas mayo.pdf": "Factura del gas de mayo: 187 euros",
    "descargas/catálogo de freidoras.pdf": "Freidoras industriales\nCatálogo de primavera",
    "descargas/catálogo de toldos.pdf": "Toldos y sombrillas\nCatálogo de verano",
    "papeles/escaneo007.pdf": "Ayuntamiento\nLicencia de terraza para seis mesas",
    "papeles/feria.eml": email(
        "Festejos <festejos@villa.example>",
        "maruja@churros.example",
        "2025-05-14",
        "Puesto en la feria",
        "Hola, Maruja:\n\nTe corresponde el puesto 23, junto a la noria.",
    ),
    **photos("fotos/{}.jpg", ["fachada", "mostrador", "feria 1", "feria 2"]),
}
JOBS = [
    (
        "edit",
        "Apúntame canela en la lista de la compra, que casi no queda",
        Adds("cocina/lista de la compra.txt", "canela", ("canela",)),
    ),
    (
        "edit",
        "Ha llamado Eusebio Prats, quiere 5 docenas para el jueves. ¿Lo metes en los encargos?",
        Adds("encargos.csv", "Eusebio Prats;jueves;5", ("Eusebio Prats", "jueves", 5)),
    ),
    (
        "edit",
        "Con lo caro que está el cacao, la taza de chocolate pasa a 2,75. Cámbialo en los precios.",
        Sets("carta/precios.csv", "Chocolate", "2,50", 2.75),
    ),
    ("edit", "el colegio ha anulado su encargo, quítalo", Removes("encargos.csv", "Colegio")),
    (
        "tidy",
        "La factura del gas se quedó en descargas y tendría que estar con las demás facturas",
        Moves("descargas/factura del gas*", "facturas/"),
    ),
    (
        "tidy",
        "A escaneo007 ponle de nombre licencia terraza, porfa",
        Moves("papeles/escaneo007.pdf", "papeles/licencia terraza.pdf"),
    ),
    (
        "tidy",
        "Ya compré la freidora, así que ese catálogo lo puedes borrar.",
        Deletes("descargas/catálogo de freidoras.pdf"),
    ),
    (
        "make",
        "Hazme una nota nueva, averías.txt, que diga que la campana hace ruido y el grifo gotea",
        Creates("averías.txt|averias.txt", ("campana", "grifo")),
    ),
    (
        "follow-up",
        ("¿Qué día pone en el cartel que cerramos?", "Pues ahora son los martes, corrígelo"),
        Sets("carta/cartel de horarios.docx", "Cerramos", "lunes", "martes"),
    ),
]
