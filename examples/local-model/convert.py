"""Converts SmolLM3's safetensors to a 16-bit GGUF file, without PyTorch.

conda-forge's llama.cpp has no converter for Hugging Face models. This one knows only SmolLM3.
"""

import argparse
import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (importing it teaches numpy bfloat16)
import numpy as np
from safetensors import safe_open

ARCHITECTURE = gguf.MODEL_ARCH.SMOLLM3


def read_json(path: Path) -> dict:
    if not path.is_file():
        sys.exit(f"{path} is missing: give the folder that `hf download` filled")
    return json.loads(path.read_text(encoding="utf-8"))


def add_shape(writer: gguf.GGUFWriter, config: dict) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def add_tokenizer(writer: gguf.GGUFWriter, config: dict, tokenizer: dict) -> None:
    entries = {index: (text, gguf.TokenType.NORMAL) for text, index in tokenizer["model"]["vocab"].items()}
    for token in tokenizer["added_tokens"]:
        # The server strips control tokens from a reply, so <tool_call> must not become one.
        kind = gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        entries[token["id"]] = (token["content"], kind)
    ordered = [entries[index] for index in range(config["vocab_size"])]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("llama-bpe")
    writer.add_token_list([text for text, _ in ordered])
    writer.add_token_types([kind for _, kind in ordered])
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def interleave_rotary_rows(weight: np.ndarray, heads: int) -> np.ndarray:
    """Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbours."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)


def add_tensors(writer: gguf.GGUFWriter, config: dict, shards: list[Path]) -> None:
    names = gguf.get_tensor_name_map(ARCHITECTURE, config["num_hidden_layers"])
    for shard in shards:
        with safe_open(shard, framework="numpy") as tensors:
            for name in tensors.keys():
                weight = tensors.get_tensor(name).astype(np.float32)
                if name.endswith("q_proj.weight"):
                    weight = interleave_rotary_rows(weight, config["num_attention_heads"])
                elif name.endswith("k_proj.weight"):
                    weight = interleave_rotary_rows(weight, config["num_key_value_heads"])
                # llama.cpp wants the norms, the only vectors, in 32 bits.
                stored = weight if weight.ndim == 1 else weight.astype(np.float16)
                writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), stored)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the downloaded model")
    parser.add_argument("output", type=Path, help="the GGUF file to write")
    args = parser.parse_args()

    config = read_json(args.folder / "config.json")
    if config.get("model_type") != "smollm3":
        sys.exit(
            f"{args.folder} holds a {config.get('model_type')} model, and this script converts only smollm3: "
            "use convert_hf_to_gguf.py from llama.cpp's repository"
        )
    index = read_json(args.folder / "model.safetensors.index.json")
    shards = sorted({args.folder / name for name in index["weight_map"].values()})

    writer = gguf.GGUFWriter(args.output, gguf.MODEL_ARCH_NAMES[ARCHITECTURE])
    add_shape(writer, config)
    add_tokenizer(writer, config, read_json(args.folder / "tokenizer.json"))
    add_tensors(writer, config, shards)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main()
