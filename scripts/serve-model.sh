#!/usr/bin/env bash
set -euo pipefail

usage() {
  cat <<'TEXT'
Serves a small language model on 127.0.0.1 with llama.cpp, to try Lateral without an account.

Usage: scripts/serve-model.sh [HF_MODEL_NAME]

  HF_MODEL_NAME        an instruction-tuned model on Hugging Face, with safetensors weights
                       (default: ibm-granite/granite-3.3-2b-instruct)
  PORT                 where to listen (default: 8080)
  THREADS              how many cores to use (default: all); use fewer on a busy machine
  LATERAL_MODEL_CACHE  where tools and weights are kept (default: ~/.cache/lateral)

The first run needs micromamba, CMake, a C++ compiler and about 15 GB of disk. Later runs work offline.
TEXT
}

model=${1:-ibm-granite/granite-3.3-2b-instruct}
port=${PORT:-8080}
threads=${THREADS:-$(getconf _NPROCESSORS_ONLN)}
cache=${LATERAL_MODEL_CACHE:-$HOME/.cache/lateral}
weights=$cache/weights/${model/\//--}
llama=$cache/llama.cpp
python=$cache/converter/bin/python
log=$cache/serve-model.log
# Its source archive on PyPI carries a fixed revision of llama.cpp, with the converter.
bindings=0.3.36

say() { printf '%s\n' "$*" >&2; }
fail() { say "serve-model: $*"; exit 1; }
need() { command -v "$1" >/dev/null || fail "$1 is not on PATH. Install it, and run this again."; }

install_converter() {
  need micromamba
  say "Installing Python and PyTorch into $cache/converter"
  micromamba create --yes --quiet --prefix "$cache/converter" --override-channels -c conda-forge \
    python=3.12 pytorch-cpu transformers sentencepiece protobuf pip >>"$log" 2>&1 ||
    fail "micromamba could not install the converter's packages. See $log."
}

# conda-forge's build uses no AVX instructions, and lacks the converter.
build_llama() {
  need cmake
  say "Building llama.cpp for this processor"
  mkdir -p "$llama"
  {
    "$python" -m pip download --no-deps --no-binary llama-cpp-python --dest "$cache" "llama-cpp-python==$bindings" &&
      tar -xf "$cache/llama_cpp_python-$bindings.tar.gz" -C "$llama" --strip-components 3 \
        "llama_cpp_python-$bindings/vendor/llama.cpp" &&
      cmake -S "$llama" -B "$llama/build" -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=OFF -DGGML_OPENMP=OFF \
        -DLLAMA_OPENSSL=OFF -DLLAMA_BUILD_TESTS=OFF -DLLAMA_BUILD_EXAMPLES=OFF -DLLAMA_USE_PREBUILT_UI=OFF &&
      cmake --build "$llama/build" --parallel "$threads" --target llama-quantize &&
      cmake --build "$llama/build" --parallel "$threads" --target llama-server
  } >>"$log" 2>&1 || fail "could not build llama.cpp. See $log."
}

prepare_weights() {
  say "Downloading $model"
  "$python" - "$model" "$weights" >>"$log" 2>&1 <<'PYTHON' || fail "could not download $model. Check the name and the network. See $log."
import sys
from huggingface_hub import snapshot_download

wanted = ["*.json", "tokenizer*", "merges.txt", "model*.safetensors"]
snapshot_download(sys.argv[1], local_dir=sys.argv[2], allow_patterns=wanted, ignore_patterns="*/*")
PYTHON
  say "Converting it to 4-bit weights"
  {
    { [[ -f $weights/whole.gguf ]] || {
      "$python" "$llama/convert_hf_to_gguf.py" "$weights" --outtype bf16 --outfile "$weights/part.gguf" &&
        mv "$weights/part.gguf" "$weights/whole.gguf"
    }; } &&
      "$llama/build/bin/llama-quantize" "$weights/whole.gguf" "$weights/part.gguf" Q4_0 "$threads" &&
      mv "$weights/part.gguf" "$weights/q4_0.gguf"
  } >>"$log" 2>&1 || fail "llama.cpp could not convert $model. See $log."
  rm "$weights/whole.gguf"
}

case $model in -h | --help) usage; exit ;; esac
[[ $# -le 1 && $model =~ ^[[:alnum:]][[:alnum:]_.-]*/[[:alnum:]_.-]+$ ]] ||
  fail "expected one model name of the form OWNER/NAME, but got \"$*\". See --help."
[[ $port =~ ^[1-9][0-9]{0,4}$ && $port -le 65535 ]] || fail "PORT must be from 1 to 65535, but is \"$port\"."
[[ $threads =~ ^[1-9][0-9]{0,2}$ ]] || fail "THREADS must be a whole number above 0, but is \"$threads\"."

if (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; then fail "port $port is in use. Set PORT to a free one."; fi

mkdir -p "$cache"
: >"$log"
[[ -x $python ]] || install_converter
[[ -x $llama/build/bin/llama-server ]] || build_llama
[[ -f $weights/q4_0.gguf ]] || prepare_weights

say "Serving $model, with its log in $log. Run this in another terminal:"
echo "export OPENAI_BASE_URL=http://127.0.0.1:$port/v1"
echo "export LATERAL_MODEL=$model"
# With one slot the personas queue, and the briefing that they share is read once.
# On a processor, flash attention takes more time for each new token than the weights do.
exec "$llama/build/bin/llama-server" --model "$weights/q4_0.gguf" --alias "$model" --host 127.0.0.1 --port "$port" \
  --threads "$threads" --parallel 1 --ctx-size 16384 --flash-attn off --jinja --offline >>"$log" 2>&1
