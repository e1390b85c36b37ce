#!/usr/bin/env bash
set -euo pipefail

usage() {
  cat <<'TEXT'
Serves a small language model on 127.0.0.1 with llama.cpp, to try Lateral without an account.

Usage: scripts/serve-model.sh [HF_MODEL_NAME]

  HF_MODEL_NAME        a SmolLM2 Instruct model (default: HuggingFaceTB/SmolLM2-1.7B-Instruct)
  PORT                 where to listen (default: 8080)
  QUANTISATION         a type that llama-quantize knows (default: Q8_0)
  LATERAL_MODEL_CACHE  where tools and weights are kept (default: ~/.cache/lateral)

The first run needs Python 3, llama.cpp or micromamba, and about 10 GB of disk. Later runs work offline.
TEXT
}

model=${1:-HuggingFaceTB/SmolLM2-1.7B-Instruct}
port=${PORT:-8080}
# conda-forge's build has no AVX kernels, and runs 4-bit weights four times slower than these.
quantisation=${QUANTISATION:-Q8_0}
cache=${LATERAL_MODEL_CACHE:-$HOME/.cache/lateral}
weights=$cache/models/${model/\//--}-$quantisation.gguf
python=$cache/python/bin/python

say() { printf '%s\n' "$*" >&2; }
fail() { say "serve-model: $*"; exit 1; }
has() { command -v "$1" >/dev/null; }
has_llama_cpp() { has llama-server && has llama-quantize; }

find_llama_cpp() {
  has_llama_cpp && return
  PATH=$cache/llama.cpp/bin:$PATH
  has_llama_cpp && return
  has micromamba ||
    fail "llama-server and llama-quantize are not on PATH. Install llama.cpp, or micromamba to have it installed."
  say "Installing llama.cpp into $cache/llama.cpp"
  micromamba create --yes --quiet --prefix "$cache/llama.cpp" --override-channels -c conda-forge llama.cpp >&2 ||
    fail "micromamba could not install llama.cpp. Install it another way and put it on PATH."
}

install_python_tools() {
  "$python" -c 'import gguf, huggingface_hub, ml_dtypes, safetensors' 2>/dev/null && return
  say "Installing the download and conversion tools into $cache/python"
  python3 -m venv "$cache/python" || fail "Python 3 with its venv module is needed to fetch the model."
  "$python" -m pip install --quiet --disable-pip-version-check gguf huggingface_hub ml_dtypes safetensors >&2
}

# llama.cpp's own converter is missing from its conda-forge package and needs PyTorch.
# Its gguf library is enough for one family of models.
download_and_convert() {
  "$python" - "$model" "$cache/hub" "$1" <<'PYTHON'
import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # Importing it teaches NumPy bfloat16.
import numpy
from huggingface_hub import snapshot_download
from safetensors import safe_open

name, hub, target = sys.argv[1:]


def download(*patterns):
    try:
        return Path(snapshot_download(name, cache_dir=hub, allow_patterns=list(patterns)))
    except Exception as error:
        sys.exit(f"serve-model: could not download {name}. Check the name and the network.\n{error}")


# The small files come first, so that an unsupported model is turned away before gigabytes arrive.
folder = download("config.json", "tokenizer*.json", "special_tokens_map.json")
try:
    config = json.loads((folder / "config.json").read_bytes())
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    splitters = [step["type"] for step in tokenizer["pre_tokenizer"]["pretokenizers"]]
    supported = config["model_type"] == "llama" and splitters == ["Digits", "ByteLevel"]
except (FileNotFoundError, KeyError, TypeError):
    supported = False
if not supported or config.get("rope_scaling"):
    sys.exit(
        f"serve-model: {name} is not built like SmolLM2, the only family that this script converts. "
        "Serve a GGUF release of it with `llama-server -hf NAME` instead."
    )
folder = download("model*.safetensors")

heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]
writer = gguf.GGUFWriter(target, "llama")
writer.add_name(name)
writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads)
writer.add_head_count_kv(kv_heads)
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_rope_freq_base(config["rope_theta"])

ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
tokens = sorted(ids, key=ids.get)
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def pair_rotary_rows(matrix, head_count):
    """Transformers rotates each head's first half against its second; llama.cpp rotates neighbouring rows."""
    halves = matrix.reshape(head_count, 2, -1, matrix.shape[1])
    return halves.transpose(0, 2, 1, 3).reshape(matrix.shape)


names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for shard in sorted(folder.glob("model*.safetensors")):
    with safe_open(shard, "numpy") as tensors:
        for key in tensors.keys():
            tensor = tensors.get_tensor(key).astype(numpy.float32)
            if key.endswith("q_proj.weight"):
                tensor = pair_rotary_rows(tensor, heads)
            if key.endswith("k_proj.weight"):
                tensor = pair_rotary_rows(tensor, kv_heads)
            if tensor.ndim > 1:  # llama.cpp needs its norms in full precision.
                tensor = tensor.astype(numpy.float16)
            writer.add_tensor(names.get_name(key, try_suffixes=[".weight"]), tensor)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
PYTHON
}

# A subshell, so that its trap removes half-written files and does not outlive it.
prepare_weights() (
  mkdir -p "$cache/models"
  scratch=$(mktemp -d "$cache/models/partial.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  install_python_tools
  say "Downloading and converting $model"
  download_and_convert "$scratch/full.gguf"
  say "Quantising to $quantisation"
  if ! llama-quantize "$scratch/full.gguf" "$scratch/small.gguf" "$quantisation" >"$scratch/log" 2>&1; then
    tail -n 5 "$scratch/log" >&2
    fail "llama-quantize failed. Check QUANTISATION ($quantisation) and the free space in $cache."
  fi
  mv "$scratch/small.gguf" "$weights"
)

case $model in -h | --help) usage; exit ;; esac
[[ $# -le 1 && $model =~ ^[[:alnum:]][[:alnum:]_.-]*/[[:alnum:]_.-]+$ ]] ||
  fail "expected one model name of the form OWNER/NAME, but got \"$*\". See --help."
[[ $port =~ ^[1-9][0-9]{0,4}$ && $port -le 65535 ]] || fail "PORT must be from 1 to 65535, but is \"$port\"."

find_llama_cpp
[[ -f $weights ]] || prepare_weights

say "Once the server is listening, run this in another terminal:"
echo "export OPENAI_BASE_URL=http://127.0.0.1:$port/v1"
echo "export LATERAL_MODEL=$model"

# One slot, so the personas queue. Each then has the whole context, and the briefing that they share is
# read once rather than five times. The long timeout covers the wait in that queue.
exec llama-server --model "$weights" --alias "$model" --host 127.0.0.1 --port "$port" \
  --ctx-size 8192 --parallel 1 --cache-ram 4096 --timeout 7200
