"""Real chat templates, each with its real vocabulary or else a byte-level one that has the template's markers."""

import re
from functools import cache

import gguf

from lathe.core.messages import Answer, Call, Message, Text, Thinking
from lathe.core.model import Request
from lathe.core.tools import Definition
from lathe.engine.cache.prompt_cache import digest
from lathe.engine.llama.binding import llama
from lathe.engine.prompt.chat_codec import ChatCodec
from lathe.engine.prompt.vocabulary import Vocabulary
from tests.support.cache import cached, llama_source

BAR = "\N{FULLWIDTH VERTICAL LINE}"
DEEPSEEK_END = f"<{BAR}end▁of▁sentence{BAR}>"
# template: its format, its vocabulary if llama.cpp carries that, and the marker that ends a step with a call
TEMPLATES = {
    "Qwen-Qwen2.5-7B-Instruct": ("hermes", None, "<|im_end|>"),
    "Qwen-Qwen3-0.6B": ("hermes", "qwen35", "<|im_end|>"),
    "ibm-granite-granite-4.0": ("hermes", None, "<|end_of_text|>"),
    "ibm-granite-granite-4.1": ("hermes", None, "<|end_of_text|>"),
    "HuggingFaceTB-SmolLM3-3B": ("hermes", None, "<|im_end|>"),
    "Qwen3-Coder": ("qwen_xml", None, "<|im_end|>"),
    "Qwen3.5-4B": ("qwen_xml", "qwen35", "<|im_end|>"),
    "LFM3": ("qwen_xml", None, "<|im_end|>"),
    "google-gemma-4-31B-it": ("gemma4", "gemma-4", "<|tool_response>"),
    "LFM2-8B-A1B": ("lfm", None, "<|im_end|>"),
    "LFM2.5-Instruct": ("lfm", None, "<|im_end|>"),
    "LFM2.5-8B-A1B": ("lfm", None, "<|im_end|>"),
    "LFM2.5-VL": ("lfm", None, "<|im_end|>"),
    "openai-gpt-oss-120b": ("harmony", None, "<|call|>"),
    "meta-llama-Llama-3.1-8B-Instruct": ("llama3", None, "<|eot_id|>"),
    "meta-llama-Llama-3.2-3B-Instruct": ("llama3", "llama-bpe", "<|eot_id|>"),
    "meta-llama-Llama-3.3-70B-Instruct": ("llama3", None, "<|eot_id|>"),
    "mistralai-Mistral-Nemo-Instruct-2407": ("mistral", None, "</s>"),
    "Mistral-Small-3.2-24B-Instruct-2506": ("mistral", None, "</s>"),
    "mistralai-Ministral-3-14B-Reasoning-2512": ("mistral", None, "</s>"),
    "unsloth-mistral-Devstral-Small-2507": ("mistral", None, "</s>"),
    "google-gemma-2-2b-it": ("generic", None, "<end_of_turn>"),
    "microsoft-Phi-3.5-mini-instruct": ("generic", "phi-3", "<|end|>"),
    "MiniMax-M1": ("generic", None, "<end_of_sentence>"),
    "GLM-4.6": ("glm", None, "<|observation|>"),
    "GLM-4.7-Flash": ("glm", None, "<|observation|>"),
    "inclusionai-ling-3.0-flash": ("glm", None, "<|role_end|>"),
    "deepseek-ai-DeepSeek-V3.1": ("deepseek", None, DEEPSEEK_END),
    "deepseek-ai-DeepSeek-V3.2": ("dsml", None, DEEPSEEK_END),
    "deepseek-ai-DeepSeek-V4": ("dsml", None, DEEPSEEK_END),
    "Kimi-K2-Thinking": ("kimi", None, "<|im_end|>"),
    "moonshotai-Kimi-K2": ("kimi", None, "<|im_end|>"),
    "MiniMax-M2": ("minimax", None, "[e~["),
}
ONE_OF_EACH = [
    "ibm-granite-granite-4.0",
    "Qwen3-Coder",
    "Qwen3.5-4B",
    "google-gemma-4-31B-it",
    "LFM2.5-8B-A1B",
    "openai-gpt-oss-120b",
    "meta-llama-Llama-3.2-3B-Instruct",
    "mistralai-Mistral-Nemo-Instruct-2407",
    "Mistral-Small-3.2-24B-Instruct-2506",
    "mistralai-Ministral-3-14B-Reasoning-2512",
    "microsoft-Phi-3.5-mini-instruct",
    "GLM-4.6",
    "GLM-4.7-Flash",
    "deepseek-ai-DeepSeek-V3.1",
    "deepseek-ai-DeepSeek-V4",
    "Kimi-K2-Thinking",
    "MiniMax-M2",
]

_MARKER = re.compile(
    r"<\|\w+\|>|</?(?:(?:minimax:)?tool_call|tool_response|think|arg_key|arg_value|\w+_of_turn)>|\[/?[A-Z_]{4,}\]"
    rf"|<{BAR}[\w▁]+{BAR}>|{BAR}DSML{BAR}|\]~b\]"
)


def tool(name, required=(), /, **properties):
    return Definition(name, f"Does {name}.", {"type": "object", "properties": properties, "required": list(required)})


STRING = {"type": "string"}
WEATHER = tool("weather", ["city"], city=STRING, unit={"type": "string", "enum": ["C", "F"]}, days={"type": "integer"})
WRITE = tool("write_file", ["path", "content"], path=STRING, content=STRING)


def ask(*tools, **fields):
    return Request((Message.of("user", "Go on."),), tools, **fields)


def step(*calls, text="", thinking="", result="done"):
    """A step with calls, and its results."""
    parts = [Thinking(thinking)] * bool(thinking) + [Text(text)] * bool(text)
    answers = tuple(Answer(call.id, call.name, result) for call in calls)
    return Message("assistant", (*parts, *calls)), Message("tool", answers)


def call(name, /, **arguments):
    return Call("a1b2c3d4e", name, arguments)


def template_text(name):
    return (llama_source() / "models" / "templates" / f"{name}.jinja").read_text(encoding="utf-8")


@cache
def load_vocabulary(path):
    params = llama.llama_model_default_params()
    params.vocab_only = True
    return Vocabulary(llama.llama_model_load_from_file(bytes(path), params))


def real_vocabulary(name):
    return load_vocabulary(llama_source() / "models" / f"ggml-vocab-{name}.gguf")


def byte_vocabulary(name, markers, end):
    def make(path):
        special = sorted({"<s>", end, *markers})
        letters = list(dict(sorted(gguf.vocab.bytes_to_unicode().items())).values())
        kinds = gguf.TokenType
        writer = gguf.GGUFWriter(path, "llama")
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre("gpt-2")
        writer.add_token_list([*special, *letters, '":'])
        tags = [kinds.USER_DEFINED if "tool_" in marker or "think" in marker else kinds.CONTROL for marker in special]
        writer.add_token_types(tags + [kinds.NORMAL] * 257)
        writer.add_token_merges(['" :'])
        writer.add_bos_token_id(special.index("<s>"))
        writer.add_eos_token_id(special.index(end))
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.close()

    return load_vocabulary(cached(f"byte-vocabulary-{name}-{digest((sorted(set(markers)), end))[:8]}.gguf", make))


class Family:
    def __init__(self, name):
        self.format_name, real, self.end = TEMPLATES[name]
        self.template = template_text(name)
        markers = _MARKER.findall(self.template)
        self.vocabulary = real_vocabulary(real) if real else byte_vocabulary(name, markers, self.end)
        self.codec = ChatCodec(self.vocabulary, self.template)
        self.format = self.codec.format

    def tokens(self, text):
        """As the model would write the text: its markers are tokens."""
        return self.vocabulary.encode(text, (), joined=True)

    def reply(self, request):
        """A reply that is past any thinking that the prompt opened."""
        reply = self.codec.reply(request)
        if self.codec.prompt(request).text.rstrip().endswith("<think>"):
            self.feed(reply, "</think>\n\n")
        return reply

    def feed(self, reply, text):
        """Writes the text as the decode loop would. Gives the events, or ``None`` if a token is refused."""
        events, tokens = [], self.tokens(text)
        for at, token in enumerate(tokens):
            forced = b"".join(map(self.vocabulary.piece, reply.forced()))
            rest = b"".join(map(self.vocabulary.piece, tokens[at : at + len(forced)]))
            if not reply.allows(token) or forced[: len(rest)] != rest[: len(forced)]:
                return None
            events += reply.accept(token)
        return events

    def says(self, request, text):
        """The whole reply as a message, or ``None`` if the model could not have written it."""
        reply = self.reply(request)
        events = self.feed(reply, text)
        if events is None or not (reply.finished or reply.allows(self.vocabulary.markers[self.end])):
            return None
        return Message("assistant", (*events, *reply.finish(cut=False)))

    def accepts(self, definition, **arguments):
        """Whether the grammar lets the model make this call. If it does, the call must also parse back."""
        message = self.says(ask(definition), self.format.write([Call("a1b2c3d4e", definition.name, arguments)]))
        if message:
            assert [(c.name, c.arguments, c.problem) for c in message.calls] == [(definition.name, arguments, None)]
        return message is not None


family = cache(Family)
