"""Documents: recall on XQuAD, the time to index and to search at scale, and a sum over a million rows.

python -m benchmarks.documents --xquad FOLDER --embedder granite     all four measures
python -m benchmarks.documents tables                                or those that are named

XQuAD is by Artetxe, Ruder and Yogatama (CC BY-SA 4.0): github.com/google-deepmind/xquad.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.search import LANGUAGES, indexing, recall, scale
from benchmarks.tables import tables

MEASURES = {it.__name__: it for it in (recall, indexing, scale, tables)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=", ".join(MEASURES))
    parser.add_argument("--xquad", type=Path, help="The folder of its xquad.LANGUAGE.json files.")
    parser.add_argument("--languages", nargs="+", default=LANGUAGES)
    parser.add_argument("--every", type=int, default=1, help="Ask every Nth question.")
    parser.add_argument("--embedder", help="granite, minilm or a GGUF file.")
    parser.add_argument("--documents", type=int, default=1000)
    parser.add_argument("--passages", type=int, nargs="+", default=(10_000, 100_000))
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    names = arguments.measures or list(MEASURES)
    if unknown := set(names) - set(MEASURES):
        parser.error(f"There is no measure {unknown.pop()}.")
    if names != ["tables"] and not arguments.xquad:
        parser.error("The texts come from XQuAD: name its folder with --xquad.")
    for name in names:
        print(f"\n## {name}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            MEASURES[name](arguments, Path(scratch).resolve())


if __name__ == "__main__":
    main()
