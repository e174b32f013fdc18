"""Build a Q8_0 GGUF of a BERT or XLM-RoBERTa sentence embedder that has a Unigram vocabulary."""

import base64
import json
from pathlib import Path

import gguf
import numpy as np

from tests.support.cache import cached

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
GRANITE_EMBEDDING = "ibm-granite/granite-embedding-107m-multilingual"


def embedder_file(repo=MINILM):
    return cached(f"{repo.partition('/')[2]}-Q8_0.gguf", lambda path: convert_embedder(repo, path))


def add_unigram_vocabulary(writer, folder, size):
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    pieces, kinds = tokenizer["model"]["vocab"], gguf.TokenType
    special = {added["id"]: kinds.CONTROL for added in tokenizer["added_tokens"]}
    special[tokenizer["model"]["unk_id"]] = kinds.UNKNOWN
    rows = [(text, score, special.get(index, kinds.NORMAL)) for index, (text, score) in enumerate(pieces)]
    rows += [(f"[PAD{index}]", -1e4, kinds.UNUSED) for index in range(len(rows), size)]
    texts, scores, types = map(list, zip(*rows, strict=True))
    normalizer = tokenizer["normalizer"].get("normalizers", [tokenizer["normalizer"]])[0]
    writer.add_tokenizer_model("t5")
    writer.add_token_list(texts)
    writer.add_token_scores(scores)
    writer.add_token_types(types)
    writer.add_precompiled_charsmap(base64.b64decode(normalizer["precompiled_charsmap"]))
    writer.add_add_space_prefix(True)
    writer.add_remove_extra_whitespaces(True)
    writer.add_bos_token_id(texts.index("<s>"))
    writer.add_eos_token_id(texts.index("</s>"))
    writer.add_unk_token_id(texts.index("<unk>"))
    writer.add_pad_token_id(texts.index("<pad>"))
    writer.add_add_bos_token(True)
    writer.add_add_eos_token(True)


def convert_embedder(repo: str, out: Path):
    from huggingface_hub import snapshot_download

    folder = Path(snapshot_download(repo, allow_patterns=["*.json", "model.safetensors"]))
    config = json.loads((folder / "config.json").read_bytes())
    first = json.loads((folder / "1_Pooling" / "config.json").read_bytes())["pooling_mode_cls_token"]
    offset = config["pad_token_id"] + 1 if config["model_type"] == "xlm-roberta" else 0  # where its positions start
    writer = gguf.GGUFWriter(out, "bert")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"] - offset)
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.CLS if first else gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])
    add_unigram_vocabulary(writer, folder, config["vocab_size"])
    names, q8 = (
        gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, config["num_hidden_layers"]),
        gguf.GGMLQuantizationType.Q8_0,
    )
    tensors = gguf.utility.SafetensorsLocal(folder / "model.safetensors").tensors
    for name, tensor in tensors.items():
        if name.startswith("pooler.") or name.endswith("position_ids"):
            continue
        weight = gguf.dequantize(tensor.mmap_bytes(), gguf.GGMLQuantizationType[tensor.dtype]).reshape(tensor.shape)
        target = names.get_name(name, try_suffixes=(".weight", ".bias"))
        if weight.ndim == 1 or target.startswith(("position", "token_types")):
            writer.add_tensor(target, np.array(weight[offset:] if target.startswith("position") else weight))
        else:
            writer.add_tensor(target, gguf.quantize(weight, q8), raw_dtype=q8)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
