"""What ``settings.toml`` may hold. An unknown key is an error, so that a typo is never ignored."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from lathe.core.errors import SettingsError
from lathe.core.model import Options
from lathe.core.rules import Rule


class Section(BaseModel):
    """A table of ``settings.toml``: validated, immutable, and closed to unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Limits(Section):
    """``[limits]``: the caps on steps, tool timeouts, concurrent calls and undo."""

    max_steps: int = Field(50, ge=1)
    timeout_seconds: float = Field(30, gt=0)
    longest_timeout_seconds: float = Field(600, gt=0)
    """The most that a call with its own ``timeout`` argument may ask for."""
    max_concurrent_calls: int = Field(5, ge=1)
    undo_megabytes: int = Field(200, ge=0)
    """How much of a workspace is copied before a program runs, the smallest files first."""
    undo_files: int = Field(100_000, ge=0)
    """Undo covers what a program does only in a workspace of at most so many files and folders."""
    journal_megabytes: int = Field(2000, ge=1)
    """The cap on the copies that undo keeps."""
    trash_megabytes: int = Field(100_000, ge=0)
    """The cap on the deleted files that undo keeps."""


class Provider(Section):
    """``[providers.NAME]``: a remote API's kind and address."""

    kind: Literal["openai", "anthropic", "gemini", "ollama"]
    base_url: str | None = None
    api: Literal["chat", "responses"] | None = None
    """Which of OpenAI's two APIs to use. ``None`` picks by the address."""
    context_size: int | None = Field(None, ge=256)


class Sampling(Section):
    """The sampling parameters of a reply."""

    temperature: float | None = Field(None, ge=0)
    top_p: float | None = Field(None, ge=0, le=1)
    top_k: int | None = Field(None, ge=0)
    min_p: float | None = Field(None, ge=0, le=1)
    repeat_penalty: float | None = Field(None, gt=0)
    seed: int | None = Field(None, ge=0, lt=2**32 - 1)
    max_tokens: int | None = Field(None, ge=1)
    thinking: bool | None = None
    presence_penalty: float | None = None
    frequency_penalty: float | None = None
    reasoning_effort: str | None = Field(None, pattern=r"^\w{1,32}$")
    thinking_budget: int | None = Field(None, ge=0)
    template_variables: dict[str, Any] | None = None

    @property
    def options(self) -> Options:
        return Options(**{name: getattr(self, name) for name in Sampling.model_fields})


class ModelSettings(Sampling):
    """``[engine]``, ``[models.NAME]`` and ``-o``, each over the one before. ``None`` lets Lathe choose."""

    context_size: int | None = Field(None, ge=256)
    gpu_layers: int | None = Field(None, ge=0)
    threads: int | None = Field(None, ge=1, le=512)
    batch_size: int | None = Field(None, ge=1)
    parallel: int | None = Field(None, ge=1, le=16)
    """How many replies are decoded together."""
    flash_attention: bool | None = None
    kv_type: Literal["f16", "q8_0", "q4_0"] | None = None
    call_format: str | None = None
    speculate: bool | None = None
    steer: bool | None = None
    """Accepted, so that older settings files open. It does nothing."""
    disk_cache_mb: int | None = Field(None, ge=0)

    def for_loading(self) -> "ModelSettings":
        """Without the settings that may differ from one reply to the next, which need no reload."""
        per_reply = {*Sampling.model_fields, "speculate", "steer"}
        return ModelSettings(**self.model_dump(exclude=per_reply, exclude_none=True))

    def checked(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Overrides, which may have been typed as text, as the values that they mean."""
        return self.overridden(values).model_dump(include=set(values))

    def overridden(self, values: Mapping[str, Any]) -> "ModelSettings":
        try:
            return ModelSettings.model_validate({**self.model_dump(exclude_none=True), **values})
        except ValidationError as error:
            problem = error.errors()[0]
            name = problem["loc"][0]
            if problem["type"] == "extra_forbidden":
                known = ", ".join(ModelSettings.model_fields)
                raise SettingsError(f"There is no option {name!r}. The options are: {known}.") from None
            raise SettingsError(f"Option {name}: {problem['msg']}.") from None


class ToolSettings(Section):
    """``[tools]``: which tools are on by default, and which are disabled."""

    default: tuple[str, ...] = ("core", "display")
    """The tools and groups that a new chat starts with."""
    local: tuple[str, ...] = ("files", "search", "tables")
    """Those that it also has while its model runs on this machine. None, in a file that sets only ``default``."""
    disabled: tuple[str, ...] = ()
    """Tools and groups that no chat may use."""

    @model_validator(mode="before")
    @classmethod
    def _nothing_joins_a_chosen_list(cls, given: Any) -> Any:
        return {"local": (), **given} if isinstance(given, dict) and "default" in given else given


class Web(Section):
    """``[web]``: the search engine behind the web tools, and their proxy."""

    searxng_url: str | None = None
    proxy: str | None = Field(None, pattern="^[^@]*$")
    """An address without a login, or ``"system"`` for the proxy that the environment or the system names."""


class ServerSettings(Section):
    """``[server]``: who besides this machine's own programs may reach the local API. All still need its token."""

    address: str = Field("127.0.0.1", min_length=1)
    """The address to listen on."""
    hosts: tuple[str, ...] = ()
    """Other names that a ``Host`` header may hold, with ``*`` as a wildcard."""
    origins: tuple[str, ...] = ()
    """The origins that CORS allows, with ``*`` as a wildcard."""


class Settings(Section):
    """The schema of the whole configuration file."""

    default_model: str | None = None
    backend: Literal["auto", "cpu", "cuda", "vulkan", "metal"] = "auto"
    """Which of an installer's builds of llama.cpp to try first. It is read once, at start."""
    model_memory_mb: int | None = Field(None, ge=0)
    """The memory budget that loaded models share. ``None`` follows the machine, and 0 keeps one model at a time."""
    limits: Limits = Field(default_factory=lambda: Limits.model_construct())
    rules: tuple[Rule, ...] = ()
    tools: ToolSettings = Field(default_factory=lambda: ToolSettings.model_construct())
    web: Web = Field(default_factory=lambda: Web.model_construct())
    server: ServerSettings = Field(default_factory=lambda: ServerSettings.model_construct())
    engine: ModelSettings = Field(default_factory=lambda: ModelSettings.model_construct())
    models: dict[str, ModelSettings] = {}
    providers: dict[str, Provider] = {}

    def for_model(self, name: str) -> ModelSettings:
        own = self.models.get(name)
        return self.engine.overridden(own.model_dump(exclude_none=True)) if own else self.engine
