"""Protected paths: credentials and Lathe's own data, which no tool may touch by default."""

from functools import cached_property
from pathlib import Path

from lathe.agent.permissions.patterns import Parts, inside, parts_of, real
from lathe.system.file_transfer import TRASH_NAME
from lathe.system.paths import Paths

CREDENTIALS = (
    *(".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".password-store", ".pki"),
    *(".netrc", "_netrc", ".git-credentials", ".npmrc", ".pypirc", ".pgpass", ".vault-token"),
    *(".config/gcloud", ".config/gh", ".config/git/credentials", ".config/rclone", ".config/op"),
    *(".cargo/credentials.toml", ".cache/huggingface/token", ".cache/huggingface/stored_tokens"),
    *(".local/share/keyrings", ".local/share/kwalletd", "Library/Keychains", "Library/Cookies"),
    *(".mozilla", ".config/google-chrome", ".config/chromium"),
    *("Library/Application Support/Google/Chrome", "Library/Application Support/Firefox"),
    *("AppData/Roaming/Microsoft/Credentials", "AppData/Local/Microsoft/Credentials", "AppData/Roaming/gcloud"),
    *("AppData/Local/Google/Chrome/User Data", "AppData/Roaming/Mozilla", "AppData/Roaming/GitHub CLI"),
    *("AppData/Roaming/Microsoft/Protect", "AppData/Local/Microsoft/Vault", "AppData/Local/Microsoft/Edge/User Data"),
)
"""Under the home folder."""


class ProtectedPaths:
    """The built-in deny list, as real paths."""

    def __init__(self, paths: Paths) -> None:
        self._paths = paths

    @property
    def paths(self) -> list[Path]:
        return [*self._own.values(), *self._credentials.values()]

    @property
    def secrets(self) -> list[Path]:
        """Those whose hard links are protected too. The journal is not one, since it links to workspace files."""
        return [real(self._paths.settings), real(self._paths.database), *self._credentials.values()]

    def is_own(self, path: Parts) -> bool:
        """Whether it is among Lathe's settings, data and plugins. The default workspace is not."""
        if TRASH_NAME in path:
            return True
        workspace = self._workspace
        exempt = inside(path, workspace)
        return any(inside(path, own) and not (exempt and inside(workspace, own)) for own in self._own)

    def credentials_at(self, path: Parts) -> Parts | None:
        """The credential folder or file that holds ``path``."""
        return next((path[:end] for end in range(1, len(path) + 1) if path[:end] in self._credentials), None)

    @cached_property
    def _workspace(self) -> Parts:
        return parts_of(real(self._paths.workspace))

    @cached_property
    def _own(self) -> dict[Parts, Path]:
        paths = self._paths  # the last three may be links to elsewhere
        return _by_parts([paths.config, paths.data, paths.cache, paths.settings, paths.database, paths.plugins])

    @cached_property
    def _credentials(self) -> dict[Parts, Path]:
        home = Path.home()
        return _by_parts([home / name for name in CREDENTIALS])


def _by_parts(paths: list[Path]) -> dict[Parts, Path]:
    """Those that are inside another are left out."""
    found: dict[Parts, Path] = {}
    for path in sorted(map(real, paths)):
        parts = parts_of(path)
        if not any(inside(parts, other) for other in found):
            found[parts] = path
    return found
