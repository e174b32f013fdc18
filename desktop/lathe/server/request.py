"""The one request model behind every API, and the fields that all their bodies share."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from lathe.core.model import Named, ToolChoice
from lathe.core.tools import Definition
from lathe.server.conversation import ClientHistory
from lathe.server.errors import ApiError
from lathe.system.json_schema import schema_fault

UNSUPPORTED: dict[str, tuple[Any, ...]] = {
    **dict.fromkeys(("n", "n_cmpl", "best_of", "typical_p", "tfs_z"), (1,)),
    **dict.fromkeys(("top_n_sigma", "adaptive_target", "t_max_predict_ms"), (-1,)),
    **dict.fromkeys(("logprobs", "top_logprobs", "n_probs", "logit_bias", "grammar", "ignore_eos", "lora"), ()),
    **dict.fromkeys(("mirostat", "dry_multiplier", "xtc_probability", "dynatemp_range", "samplers", "n_indent"), ()),
    **dict.fromkeys(("functions", "audio", "moderation", "suffix", "container", "mcp_servers", "compaction"), ()),
    **dict.fromkeys(("previous_response_id", "conversation", "background", "reasoning_budget_message"), ()),
    "min_keep": (1,),
    "repeat_last_n": (64,),
    "modalities": (["text"],),
    "verbosity": ("medium",),
}
"""Fields that would change the answer and that Lathe lacks. Each may be empty, or have one of these values."""


def _valid_schema(schema: dict[str, Any]) -> dict[str, Any]:
    if fault := schema_fault(schema):
        raise ValueError(f"not a JSON Schema: {fault}")
    return schema


def listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value or []


def as_parts(value: Any) -> Any:
    return [{"type": "text", "text": value}] if isinstance(value, str) else value or []


Schema = Annotated[dict[str, Any], AfterValidator(_valid_schema)]
ToolName = Annotated[str, Field(pattern=r"^[\w.-]{1,128}$")]


@dataclass(frozen=True, slots=True)
class ApiRequest:
    """What a client asked for, whichever API it speaks."""

    body: "ChatBody"
    history: ClientHistory
    tools: tuple[Definition, ...] = ()
    tool_choice: ToolChoice = "auto"
    response_schema: dict[str, Any] | None = None
    one_call: bool = False
    raw: bool = False
    notices: list[str] = field(default_factory=list)
    """What was left out of it."""

    def choice_among(self, names: list[str]) -> ToolChoice:
        choice = self.tool_choice
        if isinstance(choice, Named) and choice.name not in names:
            raise ApiError(
                400, f"tool_choice names {choice.name!r}, which is not among the tools.", param="tool_choice"
            )
        if choice == "required" and not names:
            raise ApiError(400, "tool_choice requires a call, but there are no tools.", param="tool_choice")
        return choice


class Body(BaseModel):
    """A request's JSON."""

    model_config = ConfigDict(extra="allow")

    model: str | None = None

    @classmethod
    def read(cls, data: bytes) -> Self:
        try:
            return cls.model_validate_json(data)
        except ValidationError as error:
            problem = max(error.errors(), key=lambda each: len(each["loc"]))  # of a union, the branch that got furthest
            where = ".".join(map(str, problem["loc"]))
            raise ApiError(400, f"{where or 'The body'}: {problem['msg']}", param=where or None) from None


class Reasoning(BaseModel):
    effort: str | None = None


class ThinkingSwitch(BaseModel):
    type: str
    budget_tokens: int | None = None


class StreamOptions(BaseModel):
    include_usage: bool = False


def _known_as(*names: str) -> Any:
    return Field(None, validation_alias=AliasChoices(*names))


class ChatBody(Body):
    """The body of any request for a reply. As in llama-server, every API takes every sampling field."""

    mode: Literal["chat", "tools"] = "chat"
    stream: bool | None = False
    stream_options: StreamOptions | None = None
    stop: Annotated[list[str], BeforeValidator(listed)] = Field(
        [], validation_alias=AliasChoices("stop", "stop_sequences")
    )
    json_schema: Schema | None = None
    temperature: float | None = None
    top_p: float | None = None
    top_k: int | None = None
    min_p: float | None = None
    repeat_penalty: float | None = _known_as("repeat_penalty", "repetition_penalty")
    presence_penalty: float | None = None
    frequency_penalty: float | None = None
    seed: int | None = None
    max_tokens: int | None = None
    max_completion_tokens: int | None = _known_as("n_predict", "max_completion_tokens", "max_output_tokens")
    reasoning_effort: str | None = None
    reasoning: Reasoning | None = None
    thinking: ThinkingSwitch | None = None
    enable_thinking: bool | None = _known_as("enable_thinking", "think")
    thinking_budget: int | None = _known_as("reasoning_budget_tokens", "thinking_budget_tokens", "thinking_budget")
    chat_template_kwargs: dict[str, Any] | None = None

    @classmethod
    def parse(cls, data: bytes) -> ApiRequest:
        """Blocks, since it reads the pictures and files in the request."""
        body = cls.read(data)
        for name, value in (body.model_extra or {}).items():
            if name in UNSUPPORTED and value and value not in UNSUPPORTED[name]:
                raise unsupported(name)
        return body.request()

    @abstractmethod
    def request(self) -> ApiRequest: ...

    @property
    def options(self) -> dict[str, Any]:
        """Overrides of the model's settings. As in llama-server, a negative limit or seed means none."""
        plain = {"temperature", "top_p", "min_p", "repeat_penalty", "presence_penalty", "frequency_penalty"}
        variables = dict(self.chat_template_kwargs or {})
        effort = variables.pop("reasoning_effort", None)
        switch = self.thinking.type != "disabled" if self.thinking else self.enable_thinking
        given: dict[str, Any] = self.model_dump(include=plain) | {
            "top_k": self.top_k and max(self.top_k, 0),
            "seed": self.seed if self.seed in (None, -1) else (self.seed or 0) % (2**32 - 1),
            "max_tokens": self.max_tokens if self.max_completion_tokens is None else self.max_completion_tokens,
            "thinking": variables.pop("enable_thinking", switch),
            "reasoning_effort": self.reasoning_effort or (self.reasoning and self.reasoning.effort) or effort,
            "thinking_budget": self.thinking.budget_tokens if self.thinking else self.thinking_budget,
            "template_variables": variables or None,
        }
        options = {name: value for name, value in given.items() if value is not None}
        return options | {name: None for name in ("seed", "max_tokens", "thinking_budget") if options.get(name, 0) < 0}


def definition(name: str, description: str | None, parameters: dict[str, Any] | None) -> Definition:
    return Definition(name, description or "", parameters or {"type": "object", "properties": {}})


def hosted_tool_notice(kind: str) -> str:
    return f"The {kind} tool is left out: Lathe offers a model only the client's own functions."


def unsupported(name: str) -> ApiError:
    return ApiError(400, f"Lathe does not support {name}. Leave it out.", "unsupported_parameter", name)
