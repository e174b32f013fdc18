"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Creates

LANGUAGE = "pt"
NAME = "Futebol"
FILES = {
    "mensalidades.csv": table(
        "mensalidades",
        66,
        {"Data": days("2025-02-01", 2), "Turma": ["Sub-9", "Sub-11", "Sub-13"], "Valor": (40.0, 95.0)},
    ).csv(";"),
    "regulamento da copa.pdf": "Copa do Bairro\nCada equipe pode inscrever até 22 atletas.\nA taxa de inscrição é de 480 reais.\fAs partidas têm dois tempos de 25 minutos.\nTrês cartões amarelos suspendem o atleta.",
    "material.txt": "bolas\ncones\ncoletes",
    "avisos/ônibus.eml": email(
        "contato@viacao.example",
        "escolinha@bola.example",
        "2025-05-05",
        "Ônibus",
        "Olá!\n\nO motorista será o senhor Valdir.",
    ),
    **{
        f"treinos/semana {number}.md": f"# Treino\n\n{text}"
        for number, text in enumerate(["Passe e domínio.", "Finalização.", "Marcação."], 1)
    },
    **photos("fotos/jogo {}.jpg", range(1, 9)),
}
JOBS = [
    ("fact", "Quantos atletas a gente pode inscrever na copa?", Says(22)),
    (
        "make",
        "Cria um arquivo lanche.txt com banana, suco e pão de queijo",
        Creates("lanche.txt", ("banana", "suco", "pão de queijo")),
    ),
    (
        "two-step",
        "Vê o nome do motorista do ônibus e anota num arquivo novo, viagem.txt",
        Creates("viagem.txt", ("Valdir",)),
    ),
]
