"""The main program of the parser's process: runs a format's parser on each file that it is sent."""

import json
import os
import queue
import sys
import threading
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from lathe.core.errors import ToolError
from lathe.documents.formats.dispatch import parse, pictures

TASKS: dict[str, Callable[..., object]] = {
    "extract": lambda **request: asdict(parse(**request)),
    "pictures": lambda **request: [asdict(picture) for picture in pictures(**request)],
}


def _receive(requests: "queue.SimpleQueue[dict[str, Any]]") -> None:
    for line in sys.stdin.buffer:
        request = json.loads(line)
        requests.put({"data": sys.stdin.buffer.read(request.pop("size")), **request})
    os._exit(0)  # Lathe has gone, perhaps in the middle of a slow file


def main() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not be taken for an answer
    requests: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=[requests], daemon=True).start()
    while request := requests.get():
        try:
            answer = {"result": TASKS[request.pop("task")](**request)}
        except ToolError as error:
            answer = {"error": str(error)}
        answers.write(json.dumps(answer, ensure_ascii=False).encode(errors="replace") + b"\n")
        answers.flush()


if __name__ == "__main__":
    main()
