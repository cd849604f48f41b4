#!/usr/bin/env bash
# Writes each example's port/ again.
set -euo pipefail
for script in "$(dirname "$0")"/*/tf1.py; do
  rm -rf "${script%/*}/port"
  options=()
  [[ $script == */gan/* ]] && options=(--all)
  tf1compat export -o "${script%/*}/port" "${options[@]}" "$script"
done
