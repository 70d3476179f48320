#!/usr/bin/env bash
# Serves a converted SmolLM3 on loopback. Further arguments go to llama-server.
set -euo pipefail

if [[ $# -lt 1 ]]; then
  echo "usage: $0 MODEL.gguf [llama-server flags, such as --port 8081]" >&2
  exit 2
fi

# One slot, so that each request finds the long system prompt in the cache.
# The cap on a reply ends a small model's repetitions. Flash attention is slower on a CPU.
exec llama-server --model "$1" --alias smollm3-3b --host 127.0.0.1 --port 8080 \
  --jinja --chat-template-file "$(dirname "$0")/smollm3-tools.jinja" \
  --parallel 1 --ctx-size 8192 --n-predict 400 --flash-attn off "${@:2}"
