"""The measures of passage search in ``benchmarks.documents``: recall, the time to index, and the time to search."""

import asyncio
import json
import random
import statistics
import threading
import time
from collections import Counter
from functools import cache
from itertools import accumulate
from pathlib import Path

import numpy as np
import psutil

from lathe.app import App
from lathe.app.search import document_search
from lathe.documents.reader import extract
from lathe.engine.embedding import Embedder
from lathe.search import vectors
from lathe.search.folder_search import FolderSearch
from lathe.search.index import FILE_NAME, PassageIndex
from lathe.search.indexer import ReadAccess
from lathe.search.retrieval import retrieve
from lathe.system.paths import Paths
from tests.support.embedder import GRANITE_EMBEDDING, MINILM, embedder_file

LANGUAGES = ("en", "de", "ru", "ar", "zh")
EVERYTHING = ReadAccess(bool)


def xquad(folder, language):
    """The paragraphs, and each question with its paragraph's number and its answer."""
    articles = json.loads((folder / f"xquad.{language}.json").read_bytes())["data"]
    paragraphs = [paragraph for article in articles for paragraph in article["paragraphs"]]
    questions = [(qa["question"], n, qa["answers"][0]["text"]) for n, it in enumerate(paragraphs) for qa in it["qas"]]
    return [it["context"] for it in paragraphs], questions


def encoder_for(name):
    path = {"granite": GRANITE_EMBEDDING, "minilm": MINILM}.get(name)
    embedder = Embedder(embedder_file(path) if path else Path(name), name)
    return vectors.TextEncoder(name, cache(lambda text: asyncio.run(embedder.embed([text], truncate=True)).vectors[0]))


def indexed(scratch, folder, encoder=None):
    """The directory of the folder's finished index."""
    search = FolderSearch(scratch / f"cache-{folder.name}")
    search.consent(folder)
    search.search("", folder, EVERYTHING, encoder=encoder, progress=lambda _: None)
    return next((scratch / f"cache-{folder.name}").glob(f"*/{FILE_NAME}")).parent


def recall(arguments, scratch):
    encoder = encoder_for(arguments.embedder) if arguments.embedder else None
    english = xquad(arguments.xquad, "en")[1]
    print("Share of questions whose paragraph is among the top three passages (and whose answer is in one of them)")
    for language in arguments.languages:
        paragraphs, questions = xquad(arguments.xquad, language)
        (folder := scratch / language).mkdir()
        for number, text in enumerate(paragraphs):
            (folder / f"{number + 10**6}.txt").write_text(text, encoding="utf-8")
        with PassageIndex.open(indexed(scratch, folder, encoder)) as index:
            for asked in dict.fromkeys((language, "en") if encoder else (language,)):
                cases = list(zip(questions if asked == language else english, questions, strict=True))
                for way in ("words", "hybrid")[: 1 + bool(encoder)]:
                    right = answered = 0
                    for (question, _, _), (_, number, answer) in (some := cases[:: arguments.every]):
                        vector = encoder.encode(question) if way == "hybrid" else None
                        found = retrieve(index, question, 3, bool, vector)
                        own = [it.text for it in found if int(it.path.stem) == number + 10**6]
                        right += bool(own)
                        answered += any(answer in text for text in own)
                    shares = f"{right / len(some):.1%} ({answered / len(some):.1%})"
                    print(f"{language}, asked in {asked}, {way}: {shares} of {len(some)}", flush=True)


def write_document(path, paragraphs):
    match path.suffix:
        case ".pdf":
            from fpdf import FPDF

            pdf = FPDF()
            pdf.set_font("Helvetica", size=10)
            for text in paragraphs:
                plain = text.encode("latin-1", "ignore").decode("latin-1")
                if not pdf.page or pdf.y > 220:
                    pdf.add_page()
                for start in range(0, len(plain), 100):
                    pdf.cell(text=plain[start : start + 100], new_x="LMARGIN", new_y="NEXT")
            pdf.output(path)
        case ".docx":
            from lathe import docx_bytes

            path.write_bytes(docx_bytes("\n\n".join(paragraphs)))
        case ".xlsx" | ".csv":
            from lathe import Table, table_bytes

            rows = [[n, word, n * 1.5] for n, word in enumerate(" ".join(paragraphs).split()[:200])]
            path.write_bytes(table_bytes(Table(["id", "item", "price"], rows), path.name))
        case ".html":
            path.write_text(f"<html><body><p>{'</p><p>'.join(paragraphs)}</p></body></html>", encoding="utf-8")
        case ".eml":
            head = "From: a@example.org\nSubject: Notes\nContent-Type: text/plain; charset=utf-8\n\n"
            path.write_text(head + "\n\n".join(paragraphs), encoding="utf-8")
        case _:
            path.write_text("\n\n".join(paragraphs), encoding="utf-8")


def processor_seconds():
    """Of this process and of the parser's."""
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())


def indexing(arguments, scratch):
    suffixes = (".pdf", ".pdf", ".pdf", ".docx", ".docx", ".xlsx", ".csv", ".html", ".eml", ".md")
    texts, chance = {it: xquad(arguments.xquad, it)[0] for it in ("en", "de")}, random.Random(1)
    (folder := scratch / "mixed").mkdir()
    for number in range(arguments.documents):
        paragraphs = chance.sample(texts[chance.choice(list(texts))], chance.randint(2, 18))
        write_document(folder / f"{number}{suffixes[number % len(suffixes)]}", paragraphs)
    files = sorted(folder.iterdir())
    for suffix in set(suffixes):  # the parsers are loaded before either is timed
        extract(next(it for it in files if it.suffix == suffix))
    seconds = []
    for work in (lambda: [extract(file) for file in files], lambda: indexed(scratch, folder)):
        start = processor_seconds()
        work()
        seconds.append(processor_seconds() - start)
    print(f"{len(files)} documents, in processor time: extracting {seconds[0]:.1f} s, indexing {seconds[1]:.1f} s")
    print(f"Indexing, with its extracting, takes {seconds[1] / seconds[0]:.2f} times as long")


def peak_growth(work):
    """What ``work`` gives, and the megabytes by which this process grew at most meanwhile."""
    process, done = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch():
        while not done.wait(0.05):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    result = work()
    done.set()
    return result, (max(sizes) - sizes[0]) / 1e6


def milliseconds(work, questions):
    times = []
    for question in questions:
        start = time.process_time()
        work(question)
        times.append(1000 * (time.process_time() - start))
    return f"median {statistics.median(times):.0f} ms, 95th percentile {statistics.quantiles(times, n=20)[-1]:.0f} ms"


def scale(arguments, scratch):
    """Files of 100 passages, whose words are drawn at the frequencies that they have in the English paragraphs."""
    paragraphs, questions = xquad(arguments.xquad, "en")
    counts, chance = Counter(" ".join(paragraphs).split()), random.Random(1)
    words, weights, asked = list(counts), list(accumulate(counts.values())), [it[0] for it in questions[::20]]
    noise = np.random.default_rng(1)
    encoder = vectors.TextEncoder("random", lambda _: noise.standard_normal(384, np.float32) / np.float32(384**0.5))

    def measure(size):
        (folder := scratch / str(size)).mkdir()
        for number in range(size // 100):
            texts = (" ".join(chance.choices(words, cum_weights=weights, k=94)) for _ in range(100))
            (folder / f"{number}.txt").write_text("\n\n".join(texts), encoding="utf-8")
        with asyncio.Runner() as runner:
            app = App(Paths.under(scratch / f"home-{size}"))
            search = document_search(app)
            runner.run(search.search("", next(folder.iterdir())))  # imports
            search.indexes.delete(next(folder.iterdir()))
            start = time.process_time()
            _, growth = peak_growth(lambda: runner.run(search.search("", folder, progress=lambda _: None)))
            seconds, (file,) = time.process_time() - start, app.paths.cache.rglob(FILE_NAME)
            with PassageIndex.open(file.parent) as index:
                print(f"{index.size():,} passages: indexed in {seconds:.1f} s, memory +{growth:.0f} MB, ", end="")
                print(f"{file.stat().st_size / 1e6:.0f} MB on disk")
                print("  ranking by words:", milliseconds(lambda it: retrieve(index, it, 5, bool), asked))
                whole = milliseconds(lambda it: runner.run(search.search(it, folder)), asked)
                print("  the whole search, which checks every file for changes and against the rules:", whole)
                search.indexes.search("", folder, EVERYTHING, encoder=encoder, progress=lambda _: None)
                hybrid = milliseconds(lambda it: retrieve(index, it, 5, bool, encoder.encode(it)), asked)
                print("  ranking by words and random vectors of 384:", hybrid, flush=True)
            runner.run(app.close())

    for size in arguments.passages:
        measure(size)
