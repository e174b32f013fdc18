"""Fetching a model's files. The bytes on disk are its whole state, so it can be killed at any moment."""

import asyncio
import hashlib
import os
import shutil
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

import httpx

import lathe
from lathe.core.errors import ModelError
from lathe.library.download_plan import DownloadPlan, HubFile, unfinished
from lathe.library.hub_errors import refusal, unreachable
from lathe.library.reference import endpoint
from lathe.library.units import size_text
from lathe.system import file_errors
from lathe.system.network import http_client
from lathe.system.retry import RetryableError, retry

TRIES = 6
LONGEST_WAIT_SECONDS = 330
"""The hub's rate limits last five minutes."""
SILENCE_SECONDS = 30
SPARE_BYTES = 200 * 10**6
"""Left free on the disk, so that chats can still be saved."""


def check_space(plan: DownloadPlan, models: Path) -> None:
    needed = plan.size - plan.bytes_on_disk(models)
    free = shutil.disk_usage(next(folder for folder in (models, *models.parents) if folder.exists())).free
    if needed > 0 and needed + SPARE_BYTES > free:
        raise ModelError(
            f"{plan.name} needs {size_text(needed + SPARE_BYTES)} of disk space, and {models} has "
            f"{size_text(free)} free. Make room, or choose a smaller model."
        )


class Transfer:
    """A resumable HTTP download with checksums.

    It writes and hashes on the loop that runs it, so give it one of its own. Only one may run for a plan.
    """

    def __init__(self, plan: DownloadPlan, models: Path, token: str | None) -> None:
        self._plan = plan
        self._models = models
        self._token = token
        self.note = ""
        """What it is doing, when that is not receiving."""

    async def run(self) -> None:
        try:
            check_space(self._plan, self._models)
            async with self._client() as client:
                for file, target in zip(self._plan.all_files, self._plan.targets(self._models), strict=True):
                    if not target.is_file():
                        await self._fetch(client, file, target)
        except OSError as error:
            raise ModelError(
                f"{self._plan.name} cannot be saved in {self._models}: {file_errors.reason(error)}."
            ) from None

    def _client(self) -> httpx.AsyncClient:
        headers = {"user-agent": f"lathe/{lathe.__version__}", "accept-encoding": "identity"}
        if self._token:  # httpx drops this header when a redirect leaves the origin
            headers["authorization"] = f"Bearer {self._token}"
        return http_client(httpx.AsyncClient, headers=headers, follow_redirects=True, timeout=SILENCE_SECONDS)

    async def _fetch(self, client: httpx.AsyncClient, file: HubFile, target: Path) -> None:
        part = unfinished(target)
        part.parent.mkdir(parents=True, exist_ok=True)
        resumed = part.exists()
        with part.open("ab") as output:
            await retry(
                lambda: self._receive(client, file, output),
                TRIES,
                longest_wait=LONGEST_WAIT_SECONDS,
                progress=output.tell,
                waiting=self._note_failure,
            )
            output.flush()
            os.fsync(output.fileno())
        self.note = "Checking the download"
        if await _sha256(part) == file.sha256:
            part.replace(target)
            self.note = ""
            return
        part.unlink()
        if not resumed:
            raise ModelError(
                f"{file.name} does not match the hub's SHA-256 checksum, so it was deleted. "
                "Try again; if it goes on, a proxy or mirror is changing the file."
            )
        await self._fetch(client, file, target)  # what was kept from before may have been the bad part

    async def _receive(self, client: httpx.AsyncClient, file: HubFile, output: BinaryIO) -> None:
        if output.tell() >= file.size:
            return
        url = f"{endpoint()}/{self._plan.repo}/resolve/{quote(self._plan.commit, safe='')}/{quote(file.path)}"
        headers = {"range": f"bytes={output.tell()}-"}  # the hub's CDN refuses a very large file without one
        try:
            async with client.stream("GET", url, headers=headers) as response:
                self._line_up(response, file, output)
                self.note = ""
                async for chunk in response.aiter_bytes():
                    if output.tell() + len(chunk) > file.size:
                        raise _wrong_size(file)
                    output.write(chunk)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise unreachable(error) from None
        if output.tell() < file.size:
            raise RetryableError(f"The connection closed before the end of {file.name}.")

    def _line_up(self, response: httpx.Response, file: HubFile, output: BinaryIO) -> None:
        """Make the file end where this response's bytes begin."""
        status, headers = response.status_code, response.headers
        if status == 206 and headers.get("content-range", "").startswith(f"bytes {output.tell()}-"):
            return
        if status not in (200, 206, 416):
            raise refusal(status, headers, self._plan.repo, with_token=bool(self._token))
        is_page = headers.get("content-type", "").startswith("text/html")
        if status == 200 and (is_page or headers.get("content-length", str(file.size)) != str(file.size)):
            raise _wrong_size(file)  # such as a login page, which must not cost what has been fetched
        output.seek(0)
        output.truncate()
        if status != 200:
            raise RetryableError("The server did not resume at the right place.")

    def _note_failure(self, error: RetryableError) -> None:
        self.note = f"{str(error).partition('. ')[0].rstrip('.')}. Trying again"


async def _sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(4 * 2**20):
            digest.update(block)
            await asyncio.sleep(0)  # so that Pause works
    return digest.hexdigest()


def _wrong_size(file: HubFile) -> ModelError:
    return ModelError(f"The server sent something other than {file.name}. Is a proxy or a login page in the way?")
