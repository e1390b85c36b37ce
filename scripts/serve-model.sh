#!/usr/bin/env bash
set -euo pipefail

usage() {
  cat <<'TEXT'
Serves a small language model on 127.0.0.1 with Ollama, to try Lateral without an account.

Usage: scripts/serve-model.sh [HF_MODEL_NAME]

  HF_MODEL_NAME        an instruction-tuned model on Hugging Face, with safetensors weights
                       (default: HuggingFaceTB/SmolLM2-1.7B-Instruct)
  PORT                 where to listen (default: 8080)
  THREADS              how many cores to use (default: all); use fewer on a busy machine
  LATERAL_MODEL_CACHE  where tools and weights are kept (default: ~/.cache/lateral)

The first run needs Python 3, Ollama or micromamba, and about 10 GB of disk. Later runs work offline.
TEXT
}

model=${1:-HuggingFaceTB/SmolLM2-1.7B-Instruct}
port=${PORT:-8080}
threads=${THREADS:-0}
cache=${LATERAL_MODEL_CACHE:-$HOME/.cache/lateral}
weights=$cache/weights/${model/\//--}

say() { printf '%s\n' "$*" >&2; }
fail() { say "serve-model: $*"; exit 1; }
has() { command -v "$1" >/dev/null; }

find_ollama() {
  PATH=$PATH:$cache/ollama/bin
  has ollama && return
  has micromamba || fail "ollama is not on PATH. Install Ollama, or micromamba to have it installed."
  say "Installing Ollama into $cache/ollama"
  micromamba create --yes --quiet --prefix "$cache/ollama" --override-channels -c conda-forge 'ollama=*=cpu*' >&2 ||
    fail "micromamba could not install Ollama. Install it another way and put it on PATH."
}

download_weights() {
  say "Downloading $model"
  python3 -m venv "$cache/python" || fail "Python 3 with its venv module is needed to fetch the model."
  "$cache/python/bin/pip" install --quiet --disable-pip-version-check huggingface_hub >&2
  "$cache/python/bin/python" - "$model" "$weights" <<'PYTHON' || fail "could not download $model. Check the name and the network."
import sys
from huggingface_hub import snapshot_download

wanted = ["*config.json", "tokenizer*", "special_tokens_map.json", "model*.safetensors"]
snapshot_download(sys.argv[1], local_dir=sys.argv[2], allow_patterns=wanted, ignore_patterns="*/*")
PYTHON
  # Written last, so that it marks a whole download.
  echo "FROM ." >"$weights/Modelfile"
}

case $model in -h | --help) usage; exit ;; esac
[[ $# -le 1 && $model =~ ^[[:alnum:]][[:alnum:]_.-]*/[[:alnum:]_.-]+$ ]] ||
  fail "expected one model name of the form OWNER/NAME, but got \"$*\". See --help."
[[ $port =~ ^[1-9][0-9]{0,4}$ && $port -le 65535 ]] || fail "PORT must be from 1 to 65535, but is \"$port\"."
[[ $threads =~ ^(0|[1-9][0-9]{0,2})$ ]] || fail "THREADS must be a whole number, but is \"$threads\"."

find_ollama
[[ -f $weights/Modelfile ]] || download_weights

export OLLAMA_HOST=127.0.0.1:$port OLLAMA_MODELS=$cache/ollama-models OLLAMA_NO_CLOUD=1
# With one slot the personas queue, and the briefing that they share is read once. The default context is too short.
export OLLAMA_NUM_PARALLEL=1 OLLAMA_CONTEXT_LENGTH=8192
ollama serve >"$cache/ollama.log" 2>&1 &
server=$!
trap 'kill "$server" 2>/dev/null' EXIT
until sleep 1 && ollama list >/dev/null 2>&1; do
  kill -0 "$server" 2>/dev/null || fail "Ollama did not start. See $cache/ollama.log."
done

if ! ollama show "$model:weights" >/dev/null 2>&1; then
  say "Converting $model to 8-bit weights"
  (cd "$weights" && ollama create "$model:weights" --quantize q8_0 >>"$cache/ollama.log" 2>&1) ||
    fail "Ollama could not import $model. See $cache/ollama.log."
fi
printf 'FROM %s\nPARAMETER num_thread %d\n' "$model:weights" "$threads" >"$cache/Modelfile"
ollama create "$model" --file "$cache/Modelfile" >>"$cache/ollama.log" 2>&1 ||
  fail "Ollama could not set up $model. See $cache/ollama.log."

say "The model is being served. Run this in another terminal:"
echo "export OPENAI_BASE_URL=http://127.0.0.1:$port/v1"
echo "export LATERAL_MODEL=$model"
wait "$server"
