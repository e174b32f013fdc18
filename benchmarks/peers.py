"""The runners that Lathe is compared with, each on a free loopback port.

``llama-server`` and ``llama-bench`` are built natively from the llama.cpp tree that Lathe's binding was built
from, so the kernels are the same. That takes about eight minutes on two cores, once.
"""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import httpx
import psutil

from tests.support.cache import CACHE, cached, llama_source

START_SECONDS = 180


@dataclass(frozen=True)
class Server:
    url: str
    """Without a path. Both peers serve the OpenAI API under ``/v1``."""
    process: psutil.Process
    model: str = "local"


def llama_program(name: str) -> Path:
    """``llama-server`` or ``llama-bench``."""

    def build(path: Path) -> None:
        tree = path.parent / "build"
        options = [
            "-DCMAKE_BUILD_TYPE=Release",
            "-DCMAKE_BUILD_RPATH_USE_ORIGIN=ON",
            "-DLLAMA_OPENSSL=OFF",
            "-DLLAMA_BUILD_UI=OFF",
            "-DLLAMA_USE_PREBUILT_UI=OFF",
            *os.environ.get("CMAKE_ARGS", "").split(),
        ]
        subprocess.run(["cmake", "-S", llama_source(), "-B", tree, *options], check=True)
        targets = ["--target", "llama-server", "llama-bench"]
        subprocess.run(["cmake", "--build", tree, "--parallel", str(os.cpu_count()), *targets], check=True)
        (tree / "bin").rename(path)

    return cached(f"llama.cpp-peers-{version('llama-cpp-python')}", build) / name


def ollama_program() -> Path:
    """The ``ollama`` on the PATH, or else conda-forge's."""
    if found := shutil.which("ollama"):
        return Path(found)
    prefix = CACHE / "ollama"  # a conda environment cannot be moved, so it is made in place
    if not (prefix / "bin" / "ollama").exists():
        if not shutil.which("micromamba"):
            raise SystemExit("Install Ollama, or micromamba so that it can be fetched from conda-forge.")
        subprocess.run(["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "ollama=*=cpu*"], check=True)
    return prefix / "bin" / "ollama"


@contextmanager
def llama_server(model: Path, *, threads: int, context: int = 8192, options: Sequence[str] = ()) -> Iterator[Server]:
    port = free_port()
    command = [llama_program("llama-server"), "--model", model, "--alias", "local", "--jinja"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--threads", str(threads), "--ctx-size", str(context)]
    with serving([*command, *options], port, "/health", {}) as server:
        yield server


@contextmanager
def ollama(model: Path, *, threads: int, context: int = 8192, template: str | None = None) -> Iterator[Server]:
    """Serves ``model`` as ``local``. Ollama offers tools only if ``template``, in Go's syntax, mentions them."""
    port = free_port()
    program = ollama_program()
    home = CACHE / "ollama-home"
    home.mkdir(exist_ok=True)
    environment = {
        "HOME": str(home),
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_MODELS": str(home / "models"),
        "OLLAMA_KEEP_ALIVE": "-1",
        "OLLAMA_NO_CLOUD": "1",
    }
    lines = [f"FROM {model}", f"PARAMETER num_thread {threads}", f"PARAMETER num_ctx {context}"]
    if template:
        lines.append(f'TEMPLATE """{template}"""')
    with serving([program, "serve"], port, "/api/version", environment) as server:
        with tempfile.TemporaryDirectory() as folder:
            recipe = Path(folder, "Modelfile")
            recipe.write_text("\n".join(lines))
            create = [program, "create", server.model, "--file", recipe]
            subprocess.run(create, env=os.environ | environment, check=True, capture_output=True)
        yield server


@contextmanager
def serving(command: list, port: int, health: str, environment: dict[str, str]) -> Iterator[Server]:
    url = f"http://127.0.0.1:{port}"
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen(command, env=os.environ | environment, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + START_SECONDS
            while not _answers(url + health):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"{command[0]} did not start:\n{log.read().decode(errors='replace')[-2000:]}")
                time.sleep(0.1)
            yield Server(url, process)
        finally:
            if process.poll() is None:
                family = [*process.children(recursive=True), process]
                for member in family:
                    member.kill()
                psutil.wait_procs(family, timeout=5)


def _answers(url: str) -> bool:
    try:
        return not httpx.get(url, trust_env=False).is_server_error
    except httpx.TransportError:
        return False


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
