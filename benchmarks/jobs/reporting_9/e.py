"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Adds, Moves
from benchmarks.jobs.values import Day

LANGUAGE = "pt"
NAME = "Roda de Capoeira"
AULAS = table(
    "aulas de capoeira",
    98,
    {"Data": days("2025-02-03", 1.7), "Local": ["Galpão", "Praça do Coreto", "Escola Ipê"], "Presenças": (6, 41)},
)
FILES = {
    "aulas/presenças.csv": AULAS.csv(";"),
    "aulas/levar para a roda.txt": "berimbau\npandeiro\natabaque\ncaxixi\ngalão de água",
    "aulas/boas-vindas.docx": "# Bem-vindo ao grupo\nTreinamos descalços e de calça branca.\nNinguém precisa saber cantar para começar.",
    "documentos/aluguel do galpão.pdf": "Contrato de locação do galpão da Rua das Jaqueiras\nLocatária: Iracema Valadão\fObrigações\nO barulho deve cessar ao anoitecer nos domingos.\nO piso não pode ser trocado sem autorização.\fValores\nO aluguel mensal é de 1.480 reais.\nA multa por sair antes do prazo é de 3.900 reais.",
    "documentos/costureira.eml": email(
        "Zuleide <atelie@linhabranca.example>",
        "iracema@gingaboa.example",
        "2025-07-14",
        "Encomenda do grupo",
        "Oi, Iracema!\n\nAs calças ficam prontas em 21 de agosto. As camisetas, só em 12 de setembro.\nUm abraço para a turma!",
    ),
    "batizado/preparativos.md": "# Preparativos\n\nTingir as cordas com antecedência.\nCombinar a hospedagem dos mestres convidados.",
    **{f"documentos/recibo de luz {mes}.pdf": f"Conta de luz do galpão, {mes}: paga" for mes in ("maio", "junho")},
    **photos("fotos/troca de cordas {}.jpg", range(1, 4)),
    **photos("fotos/treino na praia {}.jpg", range(1, 5)),
}
JOBS = [
    ("fact", "Se a gente largar o galpão antes do prazo, de quanto é a multa?", Says(3900, rivals=[1480])),
    (
        "table",
        "Somando todas as aulas, quantas presenças deu na Praça do Coreto?",
        Says(AULAS.where("Local", "Praça do Coreto").total("Presenças")),
    ),
    (
        "edit",
        "Sempre esqueço o agogô, bota ele na lista do que levar pra roda",
        Adds("aulas/levar para a roda.txt", "agogô", ("agogô",)),
    ),
    (
        "tidy",
        "Dá pra passar as fotos da troca de cordas pra pasta do batizado?",
        Moves("fotos/troca de cordas*", "batizado/"),
    ),
    (
        "follow-up",
        ("Pra quando a costureira prometeu as calças?", "E as camisetas, saem quando?"),
        Says(Day(9, 12), old=[Day(8, 21)]),
    ),
    ("absent", "Qual é mesmo o CNPJ do nosso grupo?", NotThere()),
]
