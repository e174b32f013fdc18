"""Tiny GGUFs with random weights, one for each way that llama.cpp keeps state.

Their replies are nonsense, but depend on every token before. A bias keeps free text to four letters, so that
drafts are sometimes right, and makes a reply end once its call is complete.
"""

import gguf
import numpy as np

from tests.support.convert import describe_vision, finish

WIDTH, HEADS, HEAD, FEED, WINDOW = 64, 2, 32, 64, 48
KINDS = {
    "full": "llama",
    "sliding": "gemma3",
    "recurrent": "mamba",
    "hybrid-convolution": "lfm2",
    "hybrid-delta": "qwen35",
}
CONTROL = ["<|im_start|>", "<|im_end|>"]
MARKERS = ["<tool_call>", "</tool_call>", "<tool_response>", "</tool_response>"]

# As many real templates do, this one opens a reply with words that it leaves out once the turn is over.
TEMPLATE = """\
{% if tools %}<|im_start|>system
Tools: {{ tools | tojson }} Write <tool_call>{"name": …, "arguments": …}</tool_call><|im_end|>
{% endif %}
{% for message in messages %}
<|im_start|>{{ "user" if message.role == "tool" else message.role }}
{% if message.role == "tool" %}<tool_response>
{{ message.content }}
</tool_response>{% else %}{{ message.content }}{% endif %}
{% for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}
{% if add_generation_prompt %}<|im_start|>assistant
(now)
{% endif %}"""


def byte_tokens():
    """The printable stand-ins that byte-level vocabularies use for the 256 bytes."""
    plain = [*range(33, 127), *range(161, 173), *range(174, 256)]
    shifted = iter(range(256, 512))
    return [chr(byte if byte in plain else next(shifted)) for byte in range(256)]


def write_model(path, kind, *, seed=0, metadata=None, experts=0):
    architecture = KINDS[kind]
    random = np.random.default_rng(seed)
    writer = gguf.GGUFWriter(path, architecture)
    tokens = [*byte_tokens(), "zz", *CONTROL, *MARKERS]
    types = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("gpt-2")
    writer.add_token_list(tokens)
    writer.add_token_types([types.NORMAL] * 257 + [types.CONTROL] * len(CONTROL) + [types.USER_DEFINED] * len(MARKERS))
    writer.add_token_merges(["z z"])
    writer.add_bos_token_id(tokens.index("<|im_start|>"))
    writer.add_eos_token_id(tokens.index("<|im_end|>"))
    writer.add_add_bos_token(False)
    writer.add_chat_template(TEMPLATE)
    for key, value in (metadata or {}).items():
        {list: writer.add_array, float: writer.add_float32, int: writer.add_uint32}[type(value)](key, value)
    writer.add_block_count(2)
    writer.add_context_length(4096)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(FEED)
    writer.add_head_count(0 if architecture == "mamba" else HEADS)
    writer.add_layer_norm_rms_eps(1e-5)

    embedding = random.normal(size=(len(tokens), WIDTH))
    embedding[:, 0] = 12  # a constant channel, through which the output layer has a bias
    output = random.normal(size=(len(tokens), WIDTH)) * 0.3
    output[:, 0] = -10
    output[list(b"abcd"), 0] = 0
    embedding[:, 1] = 0  # another, which only a call's end sets
    embedding[tokens.index("</tool_call>"), 1] = 60
    output[tokens.index("<|im_end|>"), :2] = -7, 7
    norm = "token_embd_norm" if architecture == "lfm2" else "output_norm"
    tensors = {"token_embd.weight": embedding, "output.weight": output, f"{norm}.weight": np.ones(WIDTH)}
    layers = LAYERS[architecture](writer)
    if experts:
        writer.add_expert_count(experts)
        writer.add_expert_used_count(2)
        mixed = {f"{name}_exps": (experts, *BLOCK[name]) for name in ("ffn_gate", "ffn_up", "ffn_down")}
        mixed["ffn_gate_inp"] = (experts, WIDTH)
        layers = [
            {name: shape for name, shape in layer.items() if f"{name}_exps" not in mixed} | mixed for layer in layers
        ]
    for index, layer in enumerate(layers):
        for name, shape in layer.items():
            if name == "ssm_a":
                values = -random.uniform(0.001, 0.05, shape)  # slow decay: a long memory
            elif name == "ssm_dt.bias":
                values = np.full(shape, -4)
            elif "norm" in name:
                values = np.ones(shape)
            else:
                values = (
                    random.normal(size=shape)
                    * (0.7 if name in ("ssm_in", "ssm_x", "ssm_dt") else 1.5)
                    / np.sqrt(shape[-1])
                )
            if name.endswith(("out", "output", "down", "out_proj")):
                values[:2] = 0  # no layer writes to the two channels above
            bare = name in ("ssm_a", "ssm_d") or name.endswith(".bias")
            tensors[f"blk.{index}.{name}{'' if bare else '.weight'}"] = values
    for name, values in tensors.items():
        writer.add_tensor(name, values.astype(np.float32))
    finish(writer)
    return path


def write_projector(path, kind, *, width=WIDTH):
    """``gemma3`` reads a picture as 100 tokens that all see each other, and ``qwen2vl_merger`` uses M-RoPE."""
    random, writer = np.random.default_rng(0), gguf.GGUFWriter(path, "clip")
    sizes = {"hidden_size": WIDTH, "intermediate_size": 2 * WIDTH, "num_attention_heads": HEADS, "num_hidden_layers": 1}
    describe_vision(writer, kind, {**sizes, "image_size": 160, "patch_size": 4, "layer_norm_eps": 1e-6}, width)
    writer.add_vision_image_mean([0.5] * 3)
    writer.add_vision_image_std([0.5] * 3)
    layers = {f"v.blk.0.attn_{name}": SQUARE for name in ("q", "k", "v", "out")}
    layers |= {"v.blk.0.ffn_up": (2 * WIDTH, WIDTH), "v.blk.0.ffn_down": (WIDTH, 2 * WIDTH)}
    layers |= norms("v.blk.0.ln1", "v.blk.0.ln2")
    shapes = {"v.patch_embd.weight": (WIDTH, 3, 4, 4)}
    if kind == "gemma3":
        shapes |= {"mm.input_projection.weight": (WIDTH, width), "mm.soft_emb_norm.weight": (WIDTH,)}
        shapes |= {"v.position_embd.weight": (1600, WIDTH)}
    else:
        shapes |= {"v.patch_embd.weight.1": (WIDTH, 3, 4, 4)}
        layers |= {"mm.0": (4 * WIDTH, 4 * WIDTH), "mm.2": (width, 4 * WIDTH)}
    for name, shape in layers.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    for name, shape in shapes.items():
        writer.add_tensor(name, (random.normal(size=shape) * 0.3).astype(np.float32))
    finish(writer)
    return path


SQUARE = (WIDTH, WIDTH)
BLOCK = {"attn_norm": (WIDTH,), "ffn_gate": (FEED, WIDTH), "ffn_up": (FEED, WIDTH), "ffn_down": (WIDTH, FEED)}
ATTENTION = {"attn_q": SQUARE, "attn_k": SQUARE, "attn_v": SQUARE, "attn_output": SQUARE}
HEAD_NORMS = {"attn_q_norm": (HEAD,), "attn_k_norm": (HEAD,)}


def norms(*names):
    return dict.fromkeys(names, (WIDTH,))


def llama(writer):
    return [BLOCK | ATTENTION | norms("ffn_norm")] * 2


def gemma3(writer):
    writer.add_sliding_window(WINDOW)
    writer.add_sliding_window_pattern(2)
    return [BLOCK | ATTENTION | HEAD_NORMS | norms("ffn_norm", "post_attention_norm", "post_ffw_norm")] * 2


def lfm2(writer):
    writer.add_head_count_kv([0, HEADS])
    writer.add_shortconv_l_cache(3)
    convolution = {"shortconv.conv": (WIDTH, 3), "shortconv.in_proj": (3 * WIDTH, WIDTH), "shortconv.out_proj": SQUARE}
    return [BLOCK | norms("ffn_norm") | mixer for mixer in (convolution, ATTENTION | HEAD_NORMS)]


def mamba(writer):
    inner, state, rank = 2 * WIDTH, 16, 4
    add_state_space(writer, inner, state, rank)
    layer = {
        "ssm_in": (2 * inner, WIDTH),
        "ssm_conv1d": (inner, 4),
        "ssm_conv1d.bias": (inner,),
        "ssm_x": (rank + 2 * state, inner),
        "ssm_dt": (inner, rank),
        "ssm_dt.bias": (inner,),
        "ssm_a": (inner, state),
        "ssm_d": (inner,),
        "ssm_out": (WIDTH, inner),
    }
    return [layer | norms("attn_norm")] * 2


def qwen35(writer):
    add_state_space(writer, WIDTH, HEAD, HEADS)
    writer.add_ssm_group_count(HEADS)
    writer.add_rope_dimension_sections([6, 5, 5, 0])
    writer.add_uint32("qwen35.full_attention_interval", 2)
    delta = {
        "attn_qkv": (3 * WIDTH, WIDTH),
        "attn_gate": SQUARE,
        "ssm_conv1d": (3 * WIDTH, 4),
        "ssm_dt.bias": (HEADS,),
        "ssm_a": (HEADS,),
        "ssm_beta": (HEADS, WIDTH),
        "ssm_alpha": (HEADS, WIDTH),
        "ssm_norm": (HEAD,),
        "ssm_out": SQUARE,
    }
    gated = ATTENTION | HEAD_NORMS | {"attn_q": (2 * WIDTH, WIDTH)}
    return [BLOCK | norms("post_attention_norm") | mixer for mixer in (delta, gated)]


def add_state_space(writer, inner, state, rank):
    writer.add_ssm_conv_kernel(4)
    writer.add_ssm_inner_size(inner)
    writer.add_ssm_state_size(state)
    writer.add_ssm_time_step_rank(rank)


LAYERS = {layers.__name__: layers for layers in (llama, gemma3, lfm2, mamba, qwen35)}
