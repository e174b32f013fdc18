"""Memory in use after the same tool requests: ``lathe serve`` beside llama-server.

python -m benchmarks.footprint [--model granite|smollm3|PATH]
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import httpx

from benchmarks import peers, workloads
from benchmarks.runners import CONTEXT, add_model_options, openai_body

KEY = "benchmark"


def resident_megabytes(server: peers.Server) -> float:
    for city in workloads.CITIES[:2]:
        body = openai_body(workloads.request(f"What is the weather in {city}?", workloads.EVERYDAY))
        headers = {"Authorization": f"Bearer {KEY}"}
        httpx.post(f"{server.url}/v1/chat/completions", json=body, headers=headers, timeout=None).raise_for_status()
    return sum(process.memory_info().rss for process in (server.process, *server.process.children(True))) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_model_options(parser)
    arguments = parser.parse_args()
    with peers.llama_server(arguments.model, threads=arguments.threads, context=CONTEXT) as server:
        theirs = resident_megabytes(server)
    with tempfile.TemporaryDirectory() as home:
        Path(home, "settings.toml").write_text(f"[engine]\nthreads = {arguments.threads}\ncontext_size = {CONTEXT}\n")
        port = peers.free_port()
        command = [sys.executable, "-m", "lathe", "serve", "--port", str(port), "-m", os.fspath(arguments.model)]
        with peers.serving(command, port, "/v1/models", {"LATHE_HOME": home, "LATHE_API_KEY": KEY}) as server:
            ours = resident_megabytes(server)
    print(f"Resident: Lathe {ours:.0f} MB, llama-server {theirs:.0f} MB, difference {ours - theirs:+.0f} MB")


if __name__ == "__main__":
    main()
