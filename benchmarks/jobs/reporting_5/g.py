"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Creates, Removes

LANGUAGE = "pt"
NAME = "Queijaria"
LEITE = table(
    "leite de ovelha",
    102,
    {"Data": days("2025-01-02", 1.5), "Pastor": ["Amadeu", "Benvinda", "Custódio", "Deolinda"], "Litros": (22, 138)},
)
FILES = {
    "produção/leite recebido.xlsx": LEITE.sheet("Entregas"),
    "produção/cura.md": "# Tempos de cura\n\nO queijo amanteigado fica 42 dias na câmara.\nO queijo velho fica 135 dias na câmara.\nVirar todos de manhã.",
    "produção/compras.txt": "flor de cardo\nsal grosso\npanos de linho\nrótulos",
    "clientes/encomendas.txt": "Mercearia Andorinha: 12 queijos\nTasca do Zeferino: 8 queijos\nHotel Penedo: 30 requeijões",
    "clientes/feira.eml": email(
        "Junta <feira@valdeurze.example>",
        "graca@queijaria.example",
        "2025-02-04",
        "Feira do queijo",
        "Dona Graça,\n\nA sua banca fica junto ao coreto. Traga uma toalha branca.",
    ),
    "documentos/licença.pdf": "Licença de laboração da Queijaria da Urze\fA sala de fabrico deve ser lavada no fim de cada dia.",
    "documentos/visitas.docx": "# Visitas à queijaria\nRecebemos escolas mediante marcação.\nÉ obrigatório usar touca.",
    **photos("fotografias/rebanho {}.jpg", range(1, 6)),
    **photos("fotografias/prateleira {}.jpg", range(1, 4)),
}
JOBS = [
    ("fact", "Quantos dias é que o queijo velho tem de ficar na câmara?", Says(135, rivals=[42])),
    (
        "table",
        "Preciso de pagar à Benvinda. Quantos litros de leite entregou ela ao todo?",
        Says(LEITE.where("Pastor", "Benvinda").total("Litros")),
    ),
    (
        "edit",
        "A Tasca do Zeferino desistiu, podes tirá-la das encomendas",
        Removes("clientes/encomendas.txt", "Zeferino"),
    ),
    (
        "make",
        "Cria-me um ficheiro banca.txt com o que tenho de levar: toalha, tábua e guardanapos",
        Creates("banca.txt", ("toalha", "tábua", "guardanapos")),
    ),
    ("absent", "Qual é o telefone do veterinário?", NotThere()),
]
