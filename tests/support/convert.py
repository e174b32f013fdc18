"""Build a Q8_0 GGUF from a small safetensors checkpoint, for tests and measurements.

Known to work: ibm-granite/granite-4.0-350m, HuggingFaceTB/SmolLM3-3B and the
HuggingFaceTB/SmolLM2-*-Instruct models; and HuggingFaceTB/SmolVLM-256M-Instruct, with its vision projector.
"""

import json
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import snapshot_download

# model_type -> (GGUF architecture, llama.cpp pre-tokenizer)
FAMILIES = {
    "llama": (gguf.MODEL_ARCH.LLAMA, "smollm"),
    "smollm3": (gguf.MODEL_ARCH.SMOLLM3, "smaug-bpe"),
    "granitemoehybrid": (gguf.MODEL_ARCH.GRANITE, "dbrx"),  # its dense, attention-only sizes
}


def read_tensors(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    """Yield each bfloat16 tensor of a safetensors file as float32."""
    with path.open("rb") as file:
        (size,) = struct.unpack("<Q", file.read(8))
        header = json.loads(file.read(size))
    header.pop("__metadata__", None)
    data = np.memmap(path, np.uint8, "r", offset=8 + size)
    for name, entry in header.items():
        start, stop = entry["data_offsets"]
        wide = data[start:stop].view(np.uint16).astype(np.uint32) << 16
        yield name, wide.view(np.float32).reshape(entry["shape"])


def interleave(weight: np.ndarray, heads: int) -> np.ndarray:
    """Reorder rotary halves into the adjacent pairs that llama.cpp rotates."""
    rows, columns = weight.shape
    return weight.reshape(heads, 2, -1, columns).swapaxes(1, 2).reshape(rows, columns)


def as_llama(name: str, weight: np.ndarray, config: dict[str, Any]) -> dict[str, np.ndarray]:
    """One checkpoint tensor under the names, and in the layout, of a Llama model."""
    layer = name.partition(".shared_mlp")[0]
    if name.endswith("shared_mlp.input_linear.weight"):
        gate, up = np.split(weight, 2)
        return {f"{layer}.mlp.gate_proj.weight": gate, f"{layer}.mlp.up_proj.weight": up}
    if name.endswith("shared_mlp.output_linear.weight"):
        return {f"{layer}.mlp.down_proj.weight": weight}
    if name.endswith("q_proj.weight"):
        return {name: interleave(weight, config["num_attention_heads"])}
    if name.endswith("k_proj.weight"):
        return {name: interleave(weight, config["num_key_value_heads"])}
    return {name: weight}


def add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    if "logits_scaling" in config:
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any], pre: str) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    kinds = gguf.TokenType
    tokens = {index: (text, kinds.NORMAL) for text, index in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = (added["content"], kinds.CONTROL if added["special"] else kinds.USER_DEFINED)
    rows = [tokens.get(index, (f"[PAD{index}]", kinds.UNUSED)) for index in range(config["vocab_size"])]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre)
    writer.add_token_list([text for text, _ in rows])
    writer.add_token_types([kind for _, kind in rows])
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def checkpoint(repo: str) -> tuple[Path, dict[str, Any]]:
    folder = Path(snapshot_download(repo, allow_patterns=["*.json", "*.jinja", "model*.safetensors"]))
    return folder, json.loads((folder / "config.json").read_bytes())


def is_vision(name: str) -> bool:
    return name.startswith(("model.vision_model.", "model.connector."))


def convert(repo: str, out: Path) -> None:
    folder, config = checkpoint(repo)
    config = config.get("text_config", config)
    architecture, pre = FAMILIES[config["model_type"]]
    writer = gguf.GGUFWriter(out, gguf.MODEL_ARCH_NAMES[architecture])
    writer.add_name(repo.partition("/")[2])
    add_shape(writer, config)
    add_tokenizer(writer, folder, config, pre)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for shard in sorted(folder.glob("model*.safetensors")):
        for stored_name, stored in read_tensors(shard):
            if not is_vision(stored_name):
                for name, weight in as_llama(stored_name.replace(".text_model", ""), stored, config).items():
                    add_tensor(writer, names.get_name(name, try_suffixes=(".weight",)), weight)
    finish(writer)


def convert_projector(repo: str, out: Path, longest_edge: int) -> None:
    """The vision encoder of an Idefics 3 model. A picture is cut into tiles after scaling to ``longest_edge``."""
    folder, config = checkpoint(repo)
    vision, pictures = config["vision_config"], json.loads((folder / "preprocessor_config.json").read_bytes())
    writer = gguf.GGUFWriter(out, "clip")
    describe_vision(writer, "idefics3", vision, config["text_config"]["hidden_size"])
    writer.add_vision_image_mean(pictures["image_mean"])
    writer.add_vision_image_std(pictures["image_std"])
    writer.add_vision_projector_scale_factor(config["scale_factor"])
    writer.add_vision_preproc_image_size(longest_edge)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, vision["num_hidden_layers"])
    for name, weight in read_tensors(folder / "model.safetensors"):
        if is_vision(name):
            target = names.get_name(name, try_suffixes=(".weight", ".bias"))
            add_tensor(writer, target, weight, exact=".embeddings." in name)
    finish(writer)


def describe_vision(writer: gguf.GGUFWriter, kind: str, vision: dict[str, Any], text_width: int) -> None:
    writer.add_type(gguf.GGUFType.MMPROJ)
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(kind)
    writer.add_vision_projection_dim(text_width)
    writer.add_vision_image_size(vision["image_size"])
    writer.add_vision_patch_size(vision["patch_size"])
    writer.add_vision_embedding_length(vision["hidden_size"])
    writer.add_vision_feed_forward_length(vision["intermediate_size"])
    writer.add_vision_block_count(vision["num_hidden_layers"])
    writer.add_vision_head_count(vision["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(vision["layer_norm_eps"])
    writer.add_vision_use_gelu(True)


def add_tensor(writer: gguf.GGUFWriter, name: str, weight: np.ndarray, *, exact: bool = False) -> None:
    q8 = gguf.GGMLQuantizationType.Q8_0
    if exact or weight.ndim == 1:
        writer.add_tensor(name, weight)
    else:
        writer.add_tensor(name, gguf.quantize(weight, q8), raw_dtype=q8)


def finish(writer: gguf.GGUFWriter) -> None:
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
