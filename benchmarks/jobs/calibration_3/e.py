"""The folder of a volunteer at a community kitchen, in Portuguese."""
# ruff: noqa: E501

from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Moves, Removes, Sets

LANGUAGE = "pt"
NAME = "Cozinha solidária"
MARMITAS = table(
    "marmitas entregues",
    58,
    {"Data": days("2025-01-06", 2.5), "Bairro": ["Vila Ipê", "Centro", "Morro Azul"], "Marmitas": (35, 140)},
)
FILES = {
    "equipe/voluntários.csv": "Nome;Dia;Função\nIracema Lopes;segunda;cozinha\nOtávio Brandão;quarta;entrega\nLuana Teles;sexta;limpeza\nGilberto Paiva;sábado;entrega\nMarlene Dutra;quarta;cozinha",
    "equipe/boas-vindas.docx": "# Bem-vindo à cozinha\nUse touca e sapato fechado.\nA chave fica com a Iracema.\nLave as mãos ao chegar.",
    "equipe/termo de voluntariado.pdf": "Termo de adesão ao serviço voluntário",
    "despensa/estoque.xlsx": "# Estoque\nProduto,Quilos\nArroz,85\nFeijão,42\nMacarrão,30\nFubá,16\nAçúcar,12",
    "despensa/lista de compras.txt": "alho\ncebola\ndetergente\npapel-alumínio\nsacos de lixo",
    "despensa/cardápio.md": "# Cardápio\n\n- Segunda: galinhada\n- Quarta: sopa de legumes\n- Sexta: macarronada\n- Sábado: feijoada",
    "entregas/marmitas.csv": MARMITAS.csv(";"),
    "entregas/padaria.eml": email(
        "Nestor <nestor@padaria.example>",
        "cozinha@solidaria.example",
        "2025-04-08",
        "Pães de sexta",
        "Bom dia!\n\nSeparamos 120 pães para sexta. Podem buscar pela porta dos fundos.",
    ),
    "recibos/recibo feira.pdf": "Recibo da feira: R$ 214,00",
    "Downloads/recibo gás.pdf": "Recibo de dois botijões de gás: R$ 230,00",
    "Downloads/recibo embalagens.pdf": "Recibo de embalagens: R$ 168,00",
    "Downloads/digitalizado07.pdf": "Alvará sanitário da cozinha comunitária",
    "Downloads/rifa 2023.pdf": "Rifa de Natal de 2023",
    "Downloads/rifa 2025.pdf": "Rifa junina de 2025",
    **photos("fotos/mutirão {}.jpg", range(1, 5)),
}
JOBS = [
    (
        "edit",
        "O Caetano Reis vai começar com a gente na sexta, na entrega. Coloca ele na planilha de voluntários?",
        Adds("equipe/voluntários.csv", "Caetano Reis;sexta;entrega", ("Caetano Reis", "sexta", "entrega")),
    ),
    (
        "edit",
        "acabou o vinagre, anota aí na lista de compras",
        Adds("despensa/lista de compras.txt", "vinagre", ("vinagre",)),
    ),
    (
        "edit",
        "Acabei de pesar e só sobraram 27 quilos de feijão. Atualize o estoque, por favor.",
        Sets("despensa/estoque.xlsx", "Feijão", "42", 27),
    ),
    (
        "edit",
        "O texto de boas-vindas diz que a chave fica com a Iracema, mas agora é com a Marlene",
        Sets("equipe/boas-vindas.docx", "chave", "Iracema", "Marlene"),
    ),
    (
        "edit",
        "O Gilberto mudou de cidade, pode tirar ele dos voluntários",
        Removes("equipe/voluntários.csv", "Gilberto"),
    ),
    ("tidy", "passa os recibos que estão em Downloads pra pasta de recibos", Moves("Downloads/recibo*", "recibos/")),
    (
        "tidy",
        "Aquele digitalizado07 é a nossa licença. Muda o nome dele para vigilância.pdf",
        Moves("Downloads/digitalizado07.pdf", "Downloads/vigilância.pdf"),
    ),
    ("tidy", "Não preciso mais do arquivo da rifa de 2023, pode apagar.", Deletes("Downloads/rifa 2023.pdf")),
    (
        "make",
        "Cria um arquivo festa junina.txt com o que vamos servir: canjica, pamonha e curau",
        Creates("festa junina.txt", ("canjica", "pamonha", "curau")),
    ),
]
